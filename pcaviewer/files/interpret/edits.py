"""New tables from old, with a receipt that still points at the right cells."""

from collections.abc import Iterable, Sequence

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Notice, Place
from pcaviewer.base.records import replace
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.sketch import Sketch
from pcaviewer.engine.data.table import Column, Labels, Role, Table
from pcaviewer.files import limits
from pcaviewer.files.meaning.assemble import distinct_names


def noted(table: Table, *notices: Notice) -> Table:
    return replace(table, notices=(*table.notices, *notices))


def measuring(table: Table, columns: Iterable[int]) -> Sketch | None:
    """The table's sketch, with these columns as its block."""
    return table.sketch and replace(table.sketch, measured=frozenset(table.names(columns)))


def top_of(table: Table, columns: Sequence[int], rows: int) -> Floats:
    return np.asarray(table.values[:rows][:, [table.columns[index].slot or 0 for index in columns]], dtype=np.float64)


def recast(table: Table, indices: Iterable[int], role: Role) -> Table:
    columns = list(table.columns)
    for index in indices:
        columns[index] = replace(columns[index], role=role)
    return replace(table, columns=tuple(columns))


def without_rows(table: Table, rows: Ints) -> Table:
    kept = np.delete(np.arange(table.n_rows), rows)
    new_row = np.full(table.n_rows, -1)
    new_row[kept] = np.arange(len(kept))
    values = Matrix(table.values, kept).copied()

    def shortened(column: Column) -> Column:
        if column.slot is not None:
            return replace(column, numbers=values[:, column.slot])
        numbers = None if column.numbers is None else column.numbers[kept]
        return replace(column, numbers=numbers, text=column.text.take(kept).compact() if column.text else None)

    def moved(notice: Notice) -> Notice:
        if notice.place is None or notice.place.rows is None:
            return notice
        now, columns = new_row[notice.place.rows], notice.place.columns
        numbers_rows = notice.remedy is not None and "exclude_rows" in notice.remedy.keywords
        place = Place(now[now >= 0], None if columns is None else columns[now >= 0])
        return replace(notice, place=place, remedy=None if numbers_rows else notice.remedy)

    return replace(
        table,
        values=values,
        columns=tuple(map(shortened, table.columns)),
        notices=tuple(map(moved, table.notices)),
        sketch=table.sketch
        and replace(table.sketch, data=tuple(line for row, line in enumerate(table.sketch.data) if new_row[row] >= 0)),
        typed=None if table.typed is None else Labels(table.typed.codes[kept], table.typed.levels),
    )


def rearranged(table: Table, beside: list[Column], names: list[str], values: Floats, source: Sequence[int]) -> Table:
    """Other rows and columns, made of the `source` columns. What was said of the other columns no longer holds."""
    limits.check_shape(*values.shape)
    notices = [
        replace(notice, place=None)
        for notice in table.notices
        if notice.place is None
        or (notice.place.rows is not None and notice.place.columns is not None and _touches(notice.place, source))
    ]
    renamed: list[Notice] = []
    names = distinct_names([*(column.name for column in beside), *names], renamed)[len(beside) :]
    values = np.asfortranarray(values)
    variables = (Column(name, "variable", values[:, slot], slot=slot) for slot, name in enumerate(names))
    return replace(
        table,
        values=values,
        columns=(*beside, *variables),
        notices=(*notices, *renamed),
        typed=None,
        sketch=measuring(table, source),
    )


def _touches(place: Place, columns: Sequence[int]) -> bool:
    return place.columns is not None and bool(np.isin(place.columns, columns).any())
