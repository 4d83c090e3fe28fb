"""One pass over a matrix for its extremes and gaps. That of a table is kept, since a pass may mean reading the disk."""

import weakref

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Numbers
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.matrix import Matrix


class Survey(Struct, frozen=True, eq=False):
    """Each column's extremes and number of gaps, and each row's number of gaps."""

    low: Floats
    high: Floats
    column_gaps: Ints
    row_gaps: Ints

    @staticmethod
    def of(matrix: Matrix, progress: Progress) -> "Survey":
        n, p = matrix.shape
        low, high = np.full(p, np.inf), np.full(p, -np.inf)
        column_gaps, row_gaps = np.zeros(p, dtype=np.int64), np.zeros(n, dtype=np.int32)
        for span, part in matrix.summaries(Survey._of_block, progress):
            low, high = np.fmin(low, part.low), np.fmax(high, part.high)
            if part.column_gaps.any():
                column_gaps += part.column_gaps
                row_gaps[span] = part.row_gaps
        return Survey(low, high, column_gaps, row_gaps)

    @staticmethod
    def _of_block(block: Floats) -> "Survey":
        low = block.min(axis=0)
        if not np.isnan(low).any():
            return Survey(low, block.max(axis=0), np.zeros(len(low), np.int64), np.zeros(len(block), np.int32))
        gaps = np.isnan(block)
        return Survey(np.fmin.reduce(block), np.fmax.reduce(block), gaps.sum(axis=0), gaps.sum(axis=1))


# By the array's identity, so that it serves every table that is made around the same numbers.
_KEPT: dict[int, Survey] = {}


def survey_of(values: Numbers) -> Survey:
    """Kept for as long as the array. Whoever writes to that afterwards calls `forget_survey`."""
    if id(values) not in _KEPT:
        _KEPT[id(values)] = Survey.of(Matrix(values), no_progress)
        weakref.finalize(values, _KEPT.pop, id(values), None)
    return _KEPT[id(values)]


def forget_survey(values: Numbers) -> None:
    _KEPT.pop(id(values), None)


def kept_survey(values: Numbers, slots: Ints) -> Survey | None:
    """Of some columns, if it follows from the kept one: the other columns must have no gaps."""
    whole = _KEPT.get(id(values))
    if whole is None or whole.column_gaps[slots].sum() < whole.column_gaps.sum():
        return None
    return Survey(whole.low[slots], whole.high[slots], whole.column_gaps[slots], whole.row_gaps)
