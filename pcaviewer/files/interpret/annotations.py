"""Columns of numbers that describe the rows instead of measuring them."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, mark, say
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.engine.data.table import Role, Table
from pcaviewer.engine.data.wavelengths import positions_in
from pcaviewer.files.interpret.edits import recast
from pcaviewer.files.interpret.finding import Finding, decided
from pcaviewer.files.meaning.suggest import MOST_GROUPS

_ENDS, _JUDGED_ROWS, _MOST_CODES = 100, 2000, 100


def _named(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


_DESIGN = _named(
    r"(judge|juge|panell?ist|assessor|taster|session|s[eé]ance|treatment|trt|traitement|block|bloc|rep|replicate"
    r"|repetition|plot|site|station|produ[ci]t|variety|genotype|condition|category|type|region|season|month|day|sex"
    r"|gender|labels|diagnosis|outcome|pr[eé]c[eé]dent|学年|性別|地点|処理区?|反復|品種|区分|月|日)"
    r"([ _.]?(no|nr|num|number|code))?"
)
_COUNT = _named(r"rating|score|grade|quality|count|num|^n_|rooms|children|age|dose|level|数|点|評価|度")
_KEY = _named(r".*(id|key|index|idx)|(.*[\W_])?(no|nr|num|number|record|stations?|sites?|row|obs)")
_DEGREES = _named(
    r"(.*[ _.]|decimal|location|gps)?(lat(itude)?|lon|lng|long(itude)?)([ _.(]+(deg\w*|dd|°|[nsew])\)?)?|[緯経]度.*"
)
_GRID = _named(
    r"(utm|coord\w*|map|pos)[ _.]?[xyen]|[xy][ _.]?(utm|coord\w*|pos)|(utm[ _.]?)?(easting|northing)|[xy]座標"
)
_FLAG = _named(r".*(品質情報|均質番号|現象なし情報)|(.*[\W_])?(flags?|qc|qf|quality[ _]?(flag|code))")
_SURVEY = _named(r"response ?_?id|respondent ?_?id|start ?date|collector ?_?id|submitdate")
_BOOKKEEPING = _named(
    r"duration.*|progress|finished|status|lastpage|seed|q_\w*(score|duration)"
    r"|.*_(first|last) click|.*_page submit|.*_click count"
)

Known = dict[int, Floats]
"""The first numbers of each variable that is judged, without gaps."""


def with_annotations(table: Table, measured: frozenset[int], may_act: bool = True) -> Table:
    """`measured` are the columns that the user has vouched for."""
    variables = table.variables
    ends = variables if len(variables) <= 2 * _ENDS else [*variables[:_ENDS], *variables[-_ENDS:]]
    tops = ((index, table.numbers(index)[:_JUDGED_ROWS]) for index in ends)
    known = {index: top[~np.isnan(top)] for index, top in tops if not np.isnan(top).all()}
    for find, code, role, strong, evidence in _KINDS:
        known = {index: top for index, top in known.items() if table.columns[index].role == "variable"}
        found = [index for index in find(table, known) if index not in measured]
        # A table of nothing else is about these columns, unless it is a long one with a single column of values.
        if found and len(table.variables) - len(found) >= (1 if role == "group" else 2):
            table = decided(table, _finding(table, found, code, role, strong, evidence), may_act=may_act)
            measured |= set(found)
    return table


def _finding(table: Table, found: list[int], code: str, role: Role, strong: bool, evidence: str) -> Finding:
    names = table.names(found)

    def act() -> Table:
        few = [index for index in found if role == "group" and len(np.unique(table.numbers(index))) <= MOST_GROUPS]
        return recast(recast(table, found, "unused"), few, "group")

    return Finding(
        (code, f"{code}-suspected"),
        say(evidence, names=listing(names, 20)),
        strong,
        act,
        say("They are not analysed."),
        Remedy(say("Leave out"), {"group" if role == "group" else "exclude": names}),
        Remedy(say("Analyse them"), {"include": names}),
        Place.of_columns(*found),
    )


def _whole(numbers: Floats) -> bool:
    return bool((numbers == np.round(numbers)).all())


def _few_integers(numbers: Floats) -> bool:
    return _whole(numbers) and len(np.unique(numbers)) <= min(_MOST_CODES, len(numbers) / 2)


def _called(table: Table, known: Known, pattern: re.Pattern[str]) -> list[int]:
    return [index for index in known if pattern.fullmatch(table.columns[index].name)]


def _bookkeeping(table: Table, known: Known) -> Iterator[int]:
    yield from (index for index in _called(table, known, _FLAG) if _few_integers(known[index]))
    if any(_SURVEY.fullmatch(column.name) for column in table.columns[:_ENDS]):
        yield from _called(table, known, _BOOKKEEPING)


def _coordinates(table: Table, known: Known) -> Iterator[int]:
    degrees = [index for index in _called(table, known, _DEGREES) if np.abs(known[index]).max() <= 360]
    bare = [index for index in _called(table, known, _named("[xy]")) if np.abs(known[index]).min() > 1e4]
    # Coordinates come in pairs: a lone latitude may be the very gradient that is studied.
    for kind in (degrees, _called(table, known, _GRID), bare):
        yield from kind if len(kind) >= 2 else ()


def _times(table: Table, known: Known) -> Iterator[int]:
    for index, numbers in known.items():
        if not (1950 <= numbers.min() < numbers.max() <= 2035 and len(numbers) >= 20 and _few_integers(numbers)):
            continue
        if sum(own.min() > 1800 and own.max() < 2200 for own in known.values()) == 1:
            yield index
            after = known.get(index + 1)
            if after is not None and _whole(after) and after.min() >= 1 and 9 <= after.max() <= 12:
                yield index + 1


def _rising_first(known: Known) -> list[int]:
    return [0] if 0 in known and len(known[0]) >= 12 and (np.diff(known[0]) > 0).all() else []


def _keys(table: Table, known: Known) -> Iterator[int]:
    return (index for index in _rising_first(known) if _KEY.fullmatch(table.columns[index].name))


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
    named = {index for index in _called(table, known, _DESIGN) if index in few}
    continuous = 2 * len(few) < len(known) + len(named)
    found = set(named)
    for order in (list(known), list(known)[::-1]):
        for index in order:
            runs, balanced = _arrangement(table, index) if index in few else (False, False)
            sorted_by_it = bool(_COUNT.search(table.columns[index].name))
            if not (index in named or balanced or (runs and continuous and not sorted_by_it)):
                break
            found.add(index)
    # Ranks are balanced in every column, and are the data.
    return iter(sorted(found if len(known) - len(found) >= 2 else named))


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


_KINDS: list[tuple[Callable[[Table, Known], Iterator[int]], str, Role, bool, str]] = [
    (_bookkeeping, "bookkeeping", "unused", True, mark("These are quality flags or a survey tool’s records: {names}.")),
    (_coordinates, "coordinates", "unused", True, mark("These are coordinates: {names}.")),
    (_keys, "keys", "unused", True, mark("These rise from row to row, as keys do: {names}.")),
    (_times, "times", "unused", True, mark("These are years or months: {names}.")),
    (_codes, "design-codes", "group", True, mark("By their names or their order, these are codes of groups: {names}.")),
    (
        _beside_an_axis,
        "beside-axis",
        "unused",
        True,
        mark("These stand beside a spectrum or series, but are not part of it: {names}."),
    ),
    (_possible_keys, "keys", "unused", False, mark("These rise from row to row, as keys do: {names}.")),
    (
        _possible_codes,
        "design-codes",
        "group",
        False,
        mark("These hold a few whole numbers in runs or cycles, and may be codes of groups: {names}."),
    ),
]
