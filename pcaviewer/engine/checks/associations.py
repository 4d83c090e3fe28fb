"""Which of the columns that were not analysed go with each component, and whether that is more than chance."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, correlation, sample_positions
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.checks.permutation import adjusted_p
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.data.wavelengths import positions_in
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.numerics.subsample import MOST_ROWS

MOST_OTHER_COLUMNS = 200
MOST_TESTED_GROUPS, MOST_TESTED_COMPONENTS = 50, 10
# Rows times the groups of all columns: more would make the permutations slow.
_MOST_TESTED_CELLS, _FEWEST_SAMPLED_ROWS = 200_000, 300


class Associations(Struct, frozen=True, eq=False):
    columns: Ints
    measures: list[str]
    values: Floats
    """Columns × components."""
    chance: Floats
    """What an unrelated column gives: the mean η², or the root mean square r."""


def associations(analysis: Analysis, components: Sequence[int] | None = None) -> Associations:
    """Correlations for numbers and η² for groups. A column that names each row differently is left out."""
    table, rows = analysis.table, analysis.preparation.rows
    scores = analysis.fitted.scores(components, analysis.ordination)
    others = [j for j, role in enumerate(analysis.roles.of_column) if role != "variable"]
    if analysis.wavelengths is not None:
        others = [j for j, place in zip(others, positions_in(table.names(others)), strict=True) if np.isnan(place)]
    found = {}
    for j in others[:MOST_OTHER_COLUMNS]:
        no_progress(0)
        numeric = table.columns[j].numbers is not None and analysis.roles.of_column[j] != "group"
        if (
            measured := _correlations(table.numbers(j)[rows], scores)
            if numeric
            else _eta_squared(table.labels(j).take(rows), scores)
        ):
            found[j] = ("r" if numeric else "η²", *measured)
    return Associations(
        np.array(list(found), dtype=np.intp),
        [measure for measure, _, _ in found.values()],
        np.array([values for _, values, _ in found.values()]).reshape(len(found), len(scores)),
        np.array([chance for _, _, chance in found.values()]),
    )


def _correlations(numbers: Floats, scores: list[Floats]) -> tuple[list[float], float] | None:
    known = ~np.isnan(numbers)
    if (n := int(known.sum())) < 3:
        return None
    return [correlation(numbers[known], score[known]) for score in scores], (n - 1) ** -0.5


def _eta_squared(labels: Labels, scores: list[Floats]) -> tuple[list[float], float] | None:
    known = (labels.levels != "")[labels.codes]
    codes = labels.codes[known]
    counts = np.bincount(codes)
    if not 1 < (groups := int(np.count_nonzero(counts))) <= 2 * len(codes) / 3:
        return None
    centred = (score[known] - score[known].mean() for score in scores)
    between = [
        float((np.bincount(codes, score) ** 2 / np.maximum(counts, 1)).sum() / (score @ score or 1.0))
        for score in centred
    ]
    return between, (groups - 1) / (len(codes) - 1)


class Tests(Struct, frozen=True, eq=False):
    p: dict[int, Floats]
    """By column, for each of the leading kept components, adjusted for all of them together."""
    n_rows: int


def association_tests(analysis: Analysis, progress: Progress = no_progress) -> Tests:
    """Clusters, and groups that the user drew on the plot, differ by construction, so only the file's own columns are
    tested. None is before k is known, since each p is adjusted over the kept components.
    """
    if analysis.awaits_count:
        return Tests({}, analysis.model.n_rows)
    name = (
        Tests,
        analysis.fit_key,
        analysis.recipe.rotate,
        repr(analysis.recipe.group_names),
        analysis.roles.of_column[: len(analysis.source.columns)],
    )
    return analysis.preparation.data.once(name, lambda: _test(analysis, progress))


def _test(analysis: Analysis, progress: Progress) -> Tests:
    table, rows, found = analysis.table, analysis.preparation.rows, associations(analysis, [0])
    columns: dict[int, Floats | Ints] = {}
    for j, measure in zip(found.columns.tolist(), found.measures, strict=True):
        if analysis.is_made_from_data(j) or analysis.roles.of_column[j] == "label":
            continue
        if measure == "r":
            columns[j] = table.numbers(j)[rows]
        elif len((labels := table.labels(j).take(rows).compact()).levels) <= MOST_TESTED_GROUPS:
            columns[j] = np.where(labels.levels != "", np.arange(len(labels.levels)), -1)[labels.codes]
    width = sum(2 if column.dtype.kind == "f" else int(column.max()) + 1 for column in columns.values())
    some = sample_positions(len(rows), min(MOST_ROWS, max(_MOST_TESTED_CELLS // max(width, 1), _FEWEST_SAMPLED_ROWS)))
    if not columns:
        return Tests({}, len(some))
    axes = range(min(analysis.model.k, MOST_TESTED_COMPONENTS))
    scores = np.column_stack(analysis.fitted.of_positions(some).scores(axes, analysis.ordination))
    sampled = {j: column[some] for j, column in columns.items()}
    return Tests(adjusted_p(scores, sampled, analysis.design.take(some), progress), len(some))


def supplementary_correlations(analysis: Analysis, components: Sequence[int]) -> tuple[Ints, Floats]:
    """Of the unused numeric columns."""
    found = associations(analysis, components)
    unused = [
        analysis.roles.of_column[j] == "unused" and measure == "r"
        for j, measure in zip(found.columns, found.measures, strict=True)
    ]
    chosen = np.flatnonzero(unused)[:20]
    return found.columns[chosen], found.values[chosen]
