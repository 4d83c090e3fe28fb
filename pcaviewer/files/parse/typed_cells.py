"""Parsing cells as people type them into text files and workbooks: find the layout, then collect the body."""

from collections.abc import Iterator
from contextlib import suppress

from pcaviewer.base.language import listing, mark, say, say_n, shorten
from pcaviewer.base.notices import InputError, Notice, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import Entry, ReadPlan
from pcaviewer.engine.data.sketch import SKETCH_COLUMNS, SKETCH_ROWS, Sketch
from pcaviewer.engine.data.source import ImportOptions, encoding_title
from pcaviewer.files import limits
from pcaviewer.files.formats.batches import Batch, Rows
from pcaviewer.files.formats.cells import Lines, TypedCells
from pcaviewer.files.formats.delimited import SPACES
from pcaviewer.files.parse.answers import find_scales
from pcaviewer.files.parse.assemble import Header, collected, drafted
from pcaviewer.files.parse.collect import collect
from pcaviewer.files.parse.decimal_mark import with_decimal_mark
from pcaviewer.files.parse.draft import AsideLine, Draft
from pcaviewer.files.parse.header import Layout, find_layout, used_width
from pcaviewer.files.parse.later_tables import LaterTable, later_tables
from pcaviewer.files.parse.ragged import RowFitter, TooManyCells
from pcaviewer.files.parse.sheet_layout import sheet_layout, sheet_rows
from pcaviewer.files.parse.spelling import Spelling
from pcaviewer.files.parse.stray_rows import line_list
from pcaviewer.files.parse.text_columns import code_columns, identifier_columns, name_columns, wordy_columns
from pcaviewer.files.parse.triangle import squared

_MOST_WHOLE_CELLS = 20_000_000
_DELIMITER_NAMES = {",": mark("commas"), ";": mark("semicolons"), "\t": mark("tabs"), "|": mark("bars")}


def parse_typed_cells(cells: TypedCells, plan: ReadPlan) -> Draft:
    plan = with_decimal_mark(plan, cells.top)
    lines = cells.lines(plan.options.decimal or ".")
    lines = replace(lines, head=_closed_up(lines.head))
    options = replace(plan.options, answers=plan.options.answers or find_scales(lines.head.cells))
    plan = replace(plan, options=options, entries=(*_dialect(options), *plan.entries))
    if plan.use == "sheet":
        head = sheet_rows(lines.head)
        return _body(replace(lines, head=head), sheet_layout(head.cells), plan)
    head = lines.head
    if options.delimiter == SPACES and squared(head, spelling := Spelling.of(options)):
        whole = lines.whole()
        rows = squared(whole.head, spelling) or whole.head
        return _parsed(replace(whole, head=rows, most_rows=max(whole.most_rows, len(rows.lines))), plan)
    if (
        not head.lines
        or head.lines[-1] >= lines.most_rows - 1
        or lines.most_rows * len(head.cells[-1]) > _MOST_WHOLE_CELLS
    ):
        return _parsed(lines, plan)
    # Another table may start beyond the head. Only a file that shows a sign of one is searched line by line.
    with suppress(TooManyCells):
        if not options.table:
            draft = _parsed(lines, plan)
            if "table" not in draft.table.offers and not _has_words_amid_numbers(draft, head.lines[-1]):
                return draft
    return _parsed(lines.whole(), plan)


def _closed_up(head: Rows) -> Rows:
    """Renishaw's exports put two tabs between the names, but one between the numbers."""
    first, *rest = head.cells or [[]]
    names = first[::2]
    doubled = len(names) > 2 and all(names) and not any(first[1::2])
    return Rows([names, *rest], head.lines) if doubled and {*map(len, rest[:20])} == {len(names)} else head


def _has_words_amid_numbers(draft: Draft, after: int) -> bool:
    notes = (line for line in draft.aside if line.kind == "note" and after < line.line < draft.lines[-1])
    return any(sum(map(bool, line.cells)) > 2 for line in notes)


def _parsed(lines: Lines, plan: ReadPlan) -> Draft:
    options, spelling = plan.options, Spelling.of(plan.options)

    # Lines to skip count from the top of the table that is chosen.
    layout = find_layout(lines.head.cells, spelling, plan.given if (options.table or 1) == 1 else ImportOptions())
    last_header = lines.head.cells[layout.header[-1]] if layout.header else []
    later = later_tables(lines.head.cells, last_header, layout.start, spelling)
    if later or (options.table or 1) > 1:
        lines, plan = _one_table(lines, later, plan)
        layout = find_layout(lines.head.cells, spelling, plan.given)
    return _body(lines, layout, plan).with_table(offers={"table": {1: "1"} | _titles(later)} if later else {})


def _body(lines: Lines, layout: Layout, plan: ReadPlan) -> Draft:
    options, spelling = plan.options, Spelling.of(plan.options)
    limits.check_streamed_shape(lines.most_rows - layout.start - 1, layout.width, plan.given.transpose)
    header = _header(lines.head, layout)
    plan = replace(plan, options=replace(plan.options, header_rows=len(layout.header)))
    plan = plan.noting("layout", *skipped_lines([line for line in header.above if line.kind == "title"]))
    plan = plan.with_entries(*_header_entries(lines.head, layout))

    fitter, top = RowFitter(layout.names, spelling, options.delimiter), lines.head[layout.start :]
    first = fitter.fit(top)
    text = code_columns(top.cells, layout.width) | name_columns(top.cells[:200], layout.names)
    text |= wordy_columns(collect([first], layout.width, text, len(first.lines), spelling, keep_typed=False))

    def batches(as_text: frozenset[int]) -> Iterator[Batch]:
        yield first
        for part in lines.rest(layout.width, as_text):
            yield fitter.fit(part) if isinstance(part, Rows) else part

    body = collected(batches, layout.width, lines.most_rows, text, identifier_columns(layout.names), plan)
    return drafted(body, header, plan.noting("file", *fitter.notices()), typed_by_hand=plan.use != "sheet")


def _dialect(options: ImportOptions) -> list[Entry]:
    """A workbook has none."""
    if options.encoding is None or options.delimiter is None:
        return []
    name = _DELIMITER_NAMES.get(options.delimiter, "" if options.delimiter.strip(" ") else mark("spaces"))
    text = say(
        "Read as {encoding} text, separated by {delimiter}, with a decimal {mark}.",
        encoding=encoding_title(options.encoding),
        delimiter=say(name) if name else f"“{options.delimiter}”",
        mark=say("comma") if options.decimal == "," else say("point"),
    )
    return [Entry("file", Notice("read-as", text, "info"))]


def _header(head: Rows, layout: Layout) -> Header:
    def aside(at: int) -> AsideLine:
        cells = layout.names if layout.header == (at,) else head.cells[at]
        padded = [*cells, *[""] * (layout.width - len(cells))]
        return AsideLine("header" if at in layout.header else "title", head.lines[at], padded)

    above = [aside(at) for at in range(min(layout.start, len(head.cells))) if used_width(head.cells[at])]
    shown, header_lines = head[:SKETCH_ROWS], frozenset(head.lines[at] for at in layout.header)
    sketch = Sketch([row[:SKETCH_COLUMNS] for row in shown.cells], shown.lines, header_lines)
    units = [] if layout.units_row is None else head.cells[layout.units_row]
    # Between spaces, a short row does not say which columns have no unit.
    return Header(layout.names, tuple(above), units if len(units) >= used_width(layout.names) else [], sketch)


def _titles(later: list[LaterTable]) -> dict[int, str]:
    return {place: f"{place}: {table.title}" for place, table in enumerate(later, 2)}


def _one_table(lines: Lines, later: list[LaterTable], plan: ReadPlan) -> tuple[Lines, ReadPlan]:
    chosen = plan.given.table
    number, count = chosen or 1, len(later) + 1
    if number > count:
        raise InputError(say("There is no table {number}: the file holds {count}.", number=number, count=count))
    titles = listing(list(_titles(later).values()), 5)
    if chosen is None and not plan.may_act_on("shape"):
        text = say("More tables seem to follow the first ({titles}), and were read as part of it.", titles=titles)
        notice = Notice(
            "other-tables", text, "warning", remedy=Remedy(say("Read table {number}", number=1), {"table": 1})
        )
        return lines, plan.with_entries(Entry("shape", notice, "suggested", "table"))
    text = say(
        "The file holds {count} tables, and only table {number} was read. Those after the first are {titles}.",
        count=count,
        number=number,
        titles=titles,
    )
    remedy = Remedy(say("Read table {number}", number=number % count + 1), {"table": number % count + 1})
    notice = Notice("other-tables", text, "change" if chosen else "warning", remedy=remedy)
    plan = plan.with_entries(Entry("shape", notice, "given" if chosen else "guessed", "table"))
    starts = [0, *(table.start for table in later)]
    last = replace(lines, head=lines.head[starts[-1] :])
    kept = last if number == count else Lines.of(lines.head[starts[number - 1] : starts[number]])
    return kept, replace(plan, options=replace(plan.options, table=number))


def _quoted(row: list[str]) -> str:
    return shorten(" ".join(row[:30]), 60)


def skipped_lines(lines: list[AsideLine]) -> list[Notice]:
    if not lines:
        return []
    text = say_n(
        "Skipped {n} line outside the table (line {lines}): “{first}”.",
        "Skipped {n} lines outside the table (lines {lines}), starting with “{first}”.",
        len(lines),
        lines=line_list([line.line for line in lines]),
        first=_quoted(lines[0].cells),
    )
    return [Notice("title-lines", text)]


def _header_entries(head: Rows, layout: Layout) -> list[Entry]:
    notices = []
    naming = [head.lines[i] for i in layout.header if i != layout.units_row]
    if not naming:
        notices.append(Notice("no-header", say("There is no header row, so the columns are named V1, V2 and so on.")))
    elif layout.numeric_header:
        text = say(
            "Line {line} holds numbers, but was taken as the header: {names}.",
            line=naming[-1],
            names=listing(layout.names, 5),
        )
        notices.append(Notice("numeric-header", text, "info" if layout.width > 20 else "change"))
    unsure = len(notices)
    if len(naming) > 1:
        text = say(
            "Lines {lines} are all header rows. The columns are named {names}.",
            lines=line_list(naming),
            names=listing(layout.names, 5),
        )
        notices.append(Notice("header-rows", text))
    if layout.row_names:
        text = say("The header is one cell short, so the first column was taken as row names, as R writes them.")
        notices.append(Notice("row-names", text))
    if layout.units_row is not None:
        text = say(
            "Skipped line {line}, which holds units: “{units}”.",
            line=head.lines[layout.units_row],
            units=_quoted(head.cells[layout.units_row]),
        )
        notices.append(Notice("units-row", text))
    return [Entry("layout", notice, option="header_rows" * (at < unsure)) for at, notice in enumerate(notices)]
