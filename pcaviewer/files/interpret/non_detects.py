"""Non-detects that state no limit take half of their variable's least measured value."""

import numpy as np

from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Notice, Place, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.survey import forget_survey
from pcaviewer.engine.data.table import Table
from pcaviewer.files.cells.spelling import UNKNOWN_LIMIT

BELOW_LIMIT = "below-limit"


def _least_measured(table: Table, column: int) -> float:
    numbers = table.numbers(column)
    measured = numbers > 0
    for place in (notice.place for notice in table.notices if notice.code == BELOW_LIMIT):
        if place is not None and place.rows is not None:
            measured[place.rows[place.columns == column]] = False
    return float(numbers.min(where=measured, initial=np.inf))


def with_non_detects(table: Table, fitted: Table | None = None) -> Table:
    """Fills a table that has just been read. New rows take the values of the `fitted` one."""
    if table.read_as.below_limit != "half" or table.values.dtype != np.float64:
        return table
    unknown, found = np.float64(UNKNOWN_LIMIT).view(np.uint64), np.zeros(table.values.shape[1], dtype=bool)
    for _, block in Matrix(table.values).blocks():
        found |= (block.view(np.uint64) == unknown).any(axis=0)
    slots, filled, unfilled = set(np.flatnonzero(found).tolist()), {}, []
    for index, column in enumerate(table.columns):
        if column.slot in slots:
            least = (
                _least_measured(fitted, fitted.positions[column.name])
                if fitted and column.name in fitted.positions
                else _least_measured(table, index)
            )
            rows = np.flatnonzero(table.numbers(index).view(np.uint64) == unknown)
            table.values[rows, column.slot] = least / 2 if least < np.inf else np.nan
            forget_survey(table.values)
            filled.update({index: rows}) if least < np.inf else unfilled.append(index)
    notices = list(table.notices)
    if filled:
        counts = [len(rows) for rows in filled.values()]
        text = say_n(
            "Set {n} non-detect with no stated limit to half of its variable’s least value: {where}.",
            "Set {n} non-detects with no stated limit to half of their variable’s least value: {where}.",
            sum(counts),
            where=listing([f"{name} ({count:,})" for name, count in zip(table.names(filled), counts, strict=True)]),
        )
        notices.append(
            Notice(
                BELOW_LIMIT, text, place=Place(np.concatenate(list(filled.values())), np.repeat(list(filled), counts))
            )
        )
    if unfilled:
        text = say("Never detected, and so left empty: {names}.", names=listing(table.names(unfilled)))
        notices.append(Notice("never-detected", text, place=Place.of_columns(*unfilled)))
    undo = Remedy(say("Read them as gaps"), {"below_limit": "missing"})
    return replace(
        table, notices=tuple(replace(own, remedy=undo) if own.code == BELOW_LIMIT else own for own in notices)
    )
