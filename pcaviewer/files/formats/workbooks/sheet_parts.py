"""A sheet as arrays, some rows at a time, with its merged cells filled."""

import pickle
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pcaviewer.base.arrays import Floats
from pcaviewer.files.formats.cells import rows_at_a_time
from pcaviewer.files.formats.workbooks.sheet_cells import SheetCells


class SheetPart(NamedTuple):
    start: int
    numbers: Floats
    others: NDArray[np.object_]
    """The cells that are not numbers, and so are NaN in `numbers`. It has "" elsewhere."""
    filled: int
    """How many cells took the value of one that they are merged with."""


def sheet_parts(cells: SheetCells) -> Iterator[SheetPart]:
    """From the sheet's first row, so that lines keep their numbers, but from the first column that is used.

    Merged cells are filled downwards only: a title that is merged across the table must not pass for a header.
    """
    columns, height = cells.columns, cells.rows.stop
    step, carried = rows_at_a_time(len(columns)), dict[int, tuple[Any, Any]]()
    for start in range(0, height, step):
        stop, filled = min(start + step, height), 0
        numbers, others = _rows(cells, start, stop)
        for index, ((top, left), (bottom, _)) in enumerate(cells.merged):
            if top < stop and start <= bottom and left in columns:
                column = left - columns.start
                first = top - start, column
                number, other = (numbers[first], others[first]) if top >= start else carried.pop(index)
                if bottom >= stop:
                    carried[index] = number, other
                if other != "" or number == number:
                    below = slice(max(top + 1 - start, 0), bottom + 1 - start), column
                    numbers[below], others[below] = number, other
                    filled += len(numbers[below])
        yield SheetPart(start, numbers, others, filled)


def _rows(cells: SheetCells, start: int, stop: int) -> tuple[Floats, NDArray[np.object_]]:
    columns = cells.columns
    numbers = np.full((stop - start, len(columns)), np.nan)
    others = np.empty(numbers.shape, object)
    others.fill("")
    for block in cells.blocks:
        if (top := max(block.top, start)) < (bottom := min(block.bottom, stop)):
            place = slice(top - start, bottom - start), slice(block.left - columns.start, block.right - columns.start)
            whole = np.frombuffer(block.is_number, bool).reshape(block.bottom - block.top, -1)
            above, is_number = whole[: top - block.top], whole[top - block.top : bottom - block.top]
            skipped, count = np.count_nonzero(above), np.count_nonzero(is_number)
            numbers[place][is_number] = np.frombuffer(block.numbers)[skipped:][:count]
            if block.others is not None:
                values = np.fromiter(pickle.loads(block.others), object)
                others[place][~is_number] = values[above.size - skipped :][: is_number.size - count]
    return numbers, others
