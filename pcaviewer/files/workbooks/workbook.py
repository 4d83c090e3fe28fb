"""Reading workbooks: xlsx, xls and ods."""

import datetime
from collections.abc import Iterator
from contextlib import closing, nullcontext
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError

from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice, Progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table, number_as_label
from pcaviewer.files import limits
from pcaviewer.files.cells.batches import Rows
from pcaviewer.files.layout.grid import _BATCH_CELLS, Grid, read_grid, settle_decimal
from pcaviewer.files.layout.header import HEAD_ROWS
from pcaviewer.files.workbooks.book import Book
from pcaviewer.files.workbooks.book_process import BookInProcess
from pcaviewer.files.workbooks.extents import check_workbook, damaged_workbook
from pcaviewer.files.workbooks.merged_cells import count_filled, filled_rows
from pcaviewer.files.workbooks.sheet_cells import SheetCells
from pcaviewer.files.workbooks.sheet_marks import sheet_marks
from pcaviewer.files.workbooks.sheets import check_sheet

# Up to here calamine is done in about a tenth of a second, which is worth neither a process nor cancelling.
_SMALL_BYTES, _SMALL_CELLS = 2_000_000, 200_000


def read_workbook(path: Path, options: ImportOptions, progress: Progress) -> Table:
    """The sheet that the options name, or else the first that holds a table of numbers."""
    size = check_workbook(path, progress)
    small = size.expanded_bytes <= _SMALL_BYTES and size.cells <= _SMALL_CELLS
    try:
        with nullcontext(Book(path)) if small else closing(BookInProcess(path)) as book:
            every_sheet = book.sheets(part_of(progress, 0, 0.1))
            sheets = [sheet for sheet in every_sheet if sheet.has_cells]
            names = tuple(sheet.name for sheet in sheets)
            check_sheet(options.sheet, names)
            visible_first = [sheet.name for sheet in sorted(sheets, key=lambda sheet: not sheet.visible)]
            tried = [options.sheet] if options.sheet else visible_first
            table = _best_sheet(path.name, book, tried, [sheet.name for sheet in every_sheet], options, progress)
    except CalamineError as error:
        raise damaged_workbook(error) from error
    marks = sheet_marks(path, table.read_as.sheet or "", part_of(progress, 0.9, 0.95))
    return replace(table, sheets=names, notices=(*table.notices, *marks))


def _best_sheet(
    name: str,
    book: Book | BookInProcess,
    sheets: list[str],
    every_name: list[str],
    options: ImportOptions,
    progress: Progress,
) -> Table:
    tables: list[Table] = []
    refusal = InputError(say("The file is empty."))
    for sheet in sheets:
        try:
            cells = book.cells(sheet, part_of(progress, 0.1, 0.5))
            tables.append(_read_sheet(name, cells, every_name, replace(options, sheet=sheet), progress))
        except InputError as error:
            refusal = error if sheet == sheets[0] else refusal
        else:
            if len(tables[-1].variables) >= 2 and tables[-1].n_rows >= 3:
                return tables[-1]
    if not tables:
        raise refusal
    return max(tables, key=lambda table: len(table.variables) * table.n_rows)


def _read_sheet(
    name: str, cells: SheetCells, every_name: list[str], options: ImportOptions, progress: Progress
) -> Table:
    limits.check_shape(len(cells.rows), len(cells.columns), limits.MOST_SHEET_CELLS)
    merged = count_filled(cells, part_of(progress, 0.5, 0.52))
    notices = [Notice("read-as", say("Read the sheet “{sheet}” of the workbook.", sheet=options.sheet), "info")]
    if merged:
        text = say_n(
            "{n} cell that is merged with one above it took that cell’s value.",
            "{n} cells that are merged with one above them took that cell’s value.",
            merged,
        )
        notices.append(Notice("merged-cells", text))
    if others := [other for other in every_name if other != options.sheet]:
        notices.append(Notice("other-sheets", say("Sheets that were not used: {names}.", names=listing(others))))
    # Only numbers that were typed as text have a decimal mark; stored numbers are then written with the same one.
    typed = [[cell if isinstance(cell, str) else "" for cell in row] for row in islice(filled_rows(cells), HEAD_ROWS)]
    options = settle_decimal(typed, options, notices)
    return read_grid(name, _grid(cells, options.decimal or ".", part_of(progress, 0.52, 0.9)), options, notices)


def _grid(cells: SheetCells, decimal: str, progress: Progress) -> Grid:
    """In the batches of `Grid.of`, since the layout is judged by the first, but with few of them in memory."""
    height, step = cells.rows.stop, max(_BATCH_CELLS // max(len(cells.columns), 1), 30)

    def batches(first: int) -> Iterator[Rows]:
        remaining = islice(filled_rows(cells), first, None)
        for start in range(first, height, step):
            typed: list[list[str]] = []
            for row in islice(remaining, step):
                progress((start + len(typed)) / height)
                typed.append([_as_typed(cell, decimal) for cell in row])
            yield Rows(typed, list(range(start + 1, start + len(typed) + 1)))
            typed.clear()  # The reader is done with these rows, but would hold them until it has the next.

    return Grid(next(batches(0), Rows([], [])), lambda *_: batches(step), height)


def _as_typed(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return number_as_label(cell).replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
