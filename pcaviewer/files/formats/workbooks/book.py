"""Loading a workbook's sheets with calamine. This may run in a process of its own, so it imports little."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from pcaviewer.base.process import OtherProcess, Progress, Refusal
from pcaviewer.files.formats.workbooks import xlsx_pieces
from pcaviewer.files.formats.workbooks.sheet_cells import Block, SheetCells, packed

# An unusual file is loaded whole, so that calamine alone decides whether it is damaged.
_NOT_IN_PIECES = (BadZipFile, KeyError, ParseError, CalamineError)
_LARGE_SHEET_CELLS = 500_000


class SheetEntry(NamedTuple):
    name: str
    has_cells: bool
    visible: bool


class Book:
    def __init__(self, path: Path) -> None:
        self._path = path

    def sheets(self, _progress: Progress) -> list[SheetEntry]:
        return [
            SheetEntry(one.name, one.typ == SheetTypeEnum.WorkSheet, one.visible == SheetVisibleEnum.Visible)
            for one in (self._without_sheets() or self._whole).sheets_metadata
        ]

    def cells(self, name: str, progress: Progress) -> SheetCells:
        return self._cells_in_pieces(name, progress) or self._cells_at_once(name, progress)

    @cached_property
    def _whole(self) -> CalamineWorkbook:
        with self._path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)

    def _without_sheets(self) -> CalamineWorkbook | None:
        with suppress(*_NOT_IN_PIECES), ZipFile(self._path) as archive:
            if xlsx_pieces.is_worth_cutting(archive):
                return CalamineWorkbook.from_filelike(xlsx_pieces.without_sheets(archive))
        return None

    def _cells_in_pieces(self, name: str, progress: Progress) -> SheetCells | None:
        with suppress(*_NOT_IN_PIECES), ZipFile(self._path) as archive:
            if not xlsx_pieces.is_worth_cutting(archive):
                return None
            with archive.open(member := archive.getinfo(xlsx_pieces.sheet_member(archive, name))) as file:
                return _read_in_pieces(archive, name, file, lambda: progress(file.tell() / max(member.file_size, 1)))
        return None

    def _cells_at_once(self, name: str, progress: Progress) -> SheetCells:
        try:
            sheet = self._whole.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:  # An ods file, whose `Outline` has them.
            sheet, merged = self._whole.get_sheet_by_name(name, load_merged_cells=False), []
        blocks = list[Block]()
        if sheet.start:
            for block in packed(islice(sheet.iter_rows(), sheet.start[0], None), sheet.start, sheet.width):
                blocks.append(block)
                progress(block.bottom / (sheet.total_height + 1))
        return SheetCells(blocks, merged)


def _read_in_pieces(archive: ZipFile, name: str, file: IO[bytes], report: Callable[[], None]) -> SheetCells | None:
    from pcaviewer.files.formats.workbooks.xlsx_numbers import split_sheet

    numbers, blocks = list[Block](), list[Block]()

    def without_numbers() -> Iterator[xlsx_pieces.Stretch]:
        for xml, block in split_sheet(archive, name, file):
            numbers.extend([block] if block else [])
            report()
            yield xlsx_pieces.Stretch(xml, len(block.is_number) if block else 0)

    for piece in xlsx_pieces.pieces(archive, name, without_numbers()):
        sheet = CalamineWorkbook.from_filelike(piece).get_sheet_by_name(name, load_merged_cells=True)
        if sheet.start:
            if blocks and sheet.start[0] < blocks[-1].bottom:  # The rows are not stored in order.
                return None
            blocks += packed(sheet.to_python(), sheet.start, sheet.width)
    return SheetCells(blocks + numbers, sheet.merged_cell_ranges)


class BookInProcess:
    """A `Book` in another process, because nothing else can stop calamine and free its memory."""

    def __init__(self, path: Path, refusal: Refusal) -> None:
        self._path, self._process = path.absolute(), OtherProcess(refusal)

    def sheets(self, progress: Progress) -> list[SheetEntry]:
        return self._process.run(partial(_sheets, self._path), progress)

    def cells(self, name: str, progress: Progress) -> SheetCells:
        cells = self._process.run(partial(_cells, self._path, name), progress)
        # The table needs the process's memory, and another sheet is seldom wanted after a large one.
        if len(cells.rows) * len(cells.columns) > _LARGE_SHEET_CELLS:
            self.close()
        return cells

    def close(self) -> None:
        self._process.close()


# Only the other process calls this, and so keeps its book loaded from one question to the next.
_open_book = cache(Book)


def _sheets(path: Path, progress: Progress) -> list[SheetEntry]:
    return _open_book(path).sheets(progress)


def _cells(path: Path, name: str, progress: Progress) -> SheetCells:
    return _open_book(path).cells(name, progress)
