"""Long tables, which have a row for each value, and key columns that say whose value it is and of what."""

import re

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import Text, listing, say
from pcaviewer.base.notices import InputError, Notice, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Column, Labels, Role, Table
from pcaviewer.files import limits
from pcaviewer.files.interpret.edits import noted, rearranged
from pcaviewer.files.interpret.finding import Finding
from pcaviewer.files.meaning.suggest import MOST_GROUPS

_LEAST_FILL, _MOST_COLUMNS = 0.6, 30
_NAMES = re.compile(
    r"(.*[\W_])?(indicator|variable|item|parameter|analyte|measure|metric|element|series|trait|question|gene|compound"
    r"|species|feature|key)([\W_]?name)?|.*(項目|指標|品目)",
    re.IGNORECASE,
)
_VALUES = re.compile(r"(obs_)?values?|result|wert|valeur|値|測定値", re.IGNORECASE)


class _Grid(Struct, frozen=True, eq=False):
    names: int
    values: int
    keys: list[int]
    rows: Ints
    """For each row of the long table, its row in the wide one."""
    width: int
    repeated: Ints

    @property
    def fill(self) -> float:
        return (len(self.rows) - len(self.repeated)) / (int(self.rows.max() + 1) * self.width)


def long_table(table: Table, chosen: tuple[str, str] | None) -> Finding | None:
    grid = _likely_grid(table) if chosen is None else _grid(table, *map(table.find, chosen))
    if grid is None:
        if chosen is not None:
            raise InputError(say("No other column says which rows belong together, so the table cannot be pivoted."))
        return None
    names, values = table.names([grid.names, grid.values])
    evidence = say(
        "This seems to be a long table: {names} names the variables, and {values} holds their values.",
        names=names,
        values=values,
    )
    if len(grid.repeated):
        evidence = say("{evidence} {outcome}", evidence=evidence, outcome=_repeats(table, grid))
    return Finding(
        ("pivoted", "long-table"),
        evidence,
        not len(grid.repeated) and (len(_filled_variables(table)) == 1 or grid.width > 2),
        lambda: _pivoted(table, grid),
        say("It was pivoted to one row for each {keys}.", keys=listing(table.names(grid.keys))),
        Remedy(say("Average the repeats") if len(grid.repeated) else say("Pivot"), {"pivot": [names, values]}),
        Remedy(say("Do not pivot"), {"pivot": False}),
    )


def _repeats(table: Table, grid: _Grid) -> Text:
    cells = [" ".join(table.cell_text(row, index) for index in (*grid.keys, grid.names)) for row in grid.repeated[:3]]
    return say(
        "Some keys have more than one value ({examples}), and pivoting takes their mean.",
        examples=listing(cells, 3, len(grid.repeated)),
    )


def _filled_variables(table: Table) -> list[int]:
    return [index for index in table.variables if not np.isnan(table.numbers(index)[:2000]).all()]


def _count(codes: Ints) -> int:
    return len(np.unique(codes))


def _joined(first: Ints, second: Ints) -> Ints:
    """Codes of the pairs, in the order in which they first occur."""
    pairs = first.astype(np.int64) * (int(second.max()) + 1) + second
    _, starts, codes = np.unique(pairs, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(starts))[codes]


def _follows(codes: Ints, leader: Ints) -> bool:
    return _count(_joined(leader, codes)) == _count(leader)


def _likely_grid(table: Table) -> _Grid | None:
    if not 3 <= len(table.columns) <= _MOST_COLUMNS:
        return None
    variables = _filled_variables(table)
    if not 1 <= len(variables) <= 4 or table.n_rows < 6:
        return None
    called = [index for index in variables if _VALUES.fullmatch(table.columns[index].name)]
    values = (called or variables)[-1]
    keys = [index for index in range(len(table.columns)) if index not in variables]
    # Any other number must be the code of a name, or the table is about more than one quantity.
    for other in set(variables) - {values} if not called else ():
        top = table.numbers(other)[:2000]
        codes = np.unique(top, return_inverse=True)[1]
        texts = (text.codes[:2000] for index in keys if (text := table.columns[index].text))
        if (top != np.round(top)).any() or not any(_follows(codes, own) and _follows(own, codes) for own in texts):
            return None
    counts = {index: len(table.labels(index).levels) for index in keys}

    def preference(index: int) -> tuple[bool, bool, int, bool]:
        column = table.columns[index]
        return not _NAMES.fullmatch(column.name), counts[index] < 4, counts[index], column.numbers is not None

    candidates = sorted((index for index in keys if 2 <= counts[index] <= table.n_rows / 3), key=preference)
    found = None
    for names in candidates[:6]:
        if (grid := _grid(table, names, values)) and grid.fill >= _LEAST_FILL and grid.rows.max() >= 2:
            if not len(grid.repeated):
                return grid
            found = min(found or grid, grid, key=lambda own: len(own.repeated))
    # Where nearly every key repeats, only the columns' names can still speak for a long table.
    return found if found and (called or 2 * len(found.repeated) <= table.n_rows) else None


def _grid(table: Table, names: int, values: int) -> _Grid | None:
    """Keys are taken from the left until they tell the values apart; units and flags are then not needed."""
    named = table.labels(names).codes
    rows, keys = np.zeros(table.n_rows, dtype=np.intp), list[int]()
    cells = _joined(rows, named)
    for index in sorted(range(len(table.columns)), key=lambda own: table.columns[own].role == "variable"):
        if index in (names, values) or _count(cells) == table.n_rows:
            continue
        codes = table.labels(index).codes
        finer = _joined(rows, codes)
        finer_cells = _joined(finer, named)
        if _count(finer_cells) > _count(cells) and 1.5 * _count(finer) <= table.n_rows:
            rows, keys, cells = finer, [*keys, index], finer_cells
    repeated = np.delete(np.arange(table.n_rows), np.unique(cells, return_index=True)[1])
    return _Grid(names, values, keys, rows, _count(named), repeated) if keys else None


def _pivoted(table: Table, grid: _Grid) -> Table:
    named, numbers = table.labels(grid.names).compact(), table.numbers(grid.values)
    first = np.unique(grid.rows, return_index=True)[1]
    limits.check_shape(len(first), grid.width)
    cells, known = grid.rows.astype(np.int64) * grid.width + named.codes, ~np.isnan(numbers)
    sums, counts = (np.bincount(cells[known], own, len(first) * grid.width) for own in (numbers[known], None))
    values = np.where(counts > 0, sums / np.maximum(counts, 1), np.nan).reshape(len(first), grid.width)
    others = [index for index in range(len(table.columns)) if index not in (grid.names, grid.values)]
    kept = [index for index in others if _follows(table.labels(index).codes, grid.rows)]
    texts = {index: table.labels(index).take(first).compact() for index in kept}
    unique = [index for index in kept if len(texts[index].levels) == len(first)]
    label = min(unique, key=lambda index: table.columns[index].numbers is not None, default=None)

    def role(index: int) -> Role:
        return "label" if index == label else "group" if 1 < len(texts[index].levels) <= MOST_GROUPS else "unused"

    beside = [Column(table.columns[index].name, role(index), text=texts[index]) for index in kept]
    if label is None:
        joined = Labels.of(" ".join(parts) for parts in zip(*(texts[key].strings() for key in grid.keys), strict=True))
        beside.insert(0, Column(" + ".join(table.names(grid.keys)), "label", text=joined))
    wide = rearranged(table, beside, named.levels.tolist(), values, [grid.values])
    wide = replace(
        wide, read_as=replace(wide.read_as, pivot=(table.columns[grid.names].name, table.columns[grid.values].name))
    )
    if lost := table.names(index for index in others if index not in kept):
        text = say("Left out, because they vary within a row of the pivoted table: {names}.", names=listing(lost))
        wide = noted(wide, Notice("annotations", text))
    return wide
