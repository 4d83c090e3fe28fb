"""Reading data that a program hands over: a data frame or an array."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Column, Table
from pcaviewer.files import limits
from pcaviewer.files.cells.spelling import Spelling

_NAME = "data"


def read_in_memory(data: Any, options: ImportOptions, names: Sequence[str] | None = None) -> Table:
    """`names` are for the columns of an array. All of an array's columns are variables."""
    if hasattr(data, "columns"):
        return _read_frame(data, options)
    try:
        values = np.ma.filled(data.astype(float), np.nan) if np.ma.isMaskedArray(data) else np.asarray(data)
        values = values.astype(np.float64, casting="same_kind" if values.dtype.kind == "c" else "unsafe")
    except (TypeError, ValueError) as error:
        raise InputError(say("The array must hold real numbers only ({reason}).", reason=str(error))) from error
    values = values.T if options.transpose else values
    if values.ndim != 2 or not values.size:
        raise InputError(say("The array must have rows and columns, but its shape is {shape}.", shape=values.shape))
    limits.check_shape(*values.shape)
    names = [f"V{j + 1}" for j in range(values.shape[1])] if names is None else names
    if len(names) != values.shape[1]:
        raise InputError(
            say(
                "The array has {count} columns, but the analysis has {p} variables.",
                count=values.shape[1],
                p=len(names),
            )
        )
    notices = []
    gaps = np.isinf(values)
    for code in Spelling(".", options.missing_codes).missing_numbers:
        gaps |= values == code
    if gaps.any():
        rows, columns = np.nonzero(gaps)
        values[rows, columns] = np.nan
        where = listing([names[j] for j in np.unique(columns)])
        notices.append(
            Notice(
                "gap-codes",
                say_n("Read {n} cell as a gap: {where}.", "Read {n} cells as gaps: {where}.", len(rows), where=where),
            )
        )
    return Table(
        _NAME,
        values,
        tuple(Column(name, "variable", values[:, j], slot=j) for j, name in enumerate(names)),
        tuple(notices),
        read_as=options,
    )


def _read_frame(frame: Any, options: ImportOptions) -> Table:
    import pandas as pd
    import pyarrow as pa

    from pcaviewer.files.formats.columnar import read_columns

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
    return read_columns(_NAME, names, lambda: iter([arrays]), len(frame), options, [])
