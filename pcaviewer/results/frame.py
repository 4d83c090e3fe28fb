"""A result table: named columns of numbers or text."""

from collections.abc import Callable

from msgspec import Struct

from pcaviewer.base.arrays import Ints, Mask, Numbers
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Labels

Cells = Numbers | Labels


class Frame(Struct, frozen=True, eq=False):
    """Named columns of one length. `rows` or `variables` says which table row or column each line stands for."""

    names: list[str]
    columns: list[Cells]
    rows: Ints | None = None
    variables: Ints | None = None
    headings: list[tuple[str, str]] | None = None
    """For people: each column's title and explanation."""
    decimals: int | None = None
    """Set for a table that is already rounded, and worded for people."""
    rules: tuple[int, ...] = ()
    """The lines that start a new part."""
    note: str = ""
    bounds: dict[str, Mask] = {}
    """By name, the cells that are only upper bounds, as a p-value at its floor is."""
    reading_order: Ints | None = None
    """The lines as people are shown them, where a file has them in another order."""
    fractions: dict[str, Mask] = {}
    """By name, the cells such as correlations, which people see with two decimals and no leading zero."""
    bold: dict[str, Mask] = {}
    formulas: dict[int, Callable[[int], str]] = {}
    """By column: each line's formula, with which a worksheet works out the same number."""

    @staticmethod
    def of(pairs: list[tuple[str, Cells]], rows: Ints | None = None, variables: Ints | None = None) -> "Frame":
        """Later names win: a user's column called `PC1` or `Q` gets a suffix, and the result keeps its name."""
        names: dict[str, None] = {}
        for name, _ in reversed(pairs):
            while name in names:
                name += "_"
            names[name] = None
        return Frame(list(reversed(names)), [cells for _, cells in pairs], rows, variables)

    def with_bounds(self, bounds: dict[str, Mask]) -> "Frame":
        return replace(self, bounds=bounds)

    def is_bound(self, line: int, column: int) -> bool:
        return self.names[column] in self.bounds and bool(self.bounds[self.names[column]][line])

    def is_fraction(self, line: int, column: int) -> bool:
        return self.names[column] in self.fractions and bool(self.fractions[self.names[column]][line])

    def is_bold(self, line: int, column: int) -> bool:
        return self.names[column] in self.bold and bool(self.bold[self.names[column]][line])

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def take(self, lines: Ints | slice) -> "Frame":
        return replace(
            self,
            columns=[cells.take(lines) if isinstance(cells, Labels) else cells[lines] for cells in self.columns],
            rows=None if self.rows is None else self.rows[lines],
            variables=None if self.variables is None else self.variables[lines],
            reading_order=None,
            bounds={name: cells[lines] for name, cells in self.bounds.items()},
            fractions={name: cells[lines] for name, cells in self.fractions.items()},
            bold={name: cells[lines] for name, cells in self.bold.items()},
        )
