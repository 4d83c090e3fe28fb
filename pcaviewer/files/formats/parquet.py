"""Reading Parquet files."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as parquet

from pcaviewer.base.arrays import sample_positions
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress
from pcaviewer.base.threads import map_ahead
from pcaviewer.engine.data.sample import rows_to_sample
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats.batches import text_array
from pcaviewer.files.formats.cells import HEAD_ROWS, Cells, NamedColumns, SampledCells

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
_FEWEST_GROUPS, _MOST_GROUPS = 8, 12


@contextmanager
def _opened(path: Path) -> Iterator[parquet.ParquetFile]:
    try:
        with parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file:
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
    """A group of rows can only be read from its start. With few groups, each is read through and thinned out."""
    with _opened(path) as file:
        schema, n = file.schema_arrow, file.metadata.num_rows
        sizes = {at: size for at in range(file.num_row_groups) if (size := file.metadata.row_group(at).num_rows)}
    if (wanted := rows_to_sample(n, len(schema))) is None:
        return None
    groups = [list(sizes)[at] for at in np.linspace(0, len(sizes) - 1, min(len(sizes), _MOST_GROUPS), dtype=int)]
    reached = sum(sizes[group] for group in groups)

    def rows_of(group: int) -> tuple[pa.RecordBatch, list[pa.RecordBatch]]:
        """Its first rows, and its sampled ones."""
        count = max(wanted * sizes[group] // reached, 1)
        with _opened(path) as file:
            if len(groups) >= _FEWEST_GROUPS:
                first = next(file.iter_batches(max(count, HEAD_ROWS), [group], use_threads=False))
                return first[:HEAD_ROWS], [first[:count]]
            first = next(parts := file.iter_batches(row_groups=[group]))
            return first[:HEAD_ROWS], [_thinned(part, count / sizes[group]) for part in chain([first], parts)]

    def cells(parts: list[pa.RecordBatch]) -> Cells:
        whole = pa.Table.from_batches(parts).combine_chunks()
        return _cells(schema, whole.to_batches, whole.num_rows, options, no_progress)

    found = list(map_ahead(rows_of, groups))
    head, sampled = found[0][0], [part for _, parts in found for part in parts]
    return SampledCells(cells([head]), cells([head, *sampled]), sum(part.num_rows for part in sampled), n)


def _thinned(part: pa.RecordBatch, share: float) -> pa.RecordBatch:
    no_progress(0)
    rows = sample_positions(part.num_rows, round(share * part.num_rows)).astype(np.int64)
    return part.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows)]))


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
