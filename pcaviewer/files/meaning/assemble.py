"""From a header and a body of cells to a table. Every source of tables ends here."""

from collections import Counter

import numpy as np
from msgspec import Struct, field

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice, Place
from pcaviewer.base.records import replace
from pcaviewer.engine.data.sketch import SKETCH_COLUMNS, SKETCH_ROWS, Sketch
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Column, Labels, Table
from pcaviewer.files.cells.batches import Batches
from pcaviewer.files.cells.collect import Collected, collect
from pcaviewer.files.cells.kinds import units_of_cells, wordy_columns
from pcaviewer.files.cells.odd_cells import CellReport
from pcaviewer.files.cells.spelling import Spelling
from pcaviewer.files.meaning.stray_rows import without_stray_rows
from pcaviewer.files.meaning.suggest import with_roles

_MOST_PARSED_LEVELS = 20_000
UNNAMED_FIRST = "row"


class Body(Struct, frozen=True, eq=False):
    names: list[str]
    batches: Batches
    most_rows: int
    text: frozenset[int]
    """The columns that the first rows show to be text."""
    spelling: Spelling
    notices: list[Notice] = field(default_factory=list)
    """A source may add to these while its batches are read."""
    typed_by_hand: bool = True
    """Whether notes and totals may stand among the rows."""
    sketch: Sketch | None = None
    units: list[str] = field(default_factory=list)
    """The row under the header that states them."""
    integers: frozenset[int] = frozenset()
    """The columns whose every digit counts. Past 2⁵³, where a float would lose some, they are text."""


def spelling_for(options: ImportOptions) -> Spelling:
    return Spelling(
        options.decimal or ".",
        options.missing_codes,
        options.below_limit == "half",
        options.answers,
        options.non_detects,
    )


def assemble(name: str, body: Body, read_as: ImportOptions) -> Table:
    width = len(body.names)
    on_disk = storage.past_budget(body.most_rows * (width - len(body.text)), read_as.memory)
    collected = collect(body.batches(body.text), width, body.text, body.most_rows, body.spelling, on_disk)
    if late := wordy_columns(collected) | _past_floats(collected, body.integers):
        del collected
        collected = collect(
            body.batches(body.text | late), width, body.text | late, body.most_rows, body.spelling, on_disk
        )
    notices = list(body.notices)
    if body.typed_by_hand:
        collected, stray = without_stray_rows(collected, body.names, read_as.keep_totals)
        notices += stray
    if not len(collected.lines):
        raise InputError(say("The file has a header but no rows of data."))
    slots = dict(zip(collected.numeric.tolist(), range(len(collected.numeric)), strict=True))
    kept = [j for j in range(width) if body.names[j] or not _is_blank(collected, slots.get(j))]
    if len(kept) < width:
        text = say_n(
            "Skipped {n} column with no name and no values.",
            "Skipped {n} columns with no name and no values.",
            width - len(kept),
        )
        notices.append(Notice("blank-columns", text, "info"))
    given = [body.names[j] for j in kept]
    names = distinct_names(given, notices)
    position = np.full(width, -1)
    position[kept] = np.arange(len(kept))
    units = {slots[j]: unit.strip(" ()[]（）-") for j, unit in enumerate(body.units) if j in slots}
    units |= units_of_cells(collected.odd, collected.values)
    cells = CellReport(collected, position[collected.numeric], names, body.spelling)
    columns = [
        Column(own, "variable", collected.values[:, slots[j]], slot=slots[j], unit=units.get(slots[j], ""))
        if j in slots
        else Column(own, "unused", _numbers_of(collected.text[j], body.spelling), collected.text[j])
        for own, j in zip(names, kept, strict=True)
    ]
    columns, roles = with_roles(columns, collected.values, any(given) and not given[0], body.spelling)
    notices += [*cells.notices, *roles]
    sketch = body.sketch and replace(
        body.sketch,
        data=tuple(collected.lines[:SKETCH_ROWS].tolist()),
        names=[names[own] if own >= 0 else None for own in position[:SKETCH_COLUMNS].tolist()],
    )
    return Table(name, collected.values, tuple(columns), tuple(notices), collected.typed, read_as, sketch=sketch)


def _past_floats(collected: Collected, integers: frozenset[int]) -> frozenset[int]:
    columns = [(slot, column) for slot, column in enumerate(collected.numeric.tolist()) if column in integers]
    return frozenset(column for slot, column in columns if (np.abs(collected.values[:, slot]) >= 2**53).any())


def _is_blank(collected: Collected, slot: int | None) -> bool:
    if slot is None or not np.isnan(collected.values[0, slot]):
        return False
    return bool(np.isnan(collected.values[:, slot]).all()) and not (collected.odd.slots == slot).any()


def _numbers_of(labels: Labels, spelling: Spelling) -> Floats | None:
    """The numbers of a text column that is mostly numbers, such as codes, so that the user can still analyse it."""
    if len(labels.levels) > _MOST_PARSED_LEVELS and not labels.levels[0].isdigit():
        return None
    cells = [spelling.read(level) for level in labels.levels]
    words = sum(cell.kind == "word" or bool(cell.unit) for cell in cells)
    if words > sum(cell.kind == "number" and not cell.unit for cell in cells):
        return None
    return np.array([np.nan if cell.unit else cell.value for cell in cells])[labels.codes]


def distinct_names(given: list[str], notices: list[Notice]) -> list[str]:
    if all(given) and len(set(given)) == len(given):
        return given
    taken, seen, names, renamed = set(given), Counter[str](), [], []
    for index, own in enumerate(given):
        name = own or (UNNAMED_FIRST if index == 0 and any(given) else f"V{index + 1}")
        stem = name
        while (seen[stem] and name == stem) or (name != own and name in taken):
            seen[stem] = max(seen[stem], 1) + 1
            name = f"{stem} ({seen[stem]})"
        seen[stem] = max(seen[stem], 1)
        taken.add(name)
        names.append(name)
        if name != own and (own or (index and any(given))):
            renamed.append(index)
    if renamed:
        text = say(
            "Renamed columns whose name was repeated or missing: {names}.",
            names=listing([names[i] for i in renamed], 20),
        )
        notices.append(Notice("columns-renamed", text, place=Place.of_columns(*renamed)))
    return names
