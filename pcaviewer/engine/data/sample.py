"""Some rows of a large table, for a provisional picture."""

from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Ints, sample_positions
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Column, Table

FEWEST_CELLS = 7_000_000
"""A smaller table is soon ready as a whole."""
_SAMPLED_CELLS, _FEWEST_ROWS, _MOST_ROWS = 500_000, 1000, 10_000
_LEAST_SAVING = 8


class Sample(Struct, frozen=True, eq=False):
    table: Table
    of_rows: int
    """How many the whole has. For a text file that is still unread, an estimate."""


def rows_to_sample(n_rows: int, width: int) -> int | None:
    """None where a sample would save too little."""
    count = min(max(_SAMPLED_CELLS // max(width, 1), _FEWEST_ROWS), _MOST_ROWS)
    return count if n_rows * width >= FEWEST_CELLS and n_rows >= _LEAST_SAVING * count else None


def is_worth_sampling(table: Table) -> bool:
    return table.rows_are_samples and not table.square and bool(rows_to_sample(*table.values.shape))


def only_rows(table: Table, rows: Ints) -> Table:
    values = np.asfortranarray(table.values.T[:, rows].T)

    def part_of(column: Column) -> Column:
        if column.slot is not None:
            column = replace(column, numbers=values[:, column.slot])
        elif column.numbers is not None:
            column = replace(column, numbers=column.numbers[rows])
        return column if column.text is None else replace(column, text=column.text.take(rows).compact())

    non_detects = {j: found for j, below in table.non_detects.items() if len(found := places_in(rows, below))}
    return replace(
        table, values=values, columns=tuple(map(part_of, table.columns)), typed=None, non_detects=non_detects
    )


def places_in(sampled: Ints, rows: Ints) -> Ints:
    """Where those of the rows that were sampled stand in the sample."""
    return np.flatnonzero(np.isin(sampled, rows, kind="table"))


_SAMPLES: WeakKeyDictionary[Table, tuple[Ints, Sample]] = WeakKeyDictionary()


def sample_of(table: Table) -> tuple[Ints, Sample]:
    """With its rows' places in the table. They are the same for every change, so that only the change shows."""
    if table not in _SAMPLES:
        rows = sample_positions(table.n_rows, rows_to_sample(*table.values.shape) or table.n_rows)
        _SAMPLES[table] = rows, Sample(only_rows(table, rows), table.n_rows)
    return _SAMPLES[table]
