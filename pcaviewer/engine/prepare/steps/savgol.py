"""Smoothing and derivatives by local polynomials."""

from typing import Annotated

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import Text, listing, mark, say
from pcaviewer.base.notices import InputError, Notice, Place, Progress
from pcaviewer.base.options import Count, Index, Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.wavelengths import places_of, stretches
from pcaviewer.engine.prepare.step import Learned, Step


class SavitzkyGolay(Step, frozen=True):
    name = "savgol"
    title = mark("Savitzky–Golay filter")
    use = mark("Smooths or differentiates spectra")
    sentence = mark(
        "Rows were filtered by the Savitzky–Golay method (window {window}, degree {degree}, derivative {derivative})."
    )
    row_wise = True
    reads = "levels"

    window: Annotated[Count, Option(mark("Window (points)"))] = 11
    degree: Annotated[Index, Option(mark("Degree"))] = 2
    derivative: Annotated[Index, Option(mark("Derivative"))] = 1

    def check_options(self) -> None:
        if not self.derivative <= self.degree < self.window:
            raise InputError(
                say("In {text}, the window must exceed the degree, and the derivative may not.", text=self.text)
            )

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        self.require_variables(data, self.window)
        kept, lengths = np.zeros(len(data.variables), dtype=bool), []
        for span in stretches(places_of(data.table, data.variables)):
            if span.stop - span.start >= self.window:
                kept[span] = True
                lengths.append(span.stop - span.start)
        if not lengths:
            raise InputError(
                say("No unbroken stretch of the spectrum is as long as the window of {step}.", step=self.text)
            )
        return {"kept": kept, "starts": np.cumsum(lengths)[:-1]}

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        """Format 1 learned nothing, and filtered each row as one stretch."""
        return super().apply(learned, data.with_variables(learned["kept"]) if learned else data)

    def compute(self, learned: Learned, values: Floats) -> Floats:
        whole = np.isfinite(values).all(axis=1)
        filtered = np.full(values.shape, np.nan)
        if whole.any():
            parts = np.split(values[whole], learned.get("starts", []), axis=1)
            filtered[whole] = np.hstack([self._filtered(part) for part in parts])
        return filtered

    def _filtered(self, rows: Floats) -> Floats:
        """As scipy's `savgol_filter`, whose import takes a second and most of scipy with it."""
        from numpy.polynomial import legendre
        from scipy.ndimage import correlate1d

        half, span = self.window // 2, max(self.window - 1, 1) / 2
        places = (np.arange(self.window) - (self.window - 1) / 2) / span
        # Column j is the derivative of the polynomial that fits a window which is 1 at j and 0 elsewhere.
        fits = legendre.legder(np.linalg.pinv(legendre.legvander(places, self.degree)), self.derivative, 1 / span)
        weights = legendre.legval(places, fits)
        filtered: Floats = correlate1d(rows, np.asarray(legendre.legval(0.0, fits)), origin=self.window % 2 - 1)
        filtered[:, :half] = rows[:, : self.window] @ weights[:, :half]
        filtered[:, rows.shape[1] - half :] = rows[:, -self.window :] @ weights[:, self.window - half :]
        return filtered

    def methods(self, learned: Learned) -> Text:
        if not (cuts := len(learned.get("starts", ()))):
            return super().methods(learned)
        return say(
            "{done} Each of the {n} unbroken stretches was filtered by itself.",
            done=super().methods(learned),
            n=cuts + 1,
        )

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        notices = super().receipt(learned, data)
        if learned and len(gone := data.variables[~learned["kept"]]):
            text = say(
                "Left out, because their stretch is shorter than the window: {names}.",
                names=listing(data.table.names(gone), 20),
            )
            notices.append(Notice("short-stretch", text, place=Place(columns=gone)))
        if self.window % 2 == 0:
            notices.append(
                Notice(
                    "even-window", say("An even window shifts the spectrum by half a step. Use an odd one."), "warning"
                )
            )
        return notices
