"""Non-detects that state no limit take half of their variable's least measured value."""

import numpy as np

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Notice, Place, Remedy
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
    """Fills a table that has just been read. New rows take the values of the `fitted` one."""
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
