"""Finding the rows that agree with one another, even where outliers cluster and so hide from an ordinary fit."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.notices import Progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.clusters import by_first_appearance
from pcaviewer.engine.numerics.held_out import Limits, held_out_distances, new_row_t2_limit, refit_for_distances
from pcaviewer.engine.numerics.reweighted import ROWS_PER_VARIABLE, agreeing_rows, spread, standardised
from pcaviewer.engine.numerics.subsample import leading_axes
from pcaviewer.engine.ordination.method import Method

CORE_SHARE, ROUNDS = 0.75, 3
# A row is set aside only when an ordinary one would lie as far out this seldom, on either distance.
ASIDE_LEVEL = 0.005
_SEARCHED_AXES = 10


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


def by_content(values: Floats) -> Ints:
    """An order of the rows that depends only on what they hold, so that folds and samples do too."""
    return np.argsort(content_keys(values), kind="stable")


def content_keys(values: Floats) -> Floats:
    return np.asarray((values * np.sqrt(np.arange(2, values.shape[1] + 2))).sum(axis=1))


def central_rows(centred: Floats, k: int) -> Mask:
    """By spherical PCA (Locantore et al. 1999), in which every row pulls equally hard, less any far cluster."""
    n, p = centred.shape
    width = max(min(n // (2 * ROWS_PER_VARIABLE), _SEARCHED_AXES), k)
    axes, squares = leading_axes(centred / np.maximum(np.linalg.norm(centred, axis=1), 1e-300)[:, None], width)
    scores = centred @ axes
    within = (standardised(scores[:, :k]) ** 2).sum(axis=1)
    outside = ((centred - scores[:, :k] @ axes[:, :k].T) ** 2).sum(axis=1) if k < p else within
    worst = np.maximum(*(np.searchsorted(np.sort(distance), distance) for distance in (within, outside)))
    searched = scores[:, squares > 1e-12 * squares[0]][:, : n // ROWS_PER_VARIABLE]
    agreeing = agreeing_rows((searched - np.median(searched, axis=0)) / spread(searched).max())
    return np.asarray(agreeing & (worst <= np.quantile(worst[agreeing], min(CORE_SHARE / agreeing.mean(), 1))))


def distances_from(members: Mask, values: Floats, design: Design, method: Method, k: int, progress: Progress) -> Floats:
    """T² and Q of every row, under a fit of the members other than itself."""
    distances = np.empty((2, len(values)))
    distances[:, members] = held_out_distances(values[members], design.take(members), method, k, progress)
    distances[:, ~members] = refit_for_distances(values[members], method, k).distances(values[~members])
    return distances


def robust_core(values: Floats, design: Design, method: Method, k: int, progress: Progress) -> Core:
    """An ordinary fit of the core judges every row and readmits those that agree, a few times over."""
    if design.subject is not None:
        design = replace(design, subject=by_first_appearance(design.units))
    power = {"none": 0.0, "pareto": 0.5}.get(method.scale, 1.0)
    members = central_rows((values - np.median(values, axis=0)) / spread(values) ** power, k)
    variance = refit_for_distances(values[members], method, k).score_variances.sum()
    for index in range(ROUNDS):
        part = part_of(progress, index / ROUNDS, (index + 1) / ROUNDS)
        distances = distances_from(members, values, design, method, k, part)
        roots = np.cbrt(distances[1])
        has_residual = np.median(distances[1]) > 1e-18 * variance
        core = Core(method, k, members, float(np.median(roots)), float(spread(roots)) * bool(has_residual))
        agreeing = core.limits(ASIDE_LEVEL).passed(*distances) == 0
        # Outliers are the minority, by definition.
        if (agreeing == members).all() or 2 * agreeing.sum() <= len(values):
            break
        members = agreeing
    return Core(method, k, members, core.q_middle, core.q_spread)
