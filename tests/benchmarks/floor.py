"""The least that pyarrow and numpy can do with the tall table, whose layout and length are known here.

Nothing is checked or reported. `parse` keeps nothing; `fit` keeps the numbers and finds the eigenvalues.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# BLAS's own threads would compete with the two here, and nearly double the time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

ROWS, COLUMNS, SLAB_BYTES = 1_000_000, 50, 4_000_000
NAMES = ["site", *map(str, range(COLUMNS))]
OPTIONS = (
    arrow_csv.ReadOptions(column_names=NAMES, block_size=500_000, use_threads=False),
    arrow_csv.ParseOptions(),
    arrow_csv.ConvertOptions(column_types=dict.fromkeys(NAMES[1:], pa.float64()), check_utf8=False),
)


def parse(start):
    """The lines that begin in one slab. The first slab thereby loses the header."""
    with path.open("rb") as file:
        file.seek(start + SLAB_BYTES)
        end = start + SLAB_BYTES + len(file.readline())
        file.seek(start)
        file.readline()
        return arrow_csv.read_csv(pa.BufferReader(file.read(end - file.tell())), *OPTIONS).drop_columns("site")


def keep(start):
    blocks = [np.asarray(batch.to_tensor(row_major=False)) for batch in parse(start).to_batches()]
    return blocks, sum(block.sum(axis=0) for block in blocks), sum(block.T @ block for block in blocks)


work, path = sys.argv[1], Path(sys.argv[2])
with ThreadPoolExecutor(2) as pool:
    starts = range(0, path.stat().st_size, SLAB_BYTES)
    if work == "parse":
        assert sum(pool.map(lambda start: len(parse(start)), starts)) == ROWS
    else:
        kept, sums, products = zip(*pool.map(keep, starts), strict=True)
        cross = sum(products) - np.outer(sum(sums), sum(sums)) / ROWS
        scale = np.sqrt(cross.diagonal())
        print(np.linalg.eigh(cross / np.outer(scale, scale))[0][::-1][:10])
