"""Each variable and each axis of an analysis, compared between the groups of one column as the design asks."""

from math import e, log2
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.comparison import Comparison, Obstacle, comparison_of
from pcaviewer.engine.checks.differences import (
    Differences,
    cautious_p,
    differences_of,
    false_discovery_rates,
    welch_overstates,
)
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.engine.checks.tested import (
    axes_take_sides,
    n_tested_variables,
    nesting_columns,
    testable_columns,
    tested_positions,
    tests_key,
)
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.proposal import raw_kind
from pcaviewer.engine.prepare.gaps import FillGaps
from pcaviewer.engine.prepare.late_screening import ScreenAgain
from pcaviewer.engine.prepare.robust import KeepAgreeing
from pcaviewer.engine.prepare.step import Normalising, Selecting, Step
from pcaviewer.engine.prepare.steps.batch import RemoveBatch
from pcaviewer.engine.prepare.steps.top import MostVariable

Untested = Obstacle | Literal["made", "raw", "time", "unsuited"]
_MOST_CELLS, _MOST_ROWS = 20_000_000, 200_000
# The doublings in one unit of each logarithm.
_DOUBLINGS = {"log2": 1.0, "vst": 1.0, "log10": log2(10), "log1p": log2(e), "clr": log2(e)}
_KEEP_AMOUNTS = ("floor", "add", "per", "zero-gaps")


class Grouping(NamedTuple):
    column: int
    order: tuple[str, ...] = ()
    """The groups that the user put first. The others follow as they come in the file."""


class Compared(Struct, frozen=True, eq=False):
    """The units that are compared: rows, or the means of rows that only repeat one another."""

    positions: Ints
    """Among the fitted rows."""
    names: list[str]
    """Of the groups. The first is the reference."""
    plan: Comparison
    weights: Floats
    untested: Untested | None
    lone: list[str]
    """The groups that have too few units to take part."""

    @property
    def groups(self) -> Ints:
        return self.plan.column.astype(np.intp)

    def differences(self, units: Floats, tested: bool = True) -> Differences:
        return differences_of(units, self.groups, self.weights, self.plan if tested and not self.untested else None)


class VariableTests(Struct, frozen=True, eq=False):
    compared: Compared
    variables: Ints
    """The table's columns, before any choice of the widest."""
    units: Floats
    """Units × variables: the values that were tested."""
    found: Differences
    q: Floats
    log2_fold: Floats
    """NaN unless there are two groups, of logarithms or of positive amounts."""
    is_cautious: bool
    """Whether q rests on the degrees of freedom of the smallest group."""

    @property
    def ranking(self) -> Ints:
        """Positions among the variables, from the surest difference down, or else from the largest."""
        return np.lexsort((-np.abs(self.found.effect), self.found.p, self.q))

    @property
    def discoveries(self) -> Ints:
        return self.ranking[: np.count_nonzero(self.q <= SIGNIFICANT)]


def compared(analysis: Analysis, grouping: Grouping) -> Compared | None:
    """None without two groups among the fitted rows."""
    if analysis.is_made_from_data(grouping.column):  # These change without a change of the data.
        return _compare(analysis, grouping)
    name = Compared, grouping, analysis.model.method, tests_key(analysis)
    return analysis.preparation.data.once(name, lambda: _compare(analysis, grouping))


def _compare(analysis: Analysis, grouping: Grouping) -> Compared | None:
    n, most = analysis.model.n_rows, min(_MOST_ROWS, _MOST_CELLS // n_tested_variables(analysis))
    positions = np.arange(n) if n <= most else np.sort(tested_positions(analysis, most))
    labels = analysis.table.labels(grouping.column).take(analysis.preparation.rows[positions])
    present, first = np.unique(labels.codes, return_index=True)
    codes = {str(labels.levels[code]): code for code in present[np.argsort(first)] if labels.levels[code]}
    names = list(dict.fromkeys([*(name for name in grouping.order if name in codes), *codes]))
    if len(names) < 2:
        return None
    places = np.full(len(labels.levels), -1)
    places[[codes[name] for name in names]] = np.arange(len(names))
    plan, untested = _plan(analysis, grouping.column, places[labels.codes], positions)
    kept, groups = np.unique(plan.column, return_inverse=True)
    weights = plan.of_units(analysis.weights_of(analysis.model.rows)[positions, None])[:, 0]
    taking_part = [names[at] for at in kept.tolist()]
    lone = [name for name in names if name not in taking_part]
    return Compared(positions, taking_part, replace(plan, column=groups), weights, untested, lone)


def _plan(analysis: Analysis, column: int, groups: Ints, positions: Ints) -> tuple[Comparison, Untested | None]:
    rows = np.flatnonzero(groups >= 0)
    each_row = Comparison("rows", rows, np.arange(len(rows)), groups[rows], Design(len(rows)))
    if analysis.is_made_from_data(column):
        return each_row, "made"
    if raw_kind(analysis):
        return each_row, "raw"
    if analysis.is_cross_table or column not in testable_columns(analysis):
        return each_row, "unsuited"
    found = comparison_of(groups, _design(analysis, column, positions), nesting_columns(analysis, positions))
    if not isinstance(found, Comparison):
        return each_row, found
    if found.scheme == "series":
        return found, "time"
    return found, "weights" if analysis.design.weights is not None and found.design.blocks.any() else None


def _design(analysis: Analysis, column: int, positions: Ints) -> Design:
    """Every batch that a step removes is a covariate too."""
    table, rows = analysis.table, analysis.preparation.rows[positions]
    removed = {table.find(step.column) for step in _steps(analysis) if isinstance(step, RemoveBatch)}
    batches = [
        table.labels(j).codes[rows] for j in {*removed, analysis.design_columns.batch} - {column} if j is not None
    ]
    crossed = np.unique(np.column_stack(batches), axis=0, return_inverse=True)[1].ravel() if batches else None
    return replace(analysis.design.take(positions), batch=crossed)


def _steps(analysis: Analysis) -> list[Step]:
    return [fitted.step for fitted in analysis.preparation.pipeline.steps]


def has_numbers(analysis: Analysis) -> bool:
    return not analysis.is_cross_table and not analysis.preparation.data.holds_categories.all()


def variable_tests(analysis: Analysis, grouping: Grouping) -> VariableTests | None:
    """None without two groups, or without numbers."""
    if not has_numbers(analysis) or (units := compared(analysis, grouping)) is None:
        return None
    if units.untested == "made":
        return _test_variables(analysis, units)
    return analysis.preparation.data.once((VariableTests, units), lambda: _test_variables(analysis, units))


def _test_variables(analysis: Analysis, units: Compared) -> VariableTests:
    data = _with_batches_and_all_variables(analysis, analysis.preparation.rows[units.positions])
    values = units.plan.of_units(data.matrix.take())
    found = units.differences(values)
    # A rating has no true zero, so one mean is not a multiple of another.
    is_rating = [analysis.table.columns[index].type == "rating" for index in data.variables.tolist()]
    folds = _log2_folds(_steps(analysis), values, found) * (np.nan if 2 * sum(is_rating) > len(is_rating) else 1)
    count, sizes = int(np.count_nonzero(~np.isnan(found.p))), tuple(found.groups.effective_n.tolist())
    is_cautious = count > 0 and not units.plan.design.blocks.any() and welch_overstates(sizes, count)
    q = false_discovery_rates(cautious_p(found) if is_cautious else found.p)
    return VariableTests(units, data.variables, values, found, q, folds, is_cautious)


def _with_batches_and_all_variables(analysis: Analysis, rows: Ints) -> Dataset:
    stages, passed_over = analysis.preparation.stages, RemoveBatch | MostVariable
    start = next((at for at, stage in enumerate(stages) if isinstance(stage.fitted.step, passed_over)), len(stages))
    data = stages[start].before if start < len(stages) else analysis.preparation.data
    data = data.numbers.with_rows(np.isin(data.rows, rows))
    for step in _steps(analysis)[start:]:
        if not isinstance(step, passed_over | KeepAgreeing):
            data = step.fit(data, no_progress).apply(data).computed()
    return data


@np.errstate(divide="ignore", invalid="ignore")
def _log2_folds(steps: list[Step], values: Floats, found: Differences) -> Floats:
    neutral = Selecting | FillGaps | ScreenAgain | KeepAgreeing | RemoveBatch
    steps = [step for step in steps if not isinstance(step, neutral)]
    doublings = _DOUBLINGS[steps.pop().name] if steps and steps[-1].name in _DOUBLINGS else None
    if not all(isinstance(step, Normalising) or step.name in _KEEP_AMOUNTS for step in steps):
        return np.full(values.shape[1], np.nan)
    if doublings:
        return found.difference * doublings
    # The two means as they would be in the same blocks.
    shares = found.groups.n / found.groups.n.sum()
    first = shares @ found.groups.means - shares[-1] * found.difference
    folds = np.log2(first + found.difference) - np.log2(first)
    return np.where((values.min(axis=0) >= 0) & found.groups.means.all(axis=0) & np.isfinite(folds), folds, np.nan)


def score_differences(analysis: Analysis, units: Compared) -> Differences:
    """Of the kept axes. Those that were drawn towards the groups get no p of their own."""
    scores = analysis.fitted.of_positions(units.positions).scores(range(analysis.model.k), analysis.ordination)
    return units.differences(units.plan.of_units(np.column_stack(scores)), tested=not axes_take_sides(analysis))


def most_separating_axis(analysis: Analysis, grouping: Grouping) -> int:
    if (units := compared(analysis, grouping)) is None:
        return 0
    found = score_differences(analysis, units)
    return int(np.lexsort((-np.abs(found.effect), found.p))[0])
