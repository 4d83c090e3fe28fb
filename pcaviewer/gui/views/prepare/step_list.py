"""The ordered list of transforms."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QListWidget, QMenu, QSpinBox, QWidget

from pcaviewer.base.language import mark, tr
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.views.widgets.basics import button, column, icon_button, row, with_properties

_KINDS = {
    "log10": mark("log10: for skewed values above 0"),
    "log1p": mark("log1p: for counts with zeros"),
    "clr": mark("CLR: for parts of a whole"),
    "snv": mark("SNV: removes each spectrum’s offset and gain"),
    "msc": mark("MSC: fits each spectrum to the mean one"),
    "savgol": mark("Savitzky–Golay: smooths or differentiates…"),
}


class TransformList(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, session = editor, editor.session
        self._session = session
        self.list = with_properties(QListWidget(), objectName="transforms", accessibleName=tr("Transforms, in order"))
        add = button(tr("Add a transform"), lambda: None, "menu")
        self.menu = QMenu(add)
        for kind, text in _KINDS.items():
            self.menu.addAction(tr(text), partial(self._add, kind))
        add.setMenu(self.menu)
        self._buttons = [
            icon_button("up", tr("Move up"), lambda: self._move(-1)),
            icon_button("down", tr("Move down"), lambda: self._move(1)),
            icon_button("close", tr("Remove"), lambda: self._move(0)),
        ]
        self.setLayout(column(self.list, row(add, None, *self._buttons, spacing=0), spacing=4))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        steps = self._session.document.recipe.transforms
        if list(steps) != [self.list.item(i).text() for i in range(self.list.count())]:
            self.list.clear()
            self.list.addItems(steps)
            self.list.setCurrentRow(len(steps) - 1)
            self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 0) * len(steps) + 6)
        for widget in (self.list, *self._buttons):
            widget.setVisible(bool(steps))

    def _append(self, step: str) -> None:
        self._editor.put(
            replace(self._session.document.recipe, transforms=(*self._session.document.recipe.transforms, step))
        )

    def _add(self, kind: str) -> None:
        if kind != "savgol":
            self._append(kind)
            return
        dialog = QDialog(self)
        dialog.setWindowTitle("Savitzky–Golay")
        form = QFormLayout(dialog)
        boxes = [
            QSpinBox(minimum=3, maximum=999, value=11, singleStep=2),
            QSpinBox(maximum=9, value=2),
            QSpinBox(maximum=9, value=1),
        ]
        for name, box in zip((tr("Window (points)"), tr("Degree"), tr("Derivative")), boxes, strict=True):
            form.addRow(name, box)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        form.addRow(buttons)
        dialog.accepted.connect(lambda: self._append(":".join([kind, *(str(box.value()) for box in boxes)])))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _move(self, by: int) -> None:
        """By 0 removes the step."""
        steps, at = list(self._session.document.recipe.transforms), self.list.currentRow()
        if 0 <= at + by < len(steps) and at >= 0:
            step = steps.pop(at)
            self._editor.put(
                replace(
                    self._session.document.recipe,
                    transforms=tuple(steps[: at + by] + [step] * abs(by) + steps[at + by :]),
                )
            )
            self.list.setCurrentRow(min(at + by, self.list.count() - 1))
