"""Columns of numbers that describe the rows instead of measuring them."""

from collections.abc import Callable, Iterator
from itertools import takewhile

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, mark, say
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.engine.data.table import MOST_GROUPS, ColumnType, Role, Table
from pcaviewer.engine.data.wavelengths import positions_in
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.derived_columns import error_columns, total_columns
from pcaviewer.files.detect.finding import Detector, Finding
from pcaviewer.files.edit.simple import SetRoles
from pcaviewer.files.parse.draft import Draft

_ENDS, _JUDGED_ROWS, _MOST_CODES, _MANY_PEOPLE = 100, 2000, 100, 200
_NOT_ITEMS = mark("These stand among ratings, but are not on their scale: {names}.")

Known = dict[int, Floats]
"""The first numbers of each variable that is judged, without gaps."""


class _Kind(Struct, frozen=True):
    """One kind of such columns. As a detector, it judges the variables that are left at both ends of the table."""

    find: Callable[[Table, Known], Iterator[int]]
    code: str
    evidence: str
    role: Role = "unused"
    strong: bool = True
    type: ColumnType | None = None

    def __call__(self, draft: Draft) -> Iterator[Finding]:
        table = draft.table
        places = (entry.notice.place for entry in draft.plan.entries if entry.topic == "annotations")
        settled = {index for place in places if place and place.columns is not None for index in place.columns.tolist()}
        settled |= {table.positions.get(name) for name in draft.given.measurements}
        found = sorted(set(self.find(table, _known(table))) - settled)
        # A table of nothing else is about these columns, unless it is a long one with a single column of values.
        if not found or len(table.variables) - len(found) < (1 if self.role == "group" else 2):
            return
        names = table.names(found)
        few = [index for index in found if self.role == "group" and len(np.unique(table.numbers(index))) <= MOST_GROUPS]
        yield Finding(
            "annotations",
            self.code,
            say(self.evidence, names=listing(names, 20)),
            SetRoles({index: "group" if index in few else "unused" for index in found}, self.type),
            self.strong,
            outcome=say("They are not analysed."),
            suggestion_code=f"{self.code}-suspected",
            do=Remedy(say("Leave out"), {"group" if self.role == "group" else "exclude": names}),
            undo=Remedy(say("Analyse them"), {"include": names}),
            place=Place.of_columns(*found),
        )


def _declared_weight(draft: Draft) -> Iterator[Finding]:
    index = draft.table.positions.get(draft.plan.weight or "")
    if index is not None and draft.table.columns[index].numbers is not None:
        text = say("The file declares “{name}” as the weight of its rows.", name=draft.plan.weight)
        yield Finding("roles", "declared-weight", text, SetRoles({index: "unused"}, "weight"), level="info")


def _known(table: Table) -> Known:
    variables = table.variables
    ends = variables if len(variables) <= 2 * _ENDS else [*variables[:_ENDS], *variables[-_ENDS:]]
    tops = table.top(ends, _JUDGED_ROWS).T
    return {index: top[known] for index, top, known in zip(ends, tops, ~np.isnan(tops), strict=True) if known.any()}


def _whole(numbers: Floats) -> bool:
    return bool((numbers == np.round(numbers)).all())


def _few_integers(numbers: Floats) -> bool:
    return _whole(numbers) and len(np.unique(numbers)) <= min(_MOST_CODES, len(numbers) / 2)


def _called(table: Table, known: Known, pattern: vocabulary.Words) -> list[int]:
    return [index for index in known if pattern.fullmatch(table.columns[index].name)]


def _bookkeeping(table: Table, known: Known) -> Iterator[int]:
    yield from (index for index in _called(table, known, vocabulary.QUALITY_FLAG) if _few_integers(known[index]))
    if any(vocabulary.SURVEY_TOOL.fullmatch(column.name) for column in table.columns[:_ENDS]):
        yield from _called(table, known, vocabulary.SURVEY_RECORD)


def _coordinates(table: Table, known: Known) -> Iterator[int]:
    degrees = [index for index in _called(table, known, vocabulary.DEGREES) if np.abs(known[index]).max() <= 360]
    bare = [index for index in _called(table, known, vocabulary.BARE_COORDINATE) if np.abs(known[index]).min() > 1e4]
    # Under other names too, if one is a latitude and one a longitude, and both are as precise as positions are.
    precise = {
        index: top for index, top in known.items() if np.abs(top).max() <= 180 and (np.round(top, 2) != top).any()
    }
    pair = [_called(table, precise, words)[:1] for words in (vocabulary.LATITUDE, vocabulary.LONGITUDE)]
    degrees = sorted({*degrees, *pair[0], *pair[1]}) if all(pair) else degrees
    # Coordinates come in pairs: a lone latitude may be the very gradient that is studied.
    for kind in (degrees, _called(table, known, vocabulary.MAP_GRID), bare):
        yield from kind if len(kind) >= 2 else ()


def _times(table: Table, known: Known) -> Iterator[int]:
    for index, numbers in known.items():
        if not (1850 <= numbers.min() < numbers.max() <= 2035 and len(numbers) >= 20 and _few_integers(numbers)):
            continue
        if sum(other.min() > 1800 and other.max() < 2200 for other in known.values()) == 1:
            yield index
            after = known.get(index + 1)
            if after is not None and _whole(after) and after.min() >= 1 and 9 <= after.max() <= 12:
                yield index + 1


def _rising_first(known: Known) -> list[int]:
    return [0] if 0 in known and len(known[0]) >= 12 and (np.diff(known[0]) > 0).all() else []


def _keys(table: Table, known: Known) -> Iterator[int]:
    return (index for index in _rising_first(known) if vocabulary.KEY_IF_RISING.fullmatch(table.columns[index].name))


def _possible_keys(table: Table, known: Known) -> Iterator[int]:
    return (index for index in _rising_first(known) if _whole(known[index]) and len(known) > 2)


def _arrangement(table: Table, index: int) -> tuple[bool, bool]:
    """Whether codes 1, 2, 3… stand in sorted runs, and whether each occurs equally often."""
    numbers = table.numbers(index)
    levels, counts = np.unique(numbers, return_counts=True)
    if not (2 <= len(levels) <= _MOST_CODES and levels[0] in (0, 1) and (np.diff(levels) == 1).all()):
        return False, False
    changes = np.flatnonzero(np.diff(numbers)) + 1
    runs = len(changes) == len(levels) - 1 and counts.min() >= 3 and len(numbers) >= 12
    cycles = len(np.unique(np.diff(changes))) == 1
    # A few rows can be balanced by chance.
    unlikely = (len(levels) - 1) * np.log10(2 * np.pi * counts[0]) / 2 > 3.5
    return runs, len(set(counts)) == 1 and counts[0] >= 2 and len(numbers) >= 12 and (cycles or unlikely)


def _codes(table: Table, known: Known) -> Iterator[int]:
    """From either end inwards, since a design is written before its results and a class after them."""
    few = [index for index, numbers in known.items() if _few_integers(numbers)]
    named = {index for index in _called(table, known, vocabulary.DESIGN) if index in few}
    continuous = 2 * len(few) < len(known) + len(named)
    found = set(named)
    for order in (list(known), list(known)[::-1]):
        for index in order:
            runs, balanced = _arrangement(table, index) if index in few else (False, False)
            sorted_by_it = bool(vocabulary.COUNT_OR_RATING.fullmatch(table.columns[index].name))
            if not (index in named or balanced or (runs and continuous and not sorted_by_it)):
                break
            found.add(index)
    # Ranks are balanced in every column, and are the data.
    return iter(sorted(found if len(known) - len(found) >= 2 else named))


def _is_laid_out(numbers: Floats) -> bool:
    """Whether the numbers repeat in a way that only a design gives: in equal runs, in a cycle, or in unsorted runs."""
    starts = np.flatnonzero(np.diff(numbers, prepend=np.nan))
    runs, lengths = numbers[starts], np.diff(starts, append=len(numbers))
    levels = len(np.unique(runs))
    if len(numbers) < 12 or levels < 2:
        return False
    even = len(set(lengths[:-1].tolist())) == 1 and lengths[-1] <= lengths[0]
    if even and len(runs) >= max(2 * levels, 12 / lengths[0]) and (runs[levels:] == runs[:-levels]).all():
        in_order = len(set(np.sign(np.diff(runs[:levels])).tolist())) == 1
        return (in_order or _whole(numbers)) and (levels > 2 or len(numbers) >= 20)
    unsorted = (np.diff(runs) > 0).any() and (np.diff(runs) < 0).any()
    once = len(runs) == levels >= 4 and _whole(numbers)
    return bool(once and ((even and lengths[0] >= 2) or (unsorted and lengths.mean() >= 3)))


def _laid_out(table: Table, known: Known) -> Iterator[int]:
    """Only in front of the measurements, where a design is written."""
    return takewhile(lambda index: _is_laid_out(known[index]), known)


def _beside_ratings(table: Table, known: Known) -> list[int]:
    """A weight, an age or a total, beside the items of a questionnaire."""
    items = [top for top in known.values() if _whole(top) and 1 <= np.ptp(top) <= 10 and np.abs(top).max() <= 11]
    ratings = [top for top in items if np.ptp(top) >= 2 and top.mean() > 1]
    if len(items) < 0.6 * len(known) or len(ratings) < max(5, len(items) / 2) or len(table.variables) > len(known):
        return []
    low, high = np.median([top.min() for top in ratings]), np.median([top.max() for top in ratings])
    if np.mean([top.min() == low or top.max() == high for top in ratings]) < 0.8:
        return []
    others = [index for index, top in known.items() if len(np.unique(top)) > 2 * (high - low + 1)]
    # Among many people every item gets both ends of its scale, so a column past the last such item is no item.
    whole_scale = [index for index, top in known.items() if (top.min(), top.max()) == (low, high)]
    if table.n_rows >= _MANY_PEOPLE and len(whole_scale) >= 0.9 * len(ratings):
        stems = {_stem(name) for name in table.names(whole_scale)}
        outside = (index for index in known if not whole_scale[0] <= index <= whole_scale[-1])
        others += [
            index
            for index in outside
            if len(stems) < len(whole_scale) / 2 and _stem(table.columns[index].name) not in stems
        ]
    return others


def _stem(name: str) -> str:
    return name.rstrip("0123456789")


def _few_beside_ratings(table: Table, known: Known) -> Iterator[int]:
    others = set(_beside_ratings(table, known))
    return iter(others if len(others) <= 3 else ())


def _possible_codes(table: Table, known: Known) -> Iterator[int]:
    few = [index for index, numbers in known.items() if _few_integers(numbers)]
    return (index for index in few if 2 * len(few) < len(known) and any(_arrangement(table, index)))


def _beside_an_axis(table: Table, known: Known) -> Iterator[int]:
    variables = table.variables
    middle = table.columns[variables[len(variables) // 2]].name if variables else ""
    if len(variables) <= 10 or np.isnan(positions_in([middle])[0]):
        return
    if not np.isnan(positions_in(table.names(known))).any():
        return
    positions = positions_in(table.names(variables))
    along = positions[~np.isnan(positions)]
    steps = np.diff(along)
    # X1 to X20 beside "age" are any variables.
    enough = 50 if along.min() <= 2 and not middle[0].isdigit() else 10
    if len(along) >= max(enough, 0.75 * len(variables)) and ((steps > 0).all() or (steps < 0).all()):
        yield from np.array(variables)[np.isnan(positions)].tolist()


_RISING = mark("These rise from row to row, like serial numbers: {names}.")
DETECTORS: tuple[Detector, ...] = (
    _declared_weight,
    _Kind(_bookkeeping, "bookkeeping", mark("These are quality flags or a survey tool’s records: {names}.")),
    _Kind(_coordinates, "coordinates", mark("These are coordinates: {names}."), type="coordinate"),
    _Kind(_keys, "keys", _RISING, type="key"),
    _Kind(_times, "times", mark("These are years or months: {names}.")),
    _Kind(
        _codes,
        "design-codes",
        mark("By their names or their order, these are codes of groups: {names}."),
        "group",
        type="category",
    ),
    _Kind(
        _laid_out,
        "design-codes",
        mark("These repeat in runs or cycles, as the codes of a design do: {names}."),
        "group",
    ),
    _Kind(
        _beside_an_axis,
        "beside-axis",
        mark("These stand beside a spectrum or series, but are not part of it: {names}."),
    ),
    _Kind(
        lambda table, _: total_columns(table),
        "total-columns",
        mark("These are sums or means of other columns, and count those twice: {names}."),
        strong=False,
    ),
    _Kind(
        lambda table, _: error_columns(table), "error-columns", mark("These give the errors of other columns: {names}.")
    ),
    _Kind(_few_beside_ratings, "not-items", _NOT_ITEMS),
    _Kind(lambda table, known: iter(_beside_ratings(table, known)), "not-items", _NOT_ITEMS, strong=False),
    _Kind(_possible_keys, "keys", _RISING, strong=False),
    _Kind(
        _possible_codes,
        "design-codes",
        mark("These hold a few whole numbers in runs or cycles, and may be codes of groups: {names}."),
        "group",
        strong=False,
    ),
)
