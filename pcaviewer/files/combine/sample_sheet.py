"""Adding the columns of a sample sheet to the rows that it names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import listing, say, shared_start
from pcaviewer.base.notices import InputError, Notice, Place
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Column, Labels, Table
from pcaviewer.files.meaning.assemble import distinct_names
from pcaviewer.files.meaning.suggest import MOST_GROUPS

_MOST_CANDIDATES = 12


class Link(Struct, frozen=True, eq=False):
    """A column of the data and one of the sheet that name the same samples."""

    column: int
    key: int
    lines: Ints
    """For each row of the data, its row of the sheet, or −1."""
    repeated: list[str]

    @property
    def matched(self) -> int:
        return int(np.count_nonzero(self.lines >= 0))

    @property
    def samples(self) -> int:
        """How many rows of the sheet are used."""
        return len(np.unique(self.lines[self.lines >= 0]))


def _folded(name: str) -> str:
    """R writes a-1 as a.1, and people change capitals and widths."""
    return re.sub(r"[-_. ]+", "_", unicodedata.normalize("NFKC", name).casefold())


def _own_parts(names: list[str]) -> Iterator[list[str]]:
    """Without their folders, and then without more and more of the words that all start and end with."""
    names = [_folded(re.split(r"[/\\]", name)[-1]) for name in names]
    given = [name for name in names if name]
    start, end = shared_start(given), shared_start([name[::-1] for name in given])
    starts = [0, *(at + 1 for at, char in enumerate(start) if char == "_"), *[1] * start.startswith("x")]
    ends = [0, *(at + 1 for at, char in enumerate(end) if char == "_")]
    return ([name[first : len(name) - last] for name in names] for first in starts[:6] for last in ends[:6])


def _link(table: Table, column: int, sheet: Table, key: int) -> Link:
    names, keys = table.labels(column), sheet.labels(key)
    line_of_key = np.zeros(len(keys.levels), dtype=np.intp)
    line_of_key[keys.codes] = np.arange(len(keys))

    def lines(own: list[str], theirs: list[str]) -> Ints:
        known = {name: line for name, line in zip(theirs, line_of_key.tolist(), strict=True) if name}
        # A spelling that merges two keys would give a sample another's row.
        return np.array([known.get(name, -1) if len(known) == sum(map(bool, theirs)) else -1 for name in own])

    own, theirs = names.levels.tolist(), keys.levels.tolist()
    best = lines(own, theirs)
    if (best < 0).any() and len(own) + len(theirs) < 50_000:
        own_parts, their_parts = list(_own_parts(own)), list(_own_parts(theirs))
        pairs = [(part, their_parts[0]) for part in own_parts] + [(own_parts[0], part) for part in their_parts]
        best = max([best, *(lines(*pair) for pair in pairs)], key=lambda found: int((found >= 0).sum()))
    repeated = [name for name, count in Counter(keys.strings().tolist()).items() if name and count > 1]
    return Link(column, key, best[names.codes], repeated)


def _naming(table: Table) -> list[int]:
    """Labels first."""
    columns = [index for index, column in enumerate(table.columns) if column.role != "variable"]
    return sorted(columns, key=lambda index: table.columns[index].role != "label")[:_MOST_CANDIDATES]


def best_link(table: Table, sheet: Table, key: str | None = None) -> Link | None:
    """The pair of columns that tells most samples apart. `key` names a column of either table."""
    columns, keys = _naming(table), list(dict.fromkeys([*_naming(sheet), 0]))
    if key is not None:
        keys = keys if key in table.positions and key not in sheet.positions else [sheet.find(key)]
        columns = [table.positions[key]] if key in table.positions else columns
    same_name = [(table.positions[name], at) for at in keys if (name := sheet.columns[at].name) in table.positions]
    links = [
        _link(table, column, sheet, at)
        for column, at in dict.fromkeys([*same_name, *((j, at) for j in columns for at in keys)])
    ]
    return max(
        (link for link in links if link.matched),
        key=lambda link: link.samples,
        default=None,
    )


def _examples(table: Table) -> list[str]:
    return [name for name in table.labels(next(iter(_naming(table)), 0)).levels[:4].tolist() if name]


def with_sample_sheet(table: Table, sheet: Table, key: str | None) -> Table:
    if (link := best_link(table, sheet, key)) is None:
        if not _naming(table):
            raise InputError(say("The data has no column of names for {sheet} to be matched by.", sheet=sheet.name))
        text = say(
            "No name in {sheet} ({theirs}) matches one in the data ({own}).",
            sheet=sheet.name,
            theirs=listing(_examples(sheet)),
            own=listing(_examples(table)),
        )
        raise InputError(text)
    key = sheet.columns[link.key].name
    if link.repeated:
        raise InputError(
            say(
                "{sheet} has more than one row for these names in {key}: {names}.",
                sheet=sheet.name,
                key=key,
                names=listing(link.repeated),
            )
        )
    taken = [index for index in range(len(sheet.columns)) if index != link.key]
    if not taken:
        raise InputError(say("{sheet} has no column to add, beside its names.", sheet=sheet.name))
    notices: list[Notice] = []
    names = distinct_names([*table.positions, *sheet.names(taken)], notices)[len(table.columns) :]
    columns = [_added(name, sheet, index, link.lines) for name, index in zip(names, taken, strict=True)]
    text = say(
        "Added from {sheet}, by its column {key}, for {count} of {n} rows: {names}.",
        sheet=sheet.name,
        key=key,
        count=f"{link.matched:,}",
        n=f"{table.n_rows:,}",
        names=listing(names),
    )
    notices.append(Notice("sample-sheet", text, place=Place(columns=len(table.columns) + np.arange(len(columns)))))
    notices += [
        Notice(own.code, say("{name}: {message}", name=sheet.name, message=own.text), own.level)
        for own in sheet.notices
        if own.level != "info" and own.remedy is None and not own.code.endswith("-columns")
    ]
    return replace(
        table, columns=(*table.columns, *columns), notices=(*table.notices, *notices, *_unmatched(table, sheet, link))
    )


def _added(name: str, sheet: Table, index: int, lines: Ints) -> Column:
    column, labels = sheet.columns[index], sheet.labels(index)
    cells = Labels.of([*labels.levels, ""]).take(np.append(labels.codes, len(labels.levels))[lines]).compact()
    numbers = None if column.numbers is None else np.append(sheet.numbers(index), np.nan)[lines]
    # In a sheet, numbers with few values are codes, as of a batch.
    few = 1 < len(labels.levels) <= (MOST_GROUPS if numbers is None else 6) and 3 * len(labels.levels) <= 2 * len(lines)
    return Column(name, "group" if few or column.role == "group" else "unused", numbers, cells)


def _unmatched(table: Table, sheet: Table, link: Link) -> Iterator[Notice]:
    if len(rows := np.flatnonzero(link.lines < 0)):
        names = listing([table.cell_text(row, link.column) for row in rows[:20].tolist()], 20, len(rows))
        yield Notice(
            "not-in-sheet",
            say("Not in {sheet}, and so left empty: {names}.", sheet=sheet.name, names=names),
            "warning",
            Place(rows),
        )
    if len(lines := np.setdiff1d(np.arange(sheet.n_rows), link.lines)):
        names = listing([sheet.cell_text(line, link.key) for line in lines[:20].tolist()], 20, len(lines))
        yield Notice("not-in-data", say("In {sheet}, but not in the data: {names}.", sheet=sheet.name, names=names))
