"""One test of the whole table for each column of groups: PERMANOVA, a test of spread, and pairs of groups."""

from collections.abc import Mapping
from functools import cache, partial
from itertools import combinations

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Strings
from pcaviewer.base.notices import Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.comparison import Comparison
from pcaviewer.engine.checks.permutation import SIGNIFICANT, Evidence, PValue, adjusted_p, evidence, holm
from pcaviewer.engine.checks.statistics import EachFeature, LeastSquares
from pcaviewer.engine.checks.tested import (
    Series,
    cells_of,
    comparisons,
    impartial_distances,
    impartial_values,
    n_tested_variables,
    testable_columns,
    tested_positions,
    tests_key,
)
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.proposal import raw_kind
from pcaviewer.engine.numerics.distances import doubly_centred
from pcaviewer.engine.numerics.group_means import less_means, means_by
from pcaviewer.engine.numerics.signed_factors import signed_factors

MOST_PAIRED_GROUPS = 8
# Rows × dimensions × the groups of all columns, which is what one permutation costs.
_MOST_WORK, _MOST_CELLS = 40_000_000, 20_000_000


class Points(Struct, frozen=True, eq=False):
    """Rows whose squared distance is the sum of their squared differences, each times its sign."""

    values: Floats
    signs: Floats

    @staticmethod
    def of_values(values: Floats) -> "Points":
        if len(values) < values.shape[1]:
            return Points(*signed_factors(values @ values.T))
        return Points(values, np.ones(values.shape[1]))

    @staticmethod
    def of_distances(distances: Floats) -> "Points":
        """Those that are not Euclidean give some negative signs (McArdle and Anderson 2001)."""
        return Points(*signed_factors(doubly_centred(distances)))

    def squares(self, differences: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij,j->i", differences, differences, self.signs))


class Effect(Struct, frozen=True):
    """As vegan's `adonis2` gives it for the units, with the blocks as an earlier term."""

    f: float
    df1: int
    df2: int
    r2: float

    @staticmethod
    def of(points: Points, comparison: Comparison) -> "Effect":
        explained, within_blocks, total = (float(points.squares(part).sum()) for part in _parts(points, comparison))
        test, residual = LeastSquares(comparison), max(within_blocks - explained, 1e-15 * total, 1e-300)
        return Effect(explained / test.df1 / (residual / test.df2), test.df1, test.df2, explained / (total or 1))


def _parts(points: Points, comparison: Comparison) -> tuple[Floats, Floats, Floats]:
    """Their squares are what the groups explain, what the blocks leave, and the total."""
    if comparison.weights is None:
        whole = centred = comparison.centred(points.values)
        if comparison.design.blocks.any():
            whole = (units := comparison.of_units(points.values)) - units.mean(axis=0)
        return comparison.contrasts().T @ centred, centred, whole
    pulls, members = comparison.centred(points.values), comparison.column == np.unique(comparison.column)[:, None]
    weighted = pulls / np.sqrt(comparison.weights)[:, None]
    return members @ pulls / np.sqrt(members @ comparison.weights)[:, None], weighted, weighted


class Pair(Struct, frozen=True):
    groups: tuple[str, str]
    effect: Effect
    p: PValue | None


class GroupTest(Struct, frozen=True):
    effect: Effect
    p: PValue | None
    """None where there are too few arrangements of the units to reach significance."""
    spread_p: PValue | None
    pairs: tuple[Pair, ...]
    """Only of groups that were shown to differ."""


class GroupTests(Struct, frozen=True, eq=False):
    of_column: dict[int, GroupTest]
    n_rows: int


def group_tests(analysis: Analysis, progress: Progress = no_progress) -> GroupTests:
    if raw_kind(analysis):
        return GroupTests({}, analysis.model.n_rows)
    name = GroupTests, analysis.model.method, tests_key(analysis)
    return analysis.preparation.data.once(name, lambda: _test(analysis, progress))


def _test(analysis: Analysis, progress: Progress) -> GroupTests:
    columns = {j: column for j, column in testable_columns(analysis).items() if column.dtype.kind != "f"}
    if not columns:
        return GroupTests({}, analysis.model.n_rows)
    p, cells = n_tested_variables(analysis), _MOST_WORK // sum(int(column.max()) + 1 for column in columns.values())
    positions = tested_positions(analysis, min(max(cells // p, int(cells**0.5)), _MOST_CELLS // p))
    planned, design = comparisons(analysis, columns, positions)[0], analysis.design.take(positions)
    distances, values = impartial_distances(analysis, positions), cache(lambda: impartial_values(analysis, positions))
    points = Points.of_values(values()) if distances is None else Points.of_distances(distances)
    series = None if design.time is None else Series.of(values(), design)
    names = {j: labels.levels for j in planned if isinstance(labels := cells_of(analysis, j), Labels)}
    return GroupTests(permanova(points, planned, names, series, progress), len(positions))


def permanova(
    points: Points,
    planned: Mapping[int, Comparison],
    names: Mapping[int, Strings],
    series: Series | None = None,
    progress: Progress = no_progress,
) -> dict[int, GroupTest]:
    """Each p is adjusted over the columns. `names` has those of each column's groups."""
    whole = _single_p(_evidence(points, planned, series, part_of(progress, 0, 0.6)))
    spread = _single_p({j: each for j in planned if (each := _spread_evidence(points, planned[j], progress))})
    tests = {}
    for j, comparison in planned.items():
        differ = j in whole and whole[j].value <= SIGNIFICANT
        pairs = _pairs(points, comparison, names[j], series, whole[j], part_of(progress, 1, 1)) if differ else ()
        tests[j] = GroupTest(Effect.of(points, comparison), whole.get(j), spread.get(j), pairs)
    return tests


def _single_p(found: Mapping[int, Evidence]) -> dict[int, PValue]:
    return {j: PValue.of(p[0]) for j, p in adjusted_p(found).items()}


def _evidence(
    points: Points, planned: Mapping[int, Comparison], series: Series | None, progress: Progress
) -> dict[int, Evidence]:
    """Without the comparisons in which even the strongest arrangement is too common to be significant."""
    values, signs, tables = (series.values, None, series.tables()) if series else (points.values, points.signs, ())
    tests = {j: (each, partial(LeastSquares(each).pooled, signs=signs)) for j, each in planned.items()}
    return {
        j: each
        for j, each in evidence(values, tests, progress, tables).items()
        if np.mean(each.by_chance >= each.by_chance.max() * (1 - 1e-7)) < SIGNIFICANT
    }


def _spread_evidence(points: Points, comparison: Comparison, progress: Progress) -> Evidence | None:
    """Of the squared distances from each group's centre, made nearly independent as by O'Brien (1979)."""
    groups = np.unique(comparison.column, return_inverse=True)[1]
    n = np.bincount(groups)[groups, None]
    if n.min() < 3 or comparison.is_small or comparison.scheme == "series" or comparison.weights is not None:
        return None
    squares = points.squares(less_means(comparison.of_units(points.values), groups))[:, None]
    spreads = n * ((n - 1.5) * squares - 0.5 * means_by(squares, groups)[groups]) / ((n - 1) * (n - 2))
    on_units = replace(comparison, rows=np.arange(len(groups)), units=np.arange(len(groups)))
    return evidence(spreads, {0: (on_units, EachFeature(on_units))}, part_of(progress, 0.6, 0.6))[0]


def _pairs(
    points: Points, comparison: Comparison, names: Strings, series: Series | None, whole: PValue, progress: Progress
) -> tuple[Pair, ...]:
    """No pair is surer than the test of all groups."""
    groups = np.unique(comparison.column).tolist()
    if not 2 < len(groups) <= MOST_PAIRED_GROUPS:
        return ()
    pairs = list(combinations(groups, 2))
    # Every pair takes its own rows, which is slow unless they lie one after another.
    points = replace(points, values=np.ascontiguousarray(points.values))
    planned = {at: pair for at, (one, other) in enumerate(pairs) if (pair := comparison.of_pair(one, other))}
    plain = {at: _single_p({at: each})[at] for at, each in _evidence(points, planned, series, progress).items()}
    adjusted = {
        at: PValue(value, p.is_bound) if value > whole.value else whole
        for (at, p), value in zip(
            plain.items(), holm(np.array([p.value for p in plain.values()])).tolist(), strict=True
        )
    }
    return tuple(
        Pair((names[pairs[at][0]], names[pairs[at][1]]), Effect.of(points, pair), adjusted.get(at))
        for at, pair in planned.items()
    )
