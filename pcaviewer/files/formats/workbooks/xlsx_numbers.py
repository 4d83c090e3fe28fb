"""Taking the plain numbers out of a large sheet as arrays. Calamine, which is far slower, reads whatever is left."""

from collections.abc import Iterator
from functools import partial
from typing import IO
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook

from pcaviewer.base.arrays import Floats, Ints, Mask, Numbers
from pcaviewer.base.threads import map_ahead
from pcaviewer.files.formats.batches import index_array
from pcaviewer.files.formats.workbooks import xlsx_pieces
from pcaviewer.files.formats.workbooks.sheet_cells import Block
from pcaviewer.files.formats.workbooks.xlsx_addresses import Addresses, addresses, as_array, numerals, reads

_STRETCH_BYTES = 1 << 19
_MOST_CELLS_A_NUMBER = 8
_NUMBER_END = b"</v></c>"


def split_sheet(archive: ZipFile, sheet: str, file: IO[bytes]) -> Iterator[tuple[bytes, Block | None]]:
    """Stretch by stretch, the sheet's XML without its plain numbers, and those numbers."""
    return map_ahead(partial(_split, _plain_styles(archive, sheet)), _whole_rows(file))


def _plain_styles(archive: ZipFile, sheet: str) -> Mask:
    """Calamine is asked under which styles a number is no date. The first entry is for none, the last for unknown."""
    count = archive.read("xl/styles.xml").count(b"xf ") if "xl/styles.xml" in archive.namelist() else 0
    styles = [b"", *(b' s="%d"' % style for style in range(count))]
    rows = b"".join(b"<row><c%b><v>1.5</v></c></row>" % style for style in styles)
    xml = b"<worksheet><sheetData>%b</sheetData></worksheet>" % rows
    book = next(xlsx_pieces.pieces(archive, sheet, [xlsx_pieces.Stretch(xml)]))
    cells = CalamineWorkbook.from_filelike(book).get_sheet_by_name(sheet, load_merged_cells=False).to_python()
    return np.array([*(row == [1.5] for row in cells), False])


def _whole_rows(file: IO[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Also whether a stretch is plain. A comment or raw text may hold what only looks like cells, and may run on."""
    unfinished, is_plain = b"", True
    while block := file.read(_STRETCH_BYTES):
        rows, end, unfinished = (unfinished + block).rpartition(b"</row>")
        # Rows that have not ended by now have another tag, or are too long to be worth holding.
        if not end and len(unfinished) > 8 * _STRETCH_BYTES:
            rows, unfinished, is_plain = unfinished, b"", False
        is_plain = is_plain and not (b"!" in rows and b"<!" in rows)
        if rows or end:
            yield rows + end, is_plain
    yield unfinished, False


def _split(plain_styles: Mask, stretch: tuple[bytes, bool]) -> tuple[bytes, Block | None]:
    xml, is_plain = stretch
    if not is_plain or (cells := addresses(data := as_array(xml))) is None or not _are_in_order(cells):
        return xml, None
    chosen, starts, ends = _number_cells(data, cells, plain_styles)
    if not len(chosen):
        return xml, None
    try:
        numbers = np.asarray(np.from_dlpack(_spans(data, starts, ends).cast(pa.float64())), np.float64)
    except pa.ArrowInvalid:
        return xml, None
    if (block := _block(cells.rows[chosen] - 1, cells.columns[chosen] - 1, numbers)) is None:
        return xml, None
    starts, ends = np.append(0, ends + len(_NUMBER_END)), np.append(cells.starts[chosen], len(xml))
    kept = starts < ends
    return b"".join(
        [xml[start:end] for start, end in zip(starts[kept].tolist(), ends[kept].tolist(), strict=True)]
    ), block


def _are_in_order(cells: Addresses) -> bool:
    down, across = np.diff(cells.rows), np.diff(cells.columns)
    return bool(cells.rows[0] > 0 and cells.columns.min() > 0 and ((down > 0) | (down == 0) & (across > 0)).all())


def _number_cells(data: Numbers, cells: Addresses, plain_styles: Mask) -> tuple[Ints, Ints, Ints]:
    """Those like `<c r="B7" s="2" t="n"><v>1.5</v></c>`, where s and t may be absent, and where their numbers stand."""
    at, is_plain = cells.ends.copy(), np.full(len(cells.ends), plain_styles[0])
    styled = np.flatnonzero(reads(data, at, b' s="'))
    styles, quotes = numerals(data, at[styled] + 4)
    is_plain[styled], at[styled] = plain_styles.take(styles + 1, mode="clip"), quotes + 1
    at += 6 * reads(data, at, b' t="n"')
    chosen = np.flatnonzero(is_plain & reads(data, at, b"><v>"))
    starts = at[chosen] + 4
    # The v of each closing tag is the one after that of its opening tag.
    letters = np.flatnonzero(data == ord("v"))
    ends = letters.take(np.searchsorted(letters, starts), mode="clip") - 2
    whole = (starts < ends) & reads(data, ends, _NUMBER_END)
    return chosen[whole], starts[whole], ends[whole]


def _spans(data: Numbers, starts: Ints, ends: Ints) -> pa.Array:
    """Built from buffers, since pyarrow's own conversions import pandas."""
    offsets = np.column_stack([starts, ends]).ravel().astype(np.int64)
    with_gaps = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, data))])
    return with_gaps.take(index_array(np.arange(0, len(offsets), 2)))


def _block(rows: Ints, columns: Ints, numbers: Floats) -> Block | None:
    """Unless the numbers are too thinly spread for a rectangle."""
    top, left, bottom, right = int(rows.min()), int(columns.min()), int(rows.max()) + 1, int(columns.max()) + 1
    size, places = (bottom - top) * (right - left), (rows - top) * (right - left) + (columns - left)
    if size > _MOST_CELLS_A_NUMBER * len(places):
        return None
    is_number = np.zeros(size, bool)
    is_number[places] = True
    return Block(top, left, bottom, right, is_number.tobytes(), numbers.tobytes(), None)
