"""The table dock: the data and the results, built and sorted in the background."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QTabBar, QWidget

from pcaviewer.base.arrays import Ints, Mask
from pcaviewer.base.language import shorten, tr
from pcaviewer.base.notices import Place
from pcaviewer.base.options import options_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.selection import Combine, Found, combine_for
from pcaviewer.gui.views.tables.frame_model import FrameModel, Shown, sort_order
from pcaviewer.gui.views.tables.frame_view import FrameView
from pcaviewer.gui.views.widgets.basics import button, column, holder, icon_button, label, pop_up, row, with_properties
from pcaviewer.gui.views.widgets.forms import form_for
from pcaviewer.project.project import Project
from pcaviewer.results import tables as results
from pcaviewer.results.catalogue import TABLES, Results
from pcaviewer.results.glossary import for_people
from pcaviewer.results.paper import Paper

_TABS = list(TABLES.values())
MOST_COPIED_CELLS = 2_000_000
_LEAST_HEIGHT_FOR_NOTE = 280


def shown_data(analysis: Analysis, place: Place | None = None) -> Shown:
    n, rows = analysis.table.n_rows, analysis.preparation.rows
    fitted = np.broadcast_to(True, n) if len(rows) == n else np.isin(analysis.table.every_row, rows, kind="table")
    frame = results.data_frame(analysis.table, analysis.roles)
    shown = Shown(
        replace(frame, headings=[(column.title, column.name) for column in analysis.table.columns]),
        None,
        analysis.table,
        fitted,
        frozenset(analysis.preparation.variables.tolist()),
        place,
    )
    if place is None or place.rows is None:
        return shown
    marked = None if place.columns is None else np.sort(place.columns.astype(np.int64) * len(fitted) + place.rows)
    return replace(shown, order=np.unique(place.rows), marked=marked)


class Tables(QWidget):
    def __init__(self, bench: Workbench, enlarge: Callable[[], None]) -> None:
        super().__init__()
        session = self._session = bench.session
        self._exporter, self._editor = bench.exporter, bench.editor
        self.lane, self._searching = Lane("table", "newest", self), Lane("search", "newest", self)
        self._fit: Project | None = None
        self._source: Table | None = None
        self._place: Place | None = None
        self._sorting: tuple[str, bool] | None = None
        self._asked_for: set[str] = set()
        self._results: Results | None = None
        self.tabs = with_properties(QTabBar(expanding=False), accessibleName=tr("Tables"))
        for table in _TABS:
            self.tabs.addTab(tr(table.title))
        self.search = with_properties(
            QLineEdit(placeholderText=tr("Find a label"), clearButtonEnabled=True), accessibleName=tr("Find a label")
        )
        self.search.setMaximumWidth(150)
        self.show_all = button(tr("Show all rows"), lambda: self.show_place(None), "link")
        self.show_all.hide()
        self.model = FrameModel(session.selection, self)
        self.view = FrameView(self._select)
        self.view.setAccessibleName(tr("Tables"))
        self.view.setModel(self.model)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._show_menu)
        self.view.horizontalHeader().sectionClicked.connect(self._header_clicked)
        self.view.verticalHeader().sectionClicked.connect(
            lambda at: self._select(slice(at, at + 1), combine_for(QApplication.keyboardModifiers(), single=True))
        )
        copy = button(
            tr("Copy"), self.copy, "link", tr("Copy the selected lines, or the whole table, for a spreadsheet.")
        )
        self.more = button(tr("More") + " ▾", self._offer_more, "link")
        self._paper = with_properties(holder(form_for(bench.editor, options_of(Paper).values())), visible=False)
        self.note = with_properties(label(kind="muted", wrap=True), visible=False, margin=4)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.enlarge = with_properties(
            icon_button("up", tr("Enlarge or shrink the tables"), enlarge), objectName="enlarge_tables"
        )
        self.setLayout(
            column(
                row(
                    self.tabs,
                    self.more,
                    None,
                    self._paper,
                    self.show_all,
                    copy,
                    self.search,
                    self.enlarge,
                    margins=(4, 0, 6, 0),
                    spacing=3,
                ),
                self.view,
                self.note,
                spacing=1,
            )
        )
        self.tabs.currentChanged.connect(self._change_tab)
        self.search.textEdited.connect(self._find)
        session.changed.connect(self._refresh)
        session.selection.changed.connect(self._follow_selection)
        self._refresh()

    @property
    def lanes(self) -> tuple[Lane, Lane]:
        return self.lane, self._searching

    @property
    def name(self) -> str:
        return _TABS[self.tabs.currentIndex()].name

    def sizeHint(self) -> QSize:
        return QSize(600, 150)

    def showEvent(self, event: QEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QEvent) -> None:
        self._show_note()

    def _show_note(self) -> None:
        self.note.setText(self.model.shown.frame.note)
        self.note.setVisible(bool(self.note.text()) and self.height() >= _LEAST_HEIGHT_FOR_NOTE)

    def show_place(self, place: Place | None) -> None:
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(0)
        self._place, self._sorting = place, None
        self._build()

    def _offer_more(self) -> None:
        menu = QMenu(self)
        for index, table in enumerate(_TABS):
            if table.tab == "on request" and self._results is not None and table.applies(self._results):
                menu.addAction(tr(table.title), partial(self._add_tab, index))
        pop_up(menu, self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _add_tab(self, index: int) -> None:
        self._asked_for = {_TABS[index].name}
        self.tabs.setTabVisible(index, True)
        self.tabs.setCurrentIndex(index)
        self._show_tabs()

    def _show_tabs(self) -> None:
        for index, table in enumerate(_TABS):
            shown = bool(self._results and table.applies(self._results)) and (
                table.tab == "always" or table.name in self._asked_for
            )
            # Qt forgets an earlier change if a later call changes nothing.
            if self.tabs.isTabVisible(index) != shown:
                self.tabs.setTabVisible(index, shown)
        self.tabs.updateGeometry()

    def _change_tab(self) -> None:
        self._place, self._sorting = None, None
        self._build()

    def _refresh(self) -> None:
        fit, before = self._session.fit, self._fit
        if fit is None or not self.isVisible():
            return
        asked = self._session.results()
        if fit is before and asked == self._results:
            return
        # The count of components arrives by itself, and must not close what the user is looking at.
        self._fit, self._place = fit, self._place if before and before.document is fit.document else None
        self._results = asked
        with QSignalBlocker(self.tabs):
            if (
                not TABLES[self.name].applies(asked)
                or before is None
                or before.analysis.source is not fit.analysis.source
            ):
                self.tabs.setCurrentIndex(0)
                self._sorting = None
                self.search.clear()
            self._show_tabs()
        self._build()

    def _build(self) -> None:
        fit, name, place, sorting = self._fit, self.name, self._place, self._sorting
        found = self._results
        if fit is None or found is None:
            return
        self._paper.setVisible(name == "summary")

        def work(_: object) -> Shown:
            shown = (
                shown_data(fit.analysis, place)
                if name == "data"
                else Shown(for_people(TABLES[name].build(found), fit.analysis))
            )
            if sorting is None or sorting[0] not in shown.frame.names:
                return shown
            order = sort_order(shown.frame.columns[shown.frame.names.index(sorting[0])], sorting[1])
            return replace(shown, order=order if shown.order is None else order[np.isin(order, shown.order)])

        def done(shown: Shown) -> None:
            before = self.model.shown
            self.model.show(replace(shown, sorting=sorting))
            self._source = fit.analysis.source
            self._show_note()
            self._follow_selection(scroll=False)
            if shown.frame.names != before.frame.names or place is not None or sorting is not None:
                self.view.scrollToTop()
            if shown.frame.names != before.frame.names:
                self.view.horizontalScrollBar().setValue(0)
                self.view.fit_columns()
            self.show_all.setVisible(place is not None)
            if place is not None and place.columns is not None and len(place.columns):
                self.view.scrollTo(self.model.index(0, int(place.columns.min())))

        self.lane.submit(work, done, self._session.failed.emit)

    def _show_menu(self, where: QPoint) -> None:
        index, shown, analysis, menu = self.view.indexAt(where), self.model.shown, self._session.analysis, QMenu(self)
        if index.isValid() and analysis is not None and self.model.live and shown.frame.rows is not None:
            row = int(shown.frame.rows[shown.lines(slice(index.row(), index.row() + 1))[0]])
            for j in analysis.roles.columns("group")[:6]:
                name, group = analysis.table.columns[j].name, analysis.table.cell_text(row, j)
                text = tr("Only this group: {column} = {group}", column=shorten(name), group=shorten(group))
                menu.addAction(text.replace("&", "&&"), partial(self._editor.only_group, name, group))
        menu.addAction(tr("Copy"), self.copy)
        menu.addAction(tr("Export…"), partial(self._exporter.save_table, self.name))
        pop_up(menu, self.view.viewport().mapToGlobal(where))

    def _header_clicked(self, section: int) -> None:
        """A click sorts up, then down, then not at all. With Ctrl or Shift it selects the variable."""
        modifiers = QApplication.keyboardModifiers()
        if modifiers and self.name == "data":
            self._session.selection.select_variables([section], combine_for(modifiers, single=True))
            return
        name = self.model.shown.frame.names[section]
        self._sorting = None if self._sorting == (name, True) else (name, self._sorting == (name, False))
        self._build()

    def _select(self, span: slice, combine: Combine) -> None:
        shown = self.model.shown

        def find() -> Found:
            if shown.frame.rows is not None:
                return shown.frame.rows[span if shown.order is None else shown.order[span]], None
            return None, None if shown.frame.variables is None else shown.frame.variables[shown.lines(span)]

        if self.model.live:
            self._session.selection.select_found(find, combine, chooser=self)

    def _with_selected_places(self, then: Callable[[Ints], None]) -> None:
        """Among the view's rows. Found in the background, since a sorted table may have many millions."""
        shown, selection, live = self.model.shown, self._session.selection, self.model.live
        rows, variables = selection.rows, selection.variables

        def work(_: object) -> Ints:
            if live and shown.frame.rows is not None and rows is not None:
                chosen = rows.take(shown.frame.rows)
            elif live and shown.frame.variables is not None and variables:
                chosen = np.isin(shown.frame.variables, list(variables))
            else:
                return np.arange(0)
            return np.flatnonzero(chosen if shown.order is None else chosen.take(shown.order))

        self._searching.submit(
            work, lambda places: then(places) if self.model.shown is shown else None, self._session.failed.emit
        )

    def _follow_selection(self, scroll: bool = True) -> None:
        analysis = self._session.analysis
        self.model.live = analysis is not None and analysis.source is self._source
        self.view.viewport().update()
        if scroll and self._session.selection.chooser is not self and self.model.live:
            self._with_selected_places(self._scroll_to)

    def _scroll_to(self, places: Ints) -> None:
        variables = self._session.selection.variables
        if len(places):
            self.view.scrollTo(self.model.index(int(places[0]), max(self.view.columnAt(0), 0)))
        elif variables and self.name == "data":
            self.view.scrollTo(self.model.index(max(self.view.rowAt(0), 0), min(variables)))

    def _find(self, text: str) -> None:
        analysis, selection = self._session.analysis, self._session.selection
        if analysis is None:
            return

        def work(_: object) -> Mask:
            found = np.zeros(analysis.table.n_rows, dtype=bool)
            for j in [*analysis.roles.columns("label"), *analysis.roles.columns("group")] if text.strip() else []:
                labels, wanted = analysis.table.labels(j), text.strip().casefold()
                found |= np.array([wanted in level.casefold() for level in labels.levels])[labels.codes]
            return found

        self._searching.submit(
            work,
            lambda rows: selection.select_mask(rows) if self._session.analysis is analysis else None,
            self._session.failed.emit,
        )

    def copy(self) -> None:
        if self.model.shown.frame.names:
            self._with_selected_places(self._copy)
        else:
            self._session.announced.emit(tr("The table is not ready yet."))

    def _copy(self, places: Ints) -> None:
        shown = self.model.shown
        lines = shown.lines(slice(None))
        if (len(places) or len(lines)) * len(shown.frame.names) > MOST_COPIED_CELLS:
            self._session.announced.emit(
                tr("That is too much for the clipboard. Select fewer rows, or export the table.")
            )
            return
        lines = lines[places] if len(places) else lines
        # Rules mark the parts of the whole table, in its first order.
        rules = shown.frame.rules if shown.order is None and not len(places) else ()
        styles = replace(
            shown.frame, bold={name: cells[lines] for name, cells in shown.frame.bold.items()}, rules=rules
        )
        self._exporter.copy_lines(partial(shown.as_shown, lines), styles)
