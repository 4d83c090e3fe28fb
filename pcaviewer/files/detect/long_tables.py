"""Long tables, which have a row for each value, and key columns that say whose value it is and of what."""

from collections.abc import Iterator

import numpy as np

from pcaviewer.base.language import Text, listing, say
from pcaviewer.base.notices import InputError, Remedy
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import FEWEST
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.pivoting import Pivot, count_distinct, follows, paired
from pcaviewer.files.parse.draft import Draft

_LEAST_FILL, _MOST_COLUMNS, _MOST_VARIABLES = 0.6, 30, 4


def long_table(draft: Draft) -> Iterator[Finding]:
    table, chosen = draft.table, draft.given.pivot if isinstance(draft.given.pivot, tuple) else None
    # New rows for a pivoted table may come ready-made.
    if chosen and draft.plan.use == "frame" and set(chosen).isdisjoint(table.positions):
        return
    grid, *rivals = _likely_grids(table) if chosen is None else [_grid(table, *map(table.find, chosen))]
    if grid is None:
        if chosen is not None:
            raise InputError(say("No other column says which rows belong together, so the table cannot be pivoted."))
        return
    names, values = table.names([grid.names, grid.values])
    pairs = [(table.columns[one.names].name, values) for one in (grid, *rivals) if one]
    evidence = say(
        "This seems to be a long table: {names} names the variables, and {values} holds their values.",
        names=names,
        values=values,
    )
    if len(grid.repeated):
        evidence = say("{evidence} {outcome}", evidence=evidence, outcome=_repeats(table, grid))
    yield Finding(
        "shape",
        "pivoted",
        evidence,
        grid,
        not len(grid.repeated) and (len(_filled_variables(table)) == 1 or grid.width > 2),
        outcome=say("It was pivoted to one row for each {keys}.", keys=listing(table.names(grid.keys))),
        suggestion_code="long-table",
        do=Remedy(say("Average the repeats") if len(grid.repeated) else say("Pivot"), {"pivot": [names, values]}),
        undo=Remedy(say("Do not pivot"), {"pivot": False}),
        alternatives=tuple(
            Remedy(say("Variables from {name}", name=pair[0]), {"pivot": list(pair)}) for pair in pairs[1:]
        ),
        option="pivot",
        offers={pair: ", ".join(pair) for pair in pairs},
    )


def may_be_long(table: Table) -> bool:
    """By its columns alone, for when only some of its rows are known."""
    return 3 <= len(table.columns) <= _MOST_COLUMNS and len(_filled_variables(table)) <= _MOST_VARIABLES


def possible_pivots(table: Table) -> dict[tuple[str, str], str]:
    """For the import dialog: each column of repeating text as the names, with each column of numbers as the values."""
    repeating = [
        column.name for column in table.columns if column.text and 1 < len(column.text.levels) <= table.n_rows / 2
    ]
    if len(repeating) < 2 or len(table.columns) > _MOST_COLUMNS:
        return {}
    return {(names, values): f"{names}, {values}" for names in repeating for values in table.names(table.variables)}


def _repeats(table: Table, grid: Pivot) -> Text:
    cells = [" ".join(table.cell_text(row, index) for index in (*grid.keys, grid.names)) for row in grid.repeated[:3]]
    return say(
        "Some keys have more than one value ({examples}), and pivoting takes their mean.",
        examples=listing(cells, 3, len(grid.repeated)),
    )


def _filled_variables(table: Table) -> list[int]:
    return [index for index in table.variables if not np.isnan(table.numbers(index)[:2000]).all()]


def _likely_grids(table: Table) -> list[Pivot | None]:
    """The likeliest, and those that nothing speaks against, with another column as the names."""
    if not 3 <= len(table.columns) <= _MOST_COLUMNS:
        return [None]
    others = [index for index, column in enumerate(table.columns) if column.type != "coordinate"]
    if len(table.columns) == 4 and len(others) == 2 and table.slots(others) is not None:
        grid = _grid(table, *others)
        if grid and grid.width >= FEWEST and grid.fill >= _LEAST_FILL:
            return [grid]
    variables = _filled_variables(table)
    if not 1 <= len(variables) <= _MOST_VARIABLES or table.n_rows < 6:
        return [None]
    called = [index for index in variables if vocabulary.VALUES.fullmatch(table.columns[index].name)]
    values = (called or variables)[-1]
    # Numbers that keep repeating, such as positions and wavelengths, are keys as much as words are.
    bare = len(variables) == len(table.columns)
    repeating = [
        index
        for index in variables
        if bare and index != values and 3 * count_distinct(table.labels(index).codes) <= table.n_rows
    ]
    variables = [values] if len(repeating) == len(variables) - 1 > 1 else variables
    keys = [index for index in range(len(table.columns)) if index not in variables]
    # Any other number must be the code of a name, or the table is about more than one quantity.
    for other in set(variables) - {values} if not called else ():
        top = table.numbers(other)[:2000]
        codes = np.unique(top, return_inverse=True)[1]
        texts = (text.codes[:2000] for index in keys if (text := table.columns[index].text))
        if (top != np.round(top)).any() or not any(follows(codes, other) and follows(other, codes) for other in texts):
            return [None]
    counts = {index: len(table.labels(index).levels) for index in keys}

    def preference(index: int) -> tuple[bool, bool, bool, int, bool]:
        column = table.columns[index]
        return (
            not vocabulary.VARIABLE_NAMES.fullmatch(column.name),
            not _is_an_axis(table, index),
            counts[index] < 4,
            counts[index],
            column.numbers is not None,
        )

    candidates = sorted((index for index in keys if 2 <= counts[index] <= table.n_rows / 3), key=preference)
    grids = (_grid(table, names, values) for names in candidates[:6])
    filled = [grid for grid in grids if grid and grid.fill >= _LEAST_FILL and grid.rows.max() >= 2]
    if exact := [grid for grid in filled if not len(grid.repeated)]:
        settled = preference(exact[0].names)[:2] != (True, True)
        return [*exact[: 1 if settled else 3]]
    found = min(filled, key=lambda grid: len(grid.repeated), default=None)
    # Where nearly every key repeats, only the columns' names can still speak for a long table.
    return [found if found and (called or 2 * len(found.repeated) <= table.n_rows) else None]


def _is_an_axis(table: Table, index: int) -> bool:
    """Many numbers that run in order within each sample, as the wavelengths of a spectrum do."""
    if table.columns[index].slot is None or table.columns[index].type == "date":
        return False
    top = table.numbers(index)[:FEWEST]
    steps = np.diff(top)
    return (
        len(top) == FEWEST
        and bool((steps > 0).all() or (steps < 0).all())
        and top.min() > 31
        and not 1800 < top[0] < 2100
    )


def _grid(table: Table, names: int, values: int) -> Pivot | None:
    """Keys are taken from the left until they tell the values apart; units and flags are then not needed."""
    named = table.labels(names).codes
    rows, keys = np.zeros(table.n_rows, dtype=np.intp), list[int]()
    cells = paired(rows, named)
    for index in sorted(range(len(table.columns)), key=lambda other: table.columns[other].role == "variable"):
        if index in (names, values) or count_distinct(cells) == table.n_rows:
            continue
        codes = table.labels(index).codes
        finer = paired(rows, codes)
        finer_cells = paired(finer, named)
        if count_distinct(finer_cells) > count_distinct(cells) and 1.5 * count_distinct(finer) <= table.n_rows:
            rows, keys, cells = finer, [*keys, index], finer_cells
    repeated = np.delete(np.arange(table.n_rows), np.unique(cells, return_index=True)[1])
    return Pivot(names, values, keys, rows, count_distinct(named), repeated) if keys else None
