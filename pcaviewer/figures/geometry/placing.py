"""Placing labels so that none covers another or leaves the plot, and as few as possible cover points and arrows.

All in figure units. A box is left, top, right, bottom; a stroke is the x and y of its start and of its end.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Mask

Box = tuple[float, float, float, float]

_ANGLES = np.radians(np.arange(0, 360, 22.5))
_GAPS = np.array([4.5, 11.0, 19.0, 31.0, 48.0])
_ARROW_GAPS = np.array([4.5, 11.0, 17.0, 24.0, 32.0, 42.0, 54.0, 68.0, 85.0, 105.0, 130.0])
"""Arrows bunch, so their labels may have to go further."""
_NEEDS_LEADER = 9.0
_ON_AN_ARROW, _LEADER_THROUGH_LABEL, _CROSSED_LEADERS = 70.0, 30.0, 10.0
_CELL = 2.0


class Wish(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float
    origin: tuple[float, float] | None = None
    """For the tip of an arrow: where the arrow starts."""
    offset: tuple[float, float] | None = None
    """Where the user dragged its centre."""
    clearance: float = 0.0


class Placed(Struct, frozen=True):
    index: int
    box: Box
    leader: tuple[float, float] | None
    """Where a line from the point meets a label that lies far from it. One that could be taken for another's must."""


class _Clutter:
    """How much ink lies in any box, from a summed-area table, so that the cost does not grow with the points."""

    def __init__(self, bounds: Box, x: Floats, y: Floats, weights: Floats) -> None:
        self._left, self._top = bounds[:2]
        self._size = int((bounds[2] - bounds[0]) / _CELL) + 2, int((bounds[3] - bounds[1]) / _CELL) + 2
        inside = (x > bounds[0]) & (x < bounds[2]) & (y > bounds[1]) & (y < bounds[3])
        columns, rows = self._cells(x[inside], y[inside])
        ink = np.bincount(columns * self._size[1] + rows, weights[inside], self._size[0] * self._size[1])
        self._sums = ink.reshape(self._size).cumsum(axis=0).cumsum(axis=1)

    def _cells(self, x: Floats, y: Floats) -> tuple[np.ndarray, np.ndarray]:
        columns = np.minimum(np.maximum((x - self._left) / _CELL, 0), self._size[0] - 1).astype(np.intp)
        return columns, np.minimum(np.maximum((y - self._top) / _CELL, 0), self._size[1] - 1).astype(np.intp)

    def within(self, boxes: Floats, margin: float) -> Floats:
        left, top = self._cells(boxes[0] - margin - _CELL, boxes[1] - margin - _CELL)
        right, bottom = self._cells(boxes[2] + margin, boxes[3] + margin)
        sums = self._sums
        return np.asarray(sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top])


class _Candidates(Struct, frozen=True, eq=False):
    """The places that one label could take."""

    boxes: Floats
    leaders: Floats
    """Strokes, which are NaN where none is needed."""
    cost: Floats


def _boxes_around(wish: Wish, bounds: Box) -> Floats:
    half_width, half_height = wish.width / 2, wish.height / 2
    if wish.offset is None:
        gaps, across, down = (
            (_ARROW_GAPS if wish.origin else _GAPS + wish.clearance)[:, None],
            np.cos(_ANGLES),
            np.sin(_ANGLES),
        )
        x = (wish.x + gaps * across + half_width * np.clip(1.5 * across, -1, 1)).ravel()
        y = (wish.y + gaps * down + half_height * np.clip(1.5 * down, -1, 1)).ravel()
    else:
        x, y = np.array([wish.x + wish.offset[0]]), np.array([wish.y + wish.offset[1]])
    x = np.minimum(np.maximum(x, bounds[0] + half_width + 1), bounds[2] - half_width - 1)
    y = np.minimum(np.maximum(y, bounds[1] + half_height + 1), bounds[3] - half_height - 1)
    return np.array([x - half_width, y - half_height, x + half_width, y + half_height])


def _reach(boxes: Floats, x: Floats | float, y: Floats | float) -> tuple[Floats, Floats]:
    """How far right and down the nearest part of each box lies from a point."""
    return np.minimum(np.maximum(x, boxes[0]), boxes[2]) - x, np.minimum(np.maximum(y, boxes[1]), boxes[3]) - y


def _candidates(wish: Wish, bounds: Box, clutter: _Clutter, shafts: Floats) -> _Candidates:
    boxes = _boxes_around(wish, bounds)
    across, down = _reach(boxes, wish.x, wish.y)
    gap, middle = np.hypot(across, down), (boxes[0] + boxes[2] + 1j * (boxes[1] + boxes[3])) / 2
    leaders = np.array([np.full(len(gap), wish.x), np.full(len(gap), wish.y), wish.x + across, wish.y + down])
    bearing, on_arrows = np.angle(middle - complex(wish.x, wish.y)), _struck(boxes, shafts).sum(axis=1)
    cost = 0.35 * gap + np.minimum(14 * clutter.within(boxes, 1.5), 45) + np.minimum(1.5 * clutter.within(boxes, 6), 5)
    cost += _ON_AN_ARROW * np.sqrt(on_arrows)
    if wish.origin is None:
        misleading = np.zeros(len(gap), dtype=bool)
        cost += 0.4 * np.abs(np.sin(2 * bearing)) + 0.2 * np.sin(bearing)
    else:
        origin = complex(*wish.origin)
        arrow = complex(wish.x, wish.y) - origin
        behind = ((middle - origin) * arrow.conjugate()).real < 0
        nearest_tip = np.hypot(*_reach(boxes[:, :, None], shafts[2], shafts[3])).min(axis=1, initial=np.inf)
        misleading = behind | (on_arrows > 0) | (nearest_tip < gap - 0.5)
        cost += (1 - np.cos(bearing - np.angle(arrow))) * (2 + 0.15 * gap) + 25 * behind + 6 * misleading
        cost += 30 * (nearest_tip < np.minimum(gap - 0.5, _NEEDS_LEADER)) + 3 * _crossing(leaders, shafts).sum(axis=1)
    leaders[:, gap <= _NEEDS_LEADER + wish.clearance] = np.nan
    usable = (boxes[0] >= bounds[0]) & (boxes[1] >= bounds[1])
    if wish.offset is None:
        usable &= gap > np.where(misleading, _NEEDS_LEADER, 2.5 + wish.clearance)
    return _Candidates(boxes[:, usable], leaders[:, usable], cost[usable])


def _overlaps(boxes: Floats, others: Floats) -> Mask:
    """Boxes × others."""
    mine = boxes[:, :, None]
    return np.asarray(
        (mine[0] < others[2] + 3) & (others[0] < mine[2] + 3) & (mine[1] < others[3]) & (others[1] < mine[3])
    )


def _struck(boxes: Floats, strokes: Floats) -> Mask:
    """Boxes × strokes: whether the stroke runs through the box."""
    left, top, right, bottom = boxes[:, :, None]
    x0, y0, x1, y1 = strokes
    width, height, across, down = right - left + 2, bottom - top + 2, x1 - x0, y1 - y0
    x, y = left + right - x0 - x1, top + bottom - y0 - y1
    return np.asarray(
        (np.abs(x) < width + np.abs(across))
        & (np.abs(y) < height + np.abs(down))
        & (np.abs(x * down - y * across) < width * np.abs(down) + height * np.abs(across))
    )


def _crossing(strokes: Floats, others: Floats) -> Mask:
    """Strokes × others: whether they cross, other than at their ends."""

    def parts(one: Floats, other: Floats) -> Floats:
        start, end = (
            (one[2] - one[0]) * (y - one[1]) - (one[3] - one[1]) * (x - one[0]) for x, y in (other[:2], other[2:])
        )
        return np.asarray(start * end)

    mine = strokes[:, :, None]
    return (parts(mine, others) < -1e-6) & (parts(others, mine) < -1e-6)


def _cost_among(options: _Candidates, boxes: Floats, leaders: Floats) -> Floats:
    """Of each candidate, given the boxes and leaders of the other labels."""
    reach = np.concatenate([options.boxes[:2].min(axis=1), options.boxes[2:].max(axis=1)])[:, None]
    boxes, leaders = boxes[:, _overlaps(reach, boxes)[0]], leaders[:, _struck(reach, leaders)[0]]
    free = np.flatnonzero(~_overlaps(options.boxes, boxes).any(axis=1))
    cost, mine = np.full(len(options.cost), np.inf), options.leaders[:, free]
    through = _struck(boxes, mine).sum(axis=0) + _struck(options.boxes[:, free], leaders).sum(axis=1)
    cost[free] = (
        options.cost[free] + _LEADER_THROUGH_LABEL * through + _CROSSED_LEADERS * _crossing(mine, leaders).sum(axis=1)
    )
    return cost


def place(wishes: Sequence[Wish], bounds: Box, ink: tuple[Floats, Floats, Floats], shafts: Floats) -> list[Placed]:
    """Earlier wishes choose first; one that finds no free place is left out.

    `ink` is the x, y and weight of points, and `shafts` are the strokes of arrows.
    """
    if not wishes:
        return []
    clutter = _Clutter(bounds, *ink)
    options = [_candidates(wish, bounds, clutter, shafts) for wish in wishes]
    boxes, leaders = np.full((2, 4, len(wishes)), np.nan)
    order = sorted((i for i in range(len(wishes)) if len(options[i].cost)), key=lambda i: wishes[i].offset is None)
    # The second round lets early labels, which chose without knowing the later ones, move out of their way.
    for index in order * 2:
        boxes[:, index], leaders[:, index] = np.nan, np.nan
        cost = _cost_among(options[index], boxes, leaders)
        if np.isfinite(cost[best := int(cost.argmin())]):
            boxes[:, index], leaders[:, index] = options[index].boxes[:, best], options[index].leaders[:, best]
    return [
        Placed(index, tuple(box), None if np.isnan(x) else (x, y))
        for index, (box, (x, y)) in enumerate(zip(boxes.T.tolist(), leaders[2:].T.tolist(), strict=True))
        if not np.isnan(box[0])
    ]
