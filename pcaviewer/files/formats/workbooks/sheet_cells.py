"""The cells of a sheet, packed into about nine bytes a number."""

import pickle
import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice
from typing import NamedTuple

from msgspec import Struct

Corner = tuple[int, int]
Merged = list[tuple[Corner, Corner]]
# Unpacking a block holds the GIL.
_BLOCK_CELLS = 20_000
_NOT = bytes.maketrans(b"\0\1", b"\1\0")


class Block(NamedTuple):
    """A rectangle of cells, row after row. It ends before `bottom` and `right`."""

    top: int
    left: int
    bottom: int
    right: int
    is_number: bytes
    numbers: bytes
    others: bytes | None
    """A pickled list. Without one, the block says nothing of its other cells."""


def packed(rows: Iterable[Sequence[object]], start: Corner, width: int) -> Iterator[Block]:
    (top, left), remaining = start, iter(rows)
    while some := list(islice(remaining, _BLOCK_CELLS // width + 1)):
        cells = list(chain.from_iterable(some))
        is_number = bytes([type(cell) is float for cell in cells])
        numbers = struct.pack(f"{is_number.count(1)}d", *compress(cells, is_number))
        others = pickle.dumps(list(compress(cells, is_number.translate(_NOT))))
        yield Block(top, left, top + len(some), left + width, is_number, numbers, others)
        top += len(some)


class SheetCells(Struct, frozen=True, eq=False):
    blocks: list[Block]
    """Where two overlap, only one has a value."""
    merged: Merged

    @property
    def rows(self) -> range:
        blocks = self.blocks
        return range(min(one.top for one in blocks), max(one.bottom for one in blocks)) if blocks else range(0)

    @property
    def columns(self) -> range:
        blocks = self.blocks
        return range(min(one.left for one in blocks), max(one.right for one in blocks)) if blocks else range(0)
