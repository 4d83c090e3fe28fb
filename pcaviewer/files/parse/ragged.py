"""Rows with too many or too few cells."""

from pcaviewer.base.language import say, say_n, shorten
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.files.formats.batches import FlatBatch, Rows
from pcaviewer.files.parse.header import used_width
from pcaviewer.files.parse.spelling import Spelling
from pcaviewer.files.parse.stray_rows import line_list


class TooManyCells(InputError):
    """In a row of data, which may also be that of a second, wider table."""


class RowFitter:
    """Brings rows to the table's width. A row of data with cells beyond it cannot be trusted, and is refused."""

    def __init__(self, names: list[str], spelling: Spelling, delimiter: str | None) -> None:
        self._width, self._spelling = len(names), spelling
        self._named = used_width(names) or len(names)
        self._aligned = delimiter is not None and not delimiter.strip(" ")
        self._short: set[int] = set()
        self._remarks: dict[int, str] = {}

    def _is_data(self, row: list[str]) -> bool:
        """As against a sentence, which may mention a number too."""
        cells = [self._spelling.read(cell) for cell in row]
        numbers = sum(cell.kind == "number" and not cell.unit for cell in cells)
        return numbers > 0 and sum(cell.kind == "word" for cell in cells) < max(4 * numbers, 5)

    def _ends_in_a_remark(self, row: list[str]) -> bool:
        """Between spaces, words after a full row of numbers. A name with a space in it would push a number there."""
        kinds = [self._spelling.read(cell).kind for cell in row]
        return self._aligned and "word" not in kinds[1 : self._width] and set(kinds[self._width :]) == {"word"}

    def _fitted(self, row: list[str], line: int) -> list[str]:
        too_long = len(row) > self._width and used_width(row) > self._width
        if not (too_long or len(row) < self._named):
            return row
        if not self._is_data(row):
            return [" ".join(row)] if too_long or self._aligned else row
        if too_long and self._ends_in_a_remark(row):
            self._remarks[line] = " ".join(row[self._width :])
            return row[: self._width]
        if too_long:
            raise TooManyCells(
                say(
                    "Line {line} has {count} cells, but the table has {width} columns. "
                    "Look for a stray separator there, or put quotes around a cell that contains one.",
                    line=line,
                    count=used_width(row),
                    width=self._width,
                )
            )
        self._short.add(line)
        return [] if self._aligned else row

    def fit(self, rows: Rows) -> FlatBatch:
        fitted = list(map(self._fitted, rows.cells, rows.lines))
        kept = [i for i, row in enumerate(fitted) if row or not rows.cells[i]]
        return Rows([fitted[i] for i in kept], [rows.lines[i] for i in kept]).flat(self._width)

    def notices(self) -> list[Notice]:
        text = say(
            "Remarks after the last column, such as “{remark}”, were not read (lines {lines}).",
            remark=shorten(next(iter(self._remarks.values()), "")),
            lines=line_list(sorted(self._remarks)),
        )
        return [Notice("remarks", text)] * bool(self._remarks) + self._short_rows()

    def _short_rows(self) -> list[Notice]:
        count, lines = len(self._short), line_list(sorted(self._short))
        if count and self._aligned:
            text = say_n(
                "Left out {n} line with too few cells (line {lines}): between spaces, a gap has no place. Write NA "
                "there.",
                "Left out {n} lines with too few cells (lines {lines}): between spaces, a gap has no place. Write NA "
                "there.",
                count,
                lines=lines,
            )
        else:
            text = say_n(
                "{n} line has too few cells (line {lines}). Its last columns were taken as gaps.",
                "{n} lines have too few cells (lines {lines}). Their last columns were taken as gaps.",
                count,
                lines=lines,
            )
        return [Notice("short-rows", text, "warning")] if count else []
