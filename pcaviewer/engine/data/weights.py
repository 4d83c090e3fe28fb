"""A column that says how much each row counts. Only the ratios of its weights matter."""

import re

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.data.table import Table

_SURELY = re.compile(
    r"(sampl(e|ing)|survey|design|post.?strat\w*|rak(ed|ing)|case|row|final|ana(lysis)?|p|d)[\W_]?(weight|wght|wgt|wt)s?"
    r"|wtssall|wt(mec|int)\dyr|pspwght|perwt|hhwt|ウ[ェエ]イト(バック)?値?|集計乗率|乗率",
    re.IGNORECASE,
)
_PERHAPS = re.compile(r"(.*[\W_])?(weights?|wght|wgt|wt|w|gewicht|poids|peso)([\W_\d].*)?|重み.*", re.IGNORECASE)
_JUDGED_COLUMNS = 100


def weights_in(table: Table, index: int, rows: Ints) -> Floats | None:
    """With a mean of 1. None where all are equal."""
    weights = table.numbers(index)[rows]
    if not len(weights) or not np.ptp(weights):
        return None
    weights = weights / weights.max()
    return np.asarray(weights / weights.mean())


def effective_size(weights: Floats) -> float:
    """Kish's (1965): the number of equal rows that would give as precise a mean."""
    return float(weights.sum() ** 2 / (weights @ weights))


def likely_weight(table: Table) -> int | None:
    """A body's weight has the name too, so a plain name needs values that average 1 or add up to 1."""
    for index, column in enumerate(table.columns):
        if _JUDGED_COLUMNS <= index < len(table.columns) - _JUDGED_COLUMNS:
            continue
        is_sure = _SURELY.fullmatch(column.name)
        if column.numbers is None or not (is_sure or _PERHAPS.fullmatch(column.name)):
            continue
        known = table.numbers(index)[np.isfinite(table.numbers(index))]
        if not len(known) or not 0 <= known.min() < known.max():
            continue
        if is_sure or abs(known.mean() - 1) < 0.15 or abs(known.sum() - 1) < 0.01:
            return index
    return None
