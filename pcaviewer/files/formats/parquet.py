"""Reading Parquet files."""

import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as parquet

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats.batches import text_array
from pcaviewer.files.formats.cells import Cells, NamedColumns

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")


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
        names, n = file.schema_arrow.names, file.metadata.num_rows
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    limits.check_streamed_shape(n, len(names), options.transpose)
    order = sorted(range(len(names)), key=lambda j: names[j] not in index)

    # pandas keeps an evenly spaced index as its first number and its step.
    spaced = [one for one in index if isinstance(one, dict) and (one["name"] or (one["start"], one["step"]) != (0, 1))]

    def parts() -> Iterator[list[pa.Array]]:
        done = 0
        with _opened(path) as file:
            for part in file.iter_batches(max(2_000_000 // max(len(names), 1), 1000)):
                progress(done / n)
                rows = np.arange(done, done := done + part.num_rows)
                counted = (text_array(map(str, (one["start"] + one["step"] * rows).tolist())) for one in spaced)
                yield [*counted, *(part.column(j) for j in order)]

    labels = frozenset(range(len(spaced) + sum(name in index for name in names)))
    shown = [str(one["name"] or "") for one in spaced] + [
        "" if _UNNAMED_INDEX.fullmatch(names[j]) else names[j] for j in order
    ]
    yield Cells(NamedColumns(shown, parts, n, labels), options, [Notice("read-as", say("Read as Parquet."), "info")])
