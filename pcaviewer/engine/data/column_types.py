"""Each column's type, found once from its values. Recipes and checks go by it."""

import numpy as np

from pcaviewer.base.records import replace
from pcaviewer.engine.data.survey import survey_of
from pcaviewer.engine.data.table import Column, ColumnType, Table
from pcaviewer.engine.data.times import is_dated

_JUDGED_CELLS, _FEWEST_ROWS, _MOST_ROWS = 1_000_000, 50, 2000
_MOST_DATE_CANDIDATES = 30
_LOWEST_RATING, _HIGHEST_RATING = -5, 11


def with_types(table: Table) -> Table:
    """For the columns that have none yet."""
    open_ = [index for index, column in enumerate(table.columns) if column.type is None]
    if not open_:
        return table
    columns, of_slot = list(table.columns), _types_of_numbers(table)
    # Dates may also be written as numbers, such as 20240131.
    others = [index for index, column in enumerate(columns) if column.role != "variable"] + table.variables[:3]
    for index in open_:
        columns[index] = replace(columns[index], type=_type_of(columns[index], of_slot))
    for index in others[:_MOST_DATE_CANDIDATES]:
        columns[index] = replace(columns[index], type="date") if is_dated(columns[index]) else columns[index]
    return replace(table, columns=tuple(columns))


def _type_of(column: Column, of_slot: list[ColumnType]) -> ColumnType:
    if column.role in ("label", "group"):
        return "key" if column.role == "label" else "category"
    if column.slot is not None:
        return of_slot[column.slot]
    return "text" if column.numbers is None else "number"


def _types_of_numbers(table: Table) -> list[ColumnType]:
    if not table.values.size:
        return []
    survey = survey_of(table.values)
    low, high = survey.low, survey.high
    top = table.values[: min(max(_JUDGED_CELLS // table.values.shape[1], _FEWEST_ROWS), _MOST_ROWS)]
    with np.errstate(invalid="ignore", over="ignore"):
        whole = ~(np.floor(top) < top).any(axis=0) & (low % 1 == 0) & (high % 1 == 0)
        span = high - low
    tests: dict[ColumnType, object] = {
        "yes or no": whole & (span == 1) & (low >= 0) & (high <= 2),
        "rating": whole & (span >= 2) & (span <= 10) & (low >= _LOWEST_RATING) & (high <= _HIGHEST_RATING),
        "count": whole & (low >= 0),
        "amount": low >= 0,
        "number": np.ones(len(low), dtype=bool),
    }
    names = list(tests)
    return [names[first] for first in np.array(list(tests.values())).argmax(axis=0).tolist()]
