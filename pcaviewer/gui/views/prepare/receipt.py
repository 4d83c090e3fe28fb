"""The data receipt: one list of all that happened between the file and the fit."""

from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from pcaviewer.base.language import tr
from pcaviewer.base.notices import Notice, Remedy
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.views.widgets import theme
from pcaviewer.gui.views.widgets.basics import Index, button, column, label, row, with_properties

_COLOURS = {"info": "muted", "change": "ink", "warning": "warning"}
_PADDING, _WRAPPING = 8, Qt.TextFlag.TextWordWrap


class _Entry(QStyledItemDelegate):
    """Wraps its text itself: Qt measures an item without the padding that it draws it with, and cuts the end off."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = QRect(0, 0, self._view.viewport().width() - 2 * _PADDING, 100_000)
        return QSize(
            room.width(), self._view.fontMetrics().boundingRect(room, _WRAPPING, index.data()).height() + 2 * _PADDING
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, box = theme.current(), option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colours["tint"]))
        painter.setPen(QColor(colours["line"]))
        painter.drawLine(box.bottomLeft(), box.bottomRight())
        painter.setPen(QColor(colours[index.data(Qt.ItemDataRole.UserRole)]))
        painter.drawText(box.adjusted(_PADDING, _PADDING, -_PADDING, 0), _WRAPPING, index.data())


class Receipt(QWidget):
    place_chosen = Signal(object)

    def __init__(self, bench: Workbench, actions: dict[str, QAction]) -> None:
        super().__init__()
        session = self._session = bench.session
        self._opener = bench.opener
        self._notices: tuple[Notice, ...] = ()
        self.list = with_properties(
            QListWidget(), objectName="receipt", accessibleName=tr("Data receipt"), wordWrap=True
        )
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setItemDelegate(_Entry(self.list))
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
        self.remedies = [
            with_properties(button("", partial(self._apply_remedy, at), kind), visible=False)
            for at, kind in enumerate(("primary", "", ""))
        ]
        self.list.currentRowChanged.connect(self._offer_remedies)
        self.setLayout(
            column(self.list, column(*self.remedies, hint, row(self._options, None, copy), margins=(10, 2, 10, 10)))
        )
        session.changed.connect(self._refresh)
        self._refresh()

    def _choose(self, item: QListWidgetItem) -> None:
        self.place_chosen.emit(self._notices[self.list.row(item)].place)

    def _chosen_remedies(self) -> list[Remedy]:
        return self._notices[at].remedies if 0 <= (at := self.list.currentRow()) < len(self._notices) else []

    def _offer_remedies(self) -> None:
        for offer, remedy in zip_longest(self.remedies, self._chosen_remedies()):
            offer.setVisible(remedy is not None)
            offer.setText(str(remedy.title) if remedy else "")

    def _apply_remedy(self, at: int) -> None:
        self._opener.apply_remedy(self._chosen_remedies()[at])

    def _refresh(self) -> None:
        fit = self._session.fit
        self._options.setEnabled(self._action.isEnabled())
        if fit is not None and fit.receipt is not self._notices:
            shown, self._notices = [notice.message for notice in self._notices], fit.receipt
            if shown != [notice.message for notice in self._notices]:
                self._fill()

    def _fill(self) -> None:
        self.list.clear()
        for notice in self._notices:
            item = QListWidgetItem(notice.message + ("\u00a0›" if notice.place else ""), self.list)
            item.setData(Qt.ItemDataRole.UserRole, _COLOURS[notice.level])
