"""The cells of data that a program hands over: a data frame or an array."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Column, Labels
from pcaviewer.files import limits
from pcaviewer.files.formats.cells import Cells, Measurements, NamedColumns


def cells_in(data: Any, options: ImportOptions, names: Sequence[str] | None = None) -> Cells:
    """`names` are for the variables of an array."""
    if hasattr(data, "columns"):
        return Cells(_columns_of(data), options)
    values = measurements_in(data).values
    if names is None:
        return Cells(Measurements(values), options)
    if len(names) != (count := values.shape[0 if options.transpose else 1]):
        raise InputError(
            say("The array has {count} columns, but the analysis has {p} variables.", count=count, p=len(names))
        )
    if options.transpose:
        return Cells(Measurements(values, label=Column("variable", "label", text=Labels.of(names))), options)
    return Cells(Measurements(values, list(names)), options)


def measurements_in(data: Any) -> Measurements:
    try:
        values = np.ma.filled(data.astype(float), np.nan) if np.ma.isMaskedArray(data) else np.asarray(data)
        values = values.astype(np.float64, casting="same_kind" if values.dtype.kind == "c" else "unsafe")
    except (TypeError, ValueError) as error:
        raise InputError(say("The array must hold real numbers only ({reason}).", reason=str(error))) from error
    if values.ndim != 2 or not values.size:
        raise InputError(say("The array must have rows and columns, but its shape is {shape}.", shape=values.shape))
    return Measurements(values)


def _columns_of(frame: Any) -> NamedColumns:
    import pandas as pd

    limits.check_shape(*frame.shape)
    names, columns = [str(name) for name in frame.columns], [frame.iloc[:, j] for j in range(frame.shape[1])]
    if pd.api.types.is_string_dtype(frame.index) and len(frame):
        names, columns = [str(frame.index.name or ""), *names], [frame.index.to_series(), *columns]

    def arrow(column: Any) -> Any:
        column = column.sparse.to_dense() if isinstance(column.dtype, pd.SparseDtype) else column
        mixed = column.dtype == object or column.dtype.kind == "c"
        array = pa.array(column.astype("string") if mixed else column, from_pandas=True)
        return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array

    arrays = [arrow(column) for column in columns]
    return NamedColumns(names, lambda: iter([arrays]), len(frame))
