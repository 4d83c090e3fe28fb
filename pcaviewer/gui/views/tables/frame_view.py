"""A table view that selects whole lines without Qt's selection model."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from pcaviewer.gui.model.selection import Combine
from pcaviewer.gui.views.widgets.basics import with_properties


class FrameView(QTableView):
    """Selects whole lines, through a callback that is given a span of the view's rows."""

    def __init__(self, select: Callable[[slice, Combine], None] | None = None) -> None:
        super().__init__(wordWrap=False)
        with_properties(self, tabKeyNavigation=False)
        self._select, self._anchor = select or (lambda *_: None), 0
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultSectionSize(112)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        # Otherwise painting a header asks whether each of a million cells is selected.
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(16)
        self.verticalHeader().setDefaultSectionSize(max(self.fontMetrics().height() + 2, 21))

    def fit_columns(self) -> None:
        model, metrics = self.model(), self.fontMetrics()
        ends = {*range(model.rowCount())[:6], *range(model.rowCount())[-3:]}
        for j in range(min(model.columnCount(), 40)):
            texts = [
                model.headerData(j, Qt.Orientation.Horizontal),
                *(model.data(model.index(i, j)) for i in ends),
            ]
            self.setColumnWidth(j, min(max(max(map(metrics.horizontalAdvance, texts)) + 28, 70), 220))

    def _reach(self, at: int, modifiers: Qt.KeyboardModifier, dragging: bool = False) -> None:
        extends = dragging or bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
        self._anchor = self._anchor if extends else at
        adding = bool(modifiers & Qt.KeyboardModifier.ControlModifier)
        self._select(
            slice(min(at, self._anchor), max(at, self._anchor) + 1),
            ("add" if extends else "toggle") if adding else "replace",
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (at := self.rowAt(round(event.position().y()))) >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self._reach(at, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        before = self.currentIndex().row()
        super().mouseMoveEvent(event)
        if event.buttons() & Qt.MouseButton.LeftButton and self.currentIndex().row() != before:
            self._reach(self.currentIndex().row(), event.modifiers(), dragging=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._select(slice(None), "replace")
            return
        super().keyPressEvent(event)
        moved = self.currentIndex().row() != before and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if (moved or event.key() == Qt.Key.Key_Space) and self.currentIndex().isValid():
            self._reach(self.currentIndex().row(), event.modifiers())
