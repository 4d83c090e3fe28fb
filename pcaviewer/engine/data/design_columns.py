"""Which columns hold the subject, the batch, the time and the weights, and the design that they give to some rows."""

import re
from typing import Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.engine.data.times import times_of
from pcaviewer.engine.data.weights import weights_in

Part = Literal["subject", "batch", "time", "weights"]
PARTS: tuple[Part, ...] = ("subject", "batch", "time", "weights")

_REPLICATE = re.compile(
    r"(.+?)(?:[-_. ]*(?:rep|replicate|tech)[-_. ]?\d\d?|[-_. ](?:r?\d\d?|[a-f])|(?<=\d)[a-f])", re.I
)


class DesignColumns(Struct, frozen=True):
    """Positions in the table."""

    subject: int | None = None
    batch: int | None = None
    time: int | None = None
    weights: int | None = None

    def design(self, table: Table, rows: Ints) -> Design:
        """Without the parts that say nothing of these rows, such as a subject of which only one is left."""
        subject = None if self.subject is None else _if_repeated(subject_codes(table, self.subject)[rows])
        batch = None if self.batch is None else _if_repeated(table.labels(self.batch).codes[rows])
        time = None if self.time is None else time_values(table, self.time)[rows]
        weights = None if self.weights is None else weights_in(table, self.weights, rows)
        return Design(len(rows), subject, batch, time if time is not None and np.ptp(time) > 0 else None, weights)


def _if_repeated(codes: Ints) -> Ints | None:
    levels, inverse = np.unique(codes, return_inverse=True)
    return inverse if 1 < len(levels) < len(codes) else None


def without_replicate_suffix(labels: Labels) -> Labels:
    """M01_1 and M01_2 are both M01."""
    stems = (found[1] if (found := _REPLICATE.fullmatch(level)) else level for level in labels.levels)
    return Labels.of(stems).take(labels.codes)


def subject_codes(table: Table, index: int) -> Ints:
    """A row whose cell is empty is a subject of its own."""
    labels = table.labels(index)
    if len(labels.levels) == len(labels) and table.columns[index].numbers is None:
        labels = without_replicate_suffix(labels)
    blank = (labels.levels == "")[labels.codes]
    return np.where(blank, len(labels.levels) + np.cumsum(blank), labels.codes)


def time_values(table: Table, index: int) -> Floats:
    """Other text counts in its order of appearance. A row with no time lies between its neighbours."""
    column = table.columns[index]
    if column.type == "date":
        times = times_of(table, index).seconds
    else:
        times = table.labels(index).codes.astype(np.float64) if column.numbers is None else table.numbers(index)
    known = np.flatnonzero(np.isfinite(times))
    return np.interp(np.arange(len(times)), known, times[known]) if len(known) else np.zeros(len(times))


def named_column(table: Table, part: Part, name: str) -> int:
    """Refuses a column that cannot play the part."""
    index = table.find(name)
    if part == "weights":
        if table.columns[index].numbers is None:
            raise InputError(say("Column “{name}” holds no numbers, so it cannot weigh the rows.", name=name))
        return index
    if getattr(DesignColumns(**{part: index}).design(table, table.every_row), part) is not None:
        return index
    if part == "time":
        raise InputError(say("Column “{name}” holds no times that differ, so it cannot order the rows.", name=name))
    raise InputError(
        say(
            "Column “{name}” cannot be the subject or the batch: it needs several values, and one that repeats.",
            name=name,
        )
    )
