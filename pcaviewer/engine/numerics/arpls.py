"""Baselines by asymmetrically reweighted penalised least squares (Baek et al. 2015)."""

import numpy as np

from pcaviewer.base.arrays import Floats

_MOST_FITS, _TOLERANCE = 51, 1e-3
# From so many spectra on, a numpy call for each point is quicker than LAPACK's calls for each cell.
_MANY = 150


def _penalty(points: int, smoothness: float) -> Floats:
    """The diagonal of the second differences' cross-product, and the two bands below it."""
    bands, ones = np.zeros((3, points)), np.full(points - 2, smoothness)
    for row, pattern in enumerate(([1, 4, 1], [-2, -2], [1])):
        bands[row, : points - row] = np.convolve(ones, pattern)
    return bands


def _smooth_in_turn(penalty: Floats, weights: Floats, values: Floats) -> Floats:
    from scipy.linalg import solveh_banded

    bands = np.tile(penalty.T, (values.shape[1], 1)).T
    bands[0] += weights.T.ravel()
    solved = solveh_banded(bands, (weights * values).T.ravel(), overwrite_ab=True, lower=True, check_finite=False)
    return np.asarray(solved.reshape(values.T.shape).T)


def _smooth_together(penalty: Floats, weights: Floats, values: Floats) -> Floats:
    """The same banded system by LDLᵀ, a point at a time."""
    pivots, smooth = weights + penalty[0, :, None], weights * values
    near, far = np.empty_like(smooth), np.empty_like(smooth)
    points, (_, first, second) = len(smooth), penalty.tolist()
    below = np.full(smooth.shape[1], first[0])
    for at in range(points - 1):
        pivot, value = pivots[at], smooth[at]
        one, two = np.divide(below, pivot, out=near[at]), np.divide(second[at], pivot, out=far[at])
        pivots[at + 1] -= one * below
        smooth[at + 1] -= one * value
        if at + 2 < points:
            pivots[at + 2] -= two * second[at]
            smooth[at + 2] -= two * value
            below = first[at + 1] - one * second[at]
    smooth /= pivots
    smooth[-2] -= near[-2] * smooth[-1]
    for at in reversed(range(points - 2)):
        smooth[at] -= near[at] * smooth[at + 1] + far[at] * smooth[at + 2]
    return smooth


def _reweighted(residuals: Floats) -> Floats:
    """Near 1 within the noise, which the points below the baseline show. NaN where fewer than two lie there."""
    below, count = np.minimum(residuals, 0), np.count_nonzero(residuals < 0, axis=0)
    mean = below.sum(axis=0) / count
    spread = np.sqrt((np.einsum("ij,ij->j", below, below) - count * mean**2) / (count - 1))
    weights: Floats = residuals - np.where(count > 1, 2 * spread - mean, np.nan)
    weights *= 2 / spread
    # Past this a weight is nothing, and smaller ones would slow the processor.
    np.exp(np.minimum(weights, 200, out=weights), out=weights)
    weights += 1
    return np.reciprocal(weights, out=weights)


def above_baselines(spectra: Floats, smoothness: float) -> Floats:
    """Each row less its baseline. Rows have no gaps."""
    result = np.zeros(spectra.shape)
    if spectra.shape[1] < 3:
        return result
    penalty, unsettled = _penalty(spectra.shape[1], smoothness), np.arange(len(spectra))
    values = np.ascontiguousarray((spectra - spectra.mean(axis=1, keepdims=True)).T)
    weights = np.ones(values.shape)
    for fits in range(1, _MOST_FITS + 1):
        if not len(unsettled):
            break
        smooth = _smooth_together if len(unsettled) >= _MANY else _smooth_in_turn
        residuals = values - smooth(penalty, weights, values)
        with np.errstate(all="ignore"):
            old, weights = weights, _reweighted(residuals)
        change = weights - old
        moving = np.einsum("ij,ij->j", change, change) >= _TOLERANCE**2 * np.einsum("ij,ij->j", old, old)
        moving &= fits < _MOST_FITS
        if not moving.all():
            result[unsettled[~moving]] = residuals[:, ~moving].T
            unsettled, values, weights = unsettled[moving], values.compress(moving, 1), weights.compress(moving, 1)
    return result
