"""Reading workbooks: xlsx, xls and ods."""

import datetime
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Notice, Progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import number_as_label
from pcaviewer.files import limits
from pcaviewer.files.formats.batches import MOST_TYPED_CELLS, Batch, NumberBatch, Rows, text_array
from pcaviewer.files.formats.cells import Cells, Lines, TypedCells, rows_at_a_time
from pcaviewer.files.formats.refusals import check_sheet
from pcaviewer.files.formats.workbooks.book import Book, BookInProcess
from pcaviewer.files.formats.workbooks.extents import check_workbook, damaged_workbook
from pcaviewer.files.formats.workbooks.sheet_cells import SheetCells
from pcaviewer.files.formats.workbooks.sheet_marks import sheet_marks
from pcaviewer.files.formats.workbooks.sheet_parts import SheetPart, sheet_parts

# Up to here calamine is done in about a tenth of a second, which is worth neither a process nor cancelling.
_SMALL_BYTES, _SMALL_CELLS = 2_000_000, 200_000
_TOP_ROWS = 300


def read_workbook(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    """The sheet that the options name, or else each in turn, the visible ones first."""
    outline = check_workbook(path, progress)
    small = outline.expanded_bytes <= _SMALL_BYTES and outline.cells <= _SMALL_CELLS
    try:
        with nullcontext(Book(path)) if small else closing(BookInProcess(path, damaged_workbook)) as book:
            every_sheet = book.sheets(part_of(progress, 0, 0.1))
            sheets = [sheet for sheet in every_sheet if sheet.has_cells]
            names = tuple(sheet.name for sheet in sheets)
            check_sheet(options.sheet, names)
            visible_first = [sheet.name for sheet in sorted(sheets, key=lambda sheet: not sheet.visible)]
            for name in [options.sheet] if options.sheet else visible_first:
                cells = book.cells(name, part_of(progress, 0.1, 0.5))
                cells = replace(cells, merged=outline.merged.get(name, cells.merged))
                limits.check_shape(len(cells.rows), len(cells.columns), limits.MOST_SHEET_CELLS)
                notices = _notices(cells, name, [sheet.name for sheet in every_sheet], part_of(progress, 0.5, 0.52))
                notices += sheet_marks(path, name, part_of(progress, 0.52, 0.57))
                yield Cells(_typed(cells, part_of(progress, 0.57, 0.95)), replace(options, sheet=name), notices, names)
    except CalamineError as error:
        raise damaged_workbook(error) from error


def _notices(cells: SheetCells, sheet: str, every_name: list[str], progress: Progress) -> list[Notice]:
    merged = 0
    for part in sheet_parts(cells) if cells.merged else ():
        merged += part.filled
        progress(part.start / cells.rows.stop)
    notices = [Notice("read-as", say("Read the sheet “{sheet}” of the workbook.", sheet=sheet), "info")]
    if merged:
        text = say_n(
            "{n} cell that is merged with one above it took that cell’s value.",
            "{n} cells that are merged with one above them took that cell’s value.",
            merged,
        )
        notices.append(Notice("merged-cells", text))
    if others := [other for other in every_name if other != sheet]:
        notices.append(Notice("other-sheets", say("Sheets that were not used: {names}.", names=listing(others))))
    return notices


def _typed(cells: SheetCells, progress: Progress) -> TypedCells:
    """Only numbers that were typed as text have a decimal mark. Stored numbers are then written with the same one."""
    rows = islice((row for part in sheet_parts(cells) for row in part.others), _TOP_ROWS)
    top = [[cell if isinstance(cell, str) else "" for cell in row] for row in rows]
    return TypedCells(top, lambda decimal: _lines(cells, decimal, progress))


def _lines(cells: SheetCells, decimal: str, progress: Progress) -> Lines:
    """In the batches of `Lines.of`, since the layout is judged by the first, but with few of them in memory."""
    height = cells.rows.stop

    def as_rows(part: SheetPart) -> Rows:
        typed: list[list[str]] = []
        for numbers, others in zip(part.numbers, part.others, strict=True):
            progress((part.start + len(typed)) / height)
            typed.append(_as_text(numbers, others, decimal))
        return Rows(typed, list(range(part.start + 1, part.start + len(typed) + 1)))

    def rest(width: int, text: frozenset[int]) -> Iterator[Rows | Batch]:
        for part in islice(sheet_parts(cells), 1, None):
            progress(part.start / height)
            # Cells beyond the table are judged row by row, and a small table keeps its cells as they were typed.
            if width == len(cells.columns) and (height - rows_at_a_time(width)) * width > MOST_TYPED_CELLS:
                yield _as_batch(part, text, decimal)
            else:
                yield (rows := as_rows(part))
                rows.cells.clear()  # The reader is done with these rows, but would hold them until it has the next.

    return Lines(next(map(as_rows, sheet_parts(cells)), Rows([], [])), rest, height)


def _as_batch(part: SheetPart, text: frozenset[int], decimal: str) -> NumberBatch:
    is_text = ~np.isfinite(part.numbers)
    is_text[:, list(text)] = True
    typed = text_array(_as_text(part.numbers[is_text], part.others[is_text], decimal))
    return NumberBatch(part.numbers, is_text, typed, np.arange(len(is_text)) + part.start + 1)


def _as_text(numbers: Floats, others: NDArray[np.object_], decimal: str) -> list[str]:
    return [
        number_as_label(number).replace(".", decimal) if number == number else _as_typed(other)
        for number, other in zip(numbers.tolist(), others.tolist(), strict=True)
    ]


def _as_typed(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
