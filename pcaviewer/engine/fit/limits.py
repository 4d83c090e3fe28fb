"""Limits for Hotelling's T² and for Q, and the variables behind a row's distances."""

import math

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.numerics.held_out import (
    Limits,
    box_limit,
    f_quantile,
    held_out_distances,
    new_row_t2_limit,
    rows_to_refit,
)
from pcaviewer.engine.ordination.problem import Problem


def t2_limit(n: float, k: int, alpha: float) -> float | None:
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


def new_row_limits(
    problem: Problem, design: Design, model: Model, measured_shares: Floats | None, alpha: float, progress: Progress
) -> Limits:
    """Each takes half of α, so that α is the chance of passing either.

    A row lies closer to a fit that it helped to make, so Q is judged on rows that are held out.
    `measured_shares` is the share of each row's cells that were not filled, since filled ones leave no residual.
    """
    (n, p), method = problem.matrix.shape, model.method
    t2 = new_row_t2_limit(problem.moments.effective_count, model.k, method.convention, alpha / 2)
    if model.k >= p or n < 3:
        return Limits(t2, None)
    rows = rows_to_refit(n, p)
    design = replace(design, weights=problem.row_weights).take(rows)
    q = held_out_distances(problem.matrix.take(rows), design, method, model.k, progress)[1]
    if measured_shares is not None:
        q /= measured_shares[rows]
    only_rounding = q.mean() < 1e-18 * model.principal.squares.sum() / n
    return Limits(t2, None if only_rounding else box_limit(q, alpha / 2, design.weights))


def contributions(model: Model, prepared_row: Floats) -> tuple[Floats, Floats]:
    """Each variable's part of a row's T² and of its Q. The squares of each add up to the statistic.

    The signs say whether the variable is higher or lower than the model expects.
    """
    kept = model.principal.weights[:, : model.k]
    scores = prepared_row @ kept
    return kept @ (scores / np.sqrt(model.principal.eigenvalues[: model.k])), prepared_row - kept @ scores
