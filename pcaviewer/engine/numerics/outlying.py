"""Which rows lie so far out that a clean table would seldom hold even one."""

from collections.abc import Sequence

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask, mask_of, sample_positions
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.held_out import refit_for_distances
from pcaviewer.engine.numerics.reweighted import ROWS_PER_VARIABLE, agreeing_rows, chances, spread, standardised
from pcaviewer.engine.numerics.robust import by_content, central_rows, distances_from, robust_core
from pcaviewer.engine.numerics.skew import straightened
from pcaviewer.engine.numerics.subsample import checked_rows
from pcaviewer.engine.ordination.method import Method

_SMALLEST_GROUP = 5
# Degrees of freedom of Student's t, from long tails to normal ones.
_TAILS = np.array([2, 3, 4, 5, 7, 10, 14, 20, 30, 50, 1000.0])
_SCALES = np.geomspace(0.4, 1.6, 29)
_FITTED_DISTANCES, _MOST_WIDE_ROWS = 2000, 300
# In log-likelihood: tails are normal unless the evidence is plain.
_PLAIN_EVIDENCE = 2.0
# Where variables have long tails of their own, the limit is unsure, and a row must pass it this many times over.
_LONG_KURTOSIS, _BEYOND_DOUBT = 3.2, 4.0
# The median deviation of n values is as exact as the standard deviation of this share of them.
_MAD_EFFICIENCY = 0.37


def outlying_rows(
    values: Floats, design: Design, groups: Sequence[Ints], method: Method, k: int, alpha: float, progress: Progress
) -> Mask | None:
    """`alpha` is the chance that a clean table has any. `groups` are codes, and each row is judged within its own.

    None is where long tails leave it open.
    """
    (n, p), level = values.shape, alpha / len(values)
    sample = by_content(values)[checked_rows(n, p)]
    is_tall = design.take(sample).n_units >= ROWS_PER_VARIABLE * p or (
        design.subject is None and len(sample) >= ROWS_PER_VARIABLE * p
    )
    if not is_tall:
        sample = sample[sample_positions(len(sample), _MOST_WIDE_ROWS)]
    # Outliers look like skew, and skew like outliers, so the forms are chosen again without the rows that disagree.
    plain = standardised(_residuals(straightened(values, sample), design, groups))[sample]
    values = straightened(values, sample[agreeing_rows(plain) if is_tall else central_rows(plain, k)])
    values = standardised(_residuals(values, design, groups))
    progress(0.3)
    if is_tall:
        excess = _over_the_limit(*chances(values, mask_of(sample[agreeing_rows(values[sample])], n)), level)
    else:
        excess = _over_in_scores_or_q(values, Design(n, design.subject), sample, method, k, level, progress)
    far = excess > 1
    if far.any() and _has_long_tails(values[~far]):
        far = excess > _BEYOND_DOUBT
        if not far.any():
            return None
    if (order := _time_order(design)) is not None:
        # The step back from a spike is as large as the step to it.
        far[order[1:]] &= ~far[order[:-1]]
    return far


def _time_order(design: Design) -> Ints | None:
    return None if design.time is None or design.subject is not None else np.argsort(design.time, kind="stable")


def _residuals(values: Floats, design: Design, groups: Sequence[Ints]) -> Floats:
    """Less what the batch, the groups and the row before lead one to expect."""
    values = values - np.median(values, axis=0)
    for codes in [*groups, *([] if design.batch is None else [design.batch])]:
        levels, sizes = np.unique(codes, return_counts=True)
        for level in levels[sizes >= _SMALLEST_GROUP]:
            values[codes == level] -= np.median(values[codes == level], axis=0)
    if (order := _time_order(design)) is not None:
        series = values[order]
        sums, steps = spread(series[1:] + series[:-1]) ** 2, spread(series[1:] - series[:-1]) ** 2
        before = series[np.r_[1, : len(series) - 1]]
        values[order] = series - (sums - steps) / (sums + steps) * before
    return values


def _has_long_tails(values: Floats) -> bool:
    """By the mean kurtosis of the columns, which must pass that of normal ones by three standard errors too."""
    if len(values) < _SMALLEST_GROUP:
        return False
    squares = (values - values.mean(axis=0)) ** 2
    kurtosis = (squares**2).mean(axis=0) / np.maximum(squares.mean(axis=0) ** 2, 1e-300)
    return bool(kurtosis.mean() > max(_LONG_KURTOSIS, 3 + 3 * np.sqrt(24 / values.size)))


def _over_the_limit(normal_chances: Floats, width: int, level: float) -> Floats:
    """Each squared distance over its limit, which is that of the t distribution that the rows within it follow."""
    from scipy.special import betaln, chdtri, fdtr, fdtri

    ratios = np.maximum(chdtri(width, np.maximum(normal_chances, 1e-300)) / width, 1e-3)
    limit, tails = float(chdtri(width, level)) / width, _TAILS[:, None]
    ordered = np.sort(ratios)[:: -(-len(ratios) // _FITTED_DISTANCES)]
    while len(within := ordered[ordered <= limit]):
        scaled = width * within / (_SCALES * tails)[..., None]
        densities = width / 2 * np.log(scaled) - (width + tails[..., None]) / 2 * np.log1p(scaled)
        totals = betaln(width / 2, tails / 2) + np.log(fdtr(width, tails, limit / _SCALES))
        likelihoods = densities.sum(axis=2) - len(within) * totals
        likelihoods[-1] += _PLAIN_EVIDENCE
        tail, scale = np.unravel_index(likelihoods.argmax(), likelihoods.shape)
        limit = max(limit, float(_SCALES[scale] * fdtri(width, _TAILS[tail], 1 - level)))
        if (ordered <= limit).sum() == len(within):
            break
    return np.asarray(ratios / limit)


def _over_in_scores_or_q(
    values: Floats, design: Design, sample: Ints, method: Method, k: int, level: float, progress: Progress
) -> Floats:
    """For too few rows to fit a whole covariance. Each distance takes half of the level."""
    from scipy.special import fdtrc, stdtrit

    judged, within = values[sample], design.take(sample)
    core = robust_core(judged, within, method, k, progress)
    t2, q = distances = refit_for_distances(judged[core.members], method, k).distances(values)
    distances[:, sample] = distances_from(core.members, judged, within, method, k, progress)
    size = within.take(core.members).n_units
    excess = _over_the_limit(fdtrc(k, max(size - k, 1), t2 * size * (size - k) / (k * (size**2 - 1))), k, level / 2)
    if not core.q_spread:
        return excess
    logs = np.log(np.maximum(q, 1e-300))
    # The median deviation of a few rows is often too small by chance.
    scatter = max(float(spread(logs)), float(logs[sample[core.members]].std(ddof=1)))
    limit = np.median(logs) + scatter * stdtrit(_MAD_EFFICIENCY * within.n_units, 1 - level / 2)
    return np.asarray(np.maximum(excess, np.exp(np.minimum(logs - limit, 100))))
