"""Columns that follow from others: totals, and the errors that stand beside measurements."""

from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats, Mask
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.derived_rows import rounding_step

_MOST_COLUMNS, _JUDGED_ROWS, _FEWEST_ROWS, _DEEPEST, _TRIED_RUNS = 300, 100, 6, 4, 3


def total_columns(table: Table) -> Iterator[int]:
    """Those that are the sum or the mean of a run of other columns, in nearly every row."""
    left = table.variables
    if not 3 < len(left) <= _MOST_COLUMNS or find_wavelengths(table.names(left)):
        return
    values = np.nan_to_num(table.top(left, _JUDGED_ROWS))
    usable = (np.abs(values) < 1e15).all(axis=0)
    columns, values = np.array(left)[usable], values[:, usable]
    steps = np.array([rounding_step(numbers) for numbers in values.T])
    # The totals of totals show once the subtotals are out of the way.
    for _ in range(_DEEPEST):
        sums = _sums_and_means(values, steps)
        if not sums.any():
            return
        yield from columns[sums].tolist()
        columns, values, steps = columns[~sums], values[:, ~sums], steps[~sums]


def _sums_and_means(values: Floats, steps: Floats) -> Mask:
    running = np.cumsum(np.pad(values, ((0, 0), (1, 0))), axis=1)
    starts, stops = np.triu_indices(values.shape[1] + 1, 2)
    over_rows, found = running.mean(axis=0), np.zeros(values.shape[1], dtype=bool)
    for divisors in (np.ones(len(starts)), stops - starts):
        averages = (over_rows[stops] - over_rows[starts]) / divisors
        for at in (at for at, total in enumerate(values.T) if len(np.unique(total)) > _FEWEST_ROWS):
            # The runs that come nearest on average are then tried row by row.
            misses = np.where((starts <= at) & (at < stops), np.inf, np.abs(averages - values[:, at].mean()))
            for run in np.argpartition(misses, min(_TRIED_RUNS, len(misses) - 1))[:_TRIED_RUNS]:
                span = slice(starts[run], stops[run])
                step = max(steps[at], steps[span].max() / divisors[run])
                found[at] |= misses[run] < np.inf and _adds_up(values[:, at], values[:, span] / divisors[run], step)
    return found


def _adds_up(total: Floats, parts: Floats, step: float) -> bool:
    slack = step * np.sqrt(parts.shape[1]) * (step < 1 or total.mean() > 1000) + 1e-9 * np.abs(total).max()
    if (np.abs(parts.sum(axis=1) - total) <= slack).mean() < 0.9:
        return False
    # Neither rounding nor a near copy must be what makes them agree, and at least two parts must count.
    unlike = min(
        np.std(parts - total[:, None], axis=0).min(), np.std(parts * parts.shape[1] - total[:, None], axis=0).max()
    )
    return bool(total.std() > 5 * slack and unlike > 2 * slack and np.count_nonzero(parts.any(axis=0)) >= 2)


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
