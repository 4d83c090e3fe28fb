"""The cells of a sheet, packed into about nine bytes a number."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from msgspec import Struct

Corner = tuple[int, int]
Row = list[Any]
# Unpacking a block holds the GIL.
_BLOCK_CELLS = 20_000


class Block(NamedTuple):
    """A rectangle of cells. It ends before `bottom` and `right`."""

    top: int
    left: int
    bottom: int
    right: int
    packed: bytes


def packed(rows: Iterable[Row], start: Corner, width: int) -> Iterator[Block]:
    (top, left), remaining = start, iter(rows)
    while some := list(islice(remaining, _BLOCK_CELLS // width + 1)):
        yield Block(top, left, top + len(some), left + width, pickle.dumps(some))
        top += len(some)


class SheetCells(Struct, frozen=True, eq=False):
    blocks: list[Block]
    """From top to bottom. No two share a row."""
    merged: list[tuple[Corner, Corner]]

    @property
    def rows(self) -> range:
        return range(self.blocks[0].top, self.blocks[-1].bottom) if self.blocks else range(0)

    @property
    def columns(self) -> range:
        blocks = self.blocks
        return range(min(one.left for one in blocks), max(one.right for one in blocks)) if blocks else range(0)

    def unpacked(self) -> Iterator[Row]:
        """From the sheet's first row, so that lines keep their numbers, but from the first column that is used."""
        columns, done = self.columns, 0
        for block in self.blocks:
            yield from ([""] * len(columns) for _ in range(done, block.top))
            before, after = [""] * (block.left - columns.start), [""] * (columns.stop - block.right)
            rows = pickle.loads(block.packed)
            yield from (before + row + after for row in rows) if before or after else rows
            done = block.bottom
