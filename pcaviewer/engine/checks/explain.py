"""Relating the fit to things outside it: a selection of rows, and the columns that were not analysed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask, correlation
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis

MOST_OTHER_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class Contrast:
    """Means in original units, and their difference in standard deviations of all the rows."""

    count: int
    inside: Floats
    outside: Floats
    difference: Floats


def contrast(analysis: Analysis, selection: Mask) -> Contrast | None:
    """The selected rows against the other fitted ones, from the values as measured. None if either side is empty."""
    rows = (
        np.union1d(analysis.preparation.rows, np.flatnonzero(selection))
        if len(analysis.excluded_rows)
        else analysis.preparation.rows
    )
    chosen = selection[rows]
    if chosen.all() or not chosen.any():
        return None
    matrix = analysis.table.matrix(analysis.preparation.variables.tolist())
    matrix = matrix if len(rows) == analysis.table.n_rows else matrix.select_rows(rows)
    origin = np.nan_to_num(analysis.preparation.screened.matrix.take(slice(0, 1))[0])
    counts, sums, squares = np.zeros((2, len(origin))), np.zeros((2, len(origin))), np.zeros(len(origin))
    for span, block in matrix.blocks():
        sides, known = np.array([chosen[span], ~chosen[span]], dtype=float), ~np.isnan(block)
        values = np.where(known, block - origin, 0.0)
        counts += sides @ known
        sums += sides @ values
        squares += np.einsum("ij,ij->j", values, values)
    means = np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)
    total = counts.sum(axis=0)
    deviations = np.sqrt(np.maximum(squares - sums.sum(axis=0) ** 2 / total, 1e-300) / np.maximum(total - 1, 1))
    return Contrast(
        int(chosen.sum()), means[0] + origin, means[1] + origin, np.nan_to_num((means[0] - means[1]) / deviations)
    )


@dataclass(frozen=True, eq=False)
class Associations:
    columns: Ints
    measures: list[str]
    values: Floats
    """Columns × components."""


def associations(analysis: Analysis, components: Sequence[int] | None = None) -> Associations:
    """Correlations for numbers and η² for groups. A column that names each row differently is left out."""
    table, rows = analysis.table, analysis.preparation.rows
    scores = analysis.fitted.scores(components)
    others = [j for j, role in enumerate(analysis.roles.of_column) if role != "variable"][:MOST_OTHER_COLUMNS]
    columns, measures, values = [], [], []
    for j in others:
        if table.columns[j].numbers is not None and analysis.roles.of_column[j] != "group":
            numbers = table.numbers(j)[rows]
            known = ~np.isnan(numbers)
            measure, found = (
                "r",
                [correlation(numbers[known], own[known]) for own in scores] if known.sum() > 2 else None,
            )
        else:
            measure, found = "η²", _eta_squared(table.labels(j).take(rows), scores)
        if found is not None:
            columns.append(j)
            measures.append(measure)
            values.append(found)
    return Associations(np.array(columns, dtype=np.intp), measures, np.array(values).reshape(len(columns), len(scores)))


def _eta_squared(labels: Labels, scores: list[Floats]) -> list[float] | None:
    known = (labels.levels != "")[labels.codes]
    codes = labels.codes[known]
    counts = np.bincount(codes)
    if not 1 < np.count_nonzero(counts) <= 2 * len(codes) / 3:
        return None
    centred = [own[known] - own[known].mean() for own in scores]
    return [float((np.bincount(codes, own) ** 2 / np.maximum(counts, 1)).sum() / (own @ own or 1.0)) for own in centred]


def supplementary_correlations(analysis: Analysis, components: Sequence[int]) -> tuple[Ints, Floats]:
    """Of the unused numeric columns."""
    found = associations(analysis, components)
    unused = [
        analysis.roles.of_column[j] == "unused" and measure == "r"
        for j, measure in zip(found.columns, found.measures, strict=True)
    ]
    chosen = np.flatnonzero(unused)[:20]
    return found.columns[chosen], found.values[chosen]
