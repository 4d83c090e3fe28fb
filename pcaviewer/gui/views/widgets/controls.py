"""Controls that hold no state: each edits one field of the document, and is refreshed from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, QStringListModel, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QPushButton,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pcaviewer.base.language import tr
from pcaviewer.files.samples import RESOURCES
from pcaviewer.gui.model.session import Session

Made = TypeVar("Made", bound=QObject)
_TITLE_BAR = 30
Options = Sequence[tuple[Any, str]]


def having(made: Made, **properties: object) -> Made:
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
    made = having(QWidget(), objectName=name)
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


@dataclass(frozen=True)
class Field:
    """`shown` gives the value to show where it is not simply the stored one."""

    session: Session
    part: str
    name: str
    shown: Callable[[], Any] | None = None

    def get(self) -> Any:
        return self.shown() if self.shown else getattr(getattr(self.session.document, self.part), self.name)

    def set(self, value: object, continuing: bool = False) -> None:
        self.session.edit_part(self.part, self.name if continuing else None, **{self.name: value})


class Choice(QComboBox):
    def __init__(
        self, field: Field, options: Callable[[], Options] | dict[Any, str], name: str, tip: str = "", letters: int = 0
    ) -> None:
        super().__init__(maxVisibleItems=18)
        having(self, objectName=field.name)
        self._field, self._values = field, list[Any]()
        self._options = options if callable(options) else lambda: [(value, tr(text)) for value, text in options.items()]
        self._listed_for: tuple[object, ...] = ()
        self._texts = QStringListModel(self)
        self._list = QListView(uniformItemSizes=True)
        self.setView(self._list)
        self.setModel(self._texts)
        policy = QComboBox.SizeAdjustPolicy
        self.setSizeAdjustPolicy(policy.AdjustToMinimumContentsLengthWithIcon if letters else policy.AdjustToContents)
        self.setMinimumContentsLength(letters)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe(self, name, tip)
        self.activated.connect(lambda index: self.choose(self._values[index]))
        field.session.changed.connect(self.refresh)
        self.refresh()

    def choose(self, value: object) -> None:
        self._field.set(value)

    def refresh(self) -> None:
        if (analysis := self._field.session.analysis) is None:
            return
        current, listed_for = (
            self._field.get(),
            (analysis.table, analysis.roles, analysis.model.variables, analysis.model.n_axes),
        )
        # A list of 20,000 columns is not made again for every change of the display.
        if listed_for != self._listed_for or current not in self._values:
            options = self._options()
            self._listed_for, self._values = listed_for, [value for value, _ in options]
            self._texts.setStringList([text for _, text in options])
            self._list.setMinimumWidth(
                min(max((self.fontMetrics().horizontalAdvance(text) for _, text in options[:200]), default=0) + 30, 400)
            )
        self.setCurrentIndex(self._values.index(current) if current in self._values else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change the analysis."""
        event.ignore()


class Switch(QCheckBox):
    def __init__(self, field: Field, text: str, tip: str = "", on: object = True, off: object = False) -> None:
        super().__init__(text)
        having(self, objectName=field.name)
        self._field, self._on = field, on
        self.setToolTip(plain_tip(tip))
        self.clicked.connect(lambda checked: field.set(on if checked else off))
        field.session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self.setChecked(self._field.get() == self._on)


class Number(QDoubleSpinBox):
    """With no decimals and no `factor`, the field is an integer."""

    def __init__(
        self,
        field: Field,
        name: str,
        low: float,
        high: float | Callable[[], float],
        decimals: int = 0,
        factor: float = 1,
        suffix: str = "",
        tip: str = "",
    ) -> None:
        super().__init__(decimals=decimals, minimum=low, suffix=suffix)
        having(self, objectName=field.name, keyboardTracking=False)
        self._field, self._high, self._factor = field, high, factor
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe(self, name, tip)
        self.valueChanged.connect(
            lambda value: field.set(round(value / factor, 9) if decimals or factor != 1 else int(value))
        )
        field.session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        if self._field.session.analysis is not None:
            with QSignalBlocker(self):
                self.setMaximum(self._high() if callable(self._high) else self._high)
                if self.value() != self._field.get() * self._factor:
                    self.setValue(self._field.get() * self._factor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class Slide(QSlider):
    """A whole drag is one step of undo. `steps` is the number of positions in a unit."""

    def __init__(self, field: Field, name: str, low: int, high: Callable[[], int], steps: int = 1) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        having(self, objectName=f"{field.name}_slider", minimum=low, pageStep=max(steps // 10, 1))
        self._field, self._high, self._steps = field, high, steps
        self.setFixedWidth(130)
        describe(self, name)
        self.valueChanged.connect(lambda value: field.set(value / steps if steps > 1 else value, self.isSliderDown()))
        self.sliderReleased.connect(lambda: field.session.history.end_gesture())
        field.session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        if self._field.session.analysis is not None:
            with QSignalBlocker(self):
                self.setMaximum(self._high())
                self.setValue(round(self._field.get() * self._steps))
