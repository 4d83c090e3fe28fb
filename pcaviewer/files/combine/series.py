"""Reading many files that an instrument wrote alike. Only the first needs its layout worked out."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from pcaviewer.base.language import encodable
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Table

_MOST_BYTES = 2_000_000


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().rstrip().splitlines() if path.stat().st_size < _MOST_BYTES else []


class Series(Struct, frozen=True):
    first: Table
    above: int
    """The number of lines above the numbers."""
    heading: list[bytes]

    @staticmethod
    def begun_by(path: Path, table: Table) -> "Series | None":
        """For a text file of two columns of plain numbers."""
        plain = (
            table.plan.options.delimiter and not table.plan.options.missing_codes and not table.plan.options.transpose
        )
        if not plain or [column.slot for column in table.columns] != [0, 1]:
            return None
        lines = _lines(path)
        above = max(len(lines) - table.n_rows, 0)
        series = Series(table, above, lines[:above][-1:])
        again = series.read(path)
        return series if again is not None and np.array_equal(again.values, table.values) else None

    def read(self, path: Path) -> Table | None:
        """None if the file differs in anything but its numbers and its preamble."""
        first = self.first
        try:
            lines = _lines(path)
            if len(lines) < self.above + 2 or lines[: self.above][-1:] != self.heading:
                return None
            body = b"\n".join(lines[self.above :]).decode("ascii")
            body = body.replace(".", "?").replace(",", ".") if first.plan.options.decimal == "," else body
            values = np.loadtxt(
                body.split("\n"),
                delimiter=(first.plan.options.delimiter or "").strip(" ") or None,
                comments=None,
                ndmin=2,
            )
        except (OSError, ValueError, TypeError):
            return None
        if values.shape[1] != 2 or not np.isfinite(values).all():
            return None
        columns = tuple(
            replace(column, numbers=numbers) for column, numbers in zip(first.columns, values.T, strict=True)
        )
        return replace(first, name=encodable(path.name), values=values, columns=columns, typed=None, sketch=None)
