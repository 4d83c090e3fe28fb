"""Columns of categories as variables. In a matrix, each holds the codes of its levels, and so has no gaps."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Labels, Table

MOST_IN_A_COLUMN, MOST_CATEGORIES = 200, 2000


def _labels(table: Table, index: int) -> Labels:
    """A missing code is a gap, however it was typed."""
    labels, numbers = table.labels(index), table.columns[index].numbers
    if numbers is None or table.columns[index].text is not None:
        return labels
    codes = np.where(np.isnan(numbers), len(labels.levels), labels.codes)
    return Labels.of([*labels.levels, ""]).take(codes).compact()


def _with_labels(table: Table, labels: Mapping[int, Labels]) -> Table:
    columns = list(table.columns)
    for index, text in labels.items():
        columns[index] = replace(columns[index], text=text, numbers=None, slot=None, type="category")
    return replace(table, columns=tuple(columns)) if labels else table


def as_categories(table: Table, columns: Iterable[int]) -> Table:
    """With the numbers of these columns taken as the names of categories."""
    return _with_labels(table, {index: _labels(table, index) for index in columns})


def coded_like(table: Table, levels: Mapping[int, Sequence[str]]) -> Table:
    """With these levels first in each of these columns, so that a code means what it did in another table."""
    recoded = {}
    for index, known in levels.items():
        labels = _labels(table, index)
        recoded[index] = Labels.of([*known, *labels.levels]).take(labels.codes + len(known))
    return _with_labels(table, recoded)
