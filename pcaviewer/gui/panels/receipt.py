"""The data receipt: one list of all that happened between the file and the fit."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem, QWidget

from pcaviewer.core.language import tr
from pcaviewer.core.notices import Notice
from pcaviewer.gui import theme
from pcaviewer.gui.controls import button, column, having, label, row
from pcaviewer.gui.session import Session

_COLOURS = {"info": "muted", "change": "ink", "warning": "warning"}


class Receipt(QWidget):
    place_chosen = Signal(object)

    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self._notices: tuple[Notice, ...] = ()
        self.list = having(QListWidget(), objectName="receipt", accessibleName=tr("Data receipt"), wordWrap=True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        self._options, self._action = (
            button(tr("Import options…"), actions["import_options"].trigger),
            actions["import_options"],
        )
        copy = button(
            tr("Copy"), lambda: QApplication.clipboard().setText("\n".join(notice.message for notice in self._notices))
        )
        hint = label(tr("Click an entry marked › to see its cells in the table."), "muted", wrap=True)
        self.setLayout(column(self.list, column(hint, row(self._options, None, copy), margins=(10, 2, 10, 10))))
        session.changed.connect(self._refresh)
        self._refresh()

    def _choose(self, item: QListWidgetItem) -> None:
        self.place_chosen.emit(self._notices[self.list.row(item)].place)

    def _refresh(self) -> None:
        fit = self._session.fit
        self._options.setEnabled(self._action.isEnabled())
        if fit is not None and fit.notices is not self._notices:
            self._notices = fit.notices
            self._fill()

    def _fill(self) -> None:
        self.list.clear()
        for notice in self._notices:
            item = QListWidgetItem(notice.message + ("\u00a0›" if notice.place else ""), self.list)
            item.setForeground(QColor(theme.current()[_COLOURS[notice.level]]))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "list"):
            self._fill()
        super().changeEvent(event)
