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
from pcaviewer.gui.views.widgets.basics import column, holder, icon, row, with_properties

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
        self._main = QStackedWidget()
        self._main.addWidget(self.stage)
        self.centre.addWidget(holder(row(self.rail, self._main, spacing=0)))
        self.centre.addWidget(self.question)
        self._session, self._is_asking, self._is_blank = bench.session, False, False
        self.question.asking.connect(self._ask_about_shape)
        self.prepare, self.columns = PreparePanel(bench, actions), ColumnList(bench.editor)
        self.question.asking.connect(self.prepare.advice.setHidden)
        self.question.refresh()
        self.receipt, self.tables = Receipt(bench, actions), Tables(bench, self._toggle_tables)
        self._below = column(self.tables)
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
            _dock("tables", tr("Tables"), holder(self._below)),
        )
        for dock in (self.side_dock, self.table_dock):
            dock.setParent(window)
            dock.hide()
        self.receipt.place_chosen.connect(self._show_place)
        self.rail.list.itemClicked.connect(self.show_figure)
        self._view_behind_tables = ""
        bench.session.changed.connect(self._follow_view)
        self.table_dock.toggleViewAction().triggered.connect(self.show_figure)
        # While another file is being opened they are left blank, and keep their room so that its picture stays put.
        self._about_the_fit = self.rail, self.stage.options, self.side, self.table_dock.widget()
        for part in self._about_the_fit:
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)
        bench.session.changed.connect(self._follow_opening)
        self._follow_opening()
        window.setCorner(Qt.Corner.BottomRightCorner, Qt.DockWidgetArea.RightDockWidgetArea)

    @property
    def lanes(self) -> tuple[Lane, ...]:
        return self.question.lane, self.stage.lane, self.stage.plot.lane, self.stage.cover.lane, *self.tables.lanes

    @property
    def _tables_fill(self) -> bool:
        return self._main.currentWidget() is self.tables

    def _toggle_tables(self) -> None:
        """Enlarged, the tables take the figure's place."""
        if self._tables_fill:
            self.show_figure()
        else:
            self._view_behind_tables = self._session.view
            self._main.setCurrentIndex(self._main.addWidget(self.tables))
            self.table_dock.hide()
            self.tables.enlarge.setIcon(icon("down"))
        self.tables.view.setFocus()

    def show_figure(self) -> None:
        if self._tables_fill:
            self._main.removeWidget(self.tables)
            self._below.addWidget(self.tables)
            self.tables.show()
            self.table_dock.show()
            self.tables.enlarge.setIcon(icon("up"))

    def _follow_view(self) -> None:
        if self._tables_fill and self._session.view != self._view_behind_tables:
            self.show_figure()

    def _ask_about_shape(self, asking: bool) -> None:
        self._is_asking = asking
        self.centre.setCurrentIndex(asking and not self._session.opening)

    def _follow_opening(self) -> None:
        if self._is_blank != self._session.opening:
            self._is_blank = self._session.opening
            self.show_figure()
            self._ask_about_shape(self._is_asking)
            for part in self._about_the_fit:
                part.setVisible(not self._is_blank)

    def hide_docks(self) -> None:
        self.side_dock.hide()
        self.table_dock.hide()

    def show_tables(self) -> None:
        self.table_dock.setVisible(not self._tables_fill)

    @property
    def _usual_table_height(self) -> int:
        return min(_TABLE_HEIGHT, self._window.height() // 5 + 6)

    def _show_place(self, place: Place | None) -> None:
        self.show_tables()
        self.tables.show_place(place)

    def warm_up(self) -> None:
        """A first painting loads styles, icons and fonts. Doing it unseen spares the first plot that pause."""
        for widget in (self.centre, self.side, self.tables):
            widget.grab()
        for size, bold in product((11, 12, 13), (False, True)):
            self.stage.plot.fonts.width("PC1 −0.5 %", size, bold)

    def arrange(self) -> None:
        self.show_figure()
        # Painted a moment later, so that the user's input gets a turn after the slow layout.
        self._window.setUpdatesEnabled(False)
        QTimer.singleShot(3, self._window, lambda: self._window.setUpdatesEnabled(True))
        self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.side_dock)
        self._window.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.table_dock)
        self.side_dock.show()
        self.table_dock.show()
        self._window.resizeDocks([self.side_dock], [_PANEL_WIDTH], Qt.Orientation.Horizontal)
        self._window.resizeDocks([self.table_dock], [self._usual_table_height], Qt.Orientation.Vertical)
