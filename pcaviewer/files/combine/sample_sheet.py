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
from pcaviewer.engine.data.keys import counts_the_rows
from pcaviewer.engine.data.table import MOST_GROUPS, Column, Labels, Table
from pcaviewer.files.parse.assemble import UNNAMED_FIRST, distinct_names

_MOST_CANDIDATES = 12
_R_PREFIX = re.compile(r"^X(?=\d)")
_SLASH, _SEPARATORS = re.compile(r"[/\\]"), re.compile(r"[-_. ]+")


class Link(Struct, frozen=True, eq=False):
    """A column of the data and one of the sheet that name the same samples."""

    column: int
    key: int
    lines: Ints
    """For each row of the data, its row of the sheet, or −1."""
    repeated: list[str]
    """The names that have several rows, which disagree."""
    counters: int
    """How many of the two columns merely count their rows."""

    @property
    def matched(self) -> int:
        return int(np.count_nonzero(self.lines >= 0))

    @property
    def samples(self) -> int:
        """How many rows of the sheet are used."""
        return len(np.unique(self.lines[self.lines >= 0]))


def _folded(name: str, with_folder: bool) -> str:
    """R writes a-1 as a.1 and 1a as X1a, and people change capitals and widths."""
    name = "_".join(_SLASH.split(name)[-1 - with_folder :])
    return _SEPARATORS.sub("_", unicodedata.normalize("NFKC", _R_PREFIX.sub("", name)).casefold())


def _shortened(names: list[str], with_folder: bool) -> list[list[str]]:
    """Folded, and then without more and more of the words that all start and end with."""
    names = [_folded(name, with_folder) for name in names]
    given = [name for name in names if name]
    start, end = shared_start(given), shared_start([name[::-1] for name in given])
    starts = [0, *(at + 1 for at, char in enumerate(start) if char == "_"), *[1] * start.startswith("x")]
    ends = [0, *(at + 1 for at, char in enumerate(end) if char == "_")]
    return [[name[first : len(name) - last] for name in names] for first in starts[:6] for last in ends[:6]]


def _paired(names: list[str], keys: list[str]) -> Ints:
    """For each name, its place among the keys, or −1. A spelling that two names or two keys share pairs with none."""
    name_counts, key_counts = Counter(names), Counter(keys)
    places = {key: at for at, key in enumerate(keys) if key and key_counts[key] == name_counts[key] == 1}
    return np.array([places.get(name, -1) for name in names])


def _loosely_paired(names: list[str], keys: list[str]) -> Ints:
    exact = _paired(names, keys)
    if np.count_nonzero(exact >= 0) == min(len(names), len(keys)):
        return exact
    # Where both sides name a folder, it may be what tells the samples apart, as in plate1/A01 and plate2/A01.
    with_folder = all(any(map(_SLASH.search, side)) for side in (names, keys))
    short_names, short_keys = _shortened(names, with_folder), _shortened(keys, with_folder)
    spellings = [(side, short_keys[0]) for side in short_names] + [(short_names[0], side) for side in short_keys[1:]]
    loose = (_paired(*spelling) for spelling in spellings)
    completed = (np.where((exact >= 0) | np.isin(places, exact), exact, places) for places in loose)
    return max(completed, key=lambda places: np.count_nonzero(places >= 0))


def _link(table: Table, column: int, sheet: Table, key: int) -> Link:
    names, keys = table.labels(column), sheet.labels(key)
    line_of_key = np.full(len(keys.levels) + 1, -1)
    line_of_key[keys.codes] = np.arange(len(keys))
    lines = line_of_key[_loosely_paired(names.levels.tolist(), keys.levels.tolist())]
    repeated = _disagreements(sheet, key)[0] if (lines >= 0).any() else []
    return Link(column, key, lines[names.codes], repeated, _is_counter(table, column) + _is_counter(sheet, key))


def _disagreements(sheet: Table, key: int) -> tuple[list[str], list[int]]:
    """The names whose rows disagree, and the columns, such as a lane, that tell apart the rows of most names."""
    keys = sheet.labels(key)
    sizes, last = np.bincount(keys.codes), np.zeros(len(keys.levels), dtype=np.intp)
    last[keys.codes] = np.arange(len(keys))
    if sizes.max() == 1:
        return [], []
    differing = {}
    for index in set(range(len(sheet.columns))) - {key}:
        codes = sheet.labels(index).codes
        differing[index] = (np.bincount(keys.codes, codes != codes[last[keys.codes]]) > 0) & (keys.levels != "")
    by_row = [index for index, names in differing.items() if 2 * names.sum() > len(names) > 2]
    by_row = by_row if len(by_row) < len(differing) else []
    clashing = np.any(
        [np.zeros(len(sizes), bool), *(differing[index] for index in differing.keys() - set(by_row))], axis=0
    )
    return keys.levels[clashing].tolist(), sorted(by_row)


def _is_counter(table: Table, column: int) -> bool:
    return counts_the_rows(table, column) and table.numbers(column)[0] in (0, 1)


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
    pairs = dict.fromkeys([*same_name, *((column, at) for column in columns for at in keys)])
    links = [link for column, at in pairs if (link := _link(table, column, sheet, at)).matched]
    if any(not link.counters and not link.repeated and 4 * link.samples > sheet.n_rows for link in links):
        links = [link for link in links if not link.counters]

    def weight(link: Link) -> float:
        """Small numbers match by chance, so names outrank them even where some are mistyped."""
        return link.samples / (1 if sheet.columns[link.key].numbers is None else 2)

    return max(links, key=weight, default=None)


def needs_confirming(table: Table, sheet: Table, link: Link) -> bool:
    """1, 2, 3… says only where a row stands, unless a column of the same name has those numbers in its own order."""
    name = sheet.columns[link.key].name
    return link.counters > (name == table.columns[link.column].name != UNNAMED_FIRST)


def _examples(table: Table) -> list[str]:
    return [name for name in table.labels(next(iter(_naming(table)), 0)).levels[:4].tolist() if name]


def with_sample_sheet(table: Table, sheet: Table, key: str | None) -> Table:
    if (link := best_link(table, sheet, key)) is None:
        if not _naming(table):
            raise InputError(say("The data has no column of names for {sheet} to be matched by.", sheet=sheet.name))
        text = say(
            "No name in {sheet} ({theirs}) matches one in the data ({ours}).",
            sheet=sheet.name,
            theirs=listing(_examples(sheet)),
            ours=listing(_examples(table)),
        )
        raise InputError(text)
    if key is None and needs_confirming(table, sheet, link):
        text = say(
            "No name in {sheet} matches one in the data, and its column {key} matches only by row number. If those "
            "numbers are the samples’ IDs, name that column as the key.",
            sheet=sheet.name,
            key=sheet.columns[link.key].name,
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
    by_row = _disagreements(sheet, link.key)[1]
    taken = [index for index in range(len(sheet.columns)) if index not in (link.key, *by_row)]
    if not taken:
        raise InputError(say("{sheet} has no column to add, beside its names.", sheet=sheet.name))
    names, notices = distinct_names([*table.positions, *sheet.names(taken)])
    names = names[len(table.columns) :]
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
    if by_row:
        text = say(
            "Not added from {sheet}, because they differ between the rows of one sample: {names}.",
            sheet=sheet.name,
            names=listing(sheet.names(by_row)),
        )
        notices.append(Notice("sheet-columns-vary", text))
    notices += [
        Notice(notice.code, say("{name}: {message}", name=sheet.name, message=notice.text), notice.level)
        for notice in (entry.notice for entry in sheet.plan.entries if entry.topic != "roles")
        if notice.level != "info" and notice.remedy is None
    ]
    joined = replace(table, columns=(*table.columns, *columns))
    return joined.noting("file", *notices, *_unmatched(table, sheet, link))


def _added(name: str, sheet: Table, index: int, lines: Ints) -> Column:
    column, labels = sheet.columns[index], sheet.labels(index)
    cells = Labels.of([*labels.levels, ""]).take(np.append(labels.codes, len(labels.levels))[lines]).compact()
    numbers = None if column.numbers is None else np.append(sheet.numbers(index), np.nan)[lines]
    # In a sheet, numbers with few values are codes, as of a batch.
    few = 1 < len(labels.levels) <= (MOST_GROUPS if column.slot is None else 6) and 3 * len(labels.levels) <= 2 * len(
        lines
    )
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
    keys = sheet.labels(link.key).codes
    if len(lines := np.flatnonzero(~np.isin(keys, keys[link.lines[link.lines >= 0]]))):
        names = listing([sheet.cell_text(line, link.key) for line in lines[:20].tolist()], 20, len(lines))
        yield Notice("not-in-data", say("In {sheet}, but not in the data: {names}.", sheet=sheet.name, names=names))
