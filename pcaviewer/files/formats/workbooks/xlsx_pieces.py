"""Cutting a large sheet of an xlsx file into small workbooks, since calamine takes 80 bytes a cell to load one."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

PIECE_BYTES = 4_000_000
# An empty cell inside a piece takes as much memory as this much XML does.
_BYTES_A_BLANK = 20
_SHARED_PART = re.compile(r"(?!xl/calcChain)((xl/)?(_rels/)?[^/]*\.(xml|rels))", re.IGNORECASE)
_ROWS_START = re.compile(rb"<(\w+:|)sheetData\s*>")


class Stretch(NamedTuple):
    xml: bytes
    blanks: int = 0
    """How many cells were taken out of it."""


def sheet_member(archive: ZipFile, sheet: str) -> str:
    """Raises `KeyError` or `ParseError` in another kind of workbook."""
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = {one.get("name"): value for one in sheets for key, value in one.items() if key.endswith("}id")}
    targets = {one.get("Id"): one.get("Target", "") for one in fromstring(archive.read("xl/_rels/workbook.xml.rels"))}
    target = targets[links[sheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def is_worth_cutting(archive: ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist() and any(one.file_size > PIECE_BYTES for one in archive.infolist())


def without_sheets(archive: ZipFile) -> io.BytesIO:
    """The names, styles and texts that all sheets share."""
    with ZipFile(shared := io.BytesIO(), "w") as copy:
        for name in filter(_SHARED_PART.fullmatch, archive.namelist()):
            copy.writestr(name, archive.read(name))
    shared.seek(0)
    return shared


def pieces(archive: ZipFile, sheet: str, stretches: Iterable[Stretch]) -> Iterator[io.BytesIO]:
    """Workbooks in which the sheet has some of the rows of this XML, in their own places."""
    member, shared = sheet_member(archive, sheet), without_sheets(archive).getvalue()
    # The shared texts are parsed again for every piece, which must remain a small part of the work.
    for xml in _cut_between_rows(stretches, max(PIECE_BYTES, 4 * len(shared))):
        with ZipFile(piece := io.BytesIO(shared), "a") as book:
            book.writestr(member, xml)
        piece.seek(0)
        yield piece


def _cut_between_rows(stretches: Iterable[Stretch], size: int) -> Iterator[bytes]:
    """Only before a row that states its number. The last piece has the sheet's end, which lists the merged cells."""
    parts, weight, start = list[bytes](), 0, None
    for xml, blanks in stretches:
        if weight >= size:
            start = start or _ROWS_START.search(parts[0])
            if start and (cut := re.search(rb"<%brow\s(?:[^>]*?\s)?r=" % start[1], xml)):
                yield b"".join([*parts, xml[: cut.start()], b"</%bsheetData></%bworksheet>" % (start[1], start[1])])
                parts, weight, xml = [start.string[: start.end()]], 0, xml[cut.start() :]
        parts.append(xml)
        weight += len(xml) + _BYTES_A_BLANK * blanks
    yield b"".join(parts)
