"""Lines from all over a large text file, found by seeking."""

import io
import re
import time
from pathlib import Path
from typing import IO

from pcaviewer.base.arrays import spread_positions
from pcaviewer.base.notices import no_progress
from pcaviewer.engine.data import sample
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.formats.cells import HEAD_ROWS, Cells, SampledCells
from pcaviewer.files.formats.text import read_text

_PLACES = 1000
_QUOTED = re.compile(rb'"[^"]*"')
_LONGEST_LINE = 1 << 16
_USUAL_CELL_BYTES = 8
_MOST_SECONDS = 1.0
"""On a spinning disk or a network, seeking would only delay the reading."""


def sample_text(path: Path, options: ImportOptions) -> SampledCells | None:
    size = path.stat().st_size
    if size < _USUAL_CELL_BYTES * sample.FEWEST_CELLS:
        return None
    with path.open("rb") as file:
        head = _lines(file, HEAD_ROWS)
        if head[0].startswith(b"\x1f\x8b") or not _are_whole_rows(head):
            return None
        start = file.tell()
        n_rows = size * HEAD_ROWS // start
        if (wanted := sample.rows_to_sample(n_rows, start // HEAD_ROWS // _USUAL_CELL_BYTES)) is None:
            return None
        lines = _spread_lines(file, start, size, wanted)
    if not lines or not _are_whole_rows(lines):
        return None

    def cells(rows: list[bytes]) -> Cells:
        text = b"".join(rows)
        return read_text(lambda: io.BytesIO(text), options, no_progress)

    top = cells(head)
    # A line of another width may belong to another table.
    if len(_widths([head[-1], *lines], top.options.delimiter or " ")) > 1:
        return None
    return SampledCells(top, cells(head + lines), len(lines), size * len(lines) // sum(map(len, lines)))


def _lines(file: IO[bytes], count: int) -> list[bytes]:
    return [file.readline(_LONGEST_LINE) for _ in range(count)]


def _are_whole_rows(lines: list[bytes]) -> bool:
    """Not so in UTF-16, with the line ends of old Macs, or where a quoted cell goes on in the next line."""
    return all(
        line.endswith(b"\n") and b"\0" not in line and not (b'"' in line and line.count(b'"') % 2) for line in lines
    )


def _widths(lines: list[bytes], delimiter: str) -> set[int]:
    bare, separator = (_QUOTED.sub(b"q", line) if b'"' in line else line for line in lines), delimiter.encode()
    return {len(line.split()) if delimiter.startswith(" ") else line.count(separator) for line in bare}


def _spread_lines(file: IO[bytes], start: int, size: int, wanted: int) -> list[bytes]:
    """A few from each equal stretch of the file."""
    places, lines, deadline = min(_PLACES, wanted), list[bytes](), time.monotonic() + _MOST_SECONDS
    for offset in (start + spread_positions(size - start, places)).tolist():
        if time.monotonic() > deadline:
            return []
        file.seek(max(offset, file.tell()))
        # The first is only the end of a line, and the file's last may have no line feed.
        found = _lines(file, 1 + wanted // places)[1:]
        lines += [line for line in found if not line.isspace() and (line.endswith(b"\n") or len(line) == _LONGEST_LINE)]
    return lines
