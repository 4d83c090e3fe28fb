"""How far a workbook's cells reach, found without loading it.

A sheet is loaded as a full rectangle, so one far-off cell in a small file could take all memory.
"""

import re
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple
from xml.parsers import expat

from msgspec import Struct, field

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.base.threads import map_ahead
from pcaviewer.files import limits
from pcaviewer.files.formats.workbooks.sheet_cells import Merged
from pcaviewer.files.formats.workbooks.xlsx_addresses import addresses, as_array

_BLOCK, _XLSX_BLOCK = 1 << 18, 1 << 19
_EMPTY_XLSX_CELL = re.compile(rb"<c r=[^<>/]*/>")
_XLSX_CELL = re.compile(rb"""[<:]c\s(?:[^>]*?\s)?r=["']([A-Z]+)(\d+)["'][^>/]*>""")
_XLS_START, _XLS_NUMBER_RUN = 0x809, 0xBD
_XLS_CELLS = (0x6, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, _XLS_NUMBER_RUN)
_XLSB_ROW, _XLSB_CELLS = 0, range(2, 12)


class _Extent(Struct):
    rows: int = 0
    columns: int = 0
    filled: int = 0
    name: str = ""
    merged: Merged = field(default_factory=list)

    def add(self, row: int, column: int, count: int = 1) -> None:
        """`count` cells, which reach to this row and column, counted from 1."""
        self.rows, self.columns, self.filled = max(self.rows, row), max(self.columns, column), self.filled + count


class Outline(NamedTuple):
    expanded_bytes: int
    cells: int
    """Of all sheets, with the empty ones before the furthest."""
    merged: dict[str, Merged]
    """By sheet, in an ods file, for which calamine does not give them."""


def damaged_workbook(reason: Exception | str) -> InputError:
    return InputError(say("The workbook is damaged or protected by a password ({reason}).", reason=str(reason)))


def check_workbook(path: Path, progress: Progress) -> Outline:
    try:
        with path.open("rb") as file:
            zipped = file.read(2) == b"PK"
        if zipped:
            with zipfile.ZipFile(path) as archive:
                expanded_bytes = sum(member.file_size for member in archive.infolist())
                limits.check_expansion(expanded_bytes)
                extents = list(_archive_extents(archive, progress))
        else:
            expanded_bytes, extents = path.stat().st_size, _xls_extents(path, progress)
    except InputError:
        raise
    except (zipfile.BadZipFile, expat.ExpatError, struct.error, ValueError, IndexError, RuntimeError) as error:
        raise damaged_workbook(error) from error
    empty = 0
    for extent in extents:
        limits.check_shape(extent.rows, extent.columns, limits.MOST_SHEET_CELLS)
        # Summed, because some formats are loaded with all their sheets at once.
        empty += max(extent.rows * extent.columns - limits.EMPTY_CELLS_PER_FILLED * extent.filled, 0)
        if empty > limits.MOST_EMPTY_SHEET_CELLS:
            text = say(
                "A sheet reaches to row {row} and column {column}, but is almost empty. Delete the stray cells far "
                "from the table.",
                row=f"{extent.rows:,}",
                column=f"{extent.columns:,}",
            )
            raise InputError(text)
    merged = {extent.name: extent.merged for extent in extents if extent.merged}
    return Outline(expanded_bytes, sum(extent.rows * extent.columns for extent in extents), merged)


def _archive_extents(archive: zipfile.ZipFile, progress: Progress) -> Iterator[_Extent]:
    if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
        raise InputError(say("This zip archive holds no text table. Unpack it, and open the table inside."))
    for name in archive.namelist():
        with archive.open(name) as file:
            if name == "content.xml":
                yield from _OdsScanner().extents(file, progress)
            elif name.lower().startswith("xl/worksheets/") and name.endswith((".xml", ".bin")):
                yield (_xlsx_extent if name.endswith(".xml") else _xlsb_extent)(file, progress)


def _xlsx_extent(file: IO[bytes], progress: Progress) -> _Extent:
    extent = _Extent()
    for part in map_ahead(lambda xml: _usual_extent(xml) or _any_extent(xml), _whole_tags(file, progress)):
        extent.add(part.rows, part.columns, part.filled)
    return extent


def _whole_tags(file: IO[bytes], progress: Progress) -> Iterator[bytes]:
    unfinished = b""
    while block := file.read(_XLSX_BLOCK):
        progress(0)
        whole, end, unfinished = (unfinished[-_XLSX_BLOCK:] + block).rpartition(b">")
        yield whole + end


def _any_extent(xml: bytes) -> _Extent:
    if not (found := _XLSX_CELL.findall(xml)):
        return _Extent()
    widest = max({letters for letters, _ in found}, key=lambda letters: (len(letters), letters))
    column = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(widest)))
    return _Extent(max(map(int, {row for _, row in found})), column, len(found))


def _usual_extent(xml: bytes) -> _Extent | None:
    data = as_array(xml)
    if ((data[:-1] == ord("/")) & (data[1:] == ord(">"))).any():
        data = as_array(_EMPTY_XLSX_CELL.sub(b"", xml))
    cells = addresses(data)
    return cells and _Extent(int(cells.rows.max()), int(cells.columns.max()), len(cells.rows))


def _xlsb_extent(file: IO[bytes], progress: Progress) -> _Extent:
    data, at, row, extent = bytearray(), 0, 0, _Extent()
    while block := file.read(_BLOCK):
        progress(0)
        data += block

    def number() -> int:
        """Seven bits a byte; the eighth says that another follows."""
        nonlocal at
        value = shift = 0
        while True:
            value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
            if data[at - 1] < 128:
                return value

    while at < len(data):
        kind, size = number(), number()
        if kind == _XLSB_ROW:
            progress(0)
            row = int.from_bytes(data[at : at + 4], "little")
        elif kind in _XLSB_CELLS:
            extent.add(row + 1, int.from_bytes(data[at : at + 4], "little") + 1)
        at += size
    return extent


def _xls_extents(path: Path, progress: Progress) -> list[_Extent]:
    import olefile

    with olefile.OleFileIO(str(path)) as container:
        data = b"".join(container.openstream(name).read() for name in ("Workbook", "Book") if container.exists(name))
    extents, at, reported = [_Extent()], 0, 0
    while at + 8 <= len(data):
        if at >= reported + _BLOCK:
            progress(0)
            reported = at
        kind, size, row, column = struct.unpack_from("<4H", data, at)
        if kind == _XLS_START:
            extents.append(_Extent())
        elif kind in _XLS_CELLS:
            count = (size - 6) // 6 if kind == _XLS_NUMBER_RUN else 1
            extents[-1].add(row + 1, column + count, count)
        at += 4 + size
    return extents


class _OdsScanner:
    """Rows and cells have no address here: they are counted, and each says how often it repeats."""

    def __init__(self) -> None:
        self._extents = [_Extent()]
        self._row = self._column = 0

    def extents(self, file: IO[bytes], progress: Progress) -> list[_Extent]:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        while block := file.read(_BLOCK):
            progress(0)
            parser.Parse(block)
        return self._extents

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "table:table":
            self._extents.append(_Extent(name=attributes.get("table:name", "")))
            self._row = 0
        elif name == "table:table-row":
            self._row, self._column = self._row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif name in ("table:table-cell", "table:covered-table-cell"):
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                top, left = self._row - 1, self._column
                self._extents[-1].merged.append(((top, left), (top + height - 1, left)))
            repeats = int(attributes.get("table:number-columns-repeated", 1))
            self._column += repeats
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self._extents[-1].add(self._row, self._column, repeats)
