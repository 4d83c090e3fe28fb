"""Whether new rows, taken together, lie to one side of the fitted ones."""

from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.base.language import Text, say
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.design_columns import DesignColumns
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.engine.numerics.resampler import Resampler

_LEVEL, _DRAWS = 0.01, 999
_FEWEST_ROWS, _MOST_ROWS = 3, 200
# In standard deviations. Many rows would otherwise make a trifling shift certain.
_LEAST_SHIFT = 0.5


class Shift(NamedTuple):
    feature: int
    """The one whose median moved furthest."""
    deviations: float

    def in_words(self, name: str) -> Text:
        return say(
            "The new rows have shifted as a whole, most of all in {name} ({size} standard deviations).",
            name=name,
            size=f"{self.deviations:+.1f}".replace("-", "−"),
        )


def batch_shift(fitted: Projection, design: Design, columns: DesignColumns, new: Projection) -> Shift | None:
    """None where no shift is shown, or where it cannot be told which of the rows are independent."""
    if (units := _units(fitted, design, columns, new)) is None:
        return None
    before, after = map(_one_of_each, units)
    if min(len(before), len(after)) < _FEWEST_ROWS:
        return None
    old_values, new_values = fitted.prepared(before), new.prepared(after)
    moved = np.median(new_values, axis=0) - np.median(old_values, axis=0)
    deviations = fitted.model.principal.deviations
    moved = np.divide(moved, deviations, out=np.zeros_like(moved), where=deviations > 0)
    feature = int(np.abs(moved).argmax())
    if abs(moved[feature]) < _LEAST_SHIFT or _p_value(old_values, new_values) > _LEVEL:
        return None
    return Shift(feature, float(moved[feature]))


def _units(fitted: Projection, design: Design, columns: DesignColumns, new: Projection) -> tuple[Ints, Ints] | None:
    """For the fitted rows and for the new ones, a code that rows share if they are not independent."""
    if design.position is not None or not len(new.rows):
        return None
    if design.subject is not None and columns.subject is not None:
        subject = new.table.column_for(fitted.table.columns[columns.subject].name)
        return None if subject is None else (design.units, DesignColumns(subject).design(new.table, new.rows).units)
    if design.time is None:
        return design.units, np.arange(len(new.rows))
    order = np.argsort(design.time, kind="stable")
    stretch = max(_memory(score[order]) for score in fitted.scores())
    return np.argsort(order) // stretch, np.arange(len(new.rows)) // stretch


def _memory(series: Floats) -> int:
    """How many rows apart those of a centred series are nearly independent."""
    lagged = min(max(float(series[1:] @ series[:-1] / (series @ series)), 0.0), 0.999)
    return round((1 + 2 * lagged) / (1 - lagged))


def _one_of_each(units: Ints) -> Ints:
    first = np.sort(np.unique(units, return_index=True)[1])
    return first[sample_positions(len(first), _MOST_ROWS)]


def _p_value(old: Floats, new: Floats) -> float:
    """By permutation, of how far the new rows point the same way from the middle of all the rows.

    Only directions count, so that a few far rows are no shift. Wide axes are shrunk, so that they hide no narrow one.
    """
    pooled = np.vstack([old, new])
    pooled -= np.median(pooled, axis=0)
    # Scaled afresh: the fit's own scales know which rows are new, and a permutation cannot undo that.
    spreads = np.abs(pooled).mean(axis=0)
    pooled /= np.where(spreads > 0, spreads, 1)
    squares, axes = np.linalg.eigh(pooled @ pooled.T)
    squares = np.maximum(squares, 0)
    shrunk = axes * np.sqrt(squares / (squares + squares.sum() / min(pooled.shape)))
    directions = shrunk / np.maximum(np.linalg.norm(shrunk, axis=1, keepdims=True), 1e-6)
    directions -= directions.mean(axis=0)
    is_new = np.arange(len(pooled)) >= len(old)
    choices = np.vstack([is_new, is_new[Resampler(Design(len(pooled))).permutations(_DRAWS)]])
    lengths = np.linalg.norm(choices @ directions, axis=1)
    return float(np.mean(lengths >= lengths[0] * (1 - 1e-9)))
