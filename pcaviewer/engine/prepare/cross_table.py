"""A table of counts by two classifications: whether data looks like one, and its margins."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask, correlation
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.numerics.chi_square import MOST_CELLS, chi_square

_MOST_LIKELY_ROWS, _MOST_LIKELY_COLUMNS = 100, 40
_SEVERALFOLD, _A_HANDFUL, _FOLLOWS, _LEAST_DISPERSION = 2.5, 30, 0.6, 0.5


def _is_margin(values: Floats) -> Mask:
    """For each column: whether it is the sum of the others, up to their rounding."""
    totals = values.sum(axis=1, keepdims=True)
    allowed = 0.01 * totals if (values % 1).any() else 0.0
    return np.asarray((np.abs(2 * values - totals) <= allowed).all(axis=0) & (values.shape[1] > 2))


def _counts(data: Dataset) -> Floats:
    return np.nan_to_num(data.matrix.take(slice(max(MOST_CELLS // len(data.variables), 1))))


def inner_columns(data: Dataset) -> Mask:
    return ~_is_margin(_counts(data))


def margin_rows(data: Dataset) -> Ints:
    """In the table."""
    return data.rows[np.flatnonzero(_is_margin(_counts(data).T))]


def looks_like_cross_table(data: Dataset) -> bool:
    """Named rows of counts, in which every column follows the row's size, with at least the scatter of counting."""
    (n, p), columns = data.matrix.shape, [data.table.columns[index] for index in data.variables[:_MOST_LIKELY_COLUMNS]]
    if not (3 <= n <= _MOST_LIKELY_ROWS and 3 <= p <= _MOST_LIKELY_COLUMNS) or any(column.unit for column in columns):
        return False
    others = [column for column in data.table.columns if column.numbers is None]
    counts = _counts(data)
    if len(others) != 1 or counts.min() < 0 or (counts % 1).any() or counts.max() <= 11:
        return False
    has_total_column, has_total_row = _is_margin(counts), _is_margin(counts.T)
    counts = counts[~has_total_row][:, ~has_total_column]
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 3:
        return False
    if has_total_column.any() and (
        has_total_row.any() or any(entry.topic == "totals" for entry in data.table.plan.entries)
    ):
        return True
    totals, test = counts.sum(axis=1), chi_square(counts)
    follows = np.median([correlation(column, totals) for column in counts.T])
    return bool(
        totals.max() >= _SEVERALFOLD * totals.min()
        and counts.min() <= _A_HANDFUL
        and follows > _FOLLOWS
        and test.chi2 > _LEAST_DISPERSION * test.degrees
    )
