"""Transforms that come before centring: logarithms, and corrections along each row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pcaviewer.base.arrays import Floats, Mask
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError

KINDS = ("log10", "log1p", "clr", "snv", "msc", "savgol")
_LOWER_BOUNDS = {"log10": 0.0, "clr": 0.0, "log1p": -1.0}


@dataclass(frozen=True, eq=False)
class Transform:
    kind: str
    savgol: tuple[int, ...] = ()
    """Window, degree and derivative."""
    reference: Floats | None = None
    """For MSC: the mean row of the training data."""

    @staticmethod
    def parse(text: str) -> "Transform":
        kind, *numbers = text.split(":")
        if kind in KINDS and kind != "savgol" and not numbers:
            return Transform(kind)
        if kind != "savgol" or len(numbers) != 3 or not all(number.isdecimal() for number in numbers):
            raise InputError(
                say(
                    "“{text}” is not a transform. Use log10, log1p, clr, snv, msc or savgol:WINDOW:DEGREE:DERIVATIVE.",
                    text=text,
                )
            )
        window, degree, derivative = map(int, numbers)
        if not derivative <= degree < window:
            raise InputError(
                say("In {text}, the window must exceed the degree, and the derivative may not.", text=text)
            )
        return Transform(kind, (window, degree, derivative))

    @property
    def row_wise(self) -> bool:
        return self.kind not in ("log10", "log1p")

    @property
    def lower_bound(self) -> float | None:
        """Values must lie above this."""
        return _LOWER_BOUNDS.get(self.kind)

    def check(self, values: Floats, names: Sequence[str]) -> None:
        """Refuse values that this transform cannot take, naming their columns."""
        if self.lower_bound is not None and (bad := (values <= self.lower_bound).any(axis=0)).any():
            columns = listing([names[index] for index in np.flatnonzero(bad).tolist()])
            if self.kind == "log1p":
                raise InputError(say("log1p needs values above −1, but {columns} has lower ones.", columns=columns))
            raise InputError(
                say(
                    "{kind} needs values above 0, but there are zeros or negative values in {columns}. "
                    "Use log1p, which allows zeros, or leave those columns out.",
                    kind=self.kind,
                    columns=columns,
                )
            )
        fewest = self.savgol[0] if self.savgol else {"clr": 2, "snv": 3, "msc": 3}.get(self.kind, 1)
        if values.shape[1] < fewest:
            raise InputError(
                say(
                    "{kind} needs at least {fewest} variables here, but there are {count}.",
                    kind=self.kind,
                    fewest=fewest,
                    count=values.shape[1],
                )
            )

    def fitted(self, values: Floats) -> "Transform":
        return Transform("msc", reference=values.mean(axis=0)) if self.kind == "msc" else self

    def apply(self, values: Floats) -> Floats:
        """Rows that the transform cannot take come out as NaN or infinite."""
        with np.errstate(all="ignore"):
            return self._apply(values)

    def _apply(self, values: Floats) -> Floats:
        if self.kind == "log10":
            return np.log10(values)
        if self.kind == "log1p":
            return np.log1p(values)
        if self.kind == "savgol":
            return _savitzky_golay(values, *self.savgol)
        rows = np.log(values) if self.kind == "clr" else values
        centred: Floats = rows - rows.mean(axis=1, keepdims=True)
        if self.kind == "clr":
            return centred
        if self.reference is None:
            flat = np.ptp(values, axis=1, keepdims=True) == 0
            return centred / np.where(flat, 0.0, centred.std(axis=1, ddof=1, keepdims=True))
        shape = self.reference - self.reference.mean()
        corrected: Floats = centred / (centred @ shape / (shape @ shape))[:, None] + self.reference.mean()
        return corrected

    def undo(self, values: Floats) -> Floats:
        """Only for the transforms that are not row-wise: the others discard each row's level."""
        return 10.0**values if self.kind == "log10" else np.expm1(values)


def _savitzky_golay(values: Floats, window: int, degree: int, derivative: int) -> Floats:
    from scipy.signal import savgol_filter

    whole = np.isfinite(values).all(axis=1)
    filtered = np.full(values.shape, np.nan)
    if whole.any():
        filtered[whole] = savgol_filter(values[whole], window, degree, derivative, axis=1)
    return filtered


@dataclass(frozen=True, eq=False)
class Pipeline:
    """The fitted transforms, with the point among them at which gaps are settled."""

    steps: tuple[Transform, ...]
    fill_values: Floats
    """Training means at that point, for the gaps of new rows."""

    @property
    def fill_at(self) -> int:
        return gaps_settled_at(self.steps)

    @property
    def invertible(self) -> bool:
        return self.fill_at == len(self.steps)

    def apply(self, values: Floats) -> Floats:
        gaps = np.isnan(values)
        for step in self.steps[: self.fill_at]:
            values = step.apply(values)
        if gaps.any():
            values = self._filled(values, gaps)
        for step in self.steps[self.fill_at :]:
            values = step.apply(values)
        return values

    def _filled(self, values: Floats, gaps: Mask) -> Floats:
        """With the training means. Before a row-wise transform they are brought to the row's own level."""
        filled, places = np.where(gaps, self.fill_values, values), np.arange(gaps.shape[1])
        for row in [] if self.invertible else np.flatnonzero(gaps.any(axis=1) & ~gaps.all(axis=1)).tolist():
            own, known = filled[row], ~gaps[row]
            if self.steps[self.fill_at].kind == "clr":
                own[~known] *= own[known].sum() / self.fill_values[known].sum()
            else:
                own[~known] += np.interp(places[~known], places[known], (own - self.fill_values)[known])
        return filled

    def undo(self, values: Floats) -> Floats:
        """Back through the transforms, as far as they have an inverse."""
        for step in reversed(self.steps):
            if step.row_wise:
                break
            values = step.undo(values)
        return values


def gaps_settled_at(steps: Sequence[Transform]) -> int:
    """Row-wise transforms need whole rows, so gaps are settled just before the first of them."""
    return next((index for index, step in enumerate(steps) if step.row_wise), len(steps))
