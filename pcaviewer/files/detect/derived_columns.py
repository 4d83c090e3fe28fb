"""Columns that follow from others: totals, and the errors that stand beside measurements."""

from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats, Mask
from pcaviewer.engine.data.table import Table
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.derived_rows import rounding_step

_MOST_COLUMNS, _JUDGED_ROWS, _FEWEST_ROWS, _DEEPEST = 300, 100, 6, 4


def total_columns(table: Table) -> Iterator[int]:
    """Those that are the sum of the columns just before or after them, in nearly every row."""
    left = table.variables
    if not 3 < len(left) <= _MOST_COLUMNS:
        return
    values = np.nan_to_num(table.top(left, _JUDGED_ROWS))
    usable = (values >= 0).all(axis=0) & (values < 1e15).all(axis=0)
    columns, values = np.array(left)[usable], values[:, usable]
    steps = np.array([rounding_step(numbers) for numbers in values.T])
    # The totals of totals show once the subtotals are out of the way.
    for _ in range(_DEEPEST):
        sums = _sums_of_following(values, steps) | _sums_of_following(values[:, ::-1], steps[::-1])[::-1]
        if not sums.any():
            return
        yield from columns[sums].tolist()
        columns, values, steps = columns[~sums], values[:, ~sums], steps[~sums]


def _sums_of_following(values: Floats, steps: Floats) -> Mask:
    found = np.zeros(values.shape[1], dtype=bool)
    for at in range(values.shape[1] - 2):
        total = values[:, at]
        if len(np.unique(total[total > 0])) < _FEWEST_ROWS:
            continue
        running = np.cumsum(values[:, at + 1 :], axis=1)
        end = int(np.abs(running.sum(axis=0) - total.sum()).argmin())
        parts = values[:, at + 1 : at + end + 2]
        slack = steps[at : at + end + 2].max() * np.sqrt(end + 2) * ((steps[at] < 1) or total.mean() > 1000)
        agrees = np.abs(running[:, end] - total) <= slack + 1e-9 * total
        # Rounding must not be what makes them agree, and at least two parts must count.
        clear = (total.std() > 10 * slack) and np.count_nonzero(parts.mean(axis=0) > 2 * slack) >= 2
        found[at] = clear and agrees.mean() >= 0.9
    return found


def error_columns(table: Table) -> Iterator[int]:
    """`Fe Error` beside `Fe`: several such pairs, in which the second is never negative and usually the smaller."""
    variables = table.variables[:_MOST_COLUMNS]
    measured = {vocabulary.spaced(table.columns[index].name): index for index in variables}
    pairs = {}
    for name, index in measured.items():
        for pattern in (vocabulary.ERROR_LAST, vocabulary.ERROR_FIRST):
            if (found := pattern.fullmatch(name)) and (partner := measured.get(found["of"])) is not None:
                errors, values = np.nan_to_num(table.top([index, partner], _JUDGED_ROWS)).T
                if (errors >= 0).all():
                    pairs[index] = np.median(errors) <= np.median(np.abs(values))
    if len(pairs) >= 2 and 2 * sum(pairs.values()) > len(pairs):
        yield from pairs
