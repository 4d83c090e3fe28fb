"""What lies under the pointer, or inside a lasso. Positions are in figure units."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.figures.geometry.density import Grids
from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.spec import Arrows, Boxes, Line, Panel, Points, Raster

REACH = 8.0
_GRID, _NEAR_EDGE, _CHUNK = 200, 2, 65_536


class Hit(Struct, frozen=True):
    tip: str
    spot: tuple[float, float] | None = None
    row: int | None = None
    variable: int | None = None
    keeps: int | None = None
    new_row: int | None = None


def _item(values: Ints | None, index: int) -> int | None:
    return None if values is None else int(values[index])


def _nearest(
    mark: Points | Arrows | Line, viewport: Viewport, x: float, y: float, grids: Grids
) -> tuple[float, int] | None:
    known = grids.get(mark) if isinstance(mark, Points) else None
    near = known[1].points_near(viewport, x, y, REACH) if known and known[0] == viewport else np.arange(len(mark.x))
    distances = np.hypot(viewport.x(mark.x[near]) - x, viewport.y(mark.y[near]) - y)
    return (float(distances.min()), int(near[distances.argmin()])) if (distances <= REACH).any() else None


def hit_at(panel: Panel, viewport: Viewport, x: float, y: float, grids: Grids) -> Hit | None:
    found: list[tuple[float, Hit]] = []
    for mark in panel.marks:
        if isinstance(mark, Points | Arrows) and mark.tip and (near := _nearest(mark, viewport, x, y, grids)):
            i = near[1]
            spot = viewport.x(float(mark.x[i])), viewport.y(float(mark.y[i]))
            row, variable = _item(mark.rows, i) if isinstance(mark, Points) else None, _item(mark.variables, i)
            found.append(
                (
                    near[0],
                    Hit(mark.tip(i), spot, row, variable, new_row=i if isinstance(mark, Points) and mark.new else None),
                )
            )
        elif isinstance(mark, Line) and mark.row is not None and (near := _nearest(mark, viewport, x, y, grids)):
            found.append((near[0], Hit("", row=mark.row)))
        elif isinstance(mark, Boxes) and mark.tip and (box := _box_at(mark, *viewport.data_at(x, y))) is not None:
            found.append((REACH, Hit(mark.tip(box), None, None, _item(mark.variables, box), _item(mark.keeps, box))))
        elif isinstance(mark, Raster) and mark.tip and (row := _row_at(mark, *viewport.data_at(x, y))) is not None:
            found.append((REACH, Hit(mark.tip(row), row=row)))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _in_pixels(raster: Raster, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Across and down from a map's top left corner."""
    assert raster.extent is not None
    (left, right, bottom, top), (height, width) = raster.extent, raster.pixels.shape[:2]
    return (x - left) / (right - left) * width, (top - y) / (top - bottom) * height


def _row_at(raster: Raster, x: float, y: float) -> int | None:
    column, line = np.floor(_in_pixels(raster, np.array(x), np.array(y))).astype(int).tolist()
    if raster.rows is None or not (0 <= line < raster.rows.shape[0] and 0 <= column < raster.rows.shape[1]):
        return None
    return row if (row := int(raster.rows[line, column])) >= 0 else None


def _box_at(boxes: Boxes, x: float, y: float) -> int | None:
    """A short bar is hard to hit, so the whole strip that a bar stands in counts as the bar."""
    across = (np.minimum(boxes.left, boxes.right) <= x) & (x <= np.maximum(boxes.left, boxes.right))
    upward = (np.minimum(boxes.bottom, boxes.top) <= y) & (y <= np.maximum(boxes.bottom, boxes.top))
    strip = across if not boxes.bottom.any() else upward if not boxes.left.any() else across & upward
    return int(strip.argmax()) if strip.any() else None


def _crosses_oddly(x: Floats, y: Floats, corners_x: Floats, corners_y: Floats) -> Mask:
    """The even–odd rule. The points are sorted by height, so each edge meets only those level with it."""
    order = np.argsort(y)
    x, y, odd = x[order], y[order], np.zeros(len(x), dtype=bool)
    levels = np.searchsorted(y, corners_y).tolist()
    for i in range(len(corners_x)):
        if levels[i - 1] != levels[i]:
            x0, y0, x1, y1 = corners_x[i - 1], corners_y[i - 1], corners_x[i], corners_y[i]
            span = slice(*sorted((levels[i - 1], levels[i])))
            odd[span] ^= x[span] < x0 + (y[span] - y0) * ((x1 - x0) / (y1 - y0))
    result = np.empty_like(odd)
    result[order] = odd
    return result


def inside(x: Floats, y: Floats, corners_x: Floats, corners_y: Floats) -> Mask:
    """Exact. A grid over the outline settles most points by their cell; only those near an edge are tested."""
    corners = np.array([corners_x, corners_y])
    low, step = corners.min(axis=1), np.ptp(corners, axis=1) / (_GRID - 6)
    if not step.all():
        return np.zeros(len(x), dtype=bool)
    low = low - 3 * step
    centres = (np.indices((_GRID, _GRID)).reshape(2, -1) + 0.5) * step[:, None] + low[:, None]
    kinds = _crosses_oddly(centres[0], centres[1], corners_x, corners_y).astype(np.uint8).reshape(_GRID, _GRID)
    ends = (corners - low[:, None]) / step[:, None]
    along = [
        np.linspace(a, b, int(np.abs(b - a).max()) + 2) for a, b in zip(ends.T, np.roll(ends, 1, axis=1).T, strict=True)
    ]
    columns, rows = np.concatenate(along).astype(np.intp).T
    for across, down in np.ndindex(3, 3):
        kinds[columns + across - 1, rows + down - 1] = _NEAR_EDGE
    found = np.empty(len(x), dtype=np.uint8)
    # In pieces that stay in the processor's cache.
    for span in (slice(start, start + _CHUNK) for start in range(0, len(x), _CHUNK)):
        column, row = (
            np.clip((along[span] - low[i]) / step[i], 0, _GRID - 1).astype(np.int32) for i, along in enumerate((x, y))
        )
        found[span] = kinds.ravel().take(column * _GRID + row)
    doubtful = np.flatnonzero(found == _NEAR_EDGE)
    found[doubtful] = _crosses_oddly(x[doubtful], y[doubtful], corners_x, corners_y)
    return found.view(bool)


def enclosed(panel: Panel, viewport: Viewport, outline: list[tuple[float, float]]) -> tuple[Ints | None, Ints | None]:
    """The rows and the variables inside the outline; None where the panel shows none of that kind."""
    corners = np.array([viewport.data_at(*corner) for corner in outline]).T
    rows, variables = [], []
    for mark in panel.marks:
        if isinstance(mark, Points) and mark.rows is not None:
            rows.append(mark.rows.compress(inside(mark.x, mark.y, *corners)))
        elif isinstance(mark, Raster) and mark.rows is not None:
            lines, columns = np.nonzero(mark.rows >= 0)
            across, down = np.array([columns, lines]) + 0.5
            rows.append(mark.rows[lines, columns][inside(across, down, *_in_pixels(mark, *corners))])
        elif isinstance(mark, Line) and mark.row is not None:
            rows.append(np.array([mark.row] * bool(inside(mark.x, mark.y, *corners).any()), dtype=np.intp))
        elif isinstance(mark, Arrows | Points) and mark.variables is not None:
            variables.append(mark.variables[inside(mark.x, mark.y, *corners)])
        elif isinstance(mark, Boxes) and mark.variables is not None:
            variables.append(
                mark.variables[inside((mark.left + mark.right) / 2, (mark.bottom + mark.top) / 2, *corners)]
            )
    return np.concatenate(rows) if rows else None, np.concatenate(variables) if variables else None
