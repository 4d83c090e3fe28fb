"""The conditions that rows must meet: their list above the steps, and the dialog that adds one."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QDialog, QFrame, QWidget

from pcaviewer.base.language import natural, tr
from pcaviewer.engine.data.conditions import RELATIONS, Condition
from pcaviewer.engine.data.table import Role
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.views.widgets.basics import button, column, icon_button, label, row, with_properties
from pcaviewer.gui.views.widgets.controls import Combo

_SIGNS = {"!=": "≠", ">=": "≥", "<=": "≤"}
_MOST_OFFERED_VALUES = 200


class ConditionList(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._shown = editor, tuple[str, ...]()
        self.rows: list[QFrame] = []
        self._column = column(spacing=4)
        self.setLayout(self._column)
        self.hide()
        editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if (texts := self._editor.session.document.recipe.where) == self._shown:
            return
        for old in self.rows:
            old.hide()
            old.deleteLater()
        self._shown, self.rows = texts, [self._row_for(text, texts) for text in texts]
        for made in self.rows:
            self._column.addWidget(made)
        self.setVisible(bool(texts))

    def _row_for(self, text: str, texts: tuple[str, ...]) -> QFrame:
        remove = icon_button(
            "close", tr("Remove"), partial(self._editor.set_conditions, [other for other in texts if other != text])
        )
        made, layout = (
            with_properties(QFrame(), objectName="step"),
            row(label(tr("Only {condition}", condition=text), wrap=True), remove, margins=(9, 2, 3, 2)),
        )
        layout.setStretch(0, 1)
        made.setLayout(layout)
        return made


class ConditionDialog(QDialog):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Filter the rows"))
        analysis = editor.session.analysis
        assert analysis is not None
        self._editor, self._table = editor, analysis.recipe.with_named_groups(analysis.source)
        self.column = with_properties(Combo(16), accessibleName=tr("Column"))
        roles: tuple[Role, ...] = ("group", "unused", "label", "variable")
        self.column.offer(
            {
                analysis.table.columns[j].name: analysis.table.columns[j].title
                for role in roles
                for j in analysis.roles.columns(role)
                if j != analysis.cluster_column
            }
        )
        self.relation = with_properties(Combo(0), accessibleName=tr("Relation"))
        self.relation.offer({sign: _SIGNS.get(sign, sign) for sign in RELATIONS})
        self.value = with_properties(QComboBox(editable=True, minimumContentsLength=14), accessibleName=tr("Value"))
        self.apply = button(tr("Apply"), self.accept, "primary")
        self.apply.setDefault(True)
        self.setLayout(
            column(
                label(tr("Analyse and draw only the rows in which")),
                row(self.column, self.relation, self.value),
                row(None, button(tr("Cancel"), self.reject), self.apply),
                margins=(14,),
                spacing=10,
            )
        )
        self.column.currentIndexChanged.connect(self._offer_values)
        self.column.setCurrentIndex(0)
        self.relation.setCurrentIndex(0)
        self._offer_values()
        self.accepted.connect(self._add)
        self.finished.connect(self.deleteLater)

    def _offer_values(self) -> None:
        text = self._table.columns[self._table.positions[self.column.values[self.column.currentIndex()]]].text
        self.value.clear()
        self.value.addItems(
            [] if text is None else sorted(filter(None, text.levels[:_MOST_OFFERED_VALUES]), key=natural)
        )
        self.relation.setCurrentIndex(self.relation.values.index(">=" if text is None else "="))

    def _add(self) -> None:
        condition = Condition(
            self.column.values[self.column.currentIndex()],
            self.relation.values[self.relation.currentIndex()],
            self.value.currentText().strip(),
        )
        self._editor.set_conditions([*self._editor.session.document.recipe.where, condition.text])
