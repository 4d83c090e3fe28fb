"""One file's rows, in the light form in which hundreds of files are put together."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import encodable
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Column, Table
from pcaviewer.engine.data.wavelengths import FEWEST, Wavelengths, find_wavelengths, unit_in


class Part(Struct, frozen=True, eq=False):
    name: str
    table: Table
    """As it was read."""
    values: Floats
    names: list[str]
    """Of the columns of `values`. A spectrum that was a list has only its `axis`."""
    others: list[Column]
    axis: Wavelengths | None = None
    turned: bool = False
    """Whether the whole file became one row."""

    @property
    def non_detects(self) -> dict[str, Ints]:
        """By the name of their variable."""
        table = self.table
        if self.turned:
            return {self.names[row]: np.zeros(1, np.intp) for row in table.non_detects.get(1, ()) if self.names}
        return {table.columns[index].name: rows for index, rows in table.non_detects.items()}

    @staticmethod
    def of(table: Table, may_turn: bool) -> "Part":
        file, columns = Path(table.name), table.columns
        # OPUS numbers a sample's measurements in the extension.
        name = encodable(file.name if file.suffix[1:].isdigit() else file.stem)
        if may_turn and len(columns) == 2 and columns[1].slot is not None and table.n_rows >= FEWEST:
            part = Part(name, table, table.numbers(1)[None], [], [], turned=True)
            steps = np.diff(table.numbers(0)) if columns[0].numbers is not None else None
            if steps is not None and ((steps > 0).all() or (steps < 0).all()):
                return replace(
                    part,
                    axis=Wavelengths(table.numbers(0), unit_in(columns[0].name) or table.plan.options.axis_unit or ""),
                )
            if steps is None and len(table.labels(0).levels) == table.n_rows:
                return replace(part, names=table.labels(0).strings().tolist())
        variables = [index for index, column in enumerate(columns) if column.role == "variable"]
        names, values = table.names(variables), table.matrix(variables).whole()
        return Part(
            name,
            table,
            values,
            names,
            [column for column in columns if column.role != "variable"],
            find_wavelengths(names, table.plan.options.axis_unit),
        )
