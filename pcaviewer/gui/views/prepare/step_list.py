"""The numbered steps. Each can be switched off, opened and edited in place, dragged, and removed."""

from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.options import Group, SomeGroup, options_of
from pcaviewer.base.records import replace
from pcaviewer.engine.prepare.catalogue import SECTIONS
from pcaviewer.engine.prepare.step import Step
from pcaviewer.figures.scene import Scene
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.views.widgets.basics import (
    button,
    column,
    describe,
    holder,
    icon,
    icon_button,
    label,
    plain_tip,
    row,
    with_properties,
)
from pcaviewer.gui.views.widgets.forms import form_for
from pcaviewer.results.describe import step_effects

_DRAG_DISTANCE = 6
_MOVING_KEYS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class StepRow(QFrame):
    """It is the target of its own options' controls."""

    dragged = Signal(int, bool)
    """With the pointer's height in the list, and whether it was let go."""
    _step_changed = Signal()

    def __init__(self, editor: Editor, index: int, is_open: bool) -> None:
        super().__init__()
        with_properties(self, objectName="step")
        self._editor, self._index, self._step = editor, index, editor.session.document.recipe.steps[index]
        self._pressed_at: int | None = None
        self._dragging = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        describe(
            self,
            tr(self._step.title),
            tr("Click to see the data before and after it. Drag the step, or press Alt with an arrow key, to move it."),
        )
        self.switch = QCheckBox()
        describe(self.switch, tr("Use this step"))
        self.switch.clicked.connect(lambda checked: self.put(replace(self._step, enabled=checked)))
        self.title, self.effect = (
            label(f"{index + 1}. {tr(self._step.title)}", wrap=True),
            label(kind="muted", wrap=True),
        )
        self.remove = icon_button("close", tr("Remove"), partial(editor.remove_step, index))
        self.opener = icon_button("right", tr("Options"), self.toggle)
        self.form = holder(form_for(self, options_of(type(self._step)).values()))
        self.form.setCursor(Qt.CursorShape.ArrowCursor)
        heading = row(self.switch, column(self.title, self.effect, spacing=0), self.opener, self.remove, spacing=2)
        heading.setStretch(1, 1)
        self.setLayout(column(heading, self.form, margins=(7, 4, 3, 5), spacing=4))
        self.opener.setVisible(bool(self._step.options))
        self._set_open(is_open)

    @property
    def changed(self) -> SignalInstance:
        return self._step_changed

    def __getitem__(self, group: type[SomeGroup]) -> SomeGroup:
        return cast(SomeGroup, self._step)

    def put(self, group: Group, gesture: str | None = None) -> None:
        self._editor.change_step(self._index, cast(Step, group))

    def end_gesture(self) -> None:
        self._editor.end_gesture()

    def scene(self) -> Scene | None:
        return self._editor.scene()

    def show_step(self, step: Step, effect: str) -> None:
        self._step = step
        self.switch.setChecked(step.enabled)
        self.title.setEnabled(step.enabled)
        self.effect.setText(effect)
        self._step_changed.emit()

    def _set_open(self, is_open: bool) -> None:
        self.form.setVisible(is_open and bool(self._step.options))
        self.opener.setIcon(icon("down" if is_open else "right"))

    def toggle(self) -> None:
        self._set_open(self.form.isHidden())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, self._dragging = round(event.position().y()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None:
            self._dragging |= abs(event.position().y() - self._pressed_at) > _DRAG_DISTANCE
            if self._dragging:
                self.dragged.emit(self.y() + round(event.position().y()), False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragging, self._pressed_at, self._dragging = self._dragging, None, False
        self.dragged.emit(self.y() + round(event.position().y()), True) if dragging else self._select()

    def _select(self) -> None:
        self.toggle()
        self._editor.show_step(self._index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = _MOVING_KEYS.get(Qt.Key(event.key()))
        if by is not None and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._editor.move_step(self._index, self._index + by)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            self._select()
        else:
            super().keyPressEvent(event)


class StepList(QWidget):
    def __init__(self, editor: Editor, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._editor = editor
        self.rows: list[StepRow] = []
        self._kinds: list[type[Step]] = []
        add = button(tr("Add a step"), lambda: None, "menu")
        self.menu = with_properties(QMenu(add), toolTipsVisible=True)
        for title, steps in SECTIONS.items():
            section = with_properties(self.menu.addMenu(tr(title)), toolTipsVisible=True)
            for step in steps:
                section.addAction(tr(step.title), partial(editor.add_step, step)).setToolTip(plain_tip(tr(step.use)))
        self.menu.addSeparator()
        self.menu.addActions([actions["filter"], actions["pin"]])
        add.setMenu(self.menu)
        self._column = column(row(add, None), spacing=4)
        self.setLayout(self._column)
        self._drop_line = with_properties(QFrame(self), objectName="drop_line", visible=False)
        editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._editor.session
        steps = session.document.recipe.steps
        if (kinds := [type(step) for step in steps]) != self._kinds:
            self._rebuild(kinds)
        effects = step_effects(session.analysis, steps)
        for step_row, step, effect in zip(self.rows, steps, effects, strict=True):
            step_row.show_step(step, effect)

    def _rebuild(self, kinds: list[type[Step]]) -> None:
        """A step that was just added is open, and the focus stays with its kind of step."""
        focused = next((kind for kind, old in zip(self._kinds, self.rows, strict=True) if old.hasFocus()), None)
        added = max((at for at in range(len(kinds)) if kinds[:at] + kinds[at + 1 :] == self._kinds), default=None)
        self._kinds = kinds
        for old in self.rows:
            old.hide()
            old.deleteLater()
        self.rows = [StepRow(self._editor, index, index == added) for index in range(len(kinds))]
        for index, step_row in enumerate(self.rows):
            self._column.insertWidget(index, step_row)
            step_row.dragged.connect(partial(self._drag, index))
        if focused in kinds:
            self.rows[kinds.index(focused)].setFocus()

    def _drag(self, index: int, height: int, let_go: bool) -> None:
        gap = sum(step_row.geometry().center().y() < height for step_row in self.rows)
        self._drop_line.setGeometry(0, self.rows[gap - 1].geometry().bottom() + 2 if gap else 0, self.width(), 2)
        self._drop_line.setVisible(not let_go)
        self._drop_line.raise_()
        if let_go:
            self._editor.move_step(index, gap - (gap > index))
