"""Recognising variables that are points along a spectrum."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import tr

FEWEST = 12
_NAME = re.compile(r"(?:X|nm|wl|w|NIR\.?)?[ _]?((?:^-)?\d+(?:[.,]\d+)?)[ _.]?(nm|µm|um|cm-1|cm⁻¹|ppm)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Wavelengths:
    positions: Floats
    unit: str

    @property
    def title(self) -> str:
        if self.unit.startswith("cm"):
            return f"{tr('Wavenumber')} (cm⁻¹)"
        return f"{tr('Wavelength')} ({self.unit})" if self.unit not in ("", "ppm") else self.unit or tr("Wavelength")


def beside_a_spectrum(names: Sequence[str]) -> list[int]:
    """The few variables, such as reference values, that keep the others from being a spectrum."""
    sample = names[:: max(len(names) // 20, 1)]
    if len(names) < 2 * FEWEST or 2 * sum(bool(_NAME.fullmatch(name)) for name in sample) < len(sample):
        return []
    others = [j for j, name in enumerate(names) if not _NAME.fullmatch(name)]
    rest = [name for name in names if _NAME.fullmatch(name)]
    return others if 5 * len(others) < len(names) and find_wavelengths(rest) else []


def positions_in(names: Sequence[str]) -> Floats:
    """NaN for a name that is no place on an axis."""
    return np.array(
        [float(found[1].replace(",", ".")) if (found := _NAME.fullmatch(name)) else np.nan for name in names]
    )


def declared_wavelengths(names: Sequence[str]) -> Wavelengths:
    """For variables that the user calls a spectrum. Without numbers in order, they stand at 1, 2, 3."""
    positions = positions_in(names)
    counted = positions if (np.diff(positions) > 0).all() else np.arange(1.0, len(names) + 1)
    return find_wavelengths(names) or Wavelengths(counted, "")


def find_wavelengths(names: Sequence[str]) -> Wavelengths | None:
    """Numbers in order, unless they only count the columns or the years."""
    if len(names) < FEWEST or not (first := _NAME.fullmatch(names[0])):
        return None
    positions = positions_in(names)
    steps = np.diff(positions)
    if not ((steps > 0).all() or (steps < 0).all()):
        return None
    counting = np.median(steps) == 1 and (positions[0] <= 2 or 1800 < positions[0] < positions[-1] < 2100)
    return None if counting and not first[2] else Wavelengths(positions, first[2] or "")
