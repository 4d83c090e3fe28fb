"""The list of views, down the left side. A view is listed only where it applies."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QToolButton, QWidget

from pcaviewer.base.language import mark, tr
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.views.widgets.basics import column, plain_tip, row, with_properties

_SECTIONS = {"result": mark("Result"), "check": mark("Check"), "understand": mark("Understand")}


class Rail(QWidget):
    def __init__(self, editor: Editor, actions: dict[str, QAction]) -> None:
        super().__init__()
        with_properties(self, objectName="rail")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        session = self._session = editor.session
        self.list = with_properties(QListWidget(), objectName="views", accessibleName=tr("Views"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items: dict[str, QListWidgetItem] = {}
        self._headings: dict[str, QListWidgetItem] = {}
        ascent = self.fontMetrics().ascent()
        for section, title in _SECTIONS.items():
            heading = self._headings[section] = QListWidgetItem(tr(title), self.list)
            font = heading.font()
            font.setPixelSize(11)
            font.setBold(True)
            heading.setFont(font)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setSizeHint(QSize(10, 20))
            heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
            for view in (view for view in VIEWS.values() if view.section == section):
                item = self.items[view.name] = QListWidgetItem(tr(view.title), self.list)
                item.setData(Qt.ItemDataRole.UserRole, view.name)
                item.setToolTip(plain_tip(tr(view.purpose)))
                item.setSizeHint(QSize(10, max(ascent + 8, 22)))
        buttons = [
            with_properties(QToolButton(), accessibleName=actions[name].iconText()) for name in ("open", "undo", "redo")
        ]
        for tool, name in zip(buttons, ("open", "undo", "redo"), strict=True):
            tool.setDefaultAction(actions[name])
        self.setLayout(
            column(row(buttons[0], None, *buttons[1:], spacing=0), self.list, margins=(6, 6, 7, 2), spacing=0)
        )
        self.setFixedWidth(max(self.fontMetrics().horizontalAdvance(item.text()) for item in self.items.values()) + 46)
        self.list.currentItemChanged.connect(
            lambda item: editor.show_view(item.data(Qt.ItemDataRole.UserRole)) if item else None
        )
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if self._session.analysis is not None:
            with QSignalBlocker(self.list):
                for name, item in self.items.items():
                    item.setHidden(not self._session.lists(name))
                listed = {VIEWS[name].section for name, item in self.items.items() if not item.isHidden()}
                for section, heading in self._headings.items():
                    heading.setHidden(section not in listed)
                self.list.setCurrentItem(self.items[self._session.view])
