"""Reading Parquet files."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as parquet

from pcaviewer.base.arrays import Ints, spread_positions
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress
from pcaviewer.base.threads import map_ahead
from pcaviewer.engine.data.sample import rows_to_sample
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats.batches import index_array, text_array
from pcaviewer.files.formats.cells import HEAD_ROWS, Cells, NamedColumns, SampledCells

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
_FEWEST_GROUPS, _MOST_GROUPS = 8, 12
# Each column that is being read holds megabytes of pages, so a few at a time stay in the processor's cache.
_SHARES_OF_COLUMNS, _SAMPLING_BATCH = 8, 20_000


@contextmanager
def _opened(path: Path, metadata: parquet.FileMetaData | None = None) -> Iterator[parquet.ParquetFile]:
    try:
        with parquet.ParquetFile(path, metadata=metadata, buffer_size=1 << 16, pre_buffer=False) as file:
            yield file
    except pa.ArrowException as error:
        if isinstance(error, MemoryError):
            raise
        raise InputError(say("The Parquet file is damaged ({reason}).", reason=str(error))) from error


def read_parquet(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    with _opened(path) as file:
        schema, n = file.schema_arrow, file.metadata.num_rows
    limits.check_streamed_shape(n, len(schema), options.transpose)

    def batches() -> Iterator[pa.RecordBatch]:
        with _opened(path) as file:
            yield from file.iter_batches(max(2_000_000 // max(len(schema), 1), 1000))

    yield _cells(schema, batches, n, options, progress)


def sample_parquet(path: Path, options: ImportOptions) -> SampledCells | None:
    with _opened(path) as file:
        metadata, schema, n = file.metadata, file.schema_arrow, file.metadata.num_rows
    # Columns can only be asked for by name.
    if (wanted := rows_to_sample(n, len(schema))) is None or len(set(schema.names)) < len(schema):
        return None
    n_head, rows_in = _rows_to_read([metadata.row_group(at).num_rows for at in range(metadata.num_row_groups)], wanted)
    width = -(-len(schema) // _SHARES_OF_COLUMNS)
    shares = [schema.names[start : start + width] for start in range(0, len(schema), width)]

    def read(names: list[str]) -> list[pa.ChunkedArray]:
        with _opened(path, metadata) as file:
            parts = [part for group, rows in rows_in.items() for part in _taken(file, group, names, rows)]
            return list(pa.Table.from_batches(parts).combine_chunks().columns)

    whole = pa.Table.from_arrays(list(chain.from_iterable(map_ahead(read, shares))), schema=schema)
    head, both = (_cells(schema, part.to_batches, len(part), options, no_progress) for part in (whole[:n_head], whole))
    return SampledCells(head, both, len(whole) - n_head, n)


def _rows_to_read(sizes: list[int], wanted: int) -> tuple[int, dict[int, Ints]]:
    """How many rows the head has, and for some groups their rows. The first group's begin with the head.

    A group can only be read from its start. So many groups give their first rows, and few are read through.
    """
    filled = np.flatnonzero(sizes)
    groups = filled[np.linspace(0, len(filled) - 1, min(len(filled), _MOST_GROUPS), dtype=int)].tolist()
    reached, n_head, rows_in = sum(sizes[group] for group in groups), min(HEAD_ROWS, sizes[groups[0]]), {}
    for group in groups:
        start = n_head * (group == groups[0])
        left, count = sizes[group] - start, max(wanted * sizes[group] // reached, 1)
        sampled = spread_positions(min(left, count) if len(groups) >= _FEWEST_GROUPS else left, count)
        rows_in[group] = np.append(np.arange(start), start + sampled)
    return n_head, rows_in


def _taken(file: parquet.ParquetFile, group: int, names: list[str], rows: Ints) -> Iterator[pa.RecordBatch]:
    for part in file.iter_batches(min(int(rows[-1]) + 1, _SAMPLING_BATCH), [group], names, use_threads=False):
        no_progress(0)
        yield part.take(index_array(rows[rows < len(part)]))
        if not len(rows := rows[rows >= len(part)] - len(part)):
            return


def _cells(
    schema: pa.Schema,
    batches: Callable[[], Iterable[pa.RecordBatch]],
    n: int,
    options: ImportOptions,
    progress: Progress,
) -> Cells:
    names, index = schema.names, (schema.pandas_metadata or {}).get("index_columns", [])
    order = sorted(range(len(names)), key=lambda j: names[j] not in index)

    # pandas keeps an evenly spaced index as its first number and its step.
    spaced = [one for one in index if isinstance(one, dict) and (one["name"] or (one["start"], one["step"]) != (0, 1))]

    def parts() -> Iterator[list[pa.Array]]:
        done = 0
        for part in batches():
            progress(done / n)
            rows = np.arange(done, done := done + part.num_rows)
            counted = (text_array(map(str, (one["start"] + one["step"] * rows).tolist())) for one in spaced)
            yield [*counted, *(part.column(j) for j in order)]

    labels = frozenset(range(len(spaced) + sum(name in index for name in names)))
    shown = [str(one["name"] or "") for one in spaced] + [
        "" if _UNNAMED_INDEX.fullmatch(names[j]) else names[j] for j in order
    ]
    return Cells(NamedColumns(shown, parts, n, labels), options, [Notice("read-as", say("Read as Parquet."), "info")])
