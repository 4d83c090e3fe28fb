"""The figure under the pointer and the keyboard: hovering, selecting, zooming and dragging."""

import math
from typing import Literal

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QToolTip

from pcaviewer.base.language import tr
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.figures.geometry.picking import Hit, enclosed, hit_at
from pcaviewer.figures.geometry.placing import Box
from pcaviewer.figures.spec import Drag
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.selection import Combine, combine_for
from pcaviewer.gui.views.widgets.basics import plain_tip
from pcaviewer.render.canvas import Canvas
from pcaviewer.render.labels import PaintedLabel
from pcaviewer.render.view import FigureView

Tool = Literal["lasso", "box", "pan"]
_DRAG_DISTANCE = 4
_KEY_STEPS = {Qt.Key.Key_Left: (1, 0), Qt.Key.Key_Right: (-1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


def _within(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


class _Gesture(Struct, eq=False):
    kind: str
    panel: int | None
    path: list[tuple[float, float]]
    label: PaintedLabel | None = None
    moved: bool = False

    @property
    def start(self) -> tuple[float, float]:
        return self.path[0]

    @property
    def outline(self) -> list[tuple[float, float]]:
        (x0, y0), (x1, y1) = self.start, self.path[-1]
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)] if self.kind == "box" else self.path


class Plot(FigureView):
    menu_wanted = Signal(QPoint, object, object)
    """With the legend entry and the axis under the pointer, or None for each."""
    range_marked = Signal(QPoint, float, float)

    def __init__(self, editor: Editor) -> None:
        super().__init__(lambda work, done: self.lane.submit(lambda _: work(), done, self._session.failed.emit))
        self._editor, self._session = editor, editor.session
        self.lane = Lane("paint", "latest", self)
        self.tool: Tool = "lasso"
        self.stale = False
        """The figure is of another table, so its rows must not be looked up."""
        self._tabbed_to = False
        self._drag: _Gesture | None = None
        self._spot: tuple[float, float] | None = None
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setMinimumSize(360, 150)

    def _entry_at(self, x: float, y: float) -> int | None:
        entries = zip(self.figure.legend.entries, self.figure_layout.legend.entries, strict=False)
        return next(
            (i for i, (entry, box) in enumerate(entries) if entry.category is not None and _within(box, x, y)), None
        )

    def _axis_title_at(self, x: float, y: float) -> int | None:
        for panel, placed in zip(self.figure.panels, self.figure_layout.panels, strict=True):
            (left, _, _, bottom), plot = placed.cell, placed.plot
            across, down = (plot[0] + plot[2]) / 2, (plot[1] + plot[3]) / 2
            if _within((across - 55, bottom - 20, across + 55, bottom), x, y):
                return panel.x.component
            if _within((left - 2, down - 55, left + 16, down + 55), x, y):
                return panel.y.component
        return None

    def _hit(self, x: float, y: float) -> Hit | None:
        if (index := self.panel_at(x, y)) is None:
            return None
        layer = self.layer(index)
        return hit_at(self.figure.panels[index], self.viewports()[index], x, y, layer.grids if layer else {})

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.stale:
            return
        x, y = event.position().x(), event.position().y()
        index = self.panel_at(x, y)
        label = next((placed for placed in self.labels if _within(placed.box, x, y)), None)
        turns = index is not None and not event.modifiers() and self.figure.panels[index].drag
        if event.button() != Qt.MouseButton.LeftButton:
            kind = "pan"
        else:
            kind = "label" if label is not None and not event.modifiers() else "turn" if turns else self.tool
            spectral = index is not None and not event.modifiers() and self.figure.panels[index].spectral
            kind = "range" if spectral and kind == "lasso" else kind
        self._drag, self._spot = _Gesture(kind, index, [(x, y)], label), None
        QToolTip.hideText()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y, drag = event.position().x(), event.position().y(), self._drag
        if self.stale:
            return
        if drag is None:
            self._hover(x, y, event.globalPosition().toPoint())
            return
        drag.moved |= math.dist((x, y), drag.start) > _DRAG_DISTANCE
        if drag.moved and drag.panel is not None and drag.panel < len(self.figure.panels):
            self._continue(drag, drag.panel, x, y)
            drag.path.append((x, y))
            self.viewport().update()

    def _continue(self, drag: _Gesture, index: int, x: float, y: float) -> None:
        across, down = x - drag.path[-1][0], y - drag.path[-1][1]
        if drag.kind == "pan":
            self.pan(index, across, down)
        elif drag.kind == "turn":
            self._turn(index, Drag(across, down, self.viewports()[index].data_at(x, y)))
        elif drag.kind == "label" and drag.label is not None:
            box, anchor = drag.label.box, drag.label.anchor
            offset = (
                (box[0] + box[2]) / 2 - anchor[0] + x - drag.start[0],
                (box[1] + box[3]) / 2 - anchor[1] + y - drag.start[1],
            )
            self._editor.drag_label(drag.label.key(), offset)

    def _turn(self, index: int, drag: Drag) -> None:
        if (options_after := self.figure.panels[index].drag) is not None:
            self._editor.put(options_after(self._session.document.settings, drag), "turn")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        self._editor.end_gesture()
        self.viewport().update()
        if drag is None or self.stale:
            return
        if not drag.moved and event.button() == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(
                event.globalPosition().toPoint(), self._entry_at(*drag.start), self._axis_title_at(*drag.start)
            )
        elif not drag.moved and event.button() == Qt.MouseButton.LeftButton:
            self._click(drag, event.modifiers())
        elif drag.kind == "range" and drag.panel is not None and drag.panel < len(self.figure.panels):
            ends = (self.viewports()[drag.panel].data_at(*end)[0] for end in (drag.start, drag.path[-1]))
            self.range_marked.emit(event.globalPosition().toPoint(), *sorted(ends))
        elif drag.kind in ("lasso", "box") and drag.panel is not None and drag.panel < len(self.figure.panels):
            self._select_within(drag.panel, drag.outline, combine_for(event.modifiers()))

    def _select_within(self, index: int, outline: list[tuple[float, float]], combine: Combine) -> None:
        panel, viewport = self.figure.panels[index], self.viewports()[index]
        self._session.selection.select_found(lambda: enclosed(panel, viewport, outline), combine)

    def _click(self, drag: _Gesture, modifiers: Qt.KeyboardModifier) -> None:
        session, combine, legend = self._session, combine_for(modifiers, single=True), self.figure.legend
        hit = self._hit(*drag.start) or (drag.label and Hit("", None, drag.label.row, drag.label.variable))
        choose = None if (index := self.panel_at(*drag.start)) is None else self.figure.panels[index].choose
        if (entry := self._entry_at(*drag.start)) is not None and (rows_of := legend.rows_of) is not None:
            session.selection.select_found(lambda: (rows_of(entry), None), combine)
        elif (component := self._axis_title_at(*drag.start)) is not None:
            self._editor.flip(component)
        elif hit and hit.row is not None:
            session.selection.select_rows(np.array([hit.row]), combine)
        elif hit and hit.new_row is not None:
            session.selection.select_new_row(hit.new_row)
        elif hit and hit.variable is not None and choose is not None:
            self._editor.put(choose(session.document.settings, hit.variable))
        elif hit and hit.variable is not None:
            session.selection.select_variables([hit.variable], combine)
        elif hit and hit.keeps:
            self._editor.put(replace(self._editor[Recipe], components=hit.keeps))
        elif combine == "replace":
            session.selection.clear()

    def _hover(self, x: float, y: float, where: QPoint) -> None:
        index = self.panel_at(x, y)
        # Without a layer's grid, every move of the pointer would search all the points.
        hit = self._hit(x, y) if index is not None and self.layer(index) else None
        tip, clickable = (hit.tip, bool(hit.keeps)) if hit else ("", False)
        if self._entry_at(x, y) is not None:
            tip, clickable = tr("Click to select this group. Right-click for more."), True
        elif self._axis_title_at(x, y) is not None:
            tip, clickable = tr("Click to flip this axis. Right-click to name it."), True
        elif hit is None and index is not None and (probe := self.figure.panels[index].probe):
            tip = probe(*self.viewports()[index].data_at(x, y))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        QToolTip.showText(where, plain_tip(tip), self)
        if (spot := hit.spot if hit else None) != self._spot:
            for changed in filter(None, (spot, self._spot)):
                self.viewport().update(round(changed[0]) - 10, round(changed[1]) - 10, 20, 20)
            self._spot = spot

    def viewportEvent(self, event: QEvent) -> bool:
        """Qt's own tooltip event would find no item here, and hide the tip that hovering has shown."""
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._tabbed_to = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._tabbed_to = False
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset_zoom() if self.zoom else self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        at = event.position().x(), event.position().y()
        if (index := self.panel_at(*at)) is not None:
            self._spot = None
            self.magnify(index, 1.0018 ** event.angleDelta().y(), at)

    def leaveEvent(self, event: QEvent) -> None:
        self._spot = None
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrow keys do to the first panel what a drag would."""
        step = _KEY_STEPS.get(Qt.Key(event.key()))
        if step is None or not self.figure.panels:
            event.ignore()
        elif self.figure.panels[0].drag:
            self._turn(0, Drag(-10.0 * step[0], -10.0 * step[1]))
        else:
            self.pan(0, 30.0 * step[0], 30.0 * step[1])

    def paint_overlay(self, canvas: Canvas) -> None:
        painter, drag = canvas.painter, self._drag
        if self._tabbed_to:
            canvas.outline((1, 1, self.width() - 1, self.height() - 1), canvas.pen("accent", 2))
        if self._spot is not None:
            painter.setPen(canvas.pen("ink", 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*self._spot), 7, 7)
        if (
            drag is not None
            and drag.moved
            and drag.kind == "range"
            and drag.panel is not None
            and drag.panel < len(self.figure.panels)
        ):
            box = self.viewports()[drag.panel].box
            canvas.fill(
                (drag.start[0], box[1], min(max(drag.path[-1][0], box[0]), box[2]), box[3]),
                canvas.colour("accent", 0.18),
            )
        if drag is not None and drag.moved and drag.kind in ("lasso", "box"):
            painter.setPen(canvas.pen("accent", 1.3, "dashed"))
            painter.setBrush(canvas.colour("accent", 0.1))
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in drag.outline]))
