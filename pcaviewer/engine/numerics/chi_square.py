"""Pearson's χ² test of a cross table, and how many of its axes are real (Malinvaud's sequential test)."""

from typing import Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.engine.numerics.real_count import LEVEL, MOST_COMPONENTS
from pcaviewer.engine.numerics.subsample import spectrum
from pcaviewer.engine.ordination.count import RealCount

MOST_CELLS = 5_000_000
Obstacle = Literal["not counts", "small counts"]
_LEAST_EXPECTED, _LEAST_MEAN, _ROUNDING = 0.5, 5.0, 3


class ChiSquare(Struct, frozen=True):
    total: float
    chi2: float
    degrees: int
    p: float | None
    obstacle: Obstacle | None
    count: RealCount


def chi_square(counts: Floats) -> ChiSquare:
    """No margin may be 0."""
    from scipy.special import chdtrc, chdtri

    total, (n, p) = float(counts.sum()), counts.shape
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0) / total)
    squares = spectrum((counts - expected) / np.sqrt(expected))[: min(n, p) - 1]
    chi2, degrees = float(squares.sum()), (n - 1) * (p - 1)
    are_percentages = any((np.abs(counts.sum(axis=axis) - 100) <= _ROUNDING).all() for axis in (0, 1))
    if are_percentages or (counts % 1).any():
        return ChiSquare(total, chi2, degrees, None, "not counts", RealCount(0, ()))
    if expected.min() < _LEAST_EXPECTED or expected.mean() < _LEAST_MEAN:
        return ChiSquare(total, chi2, degrees, None, "small counts", RealCount(0, ()))
    levels: list[float] = []
    for k in range(min(len(squares), MOST_COMPONENTS)):
        levels.append(float(chdtri((n - 1 - k) * (p - 1 - k), LEVEL) / max(squares[k:].sum(), 1e-12)))
        if levels[-1] >= 1:
            break
    count = RealCount(sum(level < 1 for level in levels), tuple(levels))
    return ChiSquare(total, chi2, degrees, float(chdtrc(degrees, chi2)), None, count)
