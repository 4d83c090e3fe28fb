"""Limits for Hotelling's T² and for Q, and the variables behind a row's distances."""

import math

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.engine.fit.model import Model


def f_quantile(level: float, numerator: int, denominator: int) -> float:
    if numerator == 2:
        # This case has a closed form, which spares every plot of two components the import of scipy.
        return denominator / 2 * math.expm1(-2 / denominator * math.log1p(-level))
    from scipy.special import fdtri

    return float(fdtri(numerator, denominator, level))


def t2_limit(n: int, k: int, alpha: float) -> float | None:
    return k * (n - 1) / (n - k) * f_quantile(1 - alpha, k, n - k) if n > k else None


def q_limit(residual_eigenvalues: Floats, alpha: float) -> float | None:
    """Jackson and Mudholkar (1979), or Box's weighted chi-square where their exponent is not positive."""
    if not len(residual_eigenvalues):
        return None
    from scipy.special import chdtri, ndtri

    # In units of the largest, so that the cubes neither overflow nor vanish.
    unit = float(residual_eigenvalues[0])
    first, second, third = (float(((residual_eigenvalues / unit) ** power).sum()) for power in (1, 2, 3))
    h0 = 1 - 2 * first * third / (3 * second**2)
    base = float(ndtri(1 - alpha)) * h0 * math.sqrt(2 * second) / first + 1 + second * h0 * (h0 - 1) / first**2
    if h0 <= 0 or base <= 0:
        return unit * second / first * float(chdtri(first**2 / second, alpha))
    return unit * first * math.pow(base, 1 / h0)


def contributions(model: Model, prepared_row: Floats) -> tuple[Floats, Floats]:
    """Each variable's part of a row's T² and of its Q. The squares of each add up to the statistic.

    The signs say whether the variable is higher or lower than the model expects.
    """
    kept = model.weights[:, : model.k]
    scores = prepared_row @ kept
    return kept @ (scores / np.sqrt(model.eigenvalues[: model.k])), prepared_row - kept @ scores
