"""Labels, buttons and layouts, made in one line."""

from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QPoint, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pcaviewer.files.samples import RESOURCES

Made = TypeVar("Made", bound=QObject)
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_TITLE_BAR = 30


def with_properties(made: Made, **properties: object) -> Made:
    """Sets Qt properties, also the inherited ones that the constructors' type stubs leave out."""
    for name, value in properties.items():
        made.setProperty(name, value)
    return made


@cache
def icon(name: str) -> QIcon:
    made = QIcon(str(RESOURCES / "icons" / f"{name}.svg"))
    # Qt's own disabled look is paler, which on a dark theme is brighter.
    faded = QPixmap(32, 32)
    faded.fill(Qt.GlobalColor.transparent)
    with QPainter(faded) as painter:
        painter.setOpacity(0.35)
        made.paint(painter, faded.rect())
    made.addPixmap(faded, QIcon.Mode.Disabled)
    return made


def plain_tip(text: str) -> str:
    """Qt reads a tooltip as HTML whenever it looks like some, so users' text is always escaped."""
    if not text:
        return ""
    style = "pre" if max(map(len, text.split("\n"))) < 60 else "pre-wrap"
    return f'<p style="white-space:{style}">{escape(text)}</p>'


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(plain_tip(tip or name))


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


def button(text: str, act: Callable[[], object], kind: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"), autoDefault=False)
    made.setProperty("kind", kind)
    made.setToolTip(plain_tip(tip))
    made.clicked.connect(lambda: act())
    return made


def icon_button(picture: str, name: str, act: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(picture))
    describe(made, name)
    made.clicked.connect(lambda: act())
    return made


def _fill(
    layout: QBoxLayout, items: Sequence[QWidget | QLayout | None], margins: tuple[int, ...], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*(margins * 4)[:4])
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def row(*items: QWidget | QLayout | None, margins: tuple[int, ...] = (0,), spacing: int = 6) -> QBoxLayout:
    """None is a stretch."""
    return _fill(QHBoxLayout(), items, margins, spacing)


def column(*items: QWidget | QLayout | None, margins: tuple[int, ...] = (0,), spacing: int = 6) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, margins, spacing)


def holder(layout: QLayout, name: str = "") -> QWidget:
    made = with_properties(QWidget(), objectName=name)
    made.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    made.setLayout(layout)
    return made


def resize_within_screen(window: QWidget, width: int, height: int) -> None:
    room = window.screen().availableGeometry()
    window.resize(min(width, room.width()), min(height, room.height() - _TITLE_BAR))


class ElidedLabel(QLabel):
    """One line that gives way when space is short."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(
                " ".join(self.text().split()), Qt.TextElideMode.ElideRight, self.width()
            )
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def pop_up(menu: QMenu, where: QPoint) -> None:
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(where)


def ask_name(parent: QWidget, question: str, now: str, then: Callable[[str], object]) -> None:
    name, accepted = QInputDialog.getText(parent, "pcaviewer", question, text=now)
    if accepted:
        then(name.strip())
