"""The parts of the window that show an analysis. They are made just after the window has appeared."""

from itertools import product

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QTabWidget, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.notices import Place
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.views.frame.rail import Rail
from pcaviewer.gui.views.frame.shape_question import ShapeQuestion
from pcaviewer.gui.views.plot.stage import Stage
from pcaviewer.gui.views.prepare.columns import ColumnList
from pcaviewer.gui.views.prepare.panel import PreparePanel
from pcaviewer.gui.views.prepare.receipt import Receipt
from pcaviewer.gui.views.tables.dock import Tables
from pcaviewer.gui.views.widgets.basics import holder, icon, row, with_properties

_PANEL_WIDTH, _TABLE_HEIGHT = 286, 150


def _dock(name: str, title: str, content: QWidget) -> QDockWidget:
    dock = with_properties(QDockWidget(title), objectName=name)
    dock.setTitleBarWidget(QWidget())
    dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
    dock.setWidget(content)
    return dock


class Workspace:
    def __init__(self, window: QMainWindow, bench: Workbench, actions: dict[str, QAction]) -> None:
        self._window = window
        self.rail, self.stage = Rail(bench.editor, actions), Stage(bench.editor, actions)
        self.question, self.centre = ShapeQuestion(bench), QStackedWidget()
        self.centre.addWidget(holder(row(self.rail, self.stage, spacing=0)))
        self.centre.addWidget(self.question)
        self.question.asking.connect(self.centre.setCurrentIndex)
        self.question.refresh()
        self.prepare, self.columns = PreparePanel(bench, actions), ColumnList(bench.editor)
        self.receipt, self.tables = Receipt(bench, actions), Tables(bench, self._toggle_tables)
        self.side = with_properties(QTabWidget(), accessibleName=tr("Prepare"))
        for page, title in (
            (self.prepare, tr("Prepare")),
            (self.columns, tr("Columns")),
            (self.receipt, tr("Receipt")),
        ):
            self.side.addTab(page, title)
        self.side.setMinimumWidth(_PANEL_WIDTH - 16)
        self.side_dock, self.table_dock = (
            _dock("panel", tr("Prepare"), self.side),
            _dock("tables", tr("Tables"), self.tables),
        )
        for dock in (self.side_dock, self.table_dock):
            dock.setParent(window)
            dock.hide()
        self.receipt.place_chosen.connect(self._show_place)
        window.setCorner(Qt.Corner.BottomRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)

    @property
    def lanes(self) -> tuple[Lane, ...]:
        return self.question.lane, self.stage.lane, self.stage.plot.lane, *self.tables.lanes

    def _toggle_tables(self) -> None:
        enlarge = self.table_dock.height() < 0.4 * self._window.height()
        self._window.resizeDocks(
            [self.table_dock], [self._window.height() if enlarge else self._usual_table_height], Qt.Orientation.Vertical
        )
        self.tables.enlarge.setIcon(icon("down" if enlarge else "up"))

    @property
    def _usual_table_height(self) -> int:
        return min(_TABLE_HEIGHT, self._window.height() // 5 + 6)

    def _show_place(self, place: Place | None) -> None:
        self.table_dock.show()
        self.tables.show_place(place)

    def warm_up(self) -> None:
        """A first painting loads styles, icons and fonts. Doing it unseen spares the first plot that pause."""
        for widget in (self.centre, self.side, self.tables):
            widget.grab()
        for size, bold in product((11, 12, 13), (False, True)):
            self.stage.plot.fonts.width("PC1 −0.5 %", size, bold)

    def arrange(self) -> None:
        # Painted a moment later, so that the user's input gets a turn after the slow layout.
        self._window.setUpdatesEnabled(False)
        QTimer.singleShot(3, self._window, lambda: self._window.setUpdatesEnabled(True))
        self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.side_dock)
        self._window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.table_dock)
        self.side_dock.show()
        self.table_dock.show()
        self._window.resizeDocks([self.side_dock], [_PANEL_WIDTH], Qt.Orientation.Horizontal)
        self._window.resizeDocks([self.table_dock], [self._usual_table_height], Qt.Orientation.Vertical)
