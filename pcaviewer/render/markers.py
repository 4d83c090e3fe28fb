"""Painting points: as markers, or as an image of their density where there are too many."""

import math
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from pcaviewer.base.arrays import Floats, Mask
from pcaviewer.figures.geometry.density import MOST_MARKERS, Binned, grid_for
from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.spec import Colouring, Points
from pcaviewer.render.canvas import Canvas

_FEWEST_SPRITES = 400
_DIMMED, _DOT = 0.3, 1.5


def _star(tips: int, outer: float, inner: float, turn: float) -> list[tuple[float, float]]:
    radii = [outer, inner] * tips if inner else [outer] * tips
    return [
        (r * math.sin(turn + i * math.tau / len(radii)), -r * math.cos(turn + i * math.tau / len(radii)))
        for i, r in enumerate(radii)
    ]


def _cross(turn: float) -> list[tuple[float, float]]:
    arm = [complex(-0.2, -0.6), complex(0.2, -0.6), complex(0.2, -0.2)]
    corners = [corner * 1j**side * complex(math.cos(turn), math.sin(turn)) for side in range(4) for corner in arm]
    return [(corner.real, corner.imag) for corner in corners]


# After the circle, and with about its area.
_CORNERS = (
    _star(3, 0.68, 0, 0),
    _star(4, 0.61, 0, math.pi / 4),
    _star(4, 0.64, 0, 0),
    _star(3, 0.68, 0, math.pi),
    _cross(0),
    _cross(math.pi / 4),
    _star(5, 0.7, 0.32, 0),
)


@cache
def _outline(shape: int, size: float) -> QPolygonF:
    return QPolygonF([QPointF(x * size, y * size) for x, y in _CORNERS[shape - 1]])


def _stamp(painter: QPainter, shape: int, size: float, x: float, y: float) -> None:
    if shape == 0:
        painter.drawEllipse(QPointF(x, y), size / 2, size / 2)
        return
    path = QPainterPath()
    path.addPolygon(_outline(shape, size).translated(x, y))
    path.closeSubpath()
    painter.drawPath(path)


def _style(
    canvas: Canvas, colour: QColor, hollow: bool, opacity: float, ringed: bool, size: float
) -> tuple[QPen, QColor]:
    fill = QColor(colour)
    fill.setAlphaF(0.0 if hollow else opacity)
    if ringed:
        return canvas.pen("ink", 1.3), fill
    if hollow:
        colour.setAlphaF(opacity)
        return QPen(colour, 1.3), fill
    return canvas.pen("paper", 0.5, opacity=opacity) if size > 5 else QPen(Qt.PenStyle.NoPen), fill


def paint_marker(canvas: Canvas, x: float, y: float, colour: str, shape: int, hollow: bool, size: float = 1.0) -> None:
    pen, fill = _style(canvas, canvas.colour(colour), hollow, 1.0, False, 8.0)
    canvas.painter.setPen(pen)
    canvas.painter.setBrush(fill)
    _stamp(canvas.painter, shape, 8.0 * size, x, y)


def _paint_markers(
    canvas: Canvas,
    x: Floats,
    y: Floats,
    colouring: Colouring,
    size: float,
    hollow: bool,
    opacity: float,
    ringed: bool = False,
) -> None:
    painter, codes = canvas.painter, colouring.codes.tolist()
    shapes = (
        [colouring.shapes[code] if colouring.shapes else 0 for code in codes]
        if colouring.point_shapes is None
        else colouring.point_shapes.tolist()
    )
    sizes = [size] * len(codes) if colouring.point_sizes is None else (size * colouring.point_sizes).tolist()
    looks, used = list(zip(codes, shapes, sizes, strict=True)), np.unique(colouring.codes)
    colours = (
        colouring.colours[used]
        if isinstance(colouring.colours, np.ndarray)
        else [colouring.colours[code] for code in used]
    )
    styles = {
        code: _style(canvas, QColor(*rgb), hollow, opacity, ringed, size)
        for code, rgb in zip(used.tolist(), canvas.theme.table(colours).tolist(), strict=True)
    }
    items, ratio = zip(x.tolist(), y.tolist(), looks, strict=True), painter.device().devicePixelRatioF()
    if not canvas.vector and len(x) > max(_FEWEST_SPRITES, 8 * len(set(looks))) and painter.worldTransform().m11() == 1:
        side = 2 * math.ceil(max(sizes) * 0.7 + 1)
        sprites = {look: _sprite(*styles[look[0]], *look[1:], side, ratio) for look in set(looks)}
        for left, top, look in items:
            painter.drawImage(QPointF(left - side / 2, top - side / 2), sprites[look])
        return
    for left, top, (code, shape, point_size) in items:
        painter.setPen(styles[code][0])
        painter.setBrush(styles[code][1])
        _stamp(painter, shape, point_size, left, top)


def _sprite(pen: QPen, fill: QColor, shape: int, size: float, side: int, ratio: float) -> QImage:
    image = QImage(math.ceil(side * ratio), math.ceil(side * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.setBrush(fill)
        _stamp(painter, shape, size, side / 2, side / 2)
    return image


def _paint_layer(
    canvas: Canvas, points: Points, viewport: Viewport, chosen: Mask | None, opacity: float, ringed: bool
) -> tuple[Floats, Floats]:
    x, y, colouring, size = points.x, points.y, points.colouring, points.size
    binned = grid_for(points, viewport, canvas.dense_cell, canvas.grids)
    if binned is not None and chosen is not None:
        binned = binned.only(chosen)
    if binned is not None and binned.counts.sum() > MOST_MARKERS:
        # Pixels keep more of their own colour, which is what they are there to show.
        faintest = 0.8 if isinstance(colouring.colours, np.ndarray) else 0.42
        fine = binned
        if canvas.pixel is not None and canvas.pixel < canvas.dense_cell:
            fine = Binned.of(x, y, viewport, canvas.pixel)
            fine = (fine if chosen is None else fine.only(chosen)).spread(round(_DOT / canvas.pixel))
        image = fine.image(colouring.codes, canvas.theme.table(colouring.colours), min(1.35 * opacity, 1), faintest)
        canvas.image(viewport.box, image, smooth=False)
        shown, ringed = binned.lone_points(), False
    else:
        x_low, x_high, y_low, y_high = viewport.ranges
        shown = np.flatnonzero((x >= x_low) & (x <= x_high) & (y >= y_low) & (y <= y_high))
        shown = shown if chosen is None else shown[chosen[shown]]
        size = max(size, 6.0) if len(shown) < 500 < len(x) else size
    places = viewport.x(x[shown]), viewport.y(y[shown])
    _paint_markers(
        canvas, *places, colouring.take(shown), size + ringed, points.hollow, opacity, ringed and len(shown) < 1500
    )
    return places


def paint_points(canvas: Canvas, points: Points, viewport: Viewport) -> tuple[Floats, Floats]:
    """Returns where markers were drawn, for labels to avoid."""
    selection = canvas.marking.rows
    if selection is None or points.rows is None:
        return _paint_layer(
            canvas, points, viewport, None, points.opacity * (0.9 if len(points.x) < 1000 else 0.75), False
        )
    if selection.all():
        return _paint_layer(canvas, points, viewport, None, 1.0, True)
    places = _paint_layer(canvas, points, viewport, None, _DIMMED, False)
    _paint_layer(canvas, points, viewport, selection.take(points.rows), 1.0, True)
    return places
