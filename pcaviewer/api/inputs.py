"""Paths, data frames and arrays as tables."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.files.reading import Fitted, read_in_memory, read_source
from pcaviewer.project.new_rows import read_new_rows, reading_for_new_rows

if TYPE_CHECKING:
    pass


def width_of(data: Any) -> int:
    return int(np.shape(data)[-1]) if np.ndim(data) else 0


def index_of(data: object, reading: ImportOptions) -> Any:
    return (
        getattr(data, "index", None) if hasattr(data, "columns") and not (reading.transpose or reading.pivot) else None
    )


def paths_in(data: object) -> list[Path]:
    listed = list(data) if isinstance(data, list | tuple) else [data]
    return (
        [Path(path) for path in listed if isinstance(path, str | PathLike)]
        if all(isinstance(path, str | PathLike) for path in listed)
        else []
    )


def table_of(data: object, reading: ImportOptions, names: Sequence[str] | None = None) -> tuple[Table, Any]:
    """Also the index that results should carry, if the data has one."""
    if paths := paths_in(data):
        return read_source(Source.of(paths, reading)), None
    return read_in_memory(data, reading, names), index_of(data, reading)


def new_rows_of(data: object, analysis: Analysis) -> tuple[Table, Any]:
    if paths := paths_in(data):
        return read_new_rows(paths, {}, analysis), None
    reading, columns = reading_for_new_rows(analysis, {}), list(analysis.source.positions)
    names = columns if width_of(data) == len(columns) else analysis.model.pipeline.inputs
    return read_in_memory(data, reading, names, Fitted(analysis.source, ())), index_of(data, reading)
