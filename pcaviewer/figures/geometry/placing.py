"""Placing labels so that none covers another or leaves the plot, and as few as possible cover points and arrows.

All in figure units. A box is left, top, right, bottom.
"""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Mask

Box = tuple[float, float, float, float]

_ANGLES = np.radians(np.arange(0, 360, 22.5))
_GAPS = np.array([4.5, 10.0, 19.0, 31.0, 48.0])
_ACROSS, _DOWN = np.tile(np.cos(_ANGLES), len(_GAPS)), np.tile(np.sin(_ANGLES), len(_GAPS))
_GAP = np.repeat(_GAPS, len(_ANGLES))
_NEEDS_LEADER = 9.0
_CELL = 2.0


class Wish(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float
    direction: float | None = None
    """The angle, clockwise from the right, in which the label would best lie."""
    offset: tuple[float, float] | None = None
    """Where the user dragged its centre."""


class Placed(Struct, frozen=True):
    index: int
    box: Box
    leader: tuple[float, float] | None
    """Where a line from the point meets a label that lies far from it."""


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


def _candidates(wish: Wish, bounds: Box, clutter: _Clutter) -> tuple[Floats, Floats]:
    half_width, half_height = wish.width / 2, wish.height / 2
    if wish.offset is None:
        x = wish.x + _GAP * _ACROSS + half_width * np.clip(1.5 * _ACROSS, -1, 1)
        y = wish.y + _GAP * _DOWN + half_height * np.clip(1.5 * _DOWN, -1, 1)
        if wish.direction is None:
            cost = 0.35 * _GAP + 0.8 * np.abs(_ACROSS * _DOWN) + 0.2 * _DOWN
        else:
            # Far back along an arrow, a label would seem to belong to another one.
            backwards = 1 - _ACROSS * np.cos(wish.direction) - _DOWN * np.sin(wish.direction)
            cost = 0.3 * _GAP + backwards * (2 + 0.25 * _GAP)
    else:
        x, y, cost = np.array([wish.x + wish.offset[0]]), np.array([wish.y + wish.offset[1]]), np.zeros(1)
    x = np.minimum(np.maximum(x, bounds[0] + half_width + 1), bounds[2] - half_width - 1)
    y = np.minimum(np.maximum(y, bounds[1] + half_height + 1), bounds[3] - half_height - 1)
    boxes = np.array([x - half_width, y - half_height, x + half_width, y + half_height])
    cost = cost + np.minimum(14 * clutter.within(boxes, 1.5), 45) + np.minimum(1.5 * clutter.within(boxes, 6), 5)
    covering = (boxes[0] - 2 < wish.x) & (wish.x < boxes[2] + 2) & (boxes[1] - 2 < wish.y) & (wish.y < boxes[3] + 2)
    cost[(covering & (wish.offset is None)) | (boxes[0] < bounds[0]) | (boxes[1] < bounds[1])] = np.inf
    return boxes, cost


def _overlaps(boxes: Floats, others: Floats) -> Mask:
    """Candidates × others."""
    mine = boxes[:, :, None]
    return np.asarray(
        (mine[0] < others[2] + 3) & (others[0] < mine[2] + 3) & (mine[1] < others[3]) & (others[1] < mine[3])
    )


def _leader_points(wish: Wish, boxes: Floats) -> Floats:
    """Three places along each candidate's leader, as boxes of no size: 4 × (3 · candidates)."""
    shares = np.array([[0.3], [0.55], [0.8]])
    x = wish.x + shares * (np.minimum(np.maximum(wish.x, boxes[0]), boxes[2]) - wish.x)
    y = wish.y + shares * (np.minimum(np.maximum(wish.y, boxes[1]), boxes[3]) - wish.y)
    return np.array([x.ravel(), y.ravel(), x.ravel(), y.ravel()])


def place(wishes: Sequence[Wish], bounds: Box, ink: tuple[Floats, Floats, Floats]) -> list[Placed]:
    """Earlier wishes choose first; one that finds no free place is left out. `ink` is x, y and weight."""
    if not wishes:
        return []
    clutter = _Clutter(bounds, *ink)
    options = [_candidates(wish, bounds, clutter) for wish in wishes]
    leaders = [_leader_points(wish, boxes) for wish, (boxes, _) in zip(wishes, options, strict=True)]
    taken = np.full((4, len(wishes)), np.nan)
    lines = np.full((4, len(wishes), 3), np.nan)
    order = sorted(range(len(wishes)), key=lambda index: wishes[index].offset is None)
    # The second round lets early labels, which chose without knowing the later ones, move out of their way.
    for index in order * 2:
        boxes, cost = options[index]
        taken[:, index], lines[:, index] = np.nan, np.nan
        reach = np.array([[boxes[0].min()], [boxes[1].min()], [boxes[2].max()], [boxes[3].max()]])
        near = _overlaps(reach, taken)[0]
        if near.any():
            crossed = _overlaps(leaders[index], taken[:, near]).reshape(3, len(cost), -1).any(axis=0).sum(axis=1)
            crossed += _overlaps(boxes, lines[:, near].reshape(4, -1)).any(axis=1)
            cost = np.where(_overlaps(boxes, taken[:, near]).any(axis=1), np.inf, cost + 12 * crossed)
        best = int(cost.argmin())
        if np.isfinite(cost[best]):
            taken[:, index] = boxes[:, best]
            lines[:, index] = leaders[index].reshape(4, 3, -1)[:, :, best]
    return [_placed(i, wishes[i], tuple(taken[:, i].tolist())) for i in range(len(wishes)) if not np.isnan(taken[0, i])]


def _placed(index: int, wish: Wish, box: Box) -> Placed:
    x, y = min(max(wish.x, box[0]), box[2]), min(max(wish.y, box[1]), box[3])
    return Placed(index, box, (x, y) if np.hypot(x - wish.x, y - wish.y) > _NEEDS_LEADER else None)
