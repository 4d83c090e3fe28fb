"""Filling merged cells. Downwards only: a title that is merged across the table must not pass for a header."""

from collections.abc import Iterator
from itertools import islice

from pcaviewer.base.notices import Progress
from pcaviewer.files.formats.workbooks.sheet_cells import Row, SheetCells

_CELLS_AT_A_TIME = 100_000


def filled_rows(cells: SheetCells) -> Iterator[Row]:
    return (row for rows, _ in _filled_parts(cells) for row in rows)


def count_filled(cells: SheetCells, progress: Progress) -> int:
    total = done = 0
    for rows, count in _filled_parts(cells) if cells.merged else ():
        total, done = total + count, done + len(rows)
        progress(done / cells.rows.stop)
    return total


def _filled_parts(cells: SheetCells) -> Iterator[tuple[list[Row], int]]:
    """Some rows at a time, with how many of their cells were filled."""
    columns, remaining, start = cells.columns, cells.unpacked(), 0
    values: dict[int, object] = {}
    while rows := list(islice(remaining, _CELLS_AT_A_TIME // max(len(columns), 1) + 1)):
        count, stop = 0, start + len(rows)
        for index, ((top, left), (bottom, _)) in enumerate(cells.merged):
            if top < stop and start <= bottom and left in columns:
                column = left - columns.start
                value = rows[top - start][column] if top >= start else values.pop(index)
                if bottom >= stop:
                    values[index] = value
                for row in rows[max(top + 1 - start, 0) : bottom + 1 - start] if value != "" else ():
                    row[column], count = value, count + 1
        yield rows, count
        start = stop
