"""What a format gives: the cells of one table, in the form in which its files hold them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pyarrow as pa
from msgspec import Struct, field

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import Notice
from pcaviewer.engine.data.source import ImportOptions, Mark
from pcaviewer.engine.data.table import Column, Table
from pcaviewer.files.formats.batches import Batch, Rows

_BATCH_CELLS = 400_000
HEAD_ROWS = 100


def rows_at_a_time(width: int) -> int:
    return max(_BATCH_CELLS // max(width, 1), 30)


class Lines(Struct, frozen=True, eq=False):
    head: Rows
    rest: Callable[[int, frozenset[int]], Iterator[Rows | Batch]]
    """What follows the head, given the width and the columns of text. With a width of 0, it comes as `Rows`."""
    most_rows: int

    def whole(self) -> "Lines":
        """With every line in the head, which takes far more time and memory."""
        parts = [self.head, *(part[:] for part in self.rest(0, frozenset()) if isinstance(part, Rows))]
        rows = Rows([row for part in parts for row in part.cells], [line for part in parts for line in part.lines])
        return Lines(rows, lambda *_: iter(()), self.most_rows)

    @staticmethod
    def of(rows: Rows) -> "Lines":
        step = rows_at_a_time(max(map(len, rows.cells), default=1))
        parts = range(step, len(rows.cells), step)
        return Lines(rows[:step], lambda *_: (rows[start : start + step] for start in parts), len(rows.cells))


class TypedCells(Struct, frozen=True, eq=False):
    """As people type them into text files and workbooks, with titles, notes and all."""

    top: list[list[str]]
    """The first rows, as far as they can show the decimal mark."""
    lines: Callable[[Mark], Lines]


class NamedColumns(Struct, frozen=True, eq=False):
    """Columns that already have names and types."""

    names: list[str]
    parts: Callable[[], Iterator[list[pa.Array]]]
    """Yields the same columns for one run of rows after another."""
    n_rows: int
    labels: frozenset[int] = frozenset()
    """The columns that name the rows, whatever their type."""


class Measurements(Struct, frozen=True, eq=False):
    """A matrix in which every column is a variable."""

    values: Floats
    names: list[str] | None = None
    label: Column | None = None
    may_transpose: bool = True
    unit: str = ""
    beside: tuple[Column, ...] = ()
    """Columns that describe the rows, such as their coordinates."""


class Cells(Struct, frozen=True, eq=False):
    content: TypedCells | NamedColumns | Measurements | Table
    """A picture leaves nothing to interpret, and comes as a table."""
    options: ImportOptions
    """With what the format settled, such as the encoding and the sheet."""
    notices: list[Notice] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    offers: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    weight: str | None = None
    """The column that the file declares to weigh its rows."""


class SampledCells(Struct, frozen=True, eq=False):
    head: Cells
    """The top of a large file, where its header is."""
    head_and_sample: Cells
    """The same, followed by rows from all over the file."""
    n_sampled: int
    n_rows: int
