"""Smoothing and derivatives by local polynomials."""

from typing import Annotated

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import Text, listing, mark, say
from pcaviewer.base.notices import InputError, Notice, Place, Progress
from pcaviewer.base.options import Count, Index, Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.wavelengths import places_of, stretches
from pcaviewer.engine.prepare.step import Learned, Step

_EVEN = 1e-6


def _without_rounding(places: Floats) -> Floats:
    """An axis such as 400, 401, 403, 404 is even, and only its names were rounded."""
    even = np.linspace(places[0], places[-1], len(places))
    unit = next((10.0**-digits for digits in range(9) if (places.round(digits) == places).all()), 0.0)
    return even if np.ptp(places - even) <= unit * (1 + _EVEN) else places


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

    def unit_after(self, unit: str) -> str:
        return "" if self.derivative else unit

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        self.require_variables(data, self.window)
        places, kept, parts = places_of(data.table, data.variables), np.zeros(len(data.variables), dtype=bool), []
        for span in stretches(places):
            if span.stop - span.start >= self.window:
                kept[span] = True
                parts.append(_without_rounding(places[span]))
        if not parts:
            raise InputError(
                say("No unbroken stretch of the spectrum is as long as the window of {step}.", step=self.text)
            )
        starts = np.cumsum([0, *map(len, parts[:-1])])
        learned, steps = {"kept": kept, "starts": starts[1:]}, np.concatenate([np.diff(part) for part in parts])
        if self.window == 1 or np.allclose(steps, steps[0], rtol=_EVEN, atol=0):
            return learned
        firsts, weights = zip(*(self._windows(part / np.median(steps)) for part in parts), strict=True)
        firsts = tuple(first + start for first, start in zip(firsts, starts, strict=True))
        return learned | {"firsts": np.concatenate(firsts), "weights": np.vstack(weights)}

    def _windows(self, places: Floats) -> tuple[Ints, Floats]:
        """For each point of an uneven stretch: where its window begins, and the weights of the points in it."""
        from numpy.polynomial import legendre

        points, half = np.arange(len(places)), self.window // 2
        firsts = np.clip(points - (self.window - 1) // 2, 0, len(places) - self.window)
        windows = places[firsts[:, None] + np.arange(self.window)]
        inner = (points >= half) & (points < len(places) - half)
        at = np.where(inner, np.median(windows, axis=1), places)
        middle, span = (windows[:, -1] + windows[:, 0]) / 2, (windows[:, -1] - windows[:, 0]) / 2
        fits = np.linalg.pinv(legendre.legvander((windows - middle[:, None]) / span[:, None], self.degree))
        slopes = legendre.legval((at - middle) / span, legendre.legder(np.eye(self.degree + 1), self.derivative))
        return firsts, np.einsum("dp,pdw->pw", slopes, fits) / span[:, None] ** self.derivative

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        """Format 1 learned nothing, and filtered each row as one stretch."""
        return super().apply(learned, data.with_variables(learned["kept"]) if learned else data)

    def compute(self, learned: Learned, values: Floats) -> Floats:
        whole = np.isfinite(values).all(axis=1)
        filtered = np.full(values.shape, np.nan)
        if "weights" in learned:
            rows, firsts = values[whole], learned["firsts"]
            filtered[whole] = sum(rows[:, firsts + j] * weights for j, weights in enumerate(learned["weights"].T))
        elif whole.any():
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
        done = super().methods(learned)
        if "weights" in learned:
            done = say(
                "{done} The polynomials were fitted along the uneven axis, in units of its median step.", done=done
            )
        if cuts := len(learned.get("starts", ())):
            done = say("{done} Each of the {n} unbroken stretches was filtered by itself.", done=done, n=cuts + 1)
        return done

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
