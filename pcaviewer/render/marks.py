"""Painting the marks of one panel."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPolygonF

from pcaviewer.base.arrays import Floats
from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.spec import (
    Arrows,
    Boxes,
    Corner,
    Line,
    Panel,
    Points,
    Raster,
    ScaleBar,
    Segments,
    TextLabels,
    Texts,
    Thumbnails,
)
from pcaviewer.render.canvas import Canvas, rectangle
from pcaviewer.render.labels import PaintedLabel, paint_labels
from pcaviewer.render.markers import paint_points
from pcaviewer.render.rasters import paint_map, paint_scale_bar
from pcaviewer.render.thumbnails import paint_thumbnails

_SMALL_TEXT = 11.0


def paint_marks(canvas: Canvas, panel: Panel, viewport: Viewport) -> list[PaintedLabel]:
    canvas.painter.save()
    canvas.painter.setClipRect(rectangle(viewport.box))
    ink, shafts = [np.empty((3, 0))], [np.empty((4, 0))]
    for mark in panel.marks:
        if isinstance(mark, Points):
            x, y = paint_points(canvas, mark, viewport)
            ink.append(np.array([x, y, np.full(len(x), min(1.0, 12 / math.sqrt(len(x) + 1)))]))
        elif isinstance(mark, Arrows):
            shafts.append(_arrows(canvas, mark, viewport))
        elif isinstance(mark, Line):
            _line(canvas, mark, viewport)
        elif isinstance(mark, Segments):
            ends = np.array([viewport.x(mark.x0), viewport.y(mark.y0), viewport.x(mark.x1), viewport.y(mark.y1)])
            canvas.painter.setPen(canvas.pen(mark.colour, mark.width, opacity=mark.opacity))
            for line in ends.T.tolist():
                canvas.painter.drawLine(QLineF(*line))
        elif isinstance(mark, Boxes):
            _boxes(canvas, mark, viewport)
        elif isinstance(mark, Texts):
            _texts(canvas, mark, viewport)
        elif isinstance(mark, Thumbnails):
            ink.append(paint_thumbnails(canvas, mark, viewport))
        elif isinstance(mark, Corner):
            _corner(canvas, mark, viewport)
        elif isinstance(mark, ScaleBar):
            paint_scale_bar(canvas, mark, viewport)
        elif isinstance(mark, Raster) and mark.rows is not None:
            paint_map(canvas, mark, viewport)
        elif isinstance(mark, Raster):
            height, width = mark.pixels.shape[:2]
            canvas.image(
                (viewport.x(0.0), viewport.y(float(height)), viewport.x(float(width)), viewport.y(0.0)),
                mark.pixels,
                smooth=True,
            )
    x, y, weights = np.concatenate(ink, axis=1)
    labels = paint_labels(
        canvas,
        [mark for mark in panel.marks if isinstance(mark, TextLabels)],
        viewport,
        (x, y, weights),
        np.hstack(shafts),
    )
    canvas.painter.restore()
    return labels


def _line(canvas: Canvas, line: Line, viewport: Viewport) -> None:
    from pyqtgraph.functions import arrayToQPath  # Slow to load, and the window is shown without it.

    width, opacity, selection = line.width, line.opacity, canvas.marking.rows
    if line.row is not None and selection is not None:
        width, opacity = (1.0, 1.0) if selection[line.row] else (width, 0.08)
    canvas.painter.setPen(canvas.pen(line.colour, width, line.dash, opacity))
    canvas.painter.setBrush(
        canvas.colour(line.colour, line.fill_opacity) if line.fill_opacity else Qt.BrushStyle.NoBrush
    )
    canvas.painter.drawPath(arrayToQPath(viewport.x(line.x), viewport.y(line.y), connect="finite"))


def _arrows(canvas: Canvas, arrows: Arrows, viewport: Viewport) -> Floats:
    """Returns the shafts, for labels to avoid."""
    start = complex(viewport.x(arrows.origin[0]), viewport.y(arrows.origin[1]))
    ends = viewport.x(arrows.x) + 1j * viewport.y(arrows.y)
    chosen = canvas.marking.variables
    for i, end in enumerate(ends.tolist()):
        if abs(end - start) < 0.5:
            continue
        selected = bool(chosen) and arrows.variables is not None and int(arrows.variables[i]) in chosen
        opacity = 0.25 if chosen and arrows.variables is not None and not selected else 1.0
        width = arrows.width + selected
        head = (end - start) / abs(end - start) * min(5.5 + 1.8 * width, abs(end - start) * 0.7)
        neck = end - 0.8 * head
        canvas.line(
            start.real, start.imag, neck.real, neck.imag, canvas.pen(arrows.colour, width, arrows.dash, opacity)
        )
        canvas.painter.setPen(Qt.PenStyle.NoPen)
        canvas.painter.setBrush(canvas.colour(arrows.colour, opacity))
        corners = (end, end - head * (1 + 0.36j), neck, end - head * (1 - 0.36j))
        canvas.painter.drawPolygon(QPolygonF([QPointF(corner.real, corner.imag) for corner in corners]))
    return np.array([np.full(len(ends), start.real), np.full(len(ends), start.imag), ends.real, ends.imag])


def _boxes(canvas: Canvas, boxes: Boxes, viewport: Viewport) -> None:
    sides = np.array([viewport.x(boxes.left), viewport.y(boxes.top), viewport.x(boxes.right), viewport.y(boxes.bottom)])
    chosen = canvas.marking.variables
    if boxes.tiled and not chosen:
        # Each reaches under its later neighbours, since smoothed edges that merely meet let the paper through.
        for side in sides[2:]:
            side[side < side.max()] += 0.7
    for i, box in enumerate(sides.T.tolist()):
        dimmed = bool(chosen) and boxes.variables is not None and int(boxes.variables[i]) not in chosen
        canvas.fill(tuple(box), canvas.colour(boxes.colours[i], 0.35 if dimmed else 1.0))


def _texts(canvas: Canvas, texts: Texts, viewport: Viewport) -> None:
    size = min(_SMALL_TEXT, (texts.room[1] or np.inf) * viewport.y_unit - 1)
    widest = max((canvas.fonts.width(text, size) for text in texts.texts[:100]), default=0)
    if size < 8 or widest + 3 > (texts.room[0] or np.inf) * viewport.x_unit:
        if texts.otherwise is not None:
            _texts(canvas, texts.otherwise, viewport)
        return
    for x, y, text, colour in zip(
        viewport.x(texts.x).tolist(), viewport.y(texts.y).tolist(), texts.texts, texts.colours, strict=True
    ):
        if texts.side == "right":
            canvas.text(x + 4, y, canvas.fonts.fitting(text, size, viewport.box[2] - x - 4), size, colour)
        elif texts.side == "left":
            canvas.text(x - 4, y, text, size, colour, "right")
        else:
            y -= 11 if texts.side == "above" else 0
            if texts.side == "above":
                half = canvas.fonts.width(text, size) / 2 + 1
                canvas.fill((x - half, y - size / 2, x + half, y + size / 2), canvas.colour("paper", 0.9))
            canvas.text(x, y, text, size, colour, "centre")


def _corner(canvas: Canvas, corner: Corner, viewport: Viewport) -> None:
    origin = complex(viewport.x(corner.origin[0]), viewport.y(corner.origin[1]))
    arms = [complex(arm[0] * viewport.x_unit, -arm[1] * viewport.y_unit) for arm in (corner.first, corner.second)]
    first, second = (arm / abs(arm) for arm in arms)
    square = [origin + 11 * step for step in (0, first, first + second, second)]
    canvas.painter.setPen(canvas.pen("ink", 1.1))
    canvas.painter.setBrush(canvas.colour("paper", 0.85))
    canvas.painter.drawPolygon(QPolygonF([QPointF(point.real, point.imag) for point in square]))
    degrees = abs(math.degrees(np.angle(second / first)))
    if abs(degrees - 90) >= 0.5:
        canvas.text(viewport.box[0] + 6, viewport.box[3] - 11, corner.apparent(degrees), 12, "warning", bold=True)
