"""Rows that follow from the header or from their neighbours, and so are no samples."""

import math
from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.language import Text, listing, say
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.engine.data.wavelengths import positions_in
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.detect.totals import excluding
from pcaviewer.files.edit.simple import LeaveOutRows
from pcaviewer.files.parse.draft import Draft

_MOST_ROWS, _JUDGED_COLUMNS, _FEWEST_SUMS, _DEEPEST = 20_000, 12, 3, 4
_LUCK = 6
"""A sum counts if chance would give one like it in fewer than one table in 10 to this power."""


def _finding(draft: Draft, code: str, rows: Ints, evidence: Text, undo: Remedy, strong: bool = True) -> Finding:
    leave_out = excluding(rows) if draft.plan.use == "frame" else Remedy(say("Leave out"), {"as_is": False})
    return Finding(
        "rows",
        code,
        evidence,
        LeaveOutRows(rows),
        strong,
        outcome=say("They are left out."),
        suggestion_code=f"{code}-kept",
        do=leave_out,
        undo=undo,
        place=Place(rows),
    )


def second_header(draft: Draft) -> Iterator[Finding]:
    """A first row that numbers the columns, or gives their axis in another unit."""
    table = draft.table
    variables = table.variables[:200]
    if len(variables) < 4 or table.n_rows < 4:
        return
    top, axis = table.top(variables, 30), positions_in(table.names(variables))
    with np.errstate(all="ignore"):
        counts = (np.diff(top, axis=1) == 1).all(axis=1) & (top[:, 0] <= 5)
        restates = [np.ptp(ratios, axis=1) < 0.015 * np.abs(ratios).min(axis=1) for ratios in (top / axis, top * axis)]
    # Among small ratings, 1, 2, 3, 4 is an answer like any other.
    counts &= (
        bool(np.nanmedian(np.abs(top[1:]), axis=None) > 2 * len(variables) or len(variables) > 11)
        if counts[0]
        else False
    )
    found = counts | ((restates[0] | restates[1]) & bool(np.ptp(axis) > 0.1 * axis.max()))
    if not found[0] or found[1:].any():
        return
    evidence = say(
        "The values {values} in the first row only number the columns or repeat the header in another unit.",
        values=listing([table.cell_text(0, index) for index in variables[:4]], 3, len(variables)),
    )
    keep = Remedy(say("Keep them"), {"as_is": True})
    yield _finding(draft, "second-header", np.array([0]), evidence, keep, strong=draft.given.header_rows is None)


def subtotals(draft: Draft) -> Iterator[Finding]:
    table = draft.table
    texts = [index for index, column in enumerate(table.columns[:20]) if column.text is not None]
    variables = table.variables[: 4 * _JUDGED_COLUMNS]
    if draft.given.keep_totals or not texts or not 4 <= table.n_rows <= _MOST_ROWS or len(variables) < _FEWEST_SUMS:
        return
    values = np.nan_to_num(table.top(variables, table.n_rows), posinf=0)
    values = values[:, (values >= 0).all(axis=0) & (values < 1e15).all(axis=0)][
        :, : max(_JUDGED_COLUMNS, _MOST_ROWS // table.n_rows)
    ]
    steps, left = np.array([rounding_step(column) for column in values.T]), np.arange(table.n_rows)
    naming = max(texts, key=lambda index: len(table.labels(index).levels))
    called = table.labels(naming).codes
    # The totals of totals show once the subtotals are out of the way.
    for _ in range(_DEEPEST if len(steps) >= _FEWEST_SUMS else 0):
        sums = _sums_of_following(values[left], steps) | _sums_of_following(values[left[::-1]], steps)[::-1]
        if not sums.any():
            break
        # A name that is mostly a sum, such as "All districts", is one also where rounding hides it.
        found, named = np.bincount(called[left], sums), np.bincount(called[left])
        left = left[~(sums | ((found >= 3) & (2 * found > named))[called[left]])]
    rows = np.delete(np.arange(table.n_rows), left)
    if not len(rows) or len(left) < 3:
        return
    names = [table.cell_text(row, naming) or str(row + 1) for row in rows[:20].tolist()]
    evidence = say("These rows are sums of their neighbours: {names}.", names=listing(names, 20, len(rows)))
    yield _finding(draft, "subtotals", rows, evidence, Remedy(say("Keep them"), {"keep_totals": True}))


def rounding_step(column: Floats) -> float:
    """The unit that nearly all the numbers were rounded to."""
    exact = (places for places in range(7) if np.isclose(np.round(column, places), column, 1e-13, 0).mean() > 0.9)
    return float(10.0 ** -next(exact, 6))


def _sums_of_following(values: Floats, steps: Floats) -> Mask:
    n, start = len(values), np.arange(len(values))
    running, best = np.cumsum(values, axis=0), np.zeros(n)
    for anchor in range(values.shape[1]):
        # One column says where the run would end, and all are then asked whether it does.
        target = running[:, anchor] + values[:, anchor] * (1 - 1e-4) - steps[anchor] / 2
        end = np.clip(np.searchsorted(running[:, anchor], target), start, n - 1)
        # A sum has at least two parts.
        rows = np.flatnonzero(end - start >= 2)
        end, length, sums = end[rows], (end - start)[rows, None], values[rows]
        miss = np.abs(running[end] - running[rows] - sums) / steps
        parts = np.maximum(values[rows + 1], values[end]) < sums
        agrees = (miss <= 0.01 + np.sqrt(length) * (steps < 1) + (sums > 1000)) & parts
        # Every possible end of a run is another chance, but a sum of the whole table had only one.
        chances = np.where(length == n - 1, 1, length)
        surprise = np.log10(sums / steps / chances / (2 * np.round(miss) + 1) / 2, np.zeros(sums.shape), where=agrees)
        evidence = np.maximum(surprise, 0).sum(axis=1)
        best[rows] = np.maximum(best[rows], np.where(agrees.sum(axis=1) >= _FEWEST_SUMS, evidence, 0))
    return best > _LUCK + math.log10(n)
