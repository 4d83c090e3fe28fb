"""Ranges that stay as they are when all the rows take the place of a sample."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.panels import spanning
from pcaviewer.figures.spec import Axis, Figure, Panel, Points

_STEP = 0.8
_TAIL = 0.2 + _STEP * np.arange(4)
"""Where the tail is looked at, as normal scores."""
_GROWTH = (1.0001, 2.2)
"""From a normal tail's to that of amounts whose logarithms have a deviation of 1."""
_SPARE = 3
"""Room is left for this many times the rows, since the furthest of them is a matter of chance."""
_LEAST_FILL = 0.6


def _furthest(values: Floats, n: float) -> float:
    """About the largest of n such values, if the gaps between their quantiles go on growing by the same factor.

    That holds for normal and log-normal values. A single wide gap only lies before a small group, and does not count.
    """
    quantiles = np.quantile(values, list(map(NormalDist().cdf, _TAIL)))
    gaps = np.diff(quantiles)
    growth = np.clip((gaps[1:] / gaps[:-1]).min() if gaps.all() else 1, *_GROWTH)
    steps = (NormalDist().inv_cdf(1 - 1 / n) - _TAIL[-1]) / _STEP
    return float(quantiles[-1] + min(gaps[-1], growth * gaps[-2]) * growth * (growth**steps - 1) / (growth - 1))


def _widened(axis: Axis, values: Floats, times: float) -> Axis:
    if axis.fixed or axis.component is None:
        return axis
    n = _SPARE * times * len(values)
    reach = spanning([-_furthest(-values, n), _furthest(values, n)], margin=0.09)
    return replace(axis, low=min(axis.low, reach.low), high=max(axis.high, reach.high))


def with_room_for(figure: Figure, times: float) -> Figure:
    """Wide enough for so many times its rows."""

    def widened(panel: Panel) -> Panel:
        rows = next((mark for mark in panel.marks if isinstance(mark, Points) and mark.rows is not None), None)
        if rows is None:
            return panel
        return replace(panel, x=_widened(panel.x, rows.x, times), y=_widened(panel.y, rows.y, times))

    return replace(figure, panels=list(map(widened, figure.panels)))


def ranges_to_keep(exact: Figure, provisional: Figure) -> dict[Axis, Axis]:
    """For each axis of the exact figure, the same with the provisional limits, as far as its rows allow."""
    kept = {}
    for new, old in zip(exact.panels, provisional.panels, strict=False):
        for axis, earlier in ((new.x, old.x), (new.y, old.y)):
            # Rows may take up most of the margin, but none may be cut off.
            span = axis.high - axis.low
            low, high = min(earlier.low, axis.low + 0.05 * span), max(earlier.high, axis.high - 0.05 * span)
            same = axis.component is not None and axis.component == earlier.component and not axis.fixed
            if same and span >= _LEAST_FILL * (high - low):
                kept[axis] = replace(axis, low=low, high=high)
    return kept


def with_ranges(figure: Figure, kept: Mapping[Axis, Axis]) -> Figure:
    panels = [replace(one, x=kept.get(one.x, one.x), y=kept.get(one.y, one.y)) for one in figure.panels]
    return replace(figure, panels=panels) if kept else figure
