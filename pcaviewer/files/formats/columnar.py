"""Reading tables whose columns already have types: Parquet files and data frames."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table
from pcaviewer.files import limits
from pcaviewer.files.cells.batches import ColumnBatch, Rows
from pcaviewer.files.cells.collect import collect
from pcaviewer.files.cells.kinds import code_columns, wordy_columns
from pcaviewer.files.layout.grid import Grid, read_grid, settle_decimal
from pcaviewer.files.meaning.assemble import Body, assemble, spelling_for
from pcaviewer.files.meaning.suggest import is_identifier

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")


def read_parquet(path: Path, options: ImportOptions, progress: Progress) -> Table:
    import pyarrow.parquet as parquet

    try:
        with parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file:
            names, n = file.schema_arrow.names, file.metadata.num_rows
            limits.check_shape(n, len(names), None if options.transpose else limits.MOST_STREAMED_CELLS)
            index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
            order = sorted(range(len(names)), key=lambda j: names[j] not in index)

            def parts() -> Iterator[list[pa.Array]]:
                done = 0
                for part in file.iter_batches(max(2_000_000 // max(len(names), 1), 1000)):
                    progress(done / n)
                    done += part.num_rows
                    yield [part.column(j) for j in order]

            text = frozenset(place for place, j in enumerate(order) if names[j] in index)
            shown = ["" if _UNNAMED_INDEX.fullmatch(names[j]) else names[j] for j in order]
            return read_columns(
                path.name, shown, parts, n, options, [Notice("read-as", say("Read as Parquet."), "info")], text
            )
    except pa.ArrowException as error:
        if isinstance(error, MemoryError):
            raise
        raise InputError(say("The Parquet file is damaged ({reason}).", reason=str(error))) from error


def read_columns(
    name: str,
    names: list[str],
    parts: Callable[[], Iterator[list[pa.Array]]],
    n: int,
    options: ImportOptions,
    notices: list[Notice],
    labels: frozenset[int] = frozenset(),
) -> Table:
    """`parts` yields the same columns for one run of rows after another."""
    if not n or not names:
        raise InputError(say("The table is empty: it has no rows of data."))
    if options.transpose:
        rows = [names, *(list(row) for part in parts() for row in zip(*map(_texts, part), strict=True))]
        return read_grid(name, Grid.of(Rows(rows, list(range(1, len(rows) + 1)))), options, notices)

    def batches(text: frozenset[int]) -> Iterator[ColumnBatch]:
        done = 1
        for part in parts():
            columns = [pa.chunked_array([_plain(column, j in text)]) for j, column in enumerate(part)]
            yield ColumnBatch(columns, np.arange(done, done := done + len(part[0])))

    top = [column.slice(0, 1000) for column in next(parts())]
    if options.earlier_decimal:
        typed = [_texts(column) for column in top if not _is_number(column)]
        options = settle_decimal([list(row) for row in zip(*typed, strict=True)], options, notices)
    spelling = spelling_for(options)
    text = labels | {j for j, column in enumerate(top) if _is_text(column)}
    sample = ColumnBatch(
        [pa.chunked_array([_plain(column, j in text)]) for j, column in enumerate(top)], np.arange(len(top[0]))
    )
    text |= wordy_columns(collect([sample], len(names), text, len(top[0]), spelling))
    integers = frozenset(j for j, column in enumerate(top) if _has_exact_digits(column) or is_identifier(names[j]))
    body = Body(names, batches, n, text, spelling, notices, typed_by_hand=False, integers=integers)
    return assemble(name, body, options)


def _is_number(column: pa.Array) -> bool:
    return bool(
        pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)
    )


def _has_exact_digits(column: pa.Array) -> bool:
    return bool(pa.types.is_integer(column.type) or (pa.types.is_decimal(column.type) and not column.type.scale))


def _is_text(column: pa.Array) -> bool:
    """Whether the type alone, or digits such as `007`, settle that the column is no variable."""
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return bool(code_columns([[cell, ""] for cell in _texts(column)], 2))
    return not _is_number(column)


def _texts(column: pa.Array) -> list[str]:
    if pa.types.is_timestamp(column.type):
        # Nanoseconds would need pandas, which a frozen build lacks.
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    return ["" if cell is None else str(cell) for cell in column.to_pylist()]


def _plain(column: pa.Array, as_text: bool) -> pa.Array:
    if _is_number(column) and not as_text:
        return column.cast(pa.float64(), safe=False)
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.array(_texts(column), pa.string())
