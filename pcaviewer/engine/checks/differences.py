"""The textbook test of each of many features between groups, with its effect, and false discovery rates."""

from functools import lru_cache

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.checks.comparison import Comparison
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.engine.numerics.group_means import less_means

_ROUNDING = 1e-12
_DRAWS, _MOST_DRAWN, _LEAST_LEVEL = 500_000, 2_000_000, 2.5e-5


class Summaries(Struct, frozen=True, eq=False):
    """Groups × features, or one for each group."""

    n: Ints
    effective_n: Floats
    means: Floats
    variances: Floats
    errors: Floats
    """The squared standard errors of the means."""

    @staticmethod
    def of(values: Floats, groups: Ints, weights: Floats) -> "Summaries":
        parts = []
        for group in range(int(groups.max()) + 1):
            members, shares = values[groups == group], weights[groups == group] / weights[groups == group].sum()
            mean, size = shares @ members, 1 / (shares @ shares)
            squares = np.where(np.ptp(members, axis=0) > _ROUNDING * np.abs(mean), (members - mean) ** 2, 0)
            unbiased = size / (size - 1) if size > 1 else np.nan
            parts.append((len(members), size, mean, unbiased * shares @ squares, unbiased * shares**2 @ squares))
        return Summaries(*map(np.array, zip(*parts, strict=True)))


class Differences(Struct, frozen=True, eq=False):
    """One of each for every feature. NaN where there is no test."""

    groups: Summaries
    difference: Floats
    """Of two groups: the second less the first, within the blocks."""
    effect: Floats
    """Hedges' g for two groups, and η² for more."""
    statistic: Floats
    """t for two groups, and F for more."""
    df1: int
    df2: Floats
    p: Floats

    @property
    def is_of_two(self) -> bool:
        return len(self.groups.n) == 2


@np.errstate(divide="ignore", invalid="ignore")
def differences_of(values: Floats, groups: Ints, weights: Floats, comparison: Comparison | None) -> Differences:
    """A row for each unit, and groups from 0. Without a comparison they are only described."""
    from scipy.special import fdtrc

    each, none = Summaries.of(values, groups, weights), np.full(values.shape[1], np.nan)
    sizes, is_of_two = each.effective_n, len(each.n) == 2
    masses, centred = np.bincount(groups, weights), values - np.average(values, axis=0, weights=weights)
    between = masses @ (each.means - masses @ each.means / masses.sum()) ** 2
    difference, f, df1, df2 = each.means[-1] - each.means[0] if is_of_two else none, none, len(sizes) - 1, none
    if comparison is not None and comparison.design.blocks.any():
        basis, blocks = comparison.contrasts(), comparison.design.blocks
        within, df1 = less_means(values, blocks), basis.shape[1]
        between, df2 = ((basis.T @ within) ** 2).sum(axis=0), np.full_like(none, len(values) - blocks.max() - 1 - df1)
        residual = ((within - basis @ (basis.T @ within)) ** 2).sum(axis=0)
        f = np.where(residual > _ROUNDING**2 * (values**2).sum(axis=0), between / df1 / (residual / df2), np.nan)
        second = less_means(groups[:, None].astype(float), blocks)[:, 0]
        difference = second @ within / (second @ second) if is_of_two else none
    elif comparison is not None:
        f, df2 = _welch(each)
    if is_of_two:
        pooled = np.sqrt((sizes - 1) @ each.variances / (sizes.sum() - 2))
        effect = _unbiasing(sizes.sum() - 2) * difference / np.where(pooled > 0, pooled, np.nan)
    else:
        effect = between / (weights @ centred**2)
    statistic = np.sign(difference) * np.sqrt(f) if is_of_two else f
    return Differences(each, difference, effect, statistic, df1, df2, np.asarray(fdtrc(df1, df2, f), dtype=float))


def _welch(each: Summaries) -> tuple[Floats, Floats]:
    """F and its second degrees of freedom. Of two groups, one may have no spread."""
    count, free = len(each.n), each.effective_n[:, None] - 1
    if count == 2:
        error = np.where(each.errors.any(axis=0), each.errors.sum(axis=0), np.nan)
        return (each.means[1] - each.means[0]) ** 2 / error, 1 / ((each.errors / error) ** 2 / free).sum(axis=0)
    shares = 1 / each.errors / (1 / each.errors).sum(axis=0)
    between = ((each.means - (shares * each.means).sum(axis=0)) ** 2 / each.errors).sum(axis=0) / (count - 1)
    imbalance = ((1 - shares) ** 2 / free).sum(axis=0) / (count**2 - 1)
    return between / (1 + 2 * (count - 2) * imbalance), 1 / (3 * imbalance)


@lru_cache(16)
def welch_overstates(sizes: tuple[float, ...], n_tests: int) -> bool:
    """Whether groups of these sizes reach a first discovery's p twice as often as they should, by simulation.

    A small group sometimes has almost no spread by chance, and Welch's degrees of freedom then forget its size.
    """
    from scipy.special import chdtri, fdtrc

    n, random, level = np.array(sizes)[:, None], np.random.default_rng(0), max(SIGNIFICANT / n_tests, _LEAST_LEVEL)
    shape, df1 = (len(n), min(_DRAWS, _MOST_DRAWN // len(n))), len(n) - 1
    means, variances = random.standard_normal(shape) / np.sqrt(n), random.chisquare(n - 1, shape) / (n - 1)
    f, df2 = _welch(Summaries(n[:, 0].astype(np.intp), n[:, 0], means, variances, variances / n))
    large = f > chdtri(df1, level) / df1
    return bool(np.count_nonzero(fdtrc(df1, df2[large], f[large]) <= level) > 2 * level * shape[1])


def cautious_p(found: Differences) -> Floats:
    """With the degrees of freedom of the smallest group (Hsu 1938)."""
    from scipy.special import fdtrc

    f = found.statistic**2 if found.is_of_two else found.statistic
    return np.asarray(np.maximum(fdtrc(found.df1, found.groups.effective_n.min() - 1, f), found.p))


def _unbiasing(df: float) -> float:
    """The exact factor of Hedges (1981)."""
    from scipy.special import gammaln

    return float(np.exp(gammaln(df / 2) - gammaln((df - 1) / 2)) / np.sqrt(df / 2))


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's q, among the tests that were made."""
    order, q = np.argsort(p)[: np.count_nonzero(~np.isnan(p))], np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate((p[order] * len(order) / np.arange(1, len(order) + 1))[::-1])[::-1]
    return q
