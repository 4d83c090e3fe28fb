"""What lies under the pointer, or inside a lasso. Positions are in figure units."""

from dataclasses import dataclass

import numpy as np

from pcaviewer.core.arrays import Floats, Ints, Mask
from pcaviewer.figures.spec import Arrows, Boxes, Line, Panel, Points
from pcaviewer.figures.viewport import Viewport

REACH = 8.0
_BANDS = 256


@dataclass(frozen=True)
class Hit:
    tip: str
    spot: tuple[float, float] | None = None
    row: int | None = None
    variable: int | None = None
    keeps: int | None = None


def _item(values: Ints | None, index: int) -> int | None:
    return None if values is None else int(values[index])


def _nearest(xs: Floats, ys: Floats, viewport: Viewport, x: float, y: float) -> tuple[float, int] | None:
    (left, top), (right, bottom) = viewport.data_at(x - REACH, y - REACH), viewport.data_at(x + REACH, y + REACH)
    near = np.flatnonzero((xs >= left) & (xs <= right))
    near = near[(ys[near] >= bottom) & (ys[near] <= top)]
    if not len(near):
        return None
    distances = np.hypot(viewport.x(xs[near]) - x, viewport.y(ys[near]) - y)
    return float(distances.min()), int(near[distances.argmin()])


def hit_at(panel: Panel, viewport: Viewport, x: float, y: float) -> Hit | None:
    found: list[tuple[float, Hit]] = []
    for mark in panel.marks:
        if isinstance(mark, Points | Arrows) and mark.tip and (near := _nearest(mark.x, mark.y, viewport, x, y)):
            i = near[1]
            spot = viewport.x(float(mark.x[i])), viewport.y(float(mark.y[i]))
            row, variable = (
                (_item(mark.rows, i), None) if isinstance(mark, Points) else (None, _item(mark.variables, i))
            )
            found.append((near[0], Hit(mark.tip(i), spot, row, variable)))
        elif isinstance(mark, Line) and mark.row is not None and (near := _nearest(mark.x, mark.y, viewport, x, y)):
            found.append((near[0], Hit("", row=mark.row)))
        elif isinstance(mark, Boxes) and mark.tip and (box := _box_at(mark, *viewport.data_at(x, y))) is not None:
            found.append((REACH, Hit(mark.tip(box), None, None, _item(mark.variables, box), _item(mark.keeps, box))))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _box_at(boxes: Boxes, x: float, y: float) -> int | None:
    """A short bar is hard to hit, so the whole strip that a bar stands in counts as the bar."""
    across = (np.minimum(boxes.left, boxes.right) <= x) & (x <= np.maximum(boxes.left, boxes.right))
    upward = (np.minimum(boxes.bottom, boxes.top) <= y) & (y <= np.maximum(boxes.bottom, boxes.top))
    strip = across if not boxes.bottom.any() else upward if not boxes.left.any() else across & upward
    return int(strip.argmax()) if strip.any() else None


def inside(x: Floats, y: Floats, corners_x: Floats, corners_y: Floats) -> Mask:
    """The even–odd rule. Points are sorted into bands by height, so each edge only meets the points level with it."""
    low, high = corners_y.min(), corners_y.max()
    result = np.zeros(len(x), dtype=bool)
    boxed = np.flatnonzero((x >= corners_x.min()) & (x <= corners_x.max()) & (y >= low) & (y <= high))
    if not len(boxed) or high == low:
        return result

    def band(heights: Floats) -> Ints:
        return np.asarray((heights - low) * ((_BANDS - 1) / (high - low)), dtype=np.int16)

    x, y = x[boxed], y[boxed]
    bands = band(y)
    order = np.argsort(bands, kind="stable")
    x, y, starts = x[order], y[order], np.concatenate([[0], np.bincount(bands, minlength=_BANDS).cumsum()])
    odd, corner_bands = np.zeros(len(x), dtype=bool), band(corners_y).tolist()
    for i in range(len(corners_x)):
        x0, y0, x1, y1 = corners_x[i - 1], corners_y[i - 1], corners_x[i], corners_y[i]
        if y0 != y1:
            first, last = sorted((corner_bands[i - 1], corner_bands[i]))
            span = slice(starts[first], starts[last + 1])
            odd[span] ^= ((y0 > y[span]) != (y1 > y[span])) & (x[span] < x0 + (y[span] - y0) * ((x1 - x0) / (y1 - y0)))
    result[boxed[order[odd]]] = True
    return result


def enclosed(panel: Panel, viewport: Viewport, outline: list[tuple[float, float]]) -> tuple[Ints | None, Ints | None]:
    """The rows and the variables inside the outline; None where the panel shows none of that kind."""
    corners = np.array([viewport.data_at(*corner) for corner in outline]).T
    rows, variables = [], []
    for mark in panel.marks:
        if isinstance(mark, Points) and mark.rows is not None:
            rows.append(mark.rows[inside(mark.x, mark.y, *corners)])
        elif isinstance(mark, Line) and mark.row is not None:
            rows.append(np.array([mark.row] * bool(inside(mark.x, mark.y, *corners).any()), dtype=np.intp))
        elif isinstance(mark, Arrows) and mark.variables is not None:
            variables.append(mark.variables[inside(mark.x, mark.y, *corners)])
        elif isinstance(mark, Boxes) and mark.variables is not None:
            variables.append(
                mark.variables[inside((mark.left + mark.right) / 2, (mark.bottom + mark.top) / 2, *corners)]
            )
    return np.concatenate(rows) if rows else None, np.concatenate(variables) if variables else None
