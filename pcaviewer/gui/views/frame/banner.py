"""A message across the top of the window. It blocks nothing, and stays until it is dismissed or outdated."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleEvent
from PySide6.QtWidgets import QPushButton, QWidget

from pcaviewer.base.language import shorten, tr
from pcaviewer.gui.views.widgets.basics import button, icon_button, label, row, with_properties


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        with_properties(self, objectName="banner")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: list[QPushButton] = []
        self._row = row(self.message, icon_button("close", tr("Dismiss"), self.hide), margins=(12, 6, 6, 6))
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self._lasting = False
        self.hide()

    def outdate(self) -> None:
        if not self._lasting:
            self.hide()

    def tell(self, text: str, offers: Mapping[str, Callable[[], object]] | None = None, lasting: bool = False) -> None:
        self._lasting = lasting
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [self._offer(name, act) for name, act in (offers or {}).items()]
        for index, made in enumerate(self.buttons):
            self._row.insertWidget(1 + index, made)
        self.message.setText(shorten(text, 700))
        self.show()
        QAccessible.updateAccessibility(QAccessibleEvent(self.message, QAccessible.Event.Alert))

    def _offer(self, name: str, act: Callable[[], object]) -> QPushButton:
        made = button(name, self.hide)
        made.clicked.connect(lambda: act())
        return made
