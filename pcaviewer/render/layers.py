"""A panel's marks as a transparent image, which any thread can paint and a gesture can move."""

import math

from msgspec import Struct
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from pcaviewer.figures.geometry.density import Grids
from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.parts.palette import Theme
from pcaviewer.figures.spec import Arrows, Boxes, Line, Mark, Panel, Points, Segments
from pcaviewer.render.canvas import Canvas, Marking, rectangle
from pcaviewer.render.fonts import Fonts
from pcaviewer.render.labels import PaintedLabel
from pcaviewer.render.marks import paint_marks

_MOST_AT_ONCE = 10_000
_POINTS_A_SHAPE = 4


def _work(mark: Mark) -> int:
    """In points. Boxes and segments count for more, since each is painted by itself."""
    if isinstance(mark, Boxes | Segments):
        return _POINTS_A_SHAPE * len(mark.left if isinstance(mark, Boxes) else mark.x0)
    return len(mark.x) if isinstance(mark, Points | Line | Arrows) else 0


class Sight(Struct, frozen=True):
    """All that decides how a panel's marks look."""

    panel: Panel
    viewport: Viewport
    theme: Theme
    marking: Marking
    ratio: float

    @property
    def slow(self) -> bool:
        """Too much to paint between two steps of a gesture."""
        return sum(map(_work, self.panel.marks)) > _MOST_AT_ONCE


class Layer(Struct, frozen=True, eq=False):
    sight: Sight
    image: QImage
    corner: QPointF
    labels: list[PaintedLabel]
    grids: Grids

    @staticmethod
    def of(sight: Sight, fonts: Fonts, earlier: "Layer | None") -> "Layer":
        # On whole pixels of the screen, so that it is not blurred.
        left, top, right, bottom = (math.floor(side * sight.ratio) for side in sight.viewport.box)
        image = QImage(max(right - left, 0) + 1, max(bottom - top, 0) + 1, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(sight.ratio)
        image.fill(0)
        corner = QPointF(left, top) / sight.ratio
        grids = dict(earlier.grids) if earlier else {}
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-corner)
            canvas = Canvas(painter, sight.theme, fonts, sight.marking, grids=grids)
            labels = paint_marks(canvas, sight.panel, sight.viewport)
        return Layer(sight, image, corner, labels, grids)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        """Shifted and stretched to where its data lie in `viewport`."""
        painted = self.sight.viewport
        painter.save()
        if painted != viewport:
            x, y = painted.data_at(0, 0)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setClipRect(rectangle(viewport.box))
            painter.translate(viewport.x(x), viewport.y(y))
            painter.scale(viewport.x_unit / painted.x_unit, viewport.y_unit / painted.y_unit)
        painter.drawImage(self.corner, self.image)
        painter.restore()
