"""What the values of a spectrum measure."""

import re

import numpy as np

from pcaviewer.base.arrays import sample_positions
from pcaviewer.base.language import mark, tr
from pcaviewer.engine.data.dataset import Dataset

ABSORBANCE = "absorbance"
_TRANSMITTANCE = mark("Transmittance")
_QUANTITIES = {
    _TRANSMITTANCE: r"transmi(ttance|ssion)|t|透過率",
    mark("Absorbance"): r"abs(orbance)?|吸光度",
    mark("Reflectance"): r"reflectance|r|反射率",
    mark("Intensity"): r"intensity",
}
_JUDGED_ROWS = 50


def signal_unit(data: Dataset) -> str:
    """As the file states it, if the variables agree."""
    units = data.once(signal_unit, lambda: {data.table.columns[index].unit for index in data.variables})
    return next(iter(units)) if len(units) == 1 else ""


def _quantity(unit: str) -> str:
    word = unit.lower().strip("%() ")
    return next((name for name, pattern in _QUANTITIES.items() if re.fullmatch(pattern, word)), "")


def signal_title(unit: str) -> str:
    if quantity := _quantity(unit):
        return tr(quantity) + " (%)" * ("%" in unit)
    return unit and tr("Signal ({unit})", unit=unit)


def full_transmittance(highest: float) -> float:
    return 100.0 if highest > 2 else 1.0


def is_transmittance(spectra: Dataset) -> bool:
    """By its unit. Without one: bands hang down from a level near full transmittance, which nothing passes by much."""
    if (unit := signal_unit(spectra)) not in ("", "%"):
        return _quantity(unit) == _TRANSMITTANCE
    values = spectra.matrix.take(sample_positions(len(spectra.rows), _JUDGED_ROWS))
    if not (values := values[~np.isnan(values).all(axis=1)]).size:
        return False
    low, middle, high = np.nanpercentile(values / full_transmittance(np.nanmax(values)), [0, 50, 100], axis=1)
    hanging = (high > 0.6) & (middle - low > 1.5 * (high - middle))
    return bool(low.min() > 0 and high.max() <= 1.1 and hanging.mean() >= 0.7)
