"""Recognising variables that are points along a spectrum."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, pairwise

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.language import mark, tr
from pcaviewer.engine.data.table import Table

FEWEST = 12
_LONG_STEP = 1.5
_NAME = re.compile(r"(?:X|nm|wl|w|NIR\.?)?[ _]?((?:^-)?\d+(?:[.,]\d+)?)[ _.]?(nm|µm|um|cm-1|cm⁻¹|ppm)?", re.IGNORECASE)
_UNITS = {
    "nm": r"\bnm\b|_nm|nanomet",
    "cm-1": r"cm.?[-⁻][1¹]|1/cm|wave ?number|raman|波数",
    "µm": r"[µμ]m|\bum\b",
    "ppm": "ppm",
}
_TITLES = {
    "nm": mark("Wavelength (nm)"),
    "µm": mark("Wavelength (µm)"),
    "cm-1": mark("Wavenumber (cm⁻¹)"),
    "ppm": mark("Chemical shift (ppm)"),
}


class Wavelengths(Struct, frozen=True, eq=False):
    positions: Floats
    unit: str

    @property
    def title(self) -> str:
        return tr(_TITLES.get(unit_in(self.unit), mark("Position in the spectrum")))

    @property
    def descending(self) -> bool:
        """As spectroscopists draw it."""
        return unit_in(self.unit) in ("cm-1", "ppm")

    def with_likely_unit(self) -> "Wavelengths":
        """Bare numbers are wavenumbers if they span the mid infrared, or run down through the near infrared."""
        low, high = self.positions.min(), self.positions.max()
        middle = 350 <= low <= 800 and 3400 <= high <= 4600
        near = 3500 <= low <= 4600 and 7000 <= high <= 13000 and self.positions[0] == high
        return Wavelengths(self.positions, self.unit or "cm-1" * bool(middle or near))

    def take(self, kept: Mask) -> "Wavelengths":
        return Wavelengths(self.positions[kept], self.unit)


def unit_in(heading: str) -> str:
    """As the names of variables spell it."""
    return next((unit for unit, pattern in _UNITS.items() if re.search(pattern, heading, re.IGNORECASE)), "")


def stretches(positions: Floats) -> list[slice]:
    """The runs of neighbours along an axis, between its cuts and gaps."""
    steps = np.abs(np.diff(positions))
    if len(steps) < 2:
        return [slice(0, len(positions))]
    usual = np.median(np.lib.stride_tricks.sliding_window_view(np.pad(steps, 3, "reflect"), 7), axis=1)
    breaks = steps > _LONG_STEP * usual
    if breaks.sum() > max(len(steps) / 10, 4):
        # So many long steps come from rounded wavelengths, as in 400, 401, 403, 404.
        breaks = steps > 2 * _LONG_STEP * usual
    return [slice(*ends) for ends in pairwise([0, *(np.flatnonzero(breaks) + 1).tolist(), len(positions)])]


def beside_a_spectrum(names: Sequence[str]) -> list[int]:
    """The few variables, such as reference values, that keep the others from being a spectrum."""
    sample = names[:: max(len(names) // 20, 1)]
    if len(names) < 2 * FEWEST or 2 * sum(bool(_NAME.fullmatch(name)) for name in sample) < len(sample):
        return []
    placed = ~np.isnan(positions_in(names))
    others, rest = np.flatnonzero(~placed).tolist(), list(compress(names, placed))
    return others if 5 * len(others) < len(names) and find_wavelengths(rest) else []


def positions_in(names: Sequence[str]) -> Floats:
    """NaN for a name that is no place on an axis."""
    return _positions_in(tuple(names)).copy()


@lru_cache(maxsize=4)
def _positions_in(names: tuple[str, ...]) -> Floats:
    """Kept, since every stage from reading to the remarks asks about the same thousands of names."""
    return np.array(
        [float(found[1].replace(",", ".")) if (found := _NAME.fullmatch(name)) else np.nan for name in names]
    )


def places_of(table: Table, variables: Ints) -> Floats:
    """Where variables lie along a spectrum. Without numbers in order in their names, they stand at 1, 2, 3."""
    positions = positions_in(table.names(variables.tolist()))
    steps = np.diff(positions)
    if (steps > 0).all() or (steps < 0).all():
        return positions
    return np.cumsum([column.role == "variable" for column in table.columns], dtype=float)[variables]


def cuts_in(table: Table, variables: Ints) -> Ints:
    """Where each stretch after the first begins."""
    return np.array([span.start for span in stretches(places_of(table, variables))[1:]], dtype=np.intp)


def find_wavelengths(names: Sequence[str], unit: str | None = None) -> Wavelengths | None:
    """Numbers in order, unless they only count the columns or the years. `unit` is for names that state none."""
    if len(names) < FEWEST or not (first := _NAME.fullmatch(names[0])):
        return None
    positions = positions_in(names)
    steps = np.diff(positions)
    if not ((steps > 0).all() or (steps < 0).all()):
        return None
    counting = np.median(steps) == 1 and (positions[0] <= 2 or 1800 < positions[0] < positions[-1] < 2100)
    unit = first[2] or unit or ""
    return None if counting and not unit else Wavelengths(positions, unit)
