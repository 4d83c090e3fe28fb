"""Knowing a row by what it is, and not by where it stands.

A row's key is its label, or without labels a hash of its cells. From the second row with the same one, a count follows:
`K04`, `K04 #2`. Projects store keys, so the hash may never change.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask, Numbers
from pcaviewer.base.language import Text, listing, shorten
from pcaviewer.base.notices import no_progress
from pcaviewer.engine.data.table import Labels, Table

_COUNTED = re.compile(r"(.*) #([1-9]\d{0,9})", re.DOTALL)
_HASH = re.compile(r"[0-9a-f]{16}")
_REMEMBERED_LOOKUPS = 8
_HASHED_ROWS = 30_000


class Located(NamedTuple):
    rows: Ints
    """Ascending."""
    absent: tuple[str, ...]


def counts_the_rows(table: Table, column: int) -> bool:
    """Such a column says only where a row stands."""
    numbers = table.columns[column].numbers
    return numbers is not None and bool((np.diff(numbers[:9]) == 1).all() and (np.diff(numbers) == 1).all())


def text_hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")


def cell_codes(table: Table, column: int) -> Numbers:
    """One 64-bit number for each cell, equal wherever the cells are."""
    if (text := table.columns[column].text) is not None:
        return np.array([text_hash(level) for level in text.levels], dtype=np.uint64)[text.codes]
    return _number_codes(table.numbers(column))


def _number_codes(numbers: Floats) -> Numbers:
    # Adding zero merges the two zeros; NaN has many patterns of bits.
    return np.where(np.isnan(numbers), np.inf, numbers + 0.0).view(np.uint64)


def row_hashes(table: Table, columns: Iterable[int]) -> Numbers:
    hashes = np.zeros(table.n_rows, dtype=np.uint64)
    for column in columns:
        no_progress(0)
        is_text = table.columns[column].text is not None
        cells: Numbers = cell_codes(table, column) if is_text else table.numbers(column)
        # In pieces that stay in the processor's cache.
        for start in range(0, table.n_rows, _HASHED_ROWS):
            running, part = hashes[start : start + _HASHED_ROWS], cells[start : start + _HASHED_ROWS]
            running ^= part if is_text else _number_codes(part)
            for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
                running ^= running >> np.uint64(31)
                running *= np.uint64(factor)
    return hashes


class Occurrences:
    """Finds the first, second… row that has an identity."""

    def __init__(self, identities: Numbers) -> None:
        self.identities = identities
        self._order = np.argsort(identities, kind="stable")
        self._sorted = identities[self._order]

    @cached_property
    def counts(self) -> Ints:
        """For each row, how many before it have its identity."""
        counts = np.empty(len(self._order), dtype=np.intp)
        counts[self._order] = np.arange(len(counts)) - np.searchsorted(self._sorted, self._sorted)
        return counts

    def rows(self, identities: Numbers, counts: Ints) -> Ints:
        """−1 where there is none."""
        if not len(self._order):
            return np.full(len(identities), -1)
        places = np.searchsorted(self._sorted, identities) + counts
        within = np.minimum(places, len(self._order) - 1)
        return np.where((places == within) & (self._sorted[within] == identities), self._order[within], -1)


class RowKeys:
    """Of one table, by its key column or by its cells. Get them through `keys_of`."""

    def __init__(self, table: Table, column: str | None) -> None:
        self._labels: Labels | None = None if column is None else table.labels(table.find(column))
        if self._labels is not None:
            identities = self._labels.codes.astype(np.uint64)
        elif table.grid is not None:  # A pixel is known by its position.
            identities = np.arange(table.n_rows, dtype=np.uint64)
        else:
            identities = row_hashes(table, (j for j in range(len(table.columns)) if not counts_the_rows(table, j)))
        self._occurrences = Occurrences(identities)
        self._located: dict[tuple[str, ...], Located] = {}

    def of(self, rows: Sequence[int] | Ints) -> list[str]:
        rows = np.asarray(rows, dtype=np.intp)
        identities, counts = self._occurrences.identities[rows].tolist(), self._occurrences.counts[rows].tolist()
        names = [f"{one:016x}" if self._labels is None else str(self._labels.levels[one]) for one in identities]
        # A label that itself ends like a count always gets one, so that no two rows share a key.
        return [
            f"{name} #{count + 1}" if count or _COUNTED.fullmatch(name) else name
            for name, count in zip(names, counts, strict=True)
        ]

    def repeated(self, rows: Ints) -> Mask:
        """Whether another row has the same label, or the same cells."""
        return self._occurrences.rows(self._occurrences.identities[rows], np.ones(len(rows), np.intp)) >= 0

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {} if self._labels is None else {level: code for code, level in enumerate(self._labels.levels)}

    def _identity(self, name: str) -> int | None:
        return int(name, 16) if self._labels is None and _HASH.fullmatch(name) else self._codes.get(name)

    def row_of_each(self, keys: Sequence[str]) -> Ints:
        """−1 for a key that no row has."""
        parts = [(match[1], int(match[2]) - 1) if (match := _COUNTED.fullmatch(key)) else (key, 0) for key in keys]
        identities = [self._identity(name) for name, _ in parts]
        known = np.array([one or 0 for one in identities], dtype=np.uint64)
        rows = self._occurrences.rows(known, np.array([count for _, count in parts], dtype=np.intp))
        return np.where([one is None for one in identities], -1, rows)

    def locate(self, keys: tuple[str, ...]) -> Located:
        if (located := self._located.get(keys)) is None:
            rows = self.row_of_each(keys)
            located = Located(np.unique(rows[rows >= 0]), tuple(keys[at] for at in np.flatnonzero(rows < 0).tolist()))
            self._located = dict([*list(self._located.items())[-_REMEMBERED_LOOKUPS:], (keys, located)])
        return located


_KEYS: WeakKeyDictionary[Table, dict[str | None, RowKeys]] = WeakKeyDictionary()


def keys_of(table: Table, column: str | None) -> RowKeys:
    """Worked out when first needed, since most analyses never name a row."""
    known = _KEYS.setdefault(table, {})
    if column not in known:
        known[column] = RowKeys(table, column)
    return known[column]


def locate(table: Table, column: str | None, keys: tuple[str, ...]) -> Located:
    return keys_of(table, column).locate(keys) if keys else Located(np.empty(0, dtype=np.intp), ())


def row_list(table: Table, column: str | None, rows: Ints) -> Text:
    """Rows as the data table numbers them, each with its label."""
    labels = [table.cell_text(row, table.positions[column]) if column else "" for row in rows[:8].tolist()]
    return listing(
        [
            f"{row + 1} “{shorten(label, 24)}”" if label else row + 1
            for row, label in zip(rows[:8].tolist(), labels, strict=True)
        ],
        total=len(rows),
    )


def row_numbers(rows: Ints | Sequence[int]) -> Text:
    """Rows as the data table numbers them, from 1."""
    return listing([int(row) + 1 for row in rows[:8]], total=len(rows))
