"""A figure on screen: pyqtgraph's view boxes own each panel's range, moves and aspect lock, under one picture."""

import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent

from pcaviewer.figures.geometry.viewport import Ranges, Viewport
from pcaviewer.figures.parts.palette import LIGHT, Theme
from pcaviewer.figures.spec import Figure
from pcaviewer.render.canvas import Canvas, Marking, rectangle
from pcaviewer.render.fonts import Fonts
from pcaviewer.render.labels import PaintedLabel
from pcaviewer.render.layers import Layer, Sight
from pcaviewer.render.layout import FigureLayout, lay_out
from pcaviewer.render.screen import InBackground, Screen, Shot

_CLOSEST_ZOOM, _FURTHEST_ZOOM = 1e-5, 100.0


class FigureView(pg.GraphicsView):  # type: ignore[misc]
    """Ranges are never linked: linked, aspect-locked views drift outwards at each resize."""

    zoomed = Signal()

    def __init__(self, in_background: InBackground) -> None:
        super().__init__(background=None)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        # pyqtgraph's own exporter fails on line plots, so it is not offered.
        self.scene().contextMenu.pop().setParent(None)
        self.figure = Figure([])
        self.theme: Theme = LIGHT
        self.marking = Marking()
        self.fonts = Fonts()
        self.boxes: list[pg.ViewBox] = []
        self._moved: set[int] = set()
        """The panels that the user has panned or zoomed."""
        self.figure_layout: FigureLayout = lay_out(self.figure, 100, 100, self.fonts)
        self._ratio = self.devicePixelRatioF()
        self.painted = Screen(self.fonts, in_background, self)
        self.painted.changed.connect(self.viewport().update)

    @property
    def labels(self) -> list[PaintedLabel]:
        layers = (self.layer(index) for index in range(len(self.figure.panels)))
        return [label for layer in layers if layer for label in layer.labels]

    def layer(self, index: int) -> Layer | None:
        """None until the panel has been painted with its present ranges."""
        layer = self.painted.layers.get(self.figure.panels[index])
        return layer if layer and layer.sight.viewport == self.viewports()[index] else None

    @property
    def zoom(self) -> dict[int, Ranges]:
        return {index: viewport.ranges for index, viewport in enumerate(self.viewports()) if index in self._moved}

    def show_figure(self, figure: Figure, keep_zoom: bool = True) -> None:
        """A zoom lasts while its panel shows the same axes."""
        old, new = ([(panel.x, panel.y) for panel in shown.panels] for shown in (self.figure, figure))
        self._moved = {
            index for index in self._moved if keep_zoom and len(old) == len(new) and old[index] == new[index]
        }
        self.figure = figure
        while len(self.boxes) < len(figure.panels):
            box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
            box.disableAutoRange()
            self.scene().addItem(box)
            self.boxes.append(box)
        self._arrange()

    def set_look(self, theme: Theme, marking: Marking) -> None:
        self.theme, self.marking = theme, marking
        self._repaint()

    def viewports(self) -> list[Viewport]:
        found = []
        for box, panel, placed in zip(self.boxes, self.figure.panels, self.figure_layout.panels, strict=False):
            (x_low, x_high), (y_low, y_high) = box.viewRange()
            found.append(Viewport(placed.plot, (x_low, x_high, y_low, y_high), panel.x.descending))
        return found

    def panel_at(self, x: float, y: float) -> int | None:
        return next((index for index, viewport in enumerate(self.viewports()) if viewport.contains(x, y)), None)

    def pan(self, index: int, across: float, down: float) -> None:
        if self.figure.panels[index].zoom:
            viewport = self.viewports()[index]
            across = across if viewport.descending else -across
            self.boxes[index].translateBy(x=across / viewport.x_unit, y=down / viewport.y_unit)
            self._after_move(index)

    def magnify(self, index: int, factor: float, at: tuple[float, float] | None = None) -> None:
        if not self.figure.panels or not (panel := self.figure.panels[index]).zoom:
            return
        box = self.boxes[index]
        shown = box.viewRect()
        share = (
            min(shown.width() / (panel.x.high - panel.x.low), shown.height() / (panel.y.high - panel.y.low)) / factor
        )
        if _CLOSEST_ZOOM < share < _FURTHEST_ZOOM and shown.width() / factor > 1e-12 * abs(shown.center().x()):
            box.scaleBy((1 / factor, 1 / factor), at and self.viewports()[index].data_at(*at))
            self._after_move(index)

    def reset_zoom(self) -> None:
        self._moved = set()
        self._arrange()

    def _after_move(self, index: int) -> None:
        self._moved.add(index)
        self._repaint(index)
        self.zoomed.emit()

    def _arrange(self) -> None:
        self.figure_layout = lay_out(self.figure, self.width(), self.height(), self.fonts)
        for index, box in enumerate(self.boxes):
            box.setVisible(index < len(self.figure.panels))
            if box.isVisible():
                panel = self.figure.panels[index]
                box.setAspectLocked(panel.equal, 1)
                box.setGeometry(rectangle(self.figure_layout.panels[index].plot))
                if index not in self._moved:
                    box.setRange(xRange=(panel.x.low, panel.x.high), yRange=(panel.y.low, panel.y.high), padding=0)
        self._repaint()
        self.zoomed.emit()

    def _repaint(self, moving: int | None = None) -> None:
        self._ratio = self.devicePixelRatioF()
        sights = [
            Sight(panel, viewport, self.theme, self.marking, self._ratio)
            for panel, viewport in zip(self.figure.panels, self.viewports(), strict=True)
        ]
        self.painted.show(Shot(self.figure, self.figure_layout, sights, self.theme, self.size(), self._ratio), moving)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "painted"):
            self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._ratio != self.devicePixelRatioF():
            self._repaint()
        picture = self.painted.picture()
        with QPainter(self.viewport()) as painter:
            if picture.size() != self.size() * self._ratio:
                painter.fillRect(self.rect(), self.theme["paper"])
            painter.drawPixmap(0, 0, picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_overlay(Canvas(painter, self.theme, self.fonts))

    def paint_overlay(self, canvas: Canvas) -> None:
        """For what changes with the pointer, and so is kept out of the picture."""
