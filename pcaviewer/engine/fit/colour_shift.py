"""PCA colour augmentation: one shift, drawn along the colour axes, is added to every pixel."""

from typing import Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Numbers
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.numerics.decompose import signs

AugmentForm = Literal["deviation", "krizhevsky"]


def usual_strength(form: AugmentForm) -> float:
    return 0.1 if form == "krizhevsky" else 0.7


class ColourAxes(Struct, frozen=True, eq=False):
    """`variances` are in squared levels. Under `standard` that is by one factor common to the channels."""

    variances: Floats
    axes: Floats

    @staticmethod
    def of(covariance: Floats, scale: Scale) -> "ColourAxes":
        if scale == "standard":
            centred = ColourAxes.of(covariance, "none").axes
            deviations = np.sqrt(covariance.diagonal())
            divisors = np.where(deviations > 0, deviations, 1.0)
            covariance = covariance / np.outer(divisors, divisors) * np.mean(deviations**2)
        variances, axes = np.linalg.eigh(covariance)
        variances, axes = variances[::-1], axes[:, ::-1]
        axes = axes * signs(axes)
        if scale == "standard":
            # So that one draw moves the picture the same way under both scalings.
            axes = axes * np.where((axes * centred).sum(axis=0) < 0, -1.0, 1.0)
        return ColourAxes(np.where(variances > 1e-12 * variances[0], variances, 0.0), axes)

    def moves(self, form: AugmentForm, top_level: float) -> Floats:
        """Row i is the shift, in levels, for αᵢ = 1. Krizhevsky's form takes λ of values from 0 to 1."""
        lengths = np.sqrt(self.variances) if form == "deviation" else self.variances / top_level
        return (self.axes * lengths).T


def draw_strengths(count: int, strength: float, seed: "int | list[int] | np.random.Generator | None") -> Floats:
    """α for each variant and axis. A longer run starts with the same draws."""
    return np.random.default_rng(seed).standard_normal((count, 3)) * strength


def shifted(pixels: Numbers, shift: Floats) -> Numbers:
    """Clipped to the valid range: that of an unsigned type, or 0 to 1 for floats."""
    if pixels.dtype.kind == "f":
        return np.asarray(np.clip(pixels + shift.astype(pixels.dtype), 0, 1))
    top = np.iinfo(pixels.dtype).max
    result = np.empty_like(pixels)
    for channel in range(3):
        table = np.clip(np.rint(np.arange(top + 1) + shift[channel]), 0, top).astype(pixels.dtype)
        result[..., channel] = table[pixels[..., channel]]
    return result
