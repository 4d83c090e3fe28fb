"""The top of a file as it stands, with the part that each of its rows and columns was given."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Part = Literal["block", "annotation", "header", "skipped"]

SKETCH_ROWS, SKETCH_COLUMNS = 200, 150


class Sketch(Struct, frozen=True, eq=False):
    cells: list[list[str]]
    lines: list[int]
    header: frozenset[int]
    data: tuple[int, ...] = ()
    """These two are lines. `data[row]` is the line of the table's row."""
    names: Sequence[str | None] = ()
    """The table's name for each column, if it kept it."""
    measured: frozenset[str] = frozenset()

    def part(self, row: int, column: int) -> Part:
        if self.lines[row] in self.header:
            return "header"
        if self.lines[row] not in self.data:
            return "skipped"
        return "block" if self.name(column) in self.measured else "annotation"

    def name(self, column: int) -> str | None:
        return self.names[column] if column < len(self.names) else None
