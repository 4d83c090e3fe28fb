"""From the raw cells of a table to the table, by a plan. Everything that is read passes through `apply`."""

from contextlib import closing
from functools import reduce
from pathlib import Path

from pcaviewer.base.language import encodable, listing, say
from pcaviewer.base.notices import InputError, Notice, Progress, Remedy, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import Entry, ReadPlan
from pcaviewer.engine.data.source import PASTED_NAME, ImportOptions
from pcaviewer.engine.data.table import Table
from pcaviewer.files.cell_report import settled
from pcaviewer.files.detect.catalogue import DETECTORS
from pcaviewer.files.detect.finding import detected
from pcaviewer.files.detect.roles import column_roles
from pcaviewer.files.detect.square import as_square
from pcaviewer.files.formats.cells import Cells, Measurements, NamedColumns, TypedCells
from pcaviewer.files.formats.refusals import readable
from pcaviewer.files.formats.registry import format_of
from pcaviewer.files.formats.text import pasted_cells
from pcaviewer.files.parse.answers import NO_SCALES
from pcaviewer.files.parse.assemble import parse_measurements
from pcaviewer.files.parse.named_columns import parse_columns
from pcaviewer.files.parse.typed_cells import parse_typed_cells

_SMALL_BYTES, _MOST_BYTES_A_CELL, _MOST_OFFERED = 1_000_000, 50, 4
_SHEET = ImportOptions(answers=(NO_SCALES,))


def apply(plan: ReadPlan, cells: Cells) -> Table:
    """What the plan leaves open is guessed. The table carries the completed plan."""
    # A format such as GCT states its layout, which then is no more a guess than the user's word is.
    given = replace(plan.given, skip_rows=cells.options.skip_rows, header_rows=cells.options.header_rows)
    plan = replace(ReadPlan.of(cells.options, plan.use), given=given, weight=cells.weight).noting(
        "file", *cells.notices
    )
    match cells.content:
        case TypedCells() as typed:
            draft = parse_typed_cells(typed, plan)
        case NamedColumns() as columns:
            draft = parse_columns(columns, plan)
        case Measurements() as matrix:
            draft = parse_measurements(matrix, plan)
        case Table() as picture:
            return replace(picture, plan=plan)
    detectors = [column_roles] if plan.use == "sheet" else DETECTORS
    table = settled(as_square(draft) or reduce(detected, detectors, draft))
    return replace(table, sheets=cells.sheets, offers={**cells.offers, **table.offers})


def read_file(path: Path, plan: ReadPlan, progress: Progress = no_progress) -> Table:
    """Its first table of numbers, or else its largest. Its other tables are offered."""
    tables, refusals = list[Table](), list[InputError]()
    with readable(path), closing(format_of(path).read(path, plan.given, progress)) as candidates:
        for cells in candidates:
            try:
                tables.append(replace(apply(plan, cells), name=encodable(path.name)))
            except InputError as error:
                error.notices = tuple(cells.notices)
                refusals.append(error)
            if tables and _have_enough(tables, plan, path.stat().st_size):
                break
    if not tables:
        raise refusals[0] if refusals else InputError(say("The file is empty."))
    usable = tables[-1:] if plan.use == "sheet" else list(filter(_is_usable, tables))
    return _offering(*usable) if usable else max(tables, key=lambda table: len(table.variables) * table.n_rows)


def _have_enough(tables: list[Table], plan: ReadPlan, file_bytes: int) -> bool:
    """Other tables are looked for in a small file, and in one of which the tables so far are only a small part."""
    if plan.use == "sheet":
        return len(tables[-1].columns) > 1
    unread_bytes = file_bytes - _MOST_BYTES_A_CELL * sum(table.values.size for table in tables)
    may_hold_more = plan.use == "data" and (file_bytes < _SMALL_BYTES or unread_bytes > file_bytes / 2)
    return sum(map(_is_usable, tables)) >= (_MOST_OFFERED if may_hold_more else 1)


def _is_usable(table: Table) -> bool:
    return len(table.variables) >= 2 and table.n_rows >= 3


def _offering(table: Table, *others: Table) -> Table:
    """A sheet that is far smaller is a summary or a key, and no rival."""
    rivals = sorted(others, key=lambda other: -other.values.size)
    names = [other.plan.options.sheet for other in rivals if 5 * other.values.size >= table.values.size]
    if not names:
        return table
    text = say(
        "The sheet “{sheet}” was read, but others hold tables of numbers too: {names}.",
        sheet=table.plan.options.sheet,
        names=listing(names),
    )
    first, *rest = (Remedy(say("Use “{name}”", name=name), {"sheet": name}) for name in names)
    notice = Notice("other-sheets-suggested", text, "warning", None, first, tuple(rest))
    return replace(table, plan=table.plan.with_entries(Entry("shape", notice, option="sheet")))


def read_sheet(path: Path, progress: Progress = no_progress) -> Table:
    """As it stands: a sample sheet is never rearranged or scored."""
    return read_file(path, ReadPlan.of(_SHEET, "sheet"), progress)


def read_pasted(text: str, plan: ReadPlan, progress: Progress = no_progress) -> Table:
    return replace(apply(plan, pasted_cells(text, plan.given, progress)), name=PASTED_NAME)
