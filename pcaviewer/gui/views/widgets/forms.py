"""Which control an option gets, and forms of them."""

from collections.abc import Callable, Iterable

from msgspec import inspect
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFormLayout, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.options import Declared
from pcaviewer.gui.views.widgets.basics import row, with_properties
from pcaviewer.gui.views.widgets.controls import (
    Automatic,
    Binding,
    Choice,
    Choices,
    Limit,
    Number,
    Several,
    Slider,
    Switch,
    Target,
    Words,
)


def controls_for(binding: Binding, in_bar: bool = False, choices: Callable[[], Choices] | None = None) -> list[QWidget]:
    """None for a mapping, which is set by gestures in the plot. `choices` are for those that only a dialog knows."""
    shape, option = binding.declared.shape, binding.declared.option
    if shape.allows(inspect.DictType):
        return []
    if choices or (shape.allows(inspect.BoolType) and option.choices):
        return [Choice(binding, choices=choices)]
    if shape.allows(inspect.BoolType):
        return [Switch(binding)]
    if shape.allows(inspect.TupleType):
        return [Choice(binding, place) for place in range(len(binding.stored))]
    if shape.allows(inspect.VarTupleType) and callable(option.choices):
        return [Several(binding)]
    if shape.allows(inspect.FloatType) and shape.allows(inspect.NoneType) and option.span is None:
        return [Limit(binding)]
    if shape.number is not None and not callable(option.choices):
        if in_bar:
            number = with_properties(Number(binding), maximumWidth=66)
            return [Slider(binding), number] if option.slider_to else [number]
        return [Number(binding), Automatic(binding, option.choices)] if option.choices else [Number(binding)]
    return [Choice(binding, snug=in_bar)] if option.choices else [Words(binding)]


def form_for(
    target: Target,
    options: Iterable[Declared],
    is_idle: Callable[[Declared], bool] = lambda _: False,
    /,
    **choices: Callable[[], Choices],
) -> QFormLayout:
    form = QFormLayout(verticalSpacing=6, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setContentsMargins(0, 0, 0, 0)
    for declared in options:
        widgets = controls_for(Binding(target, declared), choices=choices.get(declared.name))
        if len(widgets) > 1:
            form.addRow(tr(declared.option.label), row(*widgets))
        elif widgets and isinstance(widgets[0], Switch):
            form.addRow(widgets[0])
        elif widgets:
            form.addRow(tr(declared.option.label), widgets[0])
        if widgets:
            _RowKeeper(form, widgets[0], Binding(target, declared), is_idle)
    return form


class _RowKeeper(QObject):
    """Shows an option's row only where it applies, and does something."""

    def __init__(
        self, form: QFormLayout, widget: QWidget, binding: Binding, is_idle: Callable[[Declared], bool]
    ) -> None:
        super().__init__(widget)
        self._form, self._row, self._binding = form, form.rowCount() - 1, binding
        self._is_shown, self._is_idle = True, is_idle
        binding.target.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        # Showing a row of a form that has no parent yet would open its widget as a window.
        if (wanted := self._binding.applies and not self._is_idle(self._binding.declared)) != self._is_shown:
            self._is_shown = wanted
            self._form.setRowVisible(self._row, wanted)
