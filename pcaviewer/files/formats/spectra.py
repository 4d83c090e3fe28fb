"""Spectra on one axis, as instruments store them."""

from typing import Any

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.engine.data.source import AxisUnit


class Positions(Struct, frozen=True, eq=False):
    x: Floats
    y: Floats
    unit: str


class Spectra(Struct, frozen=True, eq=False):
    axis: Floats
    values: np.ndarray[Any, Any]
    """One row a spectrum."""
    axis_unit: AxisUnit | None
    unit: str
    titles: list[str] | None = None
    positions: Positions | None = None
    """Of the stage."""

    @property
    def kind(self) -> str:
        """Spectra of one kind can share a table."""
        reach = f"{len(self.axis)} × {self.axis[0]:.6g}–{self.axis[-1]:.6g}"
        return " ".join(filter(None, (reach, self.axis_unit, self.unit)))
