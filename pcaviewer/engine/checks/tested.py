"""What the tests of an analysis work on: its other columns, some of its rows, and values that favour no group."""

from collections.abc import Hashable, Iterator, Mapping

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, mask_of, sample_positions
from pcaviewer.base.notices import no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.comparison import FEWEST_UNIT_LEVELS, Comparison, Obstacle, comparison_of
from pcaviewer.engine.checks.permutation import DRAWS
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.data.times import times_of
from pcaviewer.engine.data.wavelengths import positions_in
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.numerics.autoregression import autoregressive_tables
from pcaviewer.engine.numerics.distances import principal_coordinates
from pcaviewer.engine.numerics.subsample import MOST_ROWS, prepare, widest
from pcaviewer.engine.prepare.robust import KeepAgreeing
from pcaviewer.engine.prepare.step import Step
from pcaviewer.engine.prepare.steps.batch import RemoveBatch
from pcaviewer.engine.prepare.steps.top import MostVariable

MOST_OTHER_COLUMNS, MOST_TESTED_GROUPS = 200, 50
_FEWEST_SAMPLED_ROWS, _FEWEST_SAMPLED_SUBJECTS = 300, 50
# Every random series is a whole table, with a PCA of its own.
_SERIES_CELLS, _FEWEST_SERIES_VARIABLES = 20_000, 40


def other_columns(analysis: Analysis) -> list[int]:
    others = [j for j, role in enumerate(analysis.roles.of_column) if role != "variable"]
    others = [j for j in others if j != analysis.design_columns.weights]
    if analysis.wavelengths is not None:
        places = positions_in(analysis.table.names(others))
        others = [j for j, place in zip(others, places, strict=True) if np.isnan(place)]
    return others[:MOST_OTHER_COLUMNS]


def cells_of(analysis: Analysis, column: int) -> Floats | Labels:
    """Of the fitted rows: numbers, or groups. Dates are numbers, unless their role is that of groups."""
    table, rows = analysis.table, analysis.preparation.rows
    if analysis.roles.of_column[column] != "group":
        if table.columns[column].type == "date":
            return times_of(table, column).seconds[rows]
        if table.columns[column].numbers is not None:
            return table.numbers(column)[rows]
    return table.labels(column).take(rows).compact()


def _group_codes(labels: Labels) -> Ints:
    return np.where(labels.levels != "", np.arange(len(labels.levels)), -1)[labels.codes]


def testable_columns(analysis: Analysis) -> dict[int, Floats | Ints]:
    """Clusters, and groups drawn on the plot, differ by construction, so only the file's own columns are tested."""
    found: dict[int, Floats | Ints] = {}
    parts, removed = (
        analysis.design_columns,
        {step.column for step in _steps(analysis) if isinstance(step, RemoveBatch)},
    )
    for j in other_columns(analysis):
        column = analysis.table.columns[j]
        is_name = analysis.roles.of_column[j] == "label" and column.type != "date" and j != parts.time
        if analysis.is_made_from_data(j) or is_name or j == parts.subject or column.name in removed:
            continue
        if not isinstance(cells := cells_of(analysis, j), Labels):
            if len(known := cells[np.isfinite(cells)]) > 2 and np.ptp(known):
                found[j] = cells
        elif len(cells.levels) <= MOST_TESTED_GROUPS:
            codes = _group_codes(cells)
            if 1 < np.count_nonzero(cells.levels != "") <= 2 * np.count_nonzero(codes >= 0) / 3:
                found[j] = codes
    return found


def tests_key(analysis: Analysis) -> Hashable:
    """What the comparisons depend on, beside the prepared data."""
    recipe = analysis.recipe
    return repr(recipe.group_names), analysis.roles.of_column[: len(analysis.source.columns)], recipe.subject


def comparisons(
    analysis: Analysis, columns: Mapping[int, Floats | Ints], positions: Ints
) -> tuple[dict[int, Comparison], dict[int, Obstacle]]:
    """Among these of the fitted rows: how each column is tested, and why the others are not."""
    if analysis.row_weights is not None and analysis.design_columns.weights is None:
        return {}, dict.fromkeys(columns, "weights")  # The method's own weights, such as a cross table's margins.
    design, nesting = analysis.design.take(positions), nesting_columns(analysis, positions)
    planned, obstacles = dict[int, Comparison](), dict[int, Obstacle]()
    for j, column in columns.items():
        no_progress(0)
        its_design = replace(design, batch=None) if j == analysis.design_columns.batch else design
        if isinstance(found := _weighted(comparison_of(column[positions], its_design, nesting), design), Comparison):
            planned[j] = found
        else:
            obstacles[j] = found
    return planned, obstacles


def _weighted(found: Comparison | Obstacle, design: Design) -> Comparison | Obstacle:
    if design.weights is None or not isinstance(found, Comparison):
        return found
    is_plain = found.scheme == "rows" and found.is_of_groups
    return replace(found, weights=design.weights[found.rows]) if is_plain else "weights"


def nesting_columns(analysis: Analysis, positions: Ints) -> dict[int, Ints]:
    """The columns whose levels could be units. A user who says that there is no subject means none of these either."""
    table, rows, found = analysis.table, analysis.preparation.rows[positions], dict[int, Ints]()
    for j in other_columns(analysis) if analysis.recipe.subject != "none" else ():
        column = table.columns[j]
        # A sample sheet's numbers keep their text. Those with decimals repeat by rounding alone.
        has_decimals = column.numbers is not None and bool((column.numbers[rows] % 1 > 0).any())
        is_measured = (column.text is None or has_decimals) and column.type not in ("key", "date")
        if not analysis.is_made_from_data(j) and (analysis.roles.of_column[j] == "group" or not is_measured):
            codes = _group_codes(labels := table.labels(j).take(rows).compact())
            if FEWEST_UNIT_LEVELS <= len(labels.levels) < len(rows):
                found[j] = np.where(codes < 0, len(labels.levels) + np.arange(len(rows)), codes)
    return found


def tested_positions(analysis: Analysis, most: int) -> Ints:
    """About `most` of the fitted rows. Subjects stay whole, and series are thinned evenly and put in order."""
    design, most = analysis.design, min(max(most, _FEWEST_SAMPLED_ROWS), MOST_ROWS)
    if design.time is not None:
        most = min(most, _SERIES_CELLS // min(len(analysis.model.variables), _FEWEST_SERIES_VARIABLES))
    rows = np.arange(design.n_rows)
    if design.subject is not None and design.n_rows > most:
        count = max(design.n_units * most // design.n_rows, _FEWEST_SAMPLED_SUBJECTS)
        rows = np.flatnonzero(mask_of(sample_positions(design.n_units, count), design.n_units)[design.units])
        most *= 2 if count > _FEWEST_SAMPLED_SUBJECTS else 1
    if design.time is None:
        return rows[sample_positions(len(rows), most)]
    rows = rows[np.lexsort((design.time[rows], _series_of(design)[rows]))]
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).round().astype(np.intp)]


def _series_of(design: Design) -> Ints:
    return np.zeros(design.n_rows, dtype=np.intp) if design.subject is None else design.units


def _steps(analysis: Analysis) -> list[Step]:
    return [stage.fitted.step for stage in analysis.preparation.stages]


def _protects(step: Step) -> bool:
    return isinstance(step, RemoveBatch) and bool(step.protected)


def axes_take_sides(analysis: Analysis) -> bool:
    """Choosing the widest variables is blind to groups, but picks out the series that drifted."""
    is_timed = analysis.design.time is not None
    return any(_protects(step) or (is_timed and isinstance(step, MostVariable)) for step in _steps(analysis))


def analysed_values(analysis: Analysis, positions: Ints) -> Floats:
    """Rows that lie as far apart as they do in the analysis."""
    principal = analysis.model.principal
    if principal.has("projection"):
        return principal.standardise(analysis.problem.matrix.take(positions))
    return np.column_stack(analysis.fitted.of_positions(positions).scores(range(principal.n_axes)))


def n_tested_variables(analysis: Analysis) -> int:
    """Before any choice of the widest. Distances have as many dimensions as rows."""
    if analysis.model.principal.coordinates is not None:
        return analysis.model.n_rows
    before = (stage.before for stage in analysis.preparation.stages if isinstance(stage.fitted.step, MostVariable))
    return next((len(data.variables) for data in before), len(analysis.model.variables))


def _prepared_impartially(analysis: Analysis, positions: Ints) -> tuple[Dataset, Ints]:
    """With no group protected and no variables chosen, and where these of the fitted rows then are."""
    steps = _steps(analysis)
    partial = [at for at, step in enumerate(steps) if _protects(step) or isinstance(step, MostVariable)]
    if not partial:
        return analysis.preparation.data, positions
    data, rows = analysis.preparation.stages[partial[0]].before, analysis.preparation.rows[positions]
    data = data.with_rows(np.isin(data.rows, rows))
    for step in steps[partial[0] :]:
        if not isinstance(step, MostVariable | KeepAgreeing):
            neutral = replace(step, keep="", also_kept=()) if isinstance(step, RemoveBatch) else step
            data = neutral.fit(data, no_progress).apply(data).computed()
    return data, np.searchsorted(data.rows, rows)


def impartial_distances(analysis: Analysis, positions: Ints) -> Floats | None:
    """None unless the method has distances of its own."""
    if analysis.model.principal.coordinates is None:
        return None
    (data, at), method = _prepared_impartially(analysis, positions), analysis.model.method
    return method.distances(method.problem_of(data), at)


def impartial_values(analysis: Analysis, positions: Ints) -> Floats:
    """As `analysed_values`, but favouring no group."""
    data, at = _prepared_impartially(analysis, positions)
    if data is analysis.preparation.data:
        return analysed_values(analysis, positions)
    if (distances := impartial_distances(analysis, positions)) is not None:
        return principal_coordinates(distances).scores
    return prepare(data.matrix.take(at), analysis.recipe.scale)


class Series(Struct, frozen=True, eq=False):
    """Rows in time order, in as many variables as random tables can have."""

    values: Floats
    design: Design

    @staticmethod
    def of(values: Floats, design: Design) -> "Series":
        most = max(_SERIES_CELLS // len(values), _FEWEST_SERIES_VARIABLES)
        return Series(values[:, widest(values.var(axis=0), most)], design)

    def tables(self) -> Iterator[Floats]:
        return autoregressive_tables(self.values, _series_of(self.design), self.design.blocks, DRAWS)
