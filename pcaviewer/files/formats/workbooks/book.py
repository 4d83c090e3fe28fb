"""Loading a workbook's sheets with calamine. This may run in a process of its own, so it imports little."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pcaviewer.files.formats.workbooks import xlsx_pieces
from pcaviewer.files.formats.workbooks.sheet_cells import Block, SheetCells, packed

# An unusual file is loaded whole, so that calamine alone decides whether it is damaged.
_NOT_IN_PIECES = (BadZipFile, KeyError, ParseError, CalamineError)


class Sheet(NamedTuple):
    name: str
    has_cells: bool
    visible: bool


class Book:
    def __init__(self, path: Path) -> None:
        self._path = path

    def sheets(self, _progress: Callable[[float], None]) -> list[Sheet]:
        return [
            Sheet(one.name, one.typ == SheetTypeEnum.WorkSheet, one.visible == SheetVisibleEnum.Visible)
            for one in (self._without_sheets() or self._whole).sheets_metadata
        ]

    def cells(self, name: str, progress: Callable[[float], None]) -> SheetCells:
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

    def _cells_in_pieces(self, name: str, progress: Callable[[float], None]) -> SheetCells | None:
        with suppress(*_NOT_IN_PIECES), ZipFile(self._path) as archive:
            if not xlsx_pieces.is_worth_cutting(archive):
                return None
            blocks: list[Block] = []
            for piece, share in xlsx_pieces.pieces(archive, name):
                sheet = CalamineWorkbook.from_filelike(piece).get_sheet_by_name(name)
                if sheet.start:
                    if blocks and sheet.start[0] < blocks[-1].bottom:  # The rows are not stored in order.
                        return None
                    blocks += packed(sheet.to_python(), sheet.start, sheet.width)
                progress(share)
            return SheetCells(blocks, sheet.merged_cell_ranges or [])
        return None

    def _cells_at_once(self, name: str, progress: Callable[[float], None]) -> SheetCells:
        sheet, blocks = self._whole.get_sheet_by_name(name), list[Block]()
        if sheet.start:
            for block in packed(islice(sheet.iter_rows(), sheet.start[0], None), sheet.start, sheet.width):
                blocks.append(block)
                progress(block.bottom / (sheet.total_height + 1))
        return SheetCells(blocks, sheet.merged_cell_ranges or [])
