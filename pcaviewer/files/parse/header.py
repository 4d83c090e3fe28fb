"""Where the table is among the first rows of a file: titles, header rows, units, and the first row of data."""

import operator
import re
from collections import Counter
from itertools import accumulate, dropwhile
from statistics import median_low

from msgspec import Struct

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import vocabulary
from pcaviewer.files.parse.numeric_header import Line, names_columns
from pcaviewer.files.parse.spelling import Cell, Spelling

HEAD_ROWS = 300
_JUDGED_COLUMNS = 40


class Layout(Struct, frozen=True):
    """`header` and `start` are positions among the rows. Rows above `start` that are not in `header` are titles."""

    header: tuple[int, ...]
    start: int
    width: int
    names: list[str]
    """One for each column; "" where the file gives none."""
    units_row: int | None = None
    numeric_header: bool = False
    row_names: bool = False


def judged_columns(width: int) -> list[int]:
    """Enough columns to judge a row by, from both ends, where the labels are."""
    half = _JUDGED_COLUMNS // 2
    return list(range(width)) if width <= _JUDGED_COLUMNS else [*range(half), *range(width - half, width)]


def used_width(row: list[str]) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell.strip()), 0)


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


class _Head:
    """The non-blank rows, with each judged by its cells in the columns that hold numbers further down."""

    def __init__(self, rows: list[list[str]], spelling: Spelling) -> None:
        self.rows = rows
        self.filled = [i for i, row in enumerate(rows[:HEAD_ROWS]) if used_width(row)]
        if not self.filled:
            raise InputError(say("The file is empty."))
        judged = judged_columns(max(used_width(rows[i]) for i in self.filled))
        self.cells = {
            i: {j: spelling.read(rows[i][j]) if j < len(rows[i]) else Cell("gap") for j in judged} for i in self.filled
        }
        counts = {i: sum(cell.kind == "number" for cell in self.cells[i].values()) for i in self.filled}
        richest = sorted(counts.values())[-min(3, (len(counts) + 1) // 2)]
        self.body = [i for i in self.filled if counts[i] and 2 * counts[i] > richest]
        self.units: dict[int, str] = {}
        for j in judged:
            cells = [self.cells[i][j] for i in self.body]
            numbers = [cell.unit for cell in cells if cell.kind == "number"]
            if numbers and len(numbers) >= sum(cell.kind == "word" for cell in cells):
                self.units[j] = Counter(reversed(numbers)).most_common(1)[0][0]
        self._numbers = {
            i: {
                j: cells[j].value
                for j, unit in self.units.items()
                if cells[j].kind == "number" and cells[j].unit in ("", unit)
            }
            for i, cells in self.cells.items()
        }

    def numbers(self, i: int) -> dict[int, float]:
        return self._numbers[i]

    def words(self, i: int) -> int:
        return sum(self.cells[i][j].kind in ("word", "number") for j in self.units) - len(self.numbers(i))

    def spans(self, i: int) -> bool:
        """Whether the row reaches across the table, as a header does and a title does not."""
        row = self.rows[i]
        count = sum(j < len(row) and bool(row[j].strip()) for j in self.units)
        return 2 * count > len(self.units) or (2 * count == len(self.units) and count > 1)

    def is_header(self, i: int) -> bool:
        return self.spans(i) and self.words(i) >= max(len(self.numbers(i)), 1)

    def first_data_row(self) -> int | None:
        numeric = [i for i in self.filled if len(self.numbers(i)) > self.words(i)]
        first = next((i for i in numeric if i in self.body), None)
        if first is None:
            return None
        headers = [i for i in self.filled if self.is_header(i)]
        # Under a header, a row with a number among its words is a sample with odd cells.
        above = [i for i in headers if i < first and not (self.numbers(i) and i - 1 in headers and 0 not in self.units)]
        later = next(
            (i for i in headers if i > first and (self._has_distinct_words(i) or self._ends_captions(i))), None
        )
        if later is not None and (before := sum(i < later for i in numeric)) < len(numeric) - before:
            # Settings such as "Points,1024", or a row of years between two rows of names, can look like data.
            among_headers = (
                before <= 2 and not self.numbers(later) and all(self.rows[i] != self.rows[later] for i in above)
            )
            annotates = self._codes_the_next(first, later) or self._ends_captions(later)
            named = len(self.units) > 2 and self.is_numeric_header(first) and not annotates
            if among_headers if above else not named:
                return next(i for i in numeric if i > later)
        if not above:
            return first
        # Rows with many gaps may stand between the header and the first full row.
        return next(i for i in self.filled if i > above[-1] and (self.numbers(i) or self._is_sparse_data(i)))

    def _codes_the_next(self, i: int, names: int) -> bool:
        """Whether the row only counts the columns that the next one names, or gives codes for some of them."""
        if names == i + 1 and self.names_every_column(names) and _filled(self.rows[names]) > _filled(self.rows[i]) + 1:
            return True
        row = self.rows[i]
        counted = [int(cell) for cell in row[1:] if cell.isdecimal() and len(cell) < 7]
        return (
            names == i + 1
            and len(counted) > 2
            and counted == list(range(counted[0], counted[0] + len(counted)))
            and counted[0] <= 2
        )

    def _ends_captions(self, i: int) -> bool:
        """Whether every row down to this one starts with a word, above a first column of numbers."""
        return 0 in self.units and all(self.cells[row][0].kind == "word" for row in self.filled if row <= i)

    def _has_distinct_words(self, i: int) -> bool:
        return 2 * len({self.rows[i][j] for j in self.units if j < len(self.rows[i])}) > len(self.units)

    def _is_sparse_data(self, i: int) -> bool:
        return len(self.numbers(i)) >= self.words(i) and not self.has_only_units(i)

    def has_only_units(self, i: int) -> bool:
        """A row of dashes, which says that no column has a unit, is not a sample with every value missing."""
        return all(
            vocabulary.UNIT.fullmatch(cell.strip()) for cell in self.rows[i] if cell.strip()
        ) and not self.numbers(i)

    def is_numeric_header(self, i: int) -> bool:
        below = [Line(self.rows[k], self.numbers(k)) for k in self.body if k > i][:30]
        return self.words(i) > 1 or names_columns(Line(self.rows[i], self.numbers(i)), below)

    def names_every_column(self, i: int) -> bool:
        names = [self.rows[i][j].strip() if j < len(self.rows[i]) else "" for j in self.units]
        return 4 * len(set(names) - {""}) >= 3 * len(names) or len(names) == 1


def find_layout(rows: list[list[str]], spelling: Spelling, options: ImportOptions) -> Layout:
    skipped = options.skip_rows or 0
    head = _Head([[]] * skipped + rows[skipped:], spelling)
    start, numeric_header = head.first_data_row(), False
    if start is None:
        top = max(head.filled[:20], key=lambda i: _filled(rows[i]))
        header, start = [top], top + 1
    else:
        header = _header_above(head, start)
        if not any(map(head.names_every_column, header)) and head.is_numeric_header(start):
            header, start, numeric_header = [*header, start], start + 1, True
    if options.header_rows is not None:
        top = head.filled[0] if options.skip_rows is not None else min([*header, start])
        header, numeric_header = [i for i in head.filled if i >= top][: options.header_rows], False
        start = header[-1] + 1 if header else top
    body = [rows[i] for i in head.body if i >= start] or [rows[i] for i in head.filled if i >= start] or [[]]
    units_row = header[-1] if len(header) > 1 and _is_units(head, header[-1], header[-2]) else None
    naming = [rows[i] for i in header if i != units_row]
    # A survey tool ends its header in a row of JSON, and starts it with the questions' short names.
    naming = naming[:1] if len(naming) > 1 and naming[-1][-1].startswith('{"') else naming
    length, used = median_low(map(len, body)), median_low(map(used_width, body))
    if len(naming) == 1 and naming[0][0].startswith("#") and (naming[0][0] != "#" or len(naming[0]) > length):
        first = naming[0][0].removeprefix("# ") if naming[0][0] != "#" else None
        naming = [[*([first] if first else []), *naming[0][1:]]]
    short_by = used - len(naming[0]) if len(naming) == 1 and used == length and naming[0][0].strip() else 0
    row_names = short_by == 1 and _has_row_names(body)
    if row_names:
        naming = [["", *naming[0]]]
    # Rows far longer than their header have stray separators, and are refused when they are read.
    stray = short_by > 1 and not options.transpose and len(naming[0]) > 1 and not head.numbers(header[0])
    width = len(naming[0]) if stray else max([length, *map(len, naming)])
    width = max(width, *map(used_width, body)) if options.transpose else width
    return Layout(tuple(header), start, width, column_names(naming, width), units_row, numeric_header, row_names)


def _has_row_names(body: list[list[str]]) -> bool:
    """R leaves its column of row names out of the header. They are unique, and never measurements."""
    first = [row[0] for row in body]
    return len(set(first)) == len(first) and not all(re.fullmatch(r"-?\d+[.,]\d+", cell) for cell in first)


def _header_above(head: _Head, start: int) -> list[int]:
    above = [i for i in head.filled if i < start]
    header: list[int] = []
    if len(above) > 1 and head.has_only_units(above[-1]) and head.is_header(above[-2]):
        header.append(above.pop())

    def heads(depth: int) -> bool:
        """A row with only a few words, under one that names every column, tells some of those columns apart."""
        row, sparse = above[-depth], len(above) > depth and above[-depth - 1] == above[-depth] - 1
        return head.is_header(row) or (sparse and head.words(row) > 0 and not head.numbers(row) and heads(depth + 1))

    while above and heads(1) and (not header or header[0] - above[-1] <= 2):
        header.insert(0, above.pop())
    if header and len(above) > 1 and above[-1] in head.body and head.is_header(above[-2]):
        header[:0] = [above.pop(-2), above.pop()]
    while header and above and header[0] - above[-1] == 1:
        names = [cell for cell in head.rows[header[0]] if cell.strip()]
        # Merged cells above repeated names, or above a row that leaves the first columns unnamed.
        completes = len(set(names)) < len(names) or not head.rows[header[0]][0].strip()
        if not completes or _filled(head.rows[above[-1]]) < 2:
            break
        header.insert(0, above.pop())
    if not header and above and sum(any(map(str.isalpha, cell)) for cell in head.rows[above[-1]]) > 1:
        header = above[-1:]
    return header


def _is_units(head: _Head, i: int, above: int) -> bool:
    cells = [head.rows[i][j].strip() for j in head.units if j < len(head.rows[i]) and head.rows[i][j].strip()]
    return head.spans(above) and 2 * sum(bool(vocabulary.UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def _spread_right(left: str, cell: str) -> str:
    """A merged cell has its text in its first column only."""
    return cell or left


def column_names(rows: list[list[str]], width: int) -> list[str]:
    """From the header row that tells most columns apart, the lower on a tie; from all of them where that fails."""
    rows = [[" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in rows]
    if len(rows) < 2:
        return rows[0] if rows else [""] * width
    best = max(reversed(rows), key=lambda row: len(set(row) - {""}))
    names = [name or next((row[j] for row in reversed(rows) if row[j]), "") for j, name in enumerate(best)]
    if len(set(filter(None, names))) == len(list(filter(None, names))):
        return names
    lowest = max(at for at, row in enumerate(rows) if row is best)
    merged = [list(accumulate(row, _spread_right)) if at <= lowest else row for at, row in enumerate(rows[:-1])]
    # A layer that says the same of every column, such as a weather station's name, tells none apart.
    merged = [row for row in merged if len(set(dropwhile(operator.not_, row[1:]))) > 1] or merged
    return [
        " ".join(dict.fromkeys(filter(None, cells))) if names[j] else ""
        for j, cells in enumerate(zip(*merged, rows[-1], strict=True))
    ]
