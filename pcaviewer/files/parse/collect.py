"""Gathering batches of cells into one matrix of numbers and columns of text."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats, Ints, Mask, Strings
from pcaviewer.engine.data.table import Labels
from pcaviewer.files.formats.batches import MOST_TYPED_CELLS, PLAIN_GAPS, Batch, FlatBatch, NumberBatch, index_array
from pcaviewer.files.parse.spelling import Cell, Kind, Spelling

_PLAIN_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"


class OddCells(Struct, frozen=True, eq=False, dict=True):
    """The cells of numeric columns that are not plain numbers or plain gaps. Each spelling is read once."""

    rows: Ints
    slots: Ints
    codes: Ints
    spellings: Strings
    readings: list[Cell]

    @staticmethod
    def none() -> "OddCells":
        nowhere = np.empty(0, dtype=np.int32)
        return OddCells(nowhere, nowhere, nowhere, np.empty(0, dtype=object), [])

    def moved(self, rows: Ints, slots: Ints) -> "OddCells":
        """To these places. A cell goes if its row or slot is −1."""
        return OddCells(rows, slots, self.codes, self.spellings, self.readings).where((rows >= 0) & (slots >= 0))

    def joined(self, other: "OddCells") -> "OddCells":
        spellings = Labels.of([*self.spellings, *other.spellings])
        readings = dict(zip(spellings.strings(), [*self.readings, *other.readings], strict=True))
        return OddCells(
            np.append(self.rows, other.rows),
            np.append(self.slots, other.slots),
            spellings.codes[np.append(self.codes, other.codes + len(self.spellings))],
            spellings.levels,
            list(readings.values()),
        )

    def where(self, which: Mask) -> "OddCells":
        return OddCells(self.rows[which], self.slots[which], self.codes[which], self.spellings, self.readings)

    def of_kind(self, kind: Kind) -> Mask:
        return np.array([cell.kind == kind for cell in self.readings], dtype=bool)[self.codes]

    @cached_property
    def units(self) -> Labels:
        return Labels.of(cell.unit for cell in self.readings).take(self.codes)


class Collected(Struct, frozen=True, eq=False):
    """`numeric[slot]` is the file's column for each column of `values`."""

    values: Floats
    numeric: Ints
    text: dict[int, Labels]
    odd: OddCells
    lines: Ints
    typed: Labels | None


def collect(
    batches: Iterable[Batch],
    width: int,
    text: frozenset[int],
    most_rows: int,
    spelling: Spelling,
    on_disk: bool = False,
    keep_typed: bool = True,
) -> Collected:
    collector = _Collector(width, text, storage.empty((most_rows, width - len(text)), on_disk), spelling, keep_typed)
    for batch in batches:
        collector.add(batch)
    return collector.finish()


def _labels(cells: pa.ChunkedArray) -> Labels:
    encoded = pc.dictionary_encode(cells.cast(pa.large_string()).combine_chunks(), null_encoding="encode")
    # For a column of identifiers, the hash table that was just freed is as large as the strings to come.
    pa.default_memory_pool().release_unused()
    levels = encoded.dictionary
    # In pieces, because the conversion holds the GIL.
    pieces = (text or "" for start in range(0, len(levels), 50_000) for text in levels.slice(start, 50_000).to_pylist())
    labels = Labels(np.from_dlpack(encoded.indices).astype(np.int32), np.fromiter(pieces, object, len(levels)))
    if levels.null_count or any(text != text.strip() for text in labels.levels):
        return Labels.of(map(str.strip, labels.levels)).take(labels.codes)
    return labels


def _copy_floats(array: pa.Array, target: Floats) -> None:
    """Straight from the buffers: pyarrow's own conversion imports pandas, which takes longer than most files."""
    validity, data = array.buffers()
    span = slice(array.offset, array.offset + len(array))
    target[...] = np.frombuffer(data, np.float64, span.stop)[span].reshape(target.shape)
    if array.null_count:
        valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[span]
        target[valid.reshape(target.shape) == 0] = np.nan


class _Collector:
    def __init__(self, width: int, text: frozenset[int], values: Floats, spelling: Spelling, keep_typed: bool) -> None:
        self.width, self.spelling = width, spelling
        self.is_numeric = np.ones(width, dtype=bool)
        self.is_numeric[list(text)] = False
        self.numeric = np.flatnonzero(self.is_numeric)
        self.values = values
        self.text: dict[int, list[pa.Array]] = {column: [] for column in sorted(text)}
        self.count = 0
        self.lines: list[Ints] = [np.empty(0, np.int32)]
        self.odd: list[Ints] = [np.empty((3, 0), np.int32)]
        self.codes: dict[str, int] = {}
        self.readings: list[Cell] = []
        self.typed: list[pa.Array] | None = [] if keep_typed else None

    def add(self, batch: Batch) -> None:
        n = len(batch.lines)
        if not n:
            return
        target = self.values[self.count : self.count + n]
        if isinstance(batch, FlatBatch):
            starts = np.arange(n) * self.width
            for column, parts in self.text.items():
                parts.append(batch.cells.take(index_array(starts + column)))
            cells = batch.cells.filter(_mask(np.tile(self.is_numeric, n))) if self.text else batch.cells
            self._read(cells, target, 0)
            small = self.typed is not None and (self.count + n) * self.width <= MOST_TYPED_CELLS
            self.typed = [*(self.typed or []), cells] if small else None
        elif isinstance(batch, NumberBatch):
            self._add_numbers(batch, target)
            self.typed = None
        else:
            for column, parts in self.text.items():
                parts += batch.columns[column].cast(pa.string()).chunks
            for slot, column in enumerate(self.numeric.tolist()):
                chunked = batch.columns[column]
                cells = chunked.chunk(0) if chunked.num_chunks == 1 else chunked.combine_chunks()
                if pa.types.is_float64(cells.type):
                    _copy_floats(cells, target[:, slot])
                else:
                    self._read(cells, target[:, slot : slot + 1], slot)
            self.typed = None
        self.lines.append(batch.lines.astype(np.int32))
        self.count += n

    def _add_numbers(self, batch: NumberBatch, target: Floats) -> None:
        columns = np.flatnonzero(batch.is_text) % self.width
        places = (np.cumsum(batch.is_text, dtype=np.int32) - 1).reshape(batch.is_text.shape)
        for column, parts in self.text.items():
            parts.append(batch.text.take(index_array(places[:, column])))
        target[...] = batch.numbers[:, self.numeric]
        rows, slots = np.nonzero(batch.is_text[:, self.numeric])
        if len(values := np.empty(len(rows))):
            at, codes = self._parse(batch.text.filter(_mask(self.is_numeric[columns])), values)
            target[rows, slots] = values
            self._note_odd(target, rows[at], slots[at], codes, 0)

    def _read(self, cells: pa.Array, target: Floats, first_slot: int) -> None:
        if target.size:
            at, codes = self._parse(cells, target)
            rows, slots = np.divmod(at, target.shape[1])
            self._note_odd(target, rows, slots, codes, first_slot)

    def _parse(self, cells: pa.Array, target: Floats) -> tuple[Ints, Ints]:
        """Writes the plain numbers and gaps, and gives the positions and codes of the other cells."""
        plain = cells
        if self.spelling.decimal == ",":
            plain = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
        try:
            _copy_floats(plain.cast(pa.float64()), target)
        except pa.ArrowInvalid:
            is_plain = pc.match_substring_regex(plain, _PLAIN_NUMBER)
            _copy_floats(pc.if_else(is_plain, plain, pa.nulls(len(plain), plain.type)).cast(pa.float64()), target)
            others = pc.indices_nonzero(pc.invert(is_plain))
            is_gap = pc.match_substring_regex(cells.take(others), f"^({'|'.join(PLAIN_GAPS)})$")
            if len(positions := others.filter(pc.invert(is_gap))):
                encoded = pc.dictionary_encode(cells.take(positions))
                codes = np.array([self._code(text) for text in encoded.dictionary.to_pylist()])
                return np.from_dlpack(positions).astype(np.int64), codes[
                    np.from_dlpack(encoded.indices).astype(np.intp)
                ]
        return np.empty(0, np.int64), np.empty(0, np.int64)

    def _note_odd(self, target: Floats, rows: Ints, slots: Ints, codes: Ints, first_slot: int) -> None:
        if len(codes):
            distinct, each = np.unique(codes, return_inverse=True)
            target[rows, slots] = np.array([self.readings[code].value for code in distinct.tolist()])[each]
            self.odd.append(np.array([rows + self.count, slots + first_slot, codes], dtype=np.int32))

    def _code(self, text: str) -> int:
        code = self.codes.setdefault(text, len(self.codes))
        if code == len(self.readings):
            self.readings.append(self.spelling.read(text))
        return code

    def finish(self) -> Collected:
        rows, slots, codes = np.concatenate(self.odd, axis=1)
        values, typed = self.values[: self.count], None
        if self.typed and values.size:
            flat = _labels(pa.chunked_array(self.typed))
            typed = Labels(flat.codes.reshape(values.shape), flat.levels)
        return Collected(
            values,
            self.numeric,
            {column: _labels(pa.chunked_array(parts, pa.string())) for column, parts in self.text.items()},
            OddCells(rows, slots, codes, np.array(list(self.codes), dtype=object), self.readings),
            np.concatenate(self.lines),
            typed,
        )


def _mask(kept: Mask) -> pa.Array:
    """Filtering copies whole runs of cells, where taking would copy them one by one."""
    return pa.Array.from_buffers(pa.bool_(), len(kept), [None, pa.py_buffer(np.packbits(kept, bitorder="little"))])
