"""The searchable list of columns and their roles."""

from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    Qt,
)
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QTableView, QWidget

from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import options_of
from pcaviewer.engine.data.table import Role, Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.widgets import theme
from pcaviewer.gui.views.widgets.basics import ROOT, Index, ask_name, column, plain_tip, pop_up, with_properties
from pcaviewer.gui.views.widgets.forms import form_for

SAME_UNIT = options_of(Recipe)["same_unit"]
ROLE_NAMES: dict[Role, str] = {
    "variable": mark("variable"),
    "group": mark("group"),
    "label": mark("label"),
    "unused": mark("unused"),
}


class _Model(QAbstractTableModel):
    def __init__(self, owner: "ColumnList", session: Session) -> None:
        super().__init__(owner)
        self._owner, self._session = owner, session
        self.table: Table | None = None
        self.shown: list[int] = []
        self.analysed = frozenset[int]()

    def show(self, table: Table, search: str) -> None:
        self.beginResetModel()
        self.table = table
        clusters = self._session.analysis and self._session.analysis.cluster_column
        self.shown = [
            j
            for j, candidate in enumerate(table.columns)
            if search.casefold() in candidate.title.casefold() and j != clusters
        ]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        assert self.table is not None
        shown_column = self.table.columns[self.shown[index.row()]]
        plays = self._session.document.recipe.roles.get(shown_column.name, shown_column.role)
        left_out = plays == "variable" and self.shown[index.row()] not in self.analysed
        if role == Qt.ItemDataRole.DisplayRole:
            return (
                f"{tr('left out') if left_out else tr(ROLE_NAMES[plays])} ▾" if index.column() else shown_column.title
            )
        if role == Qt.ItemDataRole.UserRole:
            return plays
        if role == Qt.ItemDataRole.CheckStateRole and not index.column():
            return Qt.CheckState.Unchecked if plays != "variable" or left_out else Qt.CheckState.Checked
        if role == Qt.ItemDataRole.ForegroundRole and (index.column() or plays == "unused"):
            return QColor(theme.current()["accent" if plays in ("group", "label") else "muted"])
        if role == Qt.ItemDataRole.TextAlignmentRole and index.column():
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return plain_tip(shown_column.name) if role == Qt.ItemDataRole.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self._owner.set_role(index.row(), "variable" if Qt.CheckState(value) == Qt.CheckState.Checked else "unused")
        return True


class _View(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.customContextMenuRequested.emit(self.visualRect(self.currentIndex()).center())
        else:
            super().keyPressEvent(event)


class ColumnList(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, session = editor, editor.session
        self._session = session
        self._following = False
        self._shown: Analysis | None = None
        self.search = with_properties(
            QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True), accessibleName=tr("Search the columns")
        )
        self.model = _Model(self, session)
        view = self.view = with_properties(
            _View(showGrid=False, wordWrap=False),
            objectName="columns",
            accessibleName=tr("Columns"),
            tabKeyNavigation=False,
        )
        view.setModel(self.model)
        view.setMinimumHeight(110)
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.verticalHeader().setDefaultSectionSize(max(self.fontMetrics().height() + 4, 23))
        view.verticalHeader().hide()
        view.horizontalHeader().hide()
        view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        view.setColumnWidth(
            1,
            max(self.fontMetrics().horizontalAdvance(tr(name)) for name in (*ROLE_NAMES.values(), mark("left out")))
            + 28,
        )
        self.setLayout(column(self.search, view, form_for(editor, [SAME_UNIT]), margins=(10,)))
        view.clicked.connect(
            lambda index: (
                self._offer_roles(view.visualRect(index).bottomLeft() - QPoint(0, 1)) if index.column() else None
            )
        )
        view.customContextMenuRequested.connect(self._offer_roles)
        view.selectionModel().selectionChanged.connect(self._share_selection)
        self.search.textChanged.connect(self._filter)
        session.changed.connect(self._refresh)
        session.selection.changed.connect(self._follow_selection)
        self._refresh()

    def _chosen_rows(self) -> list[int]:
        selection = self.view.selectionModel().selection()
        return sorted(
            {at for i in range(selection.count()) for at in range(selection.at(i).top(), selection.at(i).bottom() + 1)}
        )

    def set_role(self, at: int, role: Role) -> None:
        """For this row, or for the whole selection if it is part of one."""
        assert self.model.table is not None
        table, columns = self.model.table, self._columns_at(at)
        # A sweep over many columns passes over names and free text.
        usable = [
            j
            for j in columns
            if role != "variable" or table.columns[j].numbers is not None or table.columns[j].type == "category"
        ]
        self._editor.set_role(table.names(usable or columns), role)
        self._session.selection.select_variables([])

    def _columns_at(self, at: int) -> list[int]:
        chosen = self._chosen_rows()
        return [self.model.shown[position] for position in (chosen if at in chosen else [at])]

    def _offer_roles(self, where: QPoint) -> None:
        at = self.view.rowAt(where.y())
        if at >= 0:
            menu = QMenu(self)
            for role, name in ROLE_NAMES.items():
                current = self.model.data(self.model.index(at, 1), Qt.ItemDataRole.UserRole) == role
                with_properties(
                    menu.addAction(tr(name), partial(self.set_role, at, role)), checkable=True, checked=current
                )
            assert self.model.table is not None
            shown_column = self.model.table.columns[self.model.shown[at]]
            menu.addSeparator()
            if shown_column.numbers is not None:
                names = self.model.table.names(self._columns_at(at))
                menu.addAction(tr("Analyse as categories"), partial(self._editor.take_as_categories, names))
            menu.addAction(
                tr("Rename…"),
                partial(
                    ask_name,
                    self,
                    tr("Name of the column"),
                    shown_column.title,
                    partial(self._editor.rename_column, shown_column.name),
                ),
            )
            pop_up(menu, self.view.viewport().mapToGlobal(where))

    def _filter(self) -> None:
        if self._session.analysis is not None:
            self.model.show(self._session.analysis.table, self.search.text())
            self._follow_selection()

    def _refresh(self) -> None:
        analysis, shown = self._session.analysis, self.model.table
        if analysis is not None and (shown is None or shown.values is not analysis.table.values):
            self.search.clear()
        if analysis is not None and self.model.table is not analysis.table:
            self._filter()
        if analysis is not None and analysis is not self._shown:
            self._shown, self.model.analysed = analysis, frozenset(analysis.preparation.variables.tolist())
        self.view.viewport().update()

    def _share_selection(self) -> None:
        if not self._following:
            self._following = True
            self._session.selection.select_variables([self.model.shown[at] for at in self._chosen_rows()])
            self._following = False

    def _follow_selection(self) -> None:
        if self._following:
            return
        self._following, variables, selection = True, self._session.selection.variables, QItemSelection()
        rows = [at for at, j in enumerate(self.model.shown) if j in variables] if variables else []
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            positions = [at for _, at in run]
            selection.select(self.model.index(positions[0], 0), self.model.index(positions[-1], 1))
        self.view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if rows:
            self.view.scrollTo(self.model.index(rows[0], 0))
        self._following = False
