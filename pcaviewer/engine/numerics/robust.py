"""Finding the rows that agree with one another, even where outliers cluster and so hide from an ordinary fit."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Mask
from pcaviewer.base.notices import Progress, part_of
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.held_out import Limits, held_out_distances, new_row_t2_limit, refit_for_distances
from pcaviewer.engine.numerics.subsample import leading_axes
from pcaviewer.engine.ordination.method import Method

CORE_SHARE, ROUNDS = 0.75, 3
# A row is set aside only when an ordinary one would lie as far out this seldom, on either distance.
ASIDE_LEVEL = 0.005
_NORMAL_MAD = 1.4826


def fewest_rows(k: int) -> int:
    return 2 * k + 8


class Core(Struct, frozen=True, eq=False):
    method: Method
    k: int
    members: Mask
    q_middle: float
    q_spread: float
    """Of the cube root of Q, which is about normal. Zero where the components leave no residual."""

    def limits(self, level: float, n: int | None = None) -> Limits:
        from scipy.special import ndtri

        q = (self.q_middle + self.q_spread * float(ndtri(1 - level))) ** 3 if self.q_spread else None
        return Limits(new_row_t2_limit(n or int(self.members.sum()), self.k, self.method.convention, level), q)


def _spread(values: Floats) -> Floats:
    """From the median deviation, or where most values are equal from the standard one."""
    spread = _NORMAL_MAD * np.median(np.abs(values - np.median(values, axis=0)), axis=0)
    return np.asarray(np.where(spread > 0, spread, np.maximum(values.std(axis=0), 1e-150)))


def _first_core(values: Floats, method: Method, k: int) -> Mask:
    """By spherical PCA (Locantore et al. 1999), in which every row pulls equally hard."""
    power = {"none": 0.0, "pareto": 0.5}.get(method.scale, 1.0)
    centred = (values - np.median(values, axis=0)) / _spread(values) ** power
    axes = leading_axes(centred / np.maximum(np.linalg.norm(centred, axis=1), 1e-300)[:, None], k)[0]
    scores = centred @ axes
    within = (((scores - np.median(scores, axis=0)) / _spread(scores)) ** 2).sum(axis=1)
    outside = ((centred - scores @ axes.T) ** 2).sum(axis=1) if k < values.shape[1] else within
    worst = np.maximum(within.argsort().argsort(), outside.argsort().argsort())
    return np.asarray(worst <= np.quantile(worst, CORE_SHARE))


def robust_core(values: Floats, design: Design, method: Method, k: int, progress: Progress) -> Core:
    """An ordinary fit of the core judges every row and readmits those that agree, a few times over."""
    members = _first_core(values, method, k)
    for index in range(ROUNDS):
        fit, distances = refit_for_distances(values[members], method, k), np.empty((2, len(values)))
        distances[:, members] = held_out_distances(
            values[members], design.take(members), method, k, part_of(progress, index / ROUNDS, (index + 1) / ROUNDS)
        )
        distances[:, ~members] = fit.distances(values[~members])
        roots = np.cbrt(distances[1])
        has_residual = np.median(distances[1]) > 1e-18 * fit.score_variances.sum()
        core = Core(method, k, members, float(np.median(roots)), float(_spread(roots)) * bool(has_residual))
        agreeing = core.limits(ASIDE_LEVEL).passed(*distances) == 0
        # Outliers are the minority, by definition.
        if (agreeing == members).all() or 2 * agreeing.sum() <= len(values):
            break
        members = agreeing
    return Core(method, k, members, core.q_middle, core.q_spread)
