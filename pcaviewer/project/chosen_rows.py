"""Finding the rows that choices name in other data, for a project that does not hold its table."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.data.keys import Occurrences, counts_the_rows, keys_of, row_hashes
from pcaviewer.engine.data.table import Table
from pcaviewer.project.carrying import holding_back_new_variables, row_keys_in, with_keys_translated
from pcaviewer.project.document import Document


class ChosenRows(Struct, frozen=True, forbid_unknown_fields=True):
    """What those rows held. A label alone does not tell a row from its replicates."""

    columns: tuple[str, ...] = ()
    """All of the table's, apart from counters."""
    hashes: dict[str, int] = {}
    """By key, of the row's cells in those columns."""
    alone: tuple[str, ...] = ()
    """The keys whose label no other row had."""

    @staticmethod
    def of(document: Document) -> "ChosenRows":
        table, label, keys = document.table, document.recipe.key, row_keys_in(document)
        columns = [index for index in range(len(table.columns)) if not counts_the_rows(table, index)]
        if label is None or not keys:
            return ChosenRows(tuple(table.names(columns)))
        rows = keys_of(table, label).row_of_each(keys)
        keys, rows = [key for key, row in zip(keys, rows, strict=True) if row >= 0], rows[rows >= 0]
        repeated = keys_of(table, label).repeated(rows)
        return ChosenRows(
            tuple(table.names(columns)),
            dict(zip(keys, row_hashes(table, columns)[rows].tolist(), strict=True)),
            tuple(key for key, twin in zip(keys, repeated, strict=True) if not twin),
        )

    def follow(self, document: Document) -> Document:
        """The document has the new table and the old keys. A row goes by its cells, or by a label that only it has."""
        document = holding_back_new_variables(document, set(self.columns))
        table, label, keys = document.table, document.recipe.key, row_keys_in(document)
        if label not in table.positions or not keys:
            return document
        now, alone = keys_of(table, label), set(self.alone)
        moved, named = self._by_cells(table, label), now.row_of_each(keys)
        twins = now.repeated(named) & (named >= 0)
        for key, row, twin in zip(keys, named.tolist(), twins.tolist(), strict=True):
            if key not in moved and not twin and (row < 0 or key in alone or key not in self.hashes):
                moved[key] = key
        if lost := [key for key in keys if key not in moved]:
            text = say(
                "These rows were excluded, named or had their label moved, and cannot be told now from others with "
                "the same label: {rows}. Check whether those choices are still needed.",
                rows=listing(lost),
            )
            table = table.noting("file", Notice("rows-lost", text, "warning"))
        return replace(with_keys_translated(document, lambda old: list(map(moved.get, old))), table=table)

    def _by_cells(self, table: Table, label: str | None) -> dict[str, str]:
        if not self.hashes or not set(self.columns) <= table.positions.keys():
            return {}
        wanted = Occurrences(np.array(list(self.hashes.values()), dtype=np.uint64))
        rows = Occurrences(row_hashes(table, map(table.find, self.columns))).rows(wanted.identities, wanted.counts)
        found = [key for key, row in zip(self.hashes, rows, strict=True) if row >= 0]
        return dict(zip(found, keys_of(table, label).of(rows[rows >= 0]), strict=True))
