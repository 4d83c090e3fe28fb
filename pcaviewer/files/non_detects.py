"""What non-detects become where their own cell does not settle it: several limits in a column, or none stated."""

import numpy as np

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Notice, Place, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.survey import forget_survey
from pcaviewer.engine.data.table import Table

AS_GAPS = Remedy(say("Read them as gaps"), {"below_limit": "missing"})


def _least_measured(
    table: Table,
    column: int,
) -> float:
    numbers = table.numbers(column)
    measured = numbers > 0
    measured[table.non_detects.get(column, [])] = False
    return float(numbers.min(where=measured, initial=np.inf))


def with_non_detects(table: Table, fitted: Table | None = None) -> Table:
    """Changes a table that has just been read. New rows take the values of the `fitted` one."""
    stated = {table.columns[index].name: 2 * table.numbers(index)[rows] for index, rows in table.non_detects.items()}
    limits = {name: tuple(np.unique(some[some > 0]).tolist()) for name, some in stated.items() if (some > 0).any()}
    table = replace(table, plan=replace(table.plan, limits=limits))
    return _with_unstated_limits(
        _with_one_limit(table, fitted) if table.plan.given.below_limit == "half" else table, fitted
    )


def _with_one_limit(table: Table, fitted: Table | None) -> Table:
    """Limits that differ from batch to batch would make the batches differ, so all values share the highest."""
    below, raised, where = dict(table.non_detects), dict[int, Ints](), []
    for name, limits in (fitted or table).plan.limits.items():
        index = table.positions.get(name)
        if index is None or table.columns[index].slot is None or len({*limits, *table.plan.limits.get(name, ())}) < 2:
            continue
        numbers, highest = table.numbers(index), limits[-1]
        censored = numbers < highest
        stated = below.get(index, np.empty(0, np.intp))
        censored[stated] = ~(numbers[stated] > highest / 2)
        below[index] = np.union1d(stated, np.flatnonzero(censored))
        if len(rows := np.flatnonzero(censored & (numbers != highest / 2))):
            table.values[rows, table.columns[index].slot] = highest / 2
            forget_survey(table.values)
            raised[index] = rows
            where.append(f"{name} ({len(rows):,}: <{highest:g})")
    table = replace(table, non_detects=below)
    if not raised:
        return table
    text = say_n(
        "Some columns have several detection limits. So that these cannot make groups differ, {n} value below the "
        "highest was set to half of it: {where}.",
        "Some columns have several detection limits. So that these cannot make groups differ, {n} values below the "
        "highest were set to half of it: {where}.",
        sum(map(len, raised.values())),
        where=listing(where),
    )
    undo = Remedy(say("Use each cell’s own limit"), {"below_limit": "each"})
    return table.noting("cells", Notice("several-limits", text, "change", Place.of_cells(raised), undo))


def _with_unstated_limits(table: Table, fitted: Table | None) -> Table:
    """They take half of their variable's least measured value."""
    filled, unfilled = dict[int, Ints](), list[int]()
    for index, below in table.non_detects.items():
        column = table.columns[index]
        if len(rows := below[np.isnan(table.numbers(index)[below])]):
            like = fitted if fitted and column.name in fitted.positions else table
            least = _least_measured(like, like.positions[column.name])
            table.values[rows, column.slot] = least / 2 if least < np.inf else np.nan
            forget_survey(table.values)
            filled.update({index: rows}) if least < np.inf else unfilled.append(index)
    if filled:
        counts = [len(rows) for rows in filled.values()]
        text = say_n(
            "Set {n} non-detect with no stated limit to half of its variable’s least value: {where}.",
            "Set {n} non-detects with no stated limit to half of their variable’s least value: {where}.",
            sum(counts),
            where=listing([f"{name} ({count:,})" for name, count in zip(table.names(filled), counts, strict=True)]),
        )
        table = table.noting("cells", Notice("below-limit", text, "change", Place.of_cells(filled), AS_GAPS))
    if unfilled:
        text = say("Never detected, and so left empty: {names}.", names=listing(table.names(unfilled)))
        table = table.noting("cells", Notice("never-detected", text, place=Place.of_columns(*unfilled)))
    return table
