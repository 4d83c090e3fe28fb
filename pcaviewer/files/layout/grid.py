"""Reading a grid of typed cells, as text files and workbooks hold: find its layout, then hand on its body."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa
from msgspec import Struct

from pcaviewer.base.language import listing, say, say_n, shorten
from pcaviewer.base.notices import InputError, Notice, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.sketch import SKETCH_COLUMNS, SKETCH_ROWS, Sketch
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table
from pcaviewer.files import limits
from pcaviewer.files.cells.answers import find_scales
from pcaviewer.files.cells.batches import Batch, FlatBatch, Rows
from pcaviewer.files.cells.collect import collect
from pcaviewer.files.cells.kinds import code_columns, wordy_columns
from pcaviewer.files.cells.spelling import Spelling, choose_decimal
from pcaviewer.files.layout.header import HEAD_ROWS, Layout, find_layout, judged_columns, used_width
from pcaviewer.files.layout.ragged import RowFitter
from pcaviewer.files.layout.stacked import Part, later_tables
from pcaviewer.files.meaning.assemble import Body, assemble, spelling_for
from pcaviewer.files.meaning.stray_rows import line_list
from pcaviewer.files.meaning.suggest import is_identifier

_BATCH_CELLS = 400_000
_NUMBER_WITH_LETTER = re.compile(r"\d+[A-Za-z]+\d*")


class Grid(Struct, frozen=True, eq=False):
    head: Rows
    rest: Callable[[int, frozenset[int], Spelling], Iterator[Rows | Batch]]
    """What follows the head, given the width and the columns of text."""
    most_rows: int

    @staticmethod
    def of(rows: Rows) -> "Grid":
        step = max(_BATCH_CELLS // max(max(map(len, rows.cells), default=1), 1), 30)
        parts = range(step, len(rows.cells), step)
        return Grid(rows[:step], lambda *_: (rows[start : start + step] for start in parts), len(rows.cells))


def settle_decimal(rows: list[list[str]], options: ImportOptions, notices: list[Notice]) -> ImportOptions:
    if options.decimal is not None:
        return replace(options, earlier_decimal=options.decimal)
    # A file may go on in whole numbers for a long time, so rows with a mark are sought further down too.
    later = (row for row in rows[HEAD_ROWS:] if any("," in cell or "." in cell for cell in row[:40]))
    rows = [*rows[:HEAD_ROWS], *islice(later, HEAD_ROWS)]
    columns = ([row[j] for row in rows if j < len(row)] for j in judged_columns(max(map(len, rows), default=0)))
    mark, doubtful, shown = choose_decimal(columns, options.delimiter, options.earlier_decimal)
    if doubtful is not None:
        text = say(
            "“{cell}” can be read in two ways, and was read as {value}. If that is wrong, set the decimal mark in the "
            "import options.",
            cell=doubtful,
            value=f"{Spelling(mark).read(doubtful).value:g}",
        )
        notices.append(Notice("decimal-ambiguous", text, "warning"))
    return replace(options, decimal=mark, earlier_decimal=mark if shown else options.earlier_decimal)


def read_grid(name: str, grid: Grid, options: ImportOptions, notices: list[Notice]) -> Table:
    options = replace(options, answers=options.answers or find_scales(grid.head.cells))
    spelling = spelling_for(options)
    # Lines to skip count from the top of the table that is chosen.
    layout = find_layout(grid.head.cells, spelling, options if (options.table or 1) == 1 else ImportOptions())
    header = grid.head.cells[layout.header[-1]] if layout.header else []
    later = later_tables(grid.head.cells, header, layout.start, spelling)
    if later or (options.table or 1) > 1:
        grid = _one_table(grid, later, options, notices)
        options = options if options.as_is else replace(options, table=options.table or 1)
        layout = find_layout(grid.head.cells, spelling, options)
    named_samples = bool(options.transpose) and bool(layout.header)
    if options.transpose:
        grid = _transposed(grid, spelling, options.skip_rows or 0, notices)
        layout = find_layout(grid.head.cells, spelling, replace(options, skip_rows=None))
        # A corner such as "gene" heads a row of names, even where they are numbers. "S1" would be a sample.
        headed = named_samples and not any(map(str.isdigit, grid.head.cells[0][0]))
        if headed and not layout.header and options.header_rows is None:
            layout = find_layout(grid.head.cells, spelling, ImportOptions(header_rows=1))
    limits.check_shape(grid.most_rows - layout.start - 1, layout.width, limits.MOST_STREAMED_CELLS)
    notices += _layout_notices(grid.head, layout)
    fitter = RowFitter(layout.names, spelling, notices, options.delimiter)
    first = fitter.fit(grid.head[layout.start :])
    text = code_columns(grid.head.cells[layout.start :], layout.width) | ({0} if named_samples else set())
    top = grid.head.cells[layout.start :][:200]
    # Under a name such as "Sample ID", 3a and 1E3 are names and not numbers with something odd about them.
    named = (j for j in judged_columns(layout.width) if is_identifier(layout.names[j]))
    text |= {j for j in named if any(_NUMBER_WITH_LETTER.fullmatch(row[j]) for row in top if j < len(row))}
    text |= wordy_columns(collect([first], layout.width, text, len(first.lines), spelling, keep_typed=False))

    def batches(as_text: frozenset[int]) -> Iterator[Batch]:
        yield first
        for part in grid.rest(layout.width, as_text, spelling):
            yield fitter.fit(part) if isinstance(part, Rows) else part
        fitter.report()

    shown = grid.head[:SKETCH_ROWS]
    header_lines = frozenset(grid.head.lines[i] for i in layout.header)
    sketch = Sketch([row[:SKETCH_COLUMNS] for row in shown.cells], shown.lines, header_lines)
    read_as = replace(options, header_rows=len(layout.header))
    units = [] if layout.units_row is None else grid.head.cells[layout.units_row]
    keys = frozenset(j for j in judged_columns(layout.width) if is_identifier(layout.names[j]))
    body = Body(layout.names, batches, grid.most_rows, text, spelling, notices, True, sketch, units, keys)
    table = assemble(name, body, read_as)
    return replace(table, offers={"table": {1: "1"} | _titles(later)} if later else {})


def _titles(later: list[Part]) -> dict[int, str]:
    return {place: f"{place}: {part.title}" for place, part in enumerate(later, 2)}


def _one_table(grid: Grid, later: list[Part], options: ImportOptions, notices: list[Notice]) -> Grid:
    number, count = options.table or 1, len(later) + 1
    if number > count:
        raise InputError(say("There is no table {number}: the file holds {count}.", number=number, count=count))
    titles = listing(list(_titles(later).values()), 5)
    if options.as_is and options.table is None:
        text = say("More tables seem to follow the first ({titles}), and were read as part of it.", titles=titles)
        notices.append(
            Notice("other-tables", text, "warning", remedy=Remedy(say("Read table {number}", number=1), {"table": 1}))
        )
        return grid
    text = say(
        "The file holds {count} tables, and only table {number} was read. Those after the first are {titles}.",
        count=count,
        number=number,
        titles=titles,
    )
    remedy = Remedy(say("Read table {number}", number=number % count + 1), {"table": number % count + 1})
    notices.append(Notice("other-tables", text, "change" if options.table else "warning", remedy=remedy))
    starts = [0, *(part.start for part in later)]
    if number == count:
        return replace(grid, head=grid.head[starts[-1] :])
    return Grid.of(grid.head[starts[number - 1] : starts[number]])


def _quoted(row: list[str]) -> str:
    return shorten(" ".join(row[:30]), 60)


def _skipped_text(rows: Rows, positions: list[int]) -> list[Notice]:
    if not positions:
        return []
    text = say_n(
        "Skipped {n} line outside the table (line {lines}): “{first}”.",
        "Skipped {n} lines outside the table (lines {lines}), starting with “{first}”.",
        len(positions),
        lines=line_list([rows.lines[i] for i in positions]),
        first=_quoted(rows.cells[positions[0]]),
    )
    return [Notice("title-lines", text)]


def _layout_notices(head: Rows, layout: Layout) -> list[Notice]:
    above = range(min(layout.start, len(head.cells)))
    notices = _skipped_text(head, [i for i in above if i not in layout.header and used_width(head.cells[i])])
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
    return notices


def _transposed(grid: Grid, spelling: Spelling, skipped: int, notices: list[Notice]) -> Grid:
    head = grid.head[skipped:]
    width = max(map(used_width, head.cells), default=0)
    if not width:
        raise InputError(say("The file is empty."))
    limits.check_shape(width, grid.most_rows - 1)
    fitter = RowFitter([""] * width, spelling, notices, None)
    parts = []
    for part in chain([head], grid.rest(width, frozenset(range(width)), spelling)):
        if isinstance(part, Rows):
            # Titles and footnotes would otherwise become columns.
            spans = [sum(map(bool, row)) > min(2, width // 3) or any(row[2:]) for row in part.cells]
            notices += _skipped_text(part, [i for i, row in enumerate(part.cells) if not spans[i] and used_width(row)])
            chosen = [i for i, spanning in enumerate(spans) if spanning]
            part = fitter.fit(Rows([part.cells[i] for i in chosen], [part.lines[i] for i in chosen]))
        if isinstance(part, FlatBatch):
            parts.append(part.cells)
        else:
            order = np.arange(len(part.lines) * width).reshape(width, -1).T.ravel()
            parts.append(pa.concat_arrays([column.combine_chunks() for column in part.columns]).take(order))
    fitter.report()
    cells = pa.concat_arrays([part.cast(pa.large_string()) for part in parts])
    height = len(cells) // width
    notices.append(
        Notice(
            "transposed",
            say("Transposed: each column of the file is a sample, and “line” below means a column of the file."),
            "info",
        )
    )

    def turned(start: int, stop: int) -> pa.Array:
        return cells.take((np.arange(start, stop)[:, None] + np.arange(height) * width).ravel()).cast(pa.string())

    step = min(max(_BATCH_CELLS // max(height, 1), 12), width)
    flat = turned(0, step).to_pylist()
    top = Rows([flat[row * height : (row + 1) * height] for row in range(step)], list(range(1, step + 1)))
    rest = [(start, min(start + step, width)) for start in range(step, width, step)]
    return Grid(top, lambda *_: (FlatBatch(turned(a, b), np.arange(a, b) + 1) for a, b in rest), width)
