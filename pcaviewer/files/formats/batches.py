"""The shapes in which cells travel from a file to the collector. `lines` are the rows' places in the file."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask

MOST_TYPED_CELLS = 200_000
PLAIN_GAPS = ("", "NA", "NaN", "nan")


def text_array(cells: Iterable[str]) -> pa.Array:
    """Built from buffers, because `pyarrow.array` imports pandas, which takes longer than reading most files."""
    texts = list(cells)
    data = "".join(texts).encode(errors="replace")
    sizes = map(len, texts) if data.isascii() else (len(text.encode(errors="replace")) for text in texts)
    offsets = np.zeros(len(texts) + 1, dtype=np.int32)
    np.cumsum(np.fromiter(sizes, np.int32, len(texts)), out=offsets[1:])
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(data))


def index_array(positions: Ints) -> pa.Array:
    flat = np.ascontiguousarray(positions, dtype=np.int64).ravel()
    return pa.Array.from_buffers(pa.int64(), len(flat), [None, pa.py_buffer(flat)])


class Rows(Struct, frozen=True, eq=False):
    """Rows of any length."""

    cells: list[list[str]]
    lines: list[int]

    def __getitem__(self, part: slice) -> "Rows":
        return Rows(self.cells[part], self.lines[part])

    def flat(self, width: int) -> "FlatBatch":
        """Cut or padded to one width."""
        fitted = (row if len(row) == width else row[:width] + [""] * (width - len(row)) for row in self.cells)
        return FlatBatch(text_array(chain.from_iterable(fitted)), np.array(self.lines, dtype=np.int64))


class FlatBatch(Struct, frozen=True, eq=False):
    """All cells as text, row after row. Its cost does not grow with the number of columns."""

    cells: pa.Array
    lines: Ints


class ColumnBatch(Struct, frozen=True, eq=False):
    """One Arrow array a column, of text or of floats."""

    columns: list[pa.ChunkedArray]
    lines: Ints


class NumberBatch(Struct, frozen=True, eq=False):
    """Numbers that were stored as numbers, with text among them. Every cell of a column of text is text."""

    numbers: Floats
    is_text: Mask
    text: pa.Array
    """Row after row."""
    lines: Ints


Batch = FlatBatch | ColumnBatch | NumberBatch
Batches = Callable[[frozenset[int]], Iterator[Batch]]
"""Reads the body afresh. The argument holds the columns that are known to be text."""
