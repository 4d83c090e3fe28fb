"""Splitting delimited text into cells: through pyarrow where a slab is regular, else line by line."""

import csv
import re

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
from msgspec import Struct

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import Mark
from pcaviewer.files.formats.batches import PLAIN_GAPS, Batch, ColumnBatch, FlatBatch, Rows
from pcaviewer.files.formats.text_source import count_byte

SPACES, WIDE_SPACES = " ", "  "
# pyarrow's reader pays for each column of each block; past this width, splitting lines is faster.
MOST_ARROW_COLUMNS = 1000
# It goes over a block once for each column, which is a quarter faster if the block stays in the processor's cache.
_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN = 500_000, 4000
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 30, 300
_QUOTED_LINE = re.compile(rb'^"([^"\n]*(?:""[^"\n]*)*)"$', re.MULTILINE)


def find_delimiter(head: str) -> str:
    """One character, or `WIDE_SPACES` for aligned columns whose cells hold single spaces."""
    if declared := re.match(r'"?sep=(.)"?\n', head):
        return declared[1]
    filled = [line for line in head.split("\n", 400)[:400] if line.strip()]
    if len(tabs := {line.count("\t") for line in filled[:-1]}) == 1 and min(tabs) > 1:
        return "\t"
    commas = {re.sub(r'"[^"]*"', "", line).count(",") for line in filled[:_SAMPLE_LINES]}
    if len(commas) == 1 and re.search(r"[^\W\d],[^\W\d]", filled[0]) and not re.search("[\t;|]", "".join(filled[:3])):
        return ","
    # The lines that are richest in numbers are the body; titles and settings may outnumber them.
    counts = [len(re.findall(r"[\d.]+", line[:_SAMPLE_CHARACTERS])) for line in filled]
    enough = min(sorted(counts)[-3:], default=0) / 2
    body = [line for line, count in zip(filled, counts, strict=True) if count > enough or not enough]
    start = max(min(len(body) // 2, len(body) - _SAMPLE_LINES), 0)
    lines = [line[:_SAMPLE_CHARACTERS] for line in body[start : start + _SAMPLE_LINES]]
    bare = [re.sub(r'"[^"]*"', "q", line).strip(" ") for line in lines]
    common = [mark for mark in "\t;|, " if 3 * sum(mark in line for line in bare) > len(bare)]
    # A comma that only ever stands inside a number may be its decimal mark; any other mark outranks a space.
    if set(common) - {",", " "} or 2 * sum(bool(re.search(r"\D,|,\D|,\d+,|\.\d+,", line)) for line in bare) > len(bare):
        common = [mark for mark in common if mark != " "]
    elif " " in common:
        common = [" "]
    found = common[0] if common else ","
    if len(common) > 1:
        from clevercsv import Detector

        dialect = Detector().detect("\n".join(lines), delimiters=common)
        found = dialect.delimiter if dialect is not None and dialect.delimiter else found
    if found != SPACES:
        return found
    by_two = {len(re.split(" {2,}", line.strip())) for line in filled[:_SAMPLE_LINES]}
    return WIDE_SPACES if len(by_two) == 1 and by_two != {1} and '"' not in head else SPACES


def is_quoted_whole(head: bytes) -> bool:
    """As a spreadsheet saves a CSV file that it had opened into a single column."""
    lines = [line for line in head.split(b"\n", 30)[:30] if line]
    return len(lines) > 1 and all(
        _QUOTED_LINE.fullmatch(line) and re.search(rb"[,;\t].*[,;\t]", line) for line in lines
    )


def unquoted(slab: bytes) -> bytes:
    return _QUOTED_LINE.sub(lambda line: line[1].replace(b'""', b'"'), slab)


class Splitter(Struct, frozen=True):
    delimiter: str

    @property
    def _mark(self) -> str:
        return "\t" if self.delimiter == WIDE_SPACES else self.delimiter

    def _single_marks(self, slab: bytes) -> bytes:
        if self.delimiter not in (SPACES, WIDE_SPACES):
            return slab
        trimmed = b"\n".join(line.strip() for line in slab.split(b"\n"))
        return re.sub(rb"[ \t]{2,}|\t", self._mark.encode(), trimmed)

    def rows(self, slab: bytes, first_line: int) -> Rows:
        lines = [line + "\n" for line in self._single_marks(slab).decode().split("\n")[:-1]]
        reader = csv.reader(lines, delimiter=self._mark, skipinitialspace=self._mark != " ")
        rows, done = Rows([], []), 0
        try:
            for cells in reader:
                if reader.line_num > done + 1 or (cells and cells[-1].endswith("\n")):
                    self._check_quotes(lines[done : reader.line_num], cells)
                rows.cells.append(cells)
                rows.lines.append(first_line + done)
                done = reader.line_num
        except csv.Error as error:
            line = first_line + done
            if '"' not in lines[done]:
                raise InputError(
                    say("Line {line} has a cell that is too long to be part of a table.", line=line)
                ) from error
            raise InputError(say('Line {line} opens a quote (") that is never closed.', line=line)) from error
        return rows

    def _check_quotes(self, lines: list[str], cells: list[str]) -> None:
        """A cell may run over several lines, but not swallow rows on its way to some later quote."""
        next(csv.reader(lines, delimiter=self._mark, skipinitialspace=True, strict=True))
        inner = (line for cell in cells for line in cell.split("\n")[1:])
        if self._mark != " " and any(line.count(self._mark) >= max(len(cells) - 1, 2) for line in inner):
            raise csv.Error

    def regular(self, slab: bytes, lines: Ints, width: int, text: frozenset[int], decimal: Mark) -> Batch | None:
        """The slab as a batch if every line is one row of this width."""
        slab = self._single_marks(slab)
        quotes = count_byte(slab, b'"')
        if quotes % 2:
            return None
        if quotes and self._mark != " " and b' "' in slab:
            slab = self._without_spaces_before_quotes(slab)
        if width > MOST_ARROW_COLUMNS:
            return None if b'"' in slab else self._split(slab, lines, width)
        names, small = [str(column) for column in range(width)], max(_BLOCK_BYTES, width * _BLOCK_BYTES_A_COLUMN)
        # The second try is in one block, since the first also fails on a line that is longer than its blocks.
        for as_text, block_size in ((text, small), (range(width), len(slab) + 1)):
            try:
                table = arrow_csv.read_csv(
                    pa.BufferReader(slab),
                    arrow_csv.ReadOptions(column_names=names, block_size=block_size, use_threads=False),
                    arrow_csv.ParseOptions(delimiter=self._mark, ignore_empty_lines=False),
                    arrow_csv.ConvertOptions(
                        column_types={name: pa.string() if int(name) in as_text else pa.float64() for name in names},
                        null_values=list(PLAIN_GAPS),
                        decimal_point=decimal,
                        check_utf8=False,
                    ),
                )
            except pa.ArrowInvalid:
                continue
            return ColumnBatch(table.combine_chunks().columns, lines) if table.num_rows == len(lines) else None
        return None

    def _without_spaces_before_quotes(self, slab: bytes) -> bytes:
        """pyarrow takes a quote for one only at the very start of its cell."""
        opening = rb"(?:^|(?<=[\n" + re.escape(self._mark.encode()) + rb'])) *("[^"]*(?:""[^"]*)*")'
        return re.sub(opening, rb"\1", slab)

    def _split(self, slab: bytes, lines: Ints, width: int) -> FlatBatch | None:
        codes = np.frombuffer(slab, np.uint8)
        is_end = codes == ord(self._mark)
        is_end |= codes == ord("\n")
        ends = np.flatnonzero(is_end)
        if len(ends) != len(lines) * width or (codes[ends[width - 1 :: width]] != ord("\n")).any():
            return None
        # Once the marks are gone, each cell ends as many bytes earlier as there were cells before it.
        offsets = np.arange(-1, len(ends), dtype=np.int32)
        offsets[0], offsets[1:] = 0, np.subtract(ends, offsets[1:], out=ends)
        cells = codes[np.logical_not(is_end, out=is_end)]
        return FlatBatch(pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(cells)), lines)
