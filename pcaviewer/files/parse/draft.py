"""A table while it is being read. It keeps all that was parsed, so that no edit needs the file again."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
from msgspec import Struct, field

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Notice, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import Entry, ReadPlan, Topic
from pcaviewer.engine.data.sketch import SKETCH_ROWS
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.survey import forget_survey
from pcaviewer.engine.data.table import Column, Labels, Table
from pcaviewer.files.parse.collect import OddCells
from pcaviewer.files.parse.spelling import Spelling


class AsideLine(Struct, frozen=True, eq=False):
    """A line that is no row of the table. If the table is transposed, it may become a column."""

    kind: Literal["title", "header", "note", "total"]
    line: int
    cells: list[str]
    """One for each column."""


class Draft(Struct, frozen=True, eq=False, dict=True):
    """Its numbers are changed in place, so only the latest draft may be used."""

    table: Table
    lines: Ints
    """Where each row stands in the file, ascending."""
    odd: OddCells = field(default_factory=OddCells.none)
    aside: tuple[AsideLine, ...] = ()
    typed_by_hand: bool = False
    """Whether totals may stand among the rows."""
    all_measured: bool = False
    """Whether every column of numbers is known to be a measurement, and not a key, a date or a code."""
    unnamed_first: bool = False

    @property
    def plan(self) -> ReadPlan:
        return self.table.plan

    @property
    def given(self) -> ImportOptions:
        return self.plan.given

    @property
    def transposed(self) -> bool:
        return bool(self.plan.options.transpose)

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling.of(self.plan.options)

    @cached_property
    def column_of_slot(self) -> Ints:
        """−1 for a slot whose column was blank, and has gone."""
        columns = np.full(self.table.values.shape[1], -1)
        for index, column in enumerate(self.table.columns):
            if column.slot is not None:
                columns[column.slot] = index
        return columns

    def with_table(self, **fields: Any) -> "Draft":
        return replace(self, table=replace(self.table, **fields))

    def with_entries(self, *entries: Entry) -> "Draft":
        return self.with_table(plan=self.plan.with_entries(*entries))

    def noting(self, topic: Topic, *notices: Notice) -> "Draft":
        return replace(self, table=self.table.noting(topic, *notices))

    def sketched(self, measured: list[int]) -> "Draft":
        """The sketch shows the file as it stands, so it is finished before the table takes another shape."""
        sketch = self.table.sketch
        if sketch is None or self.transposed or self.plan.options.pivot:
            return self
        data = tuple(self.lines[:SKETCH_ROWS].tolist())
        return self.with_table(sketch=replace(sketch, data=data, measured=frozenset(self.table.names(measured))))

    def cells_of(self, rows: Ints) -> list[list[str]]:
        """These rows as they were typed, as far as that is known."""
        columns = range(len(self.table.columns))
        cells = {row: [self.table.cell_text(row, index) for index in columns] for row in rows.tolist()}
        odd = self.odd.where(np.isin(self.odd.rows, rows))
        for row, index, text in zip(odd.rows, self.column_of_slot[odd.slots], odd.spellings[odd.codes], strict=True):
            cells[row][index] = text
        return list(cells.values())

    def words(self, row: int) -> list[str]:
        """The cells of a row that are neither numbers nor gaps."""
        odd = self.odd.where(self.odd.rows == row)
        odd = odd.where(odd.of_kind("word"))
        cells = {index: labels[row] for index, labels in self.texts.items()}
        cells.update(zip(self.column_of_slot[odd.slots].tolist(), odd.spellings[odd.codes], strict=True))
        return [cells[index] for index in sorted(cells) if cells[index]]

    @cached_property
    def texts(self) -> dict[int, Labels]:
        return {index: column.text for index, column in enumerate(self.table.columns) if column.text is not None}

    def setting_aside(self, rows: Ints, kind: Literal["note", "total"]) -> "Draft":
        lines = (AsideLine(kind, *line) for line in zip(self.lines[rows].tolist(), self.cells_of(rows), strict=True))
        return replace(self, aside=(*self.aside, *lines))

    def without_rows(self, rows: Ints) -> "Draft":
        table = self.table
        kept = np.delete(np.arange(table.n_rows), rows)
        if len(kept) and kept[-1] != len(kept) - 1:
            for numbers in table.values.T:
                no_progress(0)
                numbers[: len(kept)] = numbers[kept]
        forget_survey(table.values)
        values: Floats = table.values[: len(kept)]
        new_row = np.full(table.n_rows, -1, dtype=np.int32)
        new_row[kept] = np.arange(len(kept))

        def shortened(column: Column) -> Column:
            if column.slot is not None:
                return replace(column, numbers=values[:, column.slot])
            numbers = None if column.numbers is None else column.numbers[kept]
            return replace(column, numbers=numbers, text=column.text and column.text.take(kept).compact())

        typed = None if table.typed is None else Labels(table.typed.codes[kept], table.typed.levels)
        shorter = self.with_table(values=values, columns=tuple(map(shortened, table.columns)), typed=typed)
        return replace(shorter, lines=self.lines[kept], odd=self.odd.moved(new_row[self.odd.rows], self.odd.slots))
