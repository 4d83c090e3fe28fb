"""How much a row in time order depends on the one before it."""

import math

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.data.design import Design

_LIKE_A_WALK = 0.85


def series_of(design: Design) -> list[Ints]:
    """The rows of each subject, in time order."""
    assert design.time is not None
    subjects = np.zeros(design.n_rows, dtype=np.intp) if design.subject is None else design.subject
    order = np.lexsort((design.time, subjects))
    return np.split(order, np.flatnonzero(np.diff(subjects[order])) + 1)


def memory(values: Floats, series: list[Ints]) -> Floats:
    """Each column's autocorrelation at lag one, less its bias in short series (Marriott and Pope 1954)."""
    centred = [values[rows] - values[rows].mean(axis=0) for rows in series]
    products = sum(np.einsum("ij,ij->j", part[1:], part[:-1]) for part in centred)
    squares = sum(np.einsum("ij,ij->j", part[:-1], part[:-1]) for part in centred)
    found = products / np.maximum(squares, 1e-300)
    return np.asarray(np.clip(found + (1 + 3 * found) * len(series) / len(values), -1, 1) * (squares > 0))


def has_memory(values: Floats, series: list[Ints]) -> bool:
    """In the columns as a whole, or plainly in two of them, which is enough to make a false component."""
    scores = np.sort(memory(values, series)) * math.sqrt(len(values))
    return bool(scores.mean() > 1.7 or scores[-2:][0] > 1.5 + math.sqrt(2 * math.log(len(scores))))


def innovations(values: Floats, series: list[Ints]) -> list[Floats]:
    """For each series, x(t) − φx(t − 1). Positive columns that wander, as prices do, move by ratios."""
    wanders = (values.min(axis=0) > 0) & (np.median(memory(values, series)) > _LIKE_A_WALK)
    values = np.log(values, where=wanders, out=values.copy())
    kept = memory(values, series)
    return [values[rows[1:]] - kept * values[rows[:-1]] for rows in series]
