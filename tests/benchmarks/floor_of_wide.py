"""The least that pyarrow and numpy can do with the wide table, whose layout is known here.

Nothing is checked or reported. It finds every axis, and with `count` it also calls pcaviewer's count of components.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

ROWS, COLUMNS = 200, 20_000


def parse(row, line):
    # From buffers, since pyarrow's own conversions import pandas.
    span = np.array([line.index(b",") + 1, len(line) - 1], np.int32)
    cells = pc.split_pattern(pa.StringArray.from_buffers(1, pa.py_buffer(span), pa.py_buffer(line)), ",").values
    values[row] = np.from_dlpack(cells.cast(pa.float64()))


path, values = Path(sys.argv[1]), np.empty((ROWS, COLUMNS))
with path.open("rb") as file, ThreadPoolExecutor(2) as pool:
    names = file.readline().decode().strip().split(",")[1:]
    list(pool.map(parse, range(ROWS), file))
values -= values.mean(axis=0)
values /= np.sqrt(np.einsum("ij,ij->j", values, values))
squares, vectors = np.linalg.eigh(values @ values.T)
print(squares[::-1][:10], (values.T @ (vectors[:, 1:] / np.sqrt(squares[1:]))).shape)
if "count" in sys.argv[2:]:
    from pcaviewer.engine.data.design import Design
    from pcaviewer.engine.numerics.real_count import real_count
    from pcaviewer.engine.numerics.subsample import checked_rows

    rows = checked_rows(ROWS, COLUMNS)
    print(real_count(values[rows], Design(len(rows)), names, "standard").real)
