"""Reading workbooks: xlsx, xls and ods."""

import datetime
from dataclasses import replace
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table, number_as_label
from pcaviewer.files import limits
from pcaviewer.files.cells.batches import Rows
from pcaviewer.files.formats.extents import check_workbook, damaged_workbook
from pcaviewer.files.formats.sheet_marks import sheet_marks
from pcaviewer.files.formats.sheets import check_sheet
from pcaviewer.files.layout.grid import Grid, read_grid, settle_decimal
from pcaviewer.files.layout.header import HEAD_ROWS

Corner = tuple[int, int]


def read_workbook(path: Path, options: ImportOptions, progress: Progress) -> Table:
    """The sheet that the options name, or else the first that holds a table of numbers."""
    check_workbook(path, progress)
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        check_sheet(options.sheet, names)
        visible_first = [
            sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        ]
        table = _best_sheet(path.name, book, [options.sheet] if options.sheet else visible_first, options, progress)
        return replace(table, sheets=names, notices=(*table.notices, *sheet_marks(path, table.read_as.sheet or "")))
    except CalamineError as error:
        raise damaged_workbook(error) from error


def _best_sheet(
    name: str, book: CalamineWorkbook, sheets: list[str], options: ImportOptions, progress: Progress
) -> Table:
    tables: list[Table] = []
    refusal = InputError(say("The file is empty."))
    for sheet in sheets:
        try:
            tables.append(_read_sheet(name, book, replace(options, sheet=sheet), progress))
        except InputError as error:
            refusal = error if sheet == sheets[0] else refusal
        else:
            if _variables(tables[-1]) >= 2 and tables[-1].n_rows >= 3:
                return tables[-1]
    if not tables:
        raise refusal
    return max(tables, key=lambda table: _variables(table) * table.n_rows)


def _variables(table: Table) -> int:
    return sum(column.role == "variable" for column in table.columns)


def _read_sheet(name: str, book: CalamineWorkbook, options: ImportOptions, progress: Progress) -> Table:
    sheet = book.get_sheet_by_name(options.sheet or "")
    limits.check_shape(sheet.height, sheet.width, limits.MOST_SHEET_CELLS)
    stored = []
    for row in sheet.iter_rows() if sheet.height else ():
        stored.append(row)
        progress(0.1 + 0.4 * len(stored) / (sheet.total_height + 1))
    merged = _fill_merged(stored, sheet.merged_cell_ranges or [], sheet.start or (0, 0))
    notices = [Notice("read-as", say("Read the sheet “{sheet}” of the workbook.", sheet=sheet.name), "info")]
    if merged:
        text = say_n(
            "{n} cell that is merged with one above it took that cell’s value.",
            "{n} cells that are merged with one above them took that cell’s value.",
            merged,
        )
        notices.append(Notice("merged-cells", text))
    if others := [other for other in book.sheet_names if other != sheet.name]:
        notices.append(Notice("other-sheets", say("Sheets that were not used: {names}.", names=listing(others))))
    # Only numbers that were typed as text have a decimal mark; stored numbers are then written with the same one.
    typed = [[cell if isinstance(cell, str) else "" for cell in row] for row in stored[:HEAD_ROWS]]
    options = settle_decimal(typed, options, notices)
    cells = []
    for row in stored:
        cells.append([_as_typed(cell, options.decimal or ".") for cell in row])
        progress(0.5 + 0.4 * len(cells) / len(stored))
    return read_grid(name, Grid.of(Rows(cells, list(range(1, len(cells) + 1)))), options, notices)


def _fill_merged(rows: list[list[Any]], ranges: list[tuple[Corner, Corner]], start: Corner) -> int:
    """Downwards only: a title that is merged across the table must not pass for a header."""
    count = 0
    for (top, left), (bottom, _) in ranges:
        column = left - start[1]
        if top < len(rows) and 0 <= column < len(rows[top]) and rows[top][column] != "":
            for row in rows[top + 1 : bottom + 1]:
                row[column], count = rows[top][column], count + 1
    return count


def _as_typed(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return number_as_label(cell).replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
