"""What a sheet of an xlsx file says beyond its values: what is hidden, errors, and formulas with no value."""

import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import ParseError

from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Notice, Progress
from pcaviewer.files.formats.workbooks.xlsx_pieces import sheet_member

_BLOCK = 1 << 20
_HIDDEN = re.compile(rb'<(row|col) ([^>]*\bhidden="(?:1|true)"[^>]*)>')
_ERROR = re.compile(rb'<c r="([A-Z]+\d+)"[^>]*\bt="e"')
_UNCALCULATED = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f(?: [^>]*/>|[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')


def _holds(xml: bytes, rare_letter: bytes, text: bytes) -> bool:
    """One letter is found many times faster than a text."""
    return rare_letter in xml and text in xml


def sheet_marks(path: Path, sheet: str, progress: Progress) -> list[Notice]:
    hidden: dict[bytes, list[str]] = {b"row": [], b"col": []}
    errors, uncalculated, unfinished = list[bytes](), list[bytes](), b""
    try:
        with zipfile.ZipFile(path) as archive, archive.open(member := sheet_member(archive, sheet)) as file:
            while block := file.read(_BLOCK):
                progress(file.tell() / archive.getinfo(member).file_size)
                whole, end, unfinished = (unfinished[-_BLOCK:] + block).rpartition(b">")
                errors += _ERROR.findall(whole) if _holds(whole, b"e", b't="e"') else []
                uncalculated += _UNCALCULATED.findall(whole + end) if _holds(whole, b"f", b"<f") else []
                for kind, attributes in _HIDDEN.findall(whole + end) if _holds(whole, b"h", b"hidden=") else ():
                    span = re.findall(r'\b(?:r|min|max)="(\d+)"', attributes.decode(errors="replace"))
                    hidden[kind].append("–".join(dict.fromkeys(span)))
    except (zipfile.BadZipFile, KeyError, ParseError):  # Another kind of workbook.
        return []
    notices = []
    if hidden[b"row"]:
        text = say("Rows that are hidden in the sheet were read like the others: {rows}.", rows=listing(hidden[b"row"]))
        notices.append(Notice("hidden-rows", text, "warning"))
    if hidden[b"col"]:
        text = say(
            "Columns that are hidden in the sheet were read like the others (counted from 1): {columns}.",
            columns=listing(hidden[b"col"]),
        )
        notices.append(Notice("hidden-columns", text, "warning"))
    if uncalculated:
        text = say(
            "These cells hold formulas with no stored value, and became gaps: {where}. Open the workbook in a "
            "spreadsheet, and save it again.",
            where=listing([cell.decode() for cell in uncalculated[:8]], total=len(uncalculated)),
        )
        notices.append(Notice("uncalculated-formulas", text, "warning"))
    if errors:
        text = say_n(
            "{n} cell holds a spreadsheet’s error, and became a gap: {where}.",
            "{n} cells hold a spreadsheet’s errors, and became gaps: {where}.",
            len(errors),
            where=listing([cell.decode() for cell in errors[:8]], total=len(errors)),
        )
        notices.append(Notice("error-cells", text))
    return notices
