"""Which of the columns that were not analysed go with each component, and whether that is more than chance."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.checks.comparison import Comparison, Obstacle
from pcaviewer.engine.checks.permutation import LEAST_P, PValue, adjusted_p, evidence
from pcaviewer.engine.checks.statistics import EachFeature
from pcaviewer.engine.checks.tested import (
    Series,
    axes_take_sides,
    cells_of,
    comparisons,
    impartial_values,
    other_columns,
    testable_columns,
    tested_positions,
    tests_key,
)
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.data.weights import effective_size
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.proposal import raw_kind
from pcaviewer.engine.numerics.group_means import less_means
from pcaviewer.engine.numerics.subsample import leading_scores

MOST_TESTED_COMPONENTS = 10
# Rows times the groups of all columns: more would make the permutations slow.
_MOST_TESTED_CELLS = 100_000


class Associations(Struct, frozen=True, eq=False):
    columns: Ints
    measures: list[str]
    values: Floats
    """Columns × components."""
    chance: Floats
    """What an unrelated column gives: the mean η², or the root mean square r."""


def associations(analysis: Analysis, components: Sequence[int] | None = None) -> Associations:
    """Correlations for numbers and η² for groups. A column that names each row differently is left out."""
    scores, found = analysis.fitted.scores(components, analysis.ordination), {}
    weights = analysis.weights_of(analysis.model.rows)
    for j in other_columns(analysis):
        no_progress(0)
        cells = cells_of(analysis, j)
        measured = (
            eta_squared(cells, scores, weights) if isinstance(cells, Labels) else _correlations(cells, scores, weights)
        )
        if measured:
            found[j] = ("η²" if isinstance(cells, Labels) else "r", *measured)
    return Associations(
        np.array(list(found), dtype=np.intp),
        [measure for measure, _, _ in found.values()],
        np.array([values for _, values, _ in found.values()]).reshape(len(found), len(scores)),
        np.array([chance for _, _, chance in found.values()]),
    )


def _correlations(numbers: Floats, scores: list[Floats], weights: Floats) -> tuple[list[float], float] | None:
    known = ~np.isnan(numbers)
    if known.sum() < 3:
        return None
    weights = weights[known]

    def unit(values: Floats) -> Floats:
        values = values / (np.abs(values).max() or 1.0)
        centred = (values - np.average(values, weights=weights)) * np.sqrt(weights)
        return np.asarray(centred / (np.linalg.norm(centred) if np.ptp(values) else np.inf))

    column = unit(numbers[known])
    return [float(column @ unit(score[known])) for score in scores], max(effective_size(weights) - 1, 1) ** -0.5


def eta_squared(labels: Labels, scores: list[Floats], weights: Floats) -> tuple[list[float], float] | None:
    known = (labels.levels != "")[labels.codes]
    codes, weights = labels.codes[known], weights[known]
    masses = np.bincount(codes, weights)
    if not 1 < (groups := int(np.count_nonzero(masses))) <= 2 * len(codes) / 3:
        return None
    centred = (score[known] - np.average(score[known], weights=weights) for score in scores)
    between = [
        float(
            (np.bincount(codes, weights * score) ** 2 / np.maximum(masses, 1e-300)).sum() / (weights @ score**2 or 1.0)
        )
        for score in centred
    ]
    return between, (groups - 1) / max(effective_size(weights) - 1, groups - 1)


class Tests(Struct, frozen=True, eq=False):
    p: dict[int, Floats]
    """By column, for each of the leading kept components, adjusted for all of them together."""
    n_rows: int
    comparisons: dict[int, Comparison] = {}
    obstacles: dict[int, Obstacle] = {}
    """Why a column has no p."""
    floors: dict[int, float] = {}
    """The least p that a column can get."""

    def covers(self, column: int, axis: int) -> bool:
        return axis < len(self.p.get(column, ()))

    def of(self, column: int, axis: int) -> PValue:
        return PValue.of(self.p[column][axis], self.floors[column])


def association_tests(analysis: Analysis, progress: Progress = no_progress) -> Tests:
    """None is made before k is known, since each p is adjusted over the kept components."""
    if analysis.awaits_count or raw_kind(analysis):
        return Tests({}, analysis.model.n_rows)
    name = Tests, analysis.fit_key, analysis.recipe.rotate, tests_key(analysis)
    return analysis.preparation.data.once(name, lambda: _test(analysis, progress))


def planned_tests(analysis: Analysis) -> tuple[Ints, dict[int, Comparison], dict[int, Obstacle]]:
    """The fitted rows that are tested, how each column is tested on them, and why the others are not."""
    if not (columns := testable_columns(analysis)):
        return np.arange(analysis.model.n_rows), {}, {}
    width = sum(2 if column.dtype.kind == "f" else int(column.max()) + 1 for column in columns.values())
    positions = tested_positions(analysis, _MOST_TESTED_CELLS // width)
    return positions, *comparisons(analysis, columns, positions)


def axes_to_test(analysis: Analysis, positions: Ints, k: int) -> tuple[Floats, Ints, Iterator[Floats]]:
    """Scores on k axes, the one that stands for each axis shown, and for rows in time order those of random series."""
    design = analysis.design.take(positions)
    scores = np.column_stack(analysis.fitted.of_positions(positions).scores(range(k), analysis.ordination))
    stand_ins, series = np.arange(k), iter(list[Floats]())
    if design.time is not None:
        tables = Series.of(impartial_values(analysis, positions), design).tables()
        series = (leading_scores(stack, k) for stack in tables)
    if axes_take_sides(analysis):
        # These axes were drawn towards a column, so each takes the p of the impartial axis that is most like it.
        shown, scores = less_means(scores, design.blocks), leading_scores(impartial_values(analysis, positions), k)
        stand_ins = np.abs(shown.T @ (scores / np.maximum(scores.std(axis=0), 1e-300))).argmax(axis=1)
    return scores, stand_ins, series


def _test(analysis: Analysis, progress: Progress) -> Tests:
    (positions, planned, obstacles), k = planned_tests(analysis), min(analysis.model.k, MOST_TESTED_COMPONENTS)
    if not planned:
        return Tests({}, len(positions), {}, obstacles)
    scores, stand_ins, series = axes_to_test(analysis, positions, k)
    found = evidence(scores, {j: (each, EachFeature(each)) for j, each in planned.items()}, progress, series)
    small = {j: np.exp(-found.pop(j).observed) for j, each in planned.items() if each.is_small}
    permuted = adjusted_p(found)
    # Bonferroni: a small column takes its own p, and its share of the error beside all the permuted ones.
    shares = len(small) + bool(permuted)
    p = {j: permuted[j] * shares if j in permuted else small[j] * k * shares for j in planned}
    floors = {j: LEAST_P * (shares if j in permuted else 1) for j in planned}
    p = {j: np.clip(each[stand_ins], floors[j], 1) for j, each in p.items()}
    return Tests(p, len(positions), planned, obstacles, floors)
