"""From a header and a body of cells to a draft. Every source of tables ends here, and so does a transposed one."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from msgspec import Struct, field

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice, Place, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import ReadPlan
from pcaviewer.engine.data.sketch import SKETCH_COLUMNS, Sketch
from pcaviewer.engine.data.survey import forget_survey, survey_of
from pcaviewer.engine.data.table import Column, Labels, Table, number_as_label
from pcaviewer.files import limits
from pcaviewer.files.formats.batches import Batches
from pcaviewer.files.formats.cells import Measurements
from pcaviewer.files.parse.collect import Collected, OddCells, collect
from pcaviewer.files.parse.draft import AsideLine, Draft
from pcaviewer.files.parse.spelling import Cell, Spelling
from pcaviewer.files.parse.stray_rows import without_stray_rows
from pcaviewer.files.parse.text_columns import spelled_columns, wordy_columns

_MOST_PARSED_LEVELS = 20_000
UNNAMED_FIRST = "row"


class Header(Struct, frozen=True, eq=False):
    names: list[str]
    """One for each column; "" where the file gives none."""
    above: tuple[AsideLine, ...] = ()
    units: list[str] = field(default_factory=list)
    sketch: Sketch | None = None

    @staticmethod
    def of(names: list[str]) -> "Header":
        return Header(names, (AsideLine("header", 1, names),))


def collected(
    batches: Batches, width: int, most_rows: int, text: frozenset[int], exact: Collection[int], plan: ReadPlan
) -> Collected:
    """`text` are the columns that the first rows show to be text. Every digit of those in `exact` counts."""
    spelling, on_disk = (
        Spelling.of(plan.options),
        storage.past_budget(most_rows * (width - len(text)), plan.given.memory),
    )
    cells = collect(batches(text), width, text, most_rows, spelling, on_disk)
    if late := (spelled_columns if plan.use == "sheet" else wordy_columns)(cells) | _past_floats(cells, exact):
        del cells
        return collect(batches(text | late), width, text | late, most_rows, spelling, on_disk)
    return cells


def _past_floats(cells: Collected, exact: Collection[int]) -> frozenset[int]:
    columns = [(slot, column) for slot, column in enumerate(cells.numeric.tolist()) if column in exact]
    return frozenset(column for slot, column in columns if (np.abs(cells.values[:, slot]) >= 2**53).any())


def drafted(cells: Collected, header: Header, plan: ReadPlan, typed_by_hand: bool) -> Draft:
    """Numbers start as variables, and text as unused."""
    slots, values = {column: slot for slot, column in enumerate(cells.numeric.tolist())}, cells.values
    units = [unit.strip(" ()[]（）-") for unit in header.units] + [""] * len(header.names)
    columns = tuple(
        Column(name, "variable", values[:, slots[j]], slot=slots[j], unit=units[j])
        if j in slots
        else Column(name, "unused", text=cells.text[j])
        for j, name in enumerate(header.names)
    )
    table = Table("", values, columns, plan, cells.typed, sketch=header.sketch)
    draft = Draft(table, cells.lines, cells.odd, header.above, typed_by_hand)
    draft = without_stray_rows(draft) if typed_by_hand else draft
    if not draft.table.n_rows:
        raise InputError(say("The file has a header but no rows of data."))
    return _with_numeric_gaps(_with_final_columns(draft))


def parse_measurements(matrix: Measurements, plan: ReadPlan) -> Draft:
    values, (n, p) = matrix.values, matrix.values.shape
    limits.check_shape(*((p, n) if plan.given.transpose else (n, p)))
    names = matrix.names or [f"V{j + 1}" for j in range(p)]
    variables = (Column(name, "variable", values[:, j], slot=j, unit=matrix.unit) for j, name in enumerate(names))
    plan = plan if matrix.may_transpose else replace(plan, given=replace(plan.given, transpose=False))
    table = Table("", values, (*filter(None, [matrix.label]), *matrix.beside, *variables), plan)
    return _with_numeric_gaps(Draft(table, np.arange(1, n + 1), all_measured=True))


def _with_final_columns(draft: Draft) -> Draft:
    """Without the blank ones, and each with a name of its own."""
    table = draft.table
    kept = [j for j, column in enumerate(table.columns) if column.name or not _is_blank(draft, column.slot)]
    if blank := len(table.columns) - len(kept):
        text = say_n(
            "Skipped {n} column with no name and no values.", "Skipped {n} columns with no name and no values.", blank
        )
        aside = tuple(replace(line, cells=[line.cells[j] for j in kept]) for line in draft.aside)
        draft = replace(draft.noting("layout", Notice("blank-columns", text, "info")), aside=aside)
    given = table.names(kept)
    names, renamed = distinct_names(given)

    def final(column: Column, name: str) -> Column:
        if column.text is not None:
            return replace(column, name=name, numbers=_numbers_of(column.text, draft.spelling))
        return column if name == column.name else replace(column, name=name)

    columns = tuple(final(table.columns[j], name) for j, name in zip(kept, names, strict=True))
    name_of = dict(zip(kept[:SKETCH_COLUMNS], names, strict=False))
    sketch = table.sketch and replace(table.sketch, names=[name_of.get(j) for j in range(SKETCH_COLUMNS)])
    draft = draft.with_table(columns=columns, sketch=sketch).noting("layout", *renamed)
    return replace(draft, unnamed_first=any(given) and not given[0])


def _is_blank(draft: Draft, slot: int | None) -> bool:
    values = draft.table.values
    if slot is None or not np.isnan(values[0, slot]):
        return False
    return bool(np.isnan(values[:, slot]).all()) and not (draft.odd.slots == slot).any()


def _with_numeric_gaps(draft: Draft) -> Draft:
    """Infinities and missing codes such as -200 join the odd cells, as gaps."""
    values, codes = draft.table.values, draft.spelling.missing_numbers
    if not values.size:
        return draft
    survey = survey_of(values)
    infinite = np.isinf(survey.low) & (survey.low < 0) | np.isinf(survey.high) & (survey.high > 0)
    found = {}
    for slot in range(values.shape[1]) if codes else np.flatnonzero(infinite).tolist():
        no_progress(0)
        if len(rows := np.flatnonzero(np.isin(values[:, slot], codes) | np.isinf(values[:, slot]))):
            found[slot] = rows
    if not found:
        return draft
    rows, slots = np.concatenate(list(found.values())), np.repeat(list(found), list(map(len, found.values())))
    numbers, spelled = np.unique(values[rows, slots], return_inverse=True)
    others = draft.odd.where(~np.isin(values[draft.odd.rows, draft.odd.slots], numbers))
    values[rows, slots] = np.nan
    forget_survey(values)
    spellings = np.array(list(map(number_as_label, numbers.tolist())), dtype=object)
    return replace(draft, odd=others.joined(OddCells(rows, slots, spelled, spellings, [Cell("gap")] * len(numbers))))


def _numbers_of(labels: Labels, spelling: Spelling) -> Floats | None:
    """The numbers of a text column that is mostly numbers, such as codes, so that the user can still analyse it."""
    if len(labels.levels) > _MOST_PARSED_LEVELS and not labels.levels[0].isdigit():
        return None
    cells = [spelling.read(level) for level in labels.levels]
    words = sum(cell.kind == "word" or bool(cell.unit) for cell in cells)
    if words > sum(cell.kind == "number" and not cell.unit for cell in cells):
        return None
    return np.array([np.nan if cell.unit else cell.value for cell in cells])[labels.codes]


def distinct_names(given: list[str]) -> tuple[list[str], list[Notice]]:
    if all(given) and len(set(given)) == len(given):
        return given, []
    taken, seen, names, renamed, headed = set(given), Counter[str](), [], [], any(given)
    for index, heading in enumerate(given):
        name = stem = heading or (UNNAMED_FIRST if index == 0 and headed else f"V{index + 1}")
        while (seen[stem] and name == stem) or (name != heading and name in taken):
            seen[stem] = max(seen[stem], 1) + 1
            name = f"{stem} ({seen[stem]})"
        seen[stem] = max(seen[stem], 1)
        taken.add(name)
        names.append(name)
        if name != heading and (heading or (index and headed)):
            renamed.append(index)
    text = say(
        "Renamed columns whose name was repeated or missing: {names}.", names=listing([names[i] for i in renamed], 20)
    )
    return names, [Notice("columns-renamed", text, place=Place.of_columns(*renamed))] if renamed else []
