"""Which row of a table that was read anew is which row of the old one."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Ints, Numbers
from pcaviewer.engine.data.keys import Occurrences, cell_codes, counts_the_rows, row_hashes
from pcaviewer.engine.data.table import Table


class Match(Struct, frozen=True, eq=False):
    old: Table
    new: Table
    new_row: Ints
    """For each old row, or −1 if it has gone."""
    shared: list[str]
    """The columns of both tables, apart from counters."""

    @staticmethod
    def of(old: Table, new: Table, key: str | None) -> "Match":
        """Rows with the same cells pair first, so that a repeated label cannot shift the others."""
        if old.values is new.values:
            return Match(old, new, np.arange(old.n_rows), [])
        shared = [
            name
            for name, column in old.positions.items()
            if name in new.positions
            and not counts_the_rows(old, column)
            and not counts_the_rows(new, new.positions[name])
        ]
        new_row = np.full(old.n_rows, -1)
        for names in filter(None, (shared, [name for name in shared if name == key])):
            _pair_the_rest(
                new_row, *(row_hashes(table, (table.positions[name] for name in names)) for table in (old, new))
            )
        if key not in shared and _same_rows_of_one_file(old, new):
            _pair_the_rest(new_row, np.arange(old.n_rows), np.arange(new.n_rows))
        return Match(old, new, new_row, shared)

    @property
    def gone(self) -> Ints:
        return np.flatnonzero(self.new_row < 0)

    @property
    def added(self) -> Ints:
        return np.setdiff1d(np.arange(self.new.n_rows), self.new_row)

    def changed(self) -> tuple[Ints, list[str]]:
        """The new rows, and the columns, in which a cell differs."""
        kept = np.flatnonzero(self.new_row >= 0)
        rows, columns = np.zeros(len(kept), dtype=bool), []
        for name in self.shared:
            before, after = (cell_codes(table, table.positions[name]) for table in (self.old, self.new))
            differs = before[kept] != after[self.new_row[kept]]
            rows |= differs
            columns += [name] * bool(differs.any())
        return np.sort(self.new_row[kept[rows]]), columns


def _pair_the_rest(new_row: Ints, old_identities: Numbers, new_identities: Numbers) -> None:
    old_rest, new_rest = np.flatnonzero(new_row < 0), np.setdiff1d(np.arange(len(new_identities)), new_row)
    wanted = Occurrences(old_identities[old_rest])
    places = Occurrences(new_identities[new_rest]).rows(wanted.identities, wanted.counts)
    new_row[old_rest[places >= 0]] = new_rest[places[places >= 0]]


def _same_rows_of_one_file(old: Table, new: Table) -> bool:
    """Other options can change how cells are read, and leave the rows where they were."""

    def layout(table: Table) -> tuple[object, ...]:
        source = table.source
        return source.paths, source.stamp, source.pasted, table.plan.arrangement, table.n_rows

    return layout(old) == layout(new) and (old.source.stamp, old.source.pasted) != (None, None)
