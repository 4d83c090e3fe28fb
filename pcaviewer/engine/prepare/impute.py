"""Filling gaps by regularised iterative PCA (Josse and Husson 2012)."""

from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.moments import Moments, Scale
from pcaviewer.engine.numerics.shares import components_by_variance

MOST_ROUNDS = 500
TOLERANCE = 1e-5
# Axes carried beyond those in use; they make the ones in use settle quickly.
SPARE_AXES = 8
WARM_UP_ROUNDS = 4
_MOST_CELLS_AT_ONCE = 1_000_000


class Filling(NamedTuple):
    components: int
    converged: bool
    mean: Floats
    divisors: Floats
    axes: Floats
    """Variables × components, each shortened so that its squared length is its share of signal."""


def filled_along(values: Floats, mean: Floats, divisors: Floats, axes: Floats) -> Floats:
    """Rows with their gaps where the rounds below would bring them, if these axes stood still."""
    gappy, filled = np.flatnonzero(np.isnan(values).any(axis=1)), values.copy(order="F")
    most = max(_MOST_CELLS_AT_ONCE // max(axes.size, 1), 1)
    for rows in np.split(gappy, range(most, len(gappy), most)):
        gaps = np.isnan(values[rows])
        known = np.where(gaps, 0, (values[rows] - mean) / divisors)
        lacking = (gaps[:, None, :] * axes.T) @ axes
        # The small excess settles a row that has too few values for its scores.
        scores = np.linalg.solve((1 + 1e-9) * np.eye(axes.shape[1]) - lacking, (known @ axes)[..., None])[..., 0]
        filled[rows] = np.where(gaps, scores @ axes.T * divisors + mean, values[rows])
    return filled


def fill_iteratively(
    values: Floats,
    gaps: tuple[Ints, Ints],
    scale: Scale,
    components: int | None,
    progress: Progress = no_progress,
) -> Filling:
    """Improve, in place, the cells at `gaps`, which hold their column's mean on entry.

    Each round takes one step of subspace iteration in place of a full decomposition, so it costs n · p · k for tall
    and wide tables alike, and the axes converge together with the filled values.
    """
    n, p = values.shape
    rows, columns = gaps
    most = min(n - 2, p - 1)
    if most < 1:
        return Filling(0, True, values.mean(axis=0), np.ones(p), np.empty((p, 0)))
    offset = values.mean(axis=0)
    values -= offset
    known_squares = np.einsum("ij,ij->j", values, values)
    low, high = values.min(axis=0), values.max(axis=0)
    width = min(n - 1, p, (components or 10) + SPARE_AXES)
    basis = np.linalg.qr(np.random.default_rng(0).standard_normal((p, width)))[0]
    filled = np.zeros(len(rows))
    k, converged = 0, False
    for round_number in range(MOST_ROUNDS):
        progress(1 - 0.95**round_number)
        mean = np.bincount(columns, filled, p) / n
        squares = known_squares + np.bincount(columns, filled**2, p) - n * mean**2
        divisors = Moments(n, n, n, mean, squares, low, high, None).divisors(scale)
        scaled = basis / divisors[:, None]
        scores = values @ scaled
        scores -= mean @ scaled
        pulled = (values.T @ scores) / divisors[:, None]
        variances, turn = np.linalg.eigh(basis.T @ pulled)
        variances, turn = np.maximum(variances[::-1], 1e-300), turn[:, ::-1]
        axes, basis = basis @ turn, np.linalg.qr(pulled @ turn)[0]
        if round_number < WARM_UP_ROUNDS:
            continue
        total = float((squares / divisors**2).sum())
        k = k or min(components or components_by_variance(variances / total), most)
        signal = _shrinkage(variances, total, n, p, k)
        shrunk_axes = (axes[:, :k] * signal) @ turn[:, :k].T
        estimate = _cells(scores, shrunk_axes, rows, columns) * divisors[columns] + mean[columns]
        change = np.sqrt((((estimate - filled) / divisors[columns]) ** 2).sum() / max(len(rows), 1) / (total / (n * p)))
        values[rows, columns] = filled = estimate
        if converged := bool(change < TOLERANCE):
            break
    values += offset
    return Filling(k, converged, offset + mean, divisors, axes[:, :k] * np.sqrt(signal))


def _shrinkage(variances: Floats, total: float, n: int, p: int, k: int) -> Floats:
    """The share of each kept component that is signal, with the noise estimated from the components left over."""
    left_over = max(total - float(variances[:k].sum()), 0.0)
    noise = min(left_over * n * p / min(p, n - 1) / ((n - 1 - k) * (p - k)), float(variances[k]))
    return 1 - noise / variances[:k]


def _cells(scores: Floats, axes: Floats, rows: Ints, columns: Ints) -> Floats:
    """Single cells of scores · axesᵀ, in batches that bound the memory."""
    batches = (slice(start, start + 100_000) for start in range(0, len(rows) or 1, 100_000))
    return np.concatenate([np.einsum("ij,ij->i", scores[rows[part]], axes[columns[part]]) for part in batches])
