"""The controls for options.

Controls hold no state: each edits its option and follows it.
"""

import math
import unicodedata
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

from msgspec import Struct, inspect
from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt, SignalInstance
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QListView,
    QMenu,
    QPushButton,
    QSlider,
    QWidget,
)

from pcaviewer.base.language import listing, shorten, tr
from pcaviewer.base.options import Declared, Group, SomeGroup
from pcaviewer.figures.scene import Scene
from pcaviewer.gui.views.widgets.basics import describe, plain_tip, with_properties

Choices = Mapping[Any, str]
_LARGEST_NUMBER, _LARGEST_BOUND = 99_999, 1e10


class Target(Protocol):
    """What holds the options: the document through its editor, a step, or a dialog."""

    @property
    def changed(self) -> SignalInstance: ...
    def __getitem__(self, group: type[SomeGroup]) -> SomeGroup: ...
    def put(self, group: Group, gesture: str | None = None) -> None: ...
    def end_gesture(self) -> None: ...
    def scene(self) -> Scene | None: ...


class Binding(Struct, frozen=True):
    target: Target
    declared: Declared

    @property
    def stored(self) -> Any:
        return getattr(self.target[self.declared.group], self.declared.name)

    @property
    def in_effect(self) -> Any:
        find, scene = self.declared.option.in_effect, self.target.scene()
        return find(scene) if find and scene else self.stored

    @property
    def applies(self) -> bool:
        holds = self.declared.option.applies
        return holds is None or bool((scene := self.target.scene()) and holds(scene))

    def set(self, value: object, continuing: bool = False) -> None:
        group: Group = self.declared.put(self.target[self.declared.group], value)
        self.target.put(group, self.declared.name if continuing else None)

    def attach(self, widget: QWidget, refresh: Callable[[], None], name: str = "{}") -> None:
        option = self.declared.option
        widget.setObjectName(name.format(self.declared.name))
        widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        describe(widget, tr(option.label), tr(option.help) if option.help else "")
        self.target.changed.connect(refresh)
        refresh()


class Combo(QComboBox):
    def __init__(self, letters: int = 8) -> None:
        super().__init__(maxVisibleItems=18)
        self.values: list[Any] = []
        self._texts, self._list = QStringListModel(self), QListView(uniformItemSizes=True)
        # Or Qt would lay out thousands of entries whenever the box is moved or styled.
        self._list.setLayoutMode(QListView.LayoutMode.Batched)
        self.setView(self._list)
        self.setModel(self._texts)
        policy = QComboBox.SizeAdjustPolicy
        self.setSizeAdjustPolicy(policy.AdjustToMinimumContentsLengthWithIcon if letters else policy.AdjustToContents)
        self.setMinimumContentsLength(letters)

    def offer(self, choices: Choices) -> None:
        self.values, texts = list(choices), list(choices.values())
        self._texts.setStringList(texts)
        self._list.setMinimumWidth(
            min(max(map(self.fontMetrics().horizontalAdvance, texts[:200]), default=0) + 30, 400)
        )

    def showPopup(self) -> None:
        """It opens at the chosen entry, which must have its place by then."""
        self._list.setLayoutMode(QListView.LayoutMode.SinglePass)
        self._list.doItemsLayout()
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change the analysis."""
        event.ignore()


class Choice(Combo):
    """With a `place`, for one of the option's several values: choosing the value of another place swaps the two."""

    def __init__(
        self,
        binding: Binding,
        place: int | None = None,
        choices: Callable[[], Choices] | None = None,
        snug: bool = False,
    ) -> None:
        self._snug = snug or place is not None or binding.declared.shape.number is not None
        super().__init__(2 if self._snug else 8)
        self._binding, self._place, self._given = binding, place, choices
        self._listed_for: tuple[object, ...] = ()
        self.activated.connect(self._choose)
        binding.attach(self, self.refresh, "{}" if place is None else f"{{}}_{place}")

    def _choose(self, index: int) -> None:
        value = self.values[index]
        if self._place is not None:
            old = self._binding.in_effect
            value = [
                value if i == self._place else old[self._place] if one == value else one for i, one in enumerate(old)
            ]
        self._binding.set(value)

    def _choices(self, scene: Scene | None) -> Choices:
        declared = self._binding.declared
        if self._given is not None:
            return self._given()
        if callable(choices := declared.option.choices):
            return choices(scene) if scene else {}
        automatic = {None: tr("Automatic")} if declared.shape.allows(inspect.NoneType) else {}
        return automatic | {value: tr(text) for value, text in (choices or {}).items()}

    def refresh(self) -> None:
        scene, value = self._binding.target.scene(), self._binding.in_effect
        value = value if self._place is None else value[self._place]
        analysis = scene.analysis if scene else None
        listed_for = (
            (
                analysis.table,
                analysis.roles,
                analysis.model.variables,
                analysis.model.n_axes,
                scene and scene.ordination.n_rotated,
                analysis.recipe.steps,
            )
            if analysis
            else ()
        )
        # A list of 20,000 columns is not made again for every change of the display.
        if listed_for != self._listed_for or value not in self.values or self._given is not None:
            choices, self._listed_for = self._choices(scene), listed_for
            self.offer(choices if value in choices else {**choices, value: str(value)})
        self.setCurrentIndex(self.values.index(value))
        if self._snug:
            width = self.fontMetrics().horizontalAdvance(self.currentText())
            letters = math.ceil(width / self.fontMetrics().horizontalAdvance("X"))
            self.setMinimumContentsLength(min(max(letters, 2), 18))
            self.updateGeometry()


class Switch(QCheckBox):
    def __init__(self, binding: Binding) -> None:
        super().__init__(tr(binding.declared.option.label))
        self._binding = binding
        self.clicked.connect(lambda checked: binding.set(checked))
        binding.attach(self, self.refresh)

    def refresh(self) -> None:
        self.setChecked(bool(self._binding.in_effect))


class Automatic(QCheckBox):
    """For a number that may be left to the program: the first of the option's choices."""

    def __init__(self, binding: Binding, choices: Choices) -> None:
        super().__init__(tr("Auto"))
        self._binding, self._choices = binding, choices
        self.clicked.connect(lambda checked: binding.set(next(iter(choices)) if checked else binding.in_effect))
        binding.attach(self, self.refresh, "automatic_{}")

    def refresh(self) -> None:
        meaning = self._choices.get(self._binding.stored)
        self.setChecked(meaning is not None)
        self.setToolTip(plain_tip(tr(meaning or next(iter(self._choices.values())))))


def _span(binding: Binding) -> tuple[float, float]:
    span, scene, number = binding.declared.option.span, binding.target.scene(), binding.declared.shape.number
    assert number is not None
    return (
        span(scene)
        if span and scene
        else (
            max(-_LARGEST_NUMBER if number.ge is None else number.ge, -_LARGEST_NUMBER),
            number.le if number.le and number.le <= _LARGEST_BOUND else _LARGEST_NUMBER,
        )
    )


def _number_of(binding: Binding) -> float | None:
    """The stored number shows at once; the one in effect may have to wait for a refit."""
    value = binding.stored if isinstance(binding.stored, int | float) else binding.in_effect
    return value if isinstance(value, int | float) else None


class Number(QDoubleSpinBox):
    """One that may be `None` reads “Automatic” below its least value."""

    def __init__(self, binding: Binding) -> None:
        option, shape = binding.declared.option, binding.declared.shape
        super().__init__(
            decimals=option.decimals, suffix=f" {option.unit}" if option.unit not in ("", "°") else option.unit
        )
        self._binding, self._factor = binding, 100 if option.unit == "%" else 1
        self._optional = shape.allows(inspect.NoneType) and option.in_effect is None
        self.setKeyboardTracking(False)
        self.setSingleStep(0.05 if option.decimals > 1 and option.span else 1)
        self.setSpecialValueText(tr(option.unset) if self._optional else "")
        self.valueChanged.connect(self._set)
        binding.attach(self, self.refresh)

    def textFromValue(self, value: float) -> str:
        text, point = super().textFromValue(value), self.locale().decimalPoint()
        return text.rstrip("0").removesuffix(point) if point in text else text

    def _set(self, value: float) -> None:
        whole = self._binding.declared.shape.allows(inspect.IntType)
        automatic = self._optional and value < self.minimum() + 1
        self._binding.set(None if automatic else int(value) if whole else round(value / self._factor, 9))

    def refresh(self) -> None:
        (low, high), value = _span(self._binding), _number_of(self._binding)
        with QSignalBlocker(self):
            self.setRange(low * self._factor - self._optional, high * self._factor)
            if self.value() != (shown := self.minimum() if value is None else value * self._factor):
                self.setValue(shown)

    def wheelEvent(self, event: QWheelEvent) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


class Slider(QSlider):
    """A whole drag is one step of undo."""

    def __init__(self, binding: Binding) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._binding, self._steps = binding, 10**binding.declared.option.decimals
        self.setPageStep(max(self._steps // 10, 1))
        self.setFixedWidth(80)
        self.valueChanged.connect(
            lambda at: binding.set(at / self._steps if self._steps > 1 else at, self.isSliderDown())
        )
        self.sliderReleased.connect(lambda: binding.target.end_gesture())
        binding.attach(self, self.refresh, "{}_slider")

    def refresh(self) -> None:
        (low, high), value = _span(self._binding), _number_of(self._binding) or 0
        high = min(high, max(self._binding.declared.option.slider_to or high, value))
        with QSignalBlocker(self):
            self.setRange(round(low * self._steps), round(high * self._steps))
            self.setValue(round(value * self._steps))


class Words(QLineEdit):
    """For a text, or for a list of them between semicolons."""

    def __init__(self, binding: Binding) -> None:
        super().__init__()
        self._binding = binding
        self.textEdited.connect(lambda _: binding.set(self._value(), continuing=True))
        binding.attach(self, self.refresh)

    def _value(self) -> str | tuple[str, ...] | None:
        shape = self._binding.declared.shape
        if not shape.allows(inspect.VarTupleType):
            return self.text() or (None if shape.allows(inspect.NoneType) else "")
        # A comma between digits may be a decimal mark, so only one before a space separates.
        parts = self.text().replace(", ", ";").replace("、", ";").split(";")
        return tuple(part.strip() for part in parts if part.strip())

    def refresh(self) -> None:
        if (stored := self._binding.stored) != self._value():
            self.setText(stored if isinstance(stored, str) else "; ".join(stored or ()))


class Limit(QLineEdit):
    """For a number of any size, or none."""

    def __init__(self, binding: Binding) -> None:
        super().__init__(placeholderText=tr("Automatic"))
        self._binding = binding
        self.textEdited.connect(lambda _: binding.set(self._value(), continuing=True))
        binding.attach(self, self.refresh)

    def _value(self) -> float | None:
        try:
            value = float(unicodedata.normalize("NFKC", self.text()).replace("−", "-").replace(",", "."))
        except ValueError:
            return None
        return value if math.isfinite(value) else None

    def refresh(self) -> None:
        if (stored := self._binding.stored) != self._value():
            self.setText("" if stored is None else f"{stored:.10g}")


class Several(QPushButton):
    """For some of the choices, in the order in which they were ticked."""

    def __init__(self, binding: Binding) -> None:
        super().__init__(autoDefault=False)
        self.setProperty("kind", "menu")
        self._binding = binding
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill)
        binding.attach(self, self.refresh)

    def _choices(self) -> Choices:
        choices, scene = self._binding.declared.option.choices, self._binding.target.scene()
        return choices(scene) if callable(choices) and scene else {}

    def _fill(self) -> None:
        chosen = self._binding.in_effect
        self.menu().clear()
        for value, text in self._choices().items():
            toggled = [other for other in chosen if other != value] if value in chosen else [*chosen, value]
            with_properties(
                self.menu().addAction(text, partial(self._binding.set, toggled)),
                checkable=True,
                checked=value in chosen,
            )

    def refresh(self) -> None:
        choices = self._choices()
        self.setText(
            shorten(str(listing([choices.get(value, value) for value in self._binding.in_effect])), 30) or tr("none")
        )
