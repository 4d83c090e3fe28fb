"""Where the table is in a sample sheet. It is text under one header, so its numbers say nothing of its layout."""

import re

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.files.formats.batches import Rows
from pcaviewer.files.parse.header import Layout, column_names, used_width

_SECTION, _DATA_SECTION = re.compile(r"\[.+\]"), re.compile(r"\[(.+_)?Data\]", re.IGNORECASE)
_TOP_ROWS = 20


def sheet_rows(head: Rows) -> Rows:
    """Without blank lines and QIIME's row of types. Of Illumina's sections, only the one that lists the samples."""
    firsts = [row[0].strip() if row else "" for row in head.cells]
    start = next((at + 1 for at, cell in enumerate(firsts) if _DATA_SECTION.fullmatch(cell)), 0)
    stop = next((at for at in range(start, len(firsts)) if start and _SECTION.fullmatch(firsts[at])), len(firsts))
    kept = [at for at in range(start, stop) if used_width(head.cells[at]) and not firsts[at].startswith("#q2:")]
    return Rows([head.cells[at] for at in kept], [head.lines[at] for at in kept])


def sheet_layout(rows: list[list[str]]) -> Layout:
    """The header is the first row, unless that is a title, which is far shorter than the rows below."""
    if not rows:
        raise InputError(say("The file is empty."))
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:_TOP_ROWS]]
    at = next(at for at, count in enumerate(filled) if 2 * (count + (not rows[at][0])) > max(filled))
    width = max(map(len, rows[at:]))
    row_names = len(rows) > at + 1 and all(len(row) == len(rows[at]) + 1 for row in rows[at + 1 :])
    names = column_names([[""] * row_names + rows[at]], width)
    return Layout((at,), at + 1, width, names, row_names=row_names)
