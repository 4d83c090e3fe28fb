"""A painter with the figure's theme and fonts. Screen, PNG, SVG and PDF all draw through it, in figure units."""

from typing import Literal

import numpy as np
from msgspec import Struct, field
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from pcaviewer.base.arrays import Mask, Numbers
from pcaviewer.figures.geometry.density import Grids
from pcaviewer.figures.geometry.placing import Box
from pcaviewer.figures.parts.palette import Theme
from pcaviewer.figures.spec import Dash
from pcaviewer.render.fonts import Fonts, printable

SCREEN_CELL = 1.5
_DASHES: dict[Dash, list[float]] = {"solid": [], "dashed": [5.0, 3.5], "dotted": [1.5, 3.0]}


def rectangle(box: Box) -> QRectF:
    return QRectF(QPointF(box[0], box[1]), QPointF(box[2], box[3])).normalized()


class Marking(Struct, frozen=True, eq=False):
    """What the user has done to a figure without changing it."""

    rows: Mask | None = None
    variables: frozenset[int] = frozenset()
    label_offsets: dict[str, tuple[float, float]] = field(default_factory=dict)


class Canvas(Struct, frozen=True, eq=False):
    painter: QPainter
    theme: Theme
    fonts: Fonts
    marking: Marking = field(default_factory=Marking)
    images: list[Numbers] | None = None
    """On a vector page, images are gathered here and stand-ins are drawn: see `paper/vector.py`."""
    dense_cell: float = SCREEN_CELL
    """The side of a cell in the image of a dense cloud."""
    pixel: float | None = None
    """The side of a pixel of the page, where that is finer."""
    grid: bool = True
    grids: Grids = field(default_factory=dict)

    @property
    def vector(self) -> bool:
        return self.images is not None

    def colour(self, name: str, opacity: float = 1.0) -> QColor:
        colour = QColor(self.theme[name])
        colour.setAlphaF(opacity)
        return colour

    def pen(self, name: str, width: float = 1.0, dash: Dash = "solid", opacity: float = 1.0) -> QPen:
        pen = QPen(self.colour(name, opacity), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        if _DASHES[dash]:
            pen.setDashPattern([length / width for length in _DASHES[dash]])
        return pen

    def line(self, x0: float, y0: float, x1: float, y1: float, pen: QPen) -> None:
        self.painter.setPen(pen)
        self.painter.drawLine(QPointF(x0, y0), QPointF(x1, y1))

    def fill(self, box: Box, colour: QColor) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        self.painter.drawRect(rectangle(box))

    def outline(self, box: Box, pen: QPen) -> None:
        self.painter.setPen(pen)
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(rectangle(box))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        colour: str = "ink",
        align: Literal["left", "centre", "right"] = "left",
        bold: bool = False,
        degrees: float = 0.0,
    ) -> None:
        """`y` is the middle of the line."""
        start = self.fonts.width(text, size, bold) * {"left": 0.0, "centre": -0.5, "right": -1.0}[align]
        self.painter.setFont(self.fonts.font(text, size, bold))
        self.painter.setPen(self.colour(colour))
        if not degrees:
            self.painter.drawText(QPointF(x + start, y + 0.36 * size), printable(text))
            return
        self.painter.save()
        self.painter.translate(x, y)
        self.painter.rotate(degrees)
        self.painter.drawText(QPointF(start, 0.36 * size), printable(text))
        self.painter.restore()

    def image(self, box: Box, pixels: Numbers, smooth: bool) -> None:
        data = np.ascontiguousarray(pixels)
        if self.theme.greyscale:
            data = np.dstack([self.theme.table(data[..., :3]), data[..., 3]])
        if self.images is not None:
            self.images.append(data)
            data = np.full((len(self.images), 1, 4), (255, 0, 0, max(data[..., 3].min(), 1)), np.uint8)
        image = QImage(data.data, data.shape[1], data.shape[0], QImage.Format.Format_RGBA8888)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.painter.drawImage(rectangle(box), image.copy() if self.vector else image)
