"""The picture of a figure on screen, kept up to date with as little painting as a change needs."""

from collections.abc import Callable

from msgspec import Struct
from PySide6.QtCore import QObject, QSize, QTimer, Signal
from PySide6.QtGui import QPainter, QPixmap

from pcaviewer.figures.parts.palette import Theme
from pcaviewer.figures.spec import Figure, Panel
from pcaviewer.render.canvas import Canvas
from pcaviewer.render.fonts import Fonts
from pcaviewer.render.layers import Layer, Sight
from pcaviewer.render.layout import FigureLayout
from pcaviewer.render.painting import framed, paint_surroundings

InBackground = Callable[[Callable[[], list[Layer]], Callable[[list[Layer]], None]], None]
"""Runs the work on one other thread, and hands its result to the second function on this one."""
_REST_MS = 90


class Shot(Struct, frozen=True, eq=False):
    figure: Figure
    layout: FigureLayout
    sights: list[Sight]
    theme: Theme
    size: QSize
    ratio: float


class Screen(QObject):
    """A slow panel shows its last layer, moved into place, until the hand rests and a new one has been painted."""

    changed = Signal()

    def __init__(self, fonts: Fonts, in_background: InBackground, parent: QObject) -> None:
        super().__init__(parent)
        self._fonts, self._background_fonts, self._in_background = fonts, Fonts(), in_background
        self.layers: dict[Panel, Layer] = {}
        self._shot: Shot | None = None
        self._moving: int | None = None
        self._backdrop: QPixmap | None = None
        """All but the moving panel."""
        self._picture, self._outdated = QPixmap(), False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._paint_slow_layers)

    @property
    def waiting(self) -> bool:
        return self._rest.isActive()

    def show(self, shot: Shot, moving: int | None = None) -> None:
        """With `moving`, nothing has changed but that panel's ranges."""
        if moving is None or moving != self._moving:
            self._backdrop = None
        resized = self._shot is not None and self._shot.figure is shot.figure and self._shot.size != shot.size
        self._shot, self._moving, self._outdated = shot, moving, True
        self.layers = {panel: self.layers[panel] for panel in shot.figure.panels if panel in self.layers}
        if self._lacking(shot, slow=True):
            self._rest.start(_REST_MS if moving is not None or resized else 0)
        self.changed.emit()

    def picture(self) -> QPixmap:
        """The earlier figure stays until the next one has all its layers, so that nothing flickers."""
        shot = self._shot
        if self._outdated and shot and all(sight.panel in self.layers for sight in shot.sights if sight.slow):
            self._compose(shot, self.layers)
            self._outdated = False
        return self._picture

    def _lacking(self, shot: Shot, slow: bool) -> list[tuple[Sight, Layer | None]]:
        pairs = [(sight, self.layers.get(sight.panel)) for sight in shot.sights if sight.slow == slow]
        return [(sight, layer) for sight, layer in pairs if layer is None or layer.sight != sight]

    def _paint_slow_layers(self) -> None:
        if (shot := self._shot) and (lacking := self._lacking(shot, slow=True)):
            self._in_background(
                lambda: [Layer.of(sight, self._background_fonts, earlier) for sight, earlier in lacking],
                lambda layers: self._take(shot, {layer.sight.panel: layer for layer in layers}),
            )

    def _take(self, shot: Shot, layers: dict[Panel, Layer]) -> None:
        self._backdrop, self._outdated = None, True
        if self._shot and self._shot.figure is shot.figure:
            self.layers |= layers
        elif all(sight.panel in layers for sight in shot.sights if sight.slow):
            # Already outdated, but while a drag makes one figure after another, there is no newer one.
            self._compose(shot, layers)
            self._backdrop = None
        self.changed.emit()

    def _compose(self, shot: Shot, layers: dict[Panel, Layer]) -> None:
        for sight, earlier in self._lacking(shot, slow=False):
            layers[sight.panel] = Layer.of(sight, self._fonts, earlier)
        still = [index for index in range(len(shot.sights)) if index != self._moving]
        if self._backdrop is None:
            self._backdrop = QPixmap(shot.size * shot.ratio)
            self._backdrop.setDevicePixelRatio(shot.ratio)
            self._backdrop.fill(shot.theme["paper"])
            self._paint(self._backdrop, shot, layers, still, surroundings=True)
        self._picture = self._backdrop
        if self._moving is not None and self._moving < len(shot.sights):
            self._picture = self._backdrop.copy()
            self._paint(self._picture, shot, layers, [self._moving], surroundings=False)

    def _paint(
        self, picture: QPixmap, shot: Shot, layers: dict[Panel, Layer], panels: list[int], surroundings: bool
    ) -> None:
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            canvas = Canvas(painter, shot.theme, self._fonts)
            if surroundings:
                paint_surroundings(canvas, shot.figure, shot.layout)
            for index in panels:
                sight = shot.sights[index]
                with framed(canvas, sight.panel, shot.layout.panels[index], sight.viewport):
                    layers[sight.panel].paint(painter, sight.viewport)
