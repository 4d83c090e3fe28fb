"""The line that says what the verdicts assume of the rows. A click offers the columns to change it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.engine.data.design_columns import Part
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.views.widgets.basics import describe, label, pop_up, row, with_properties
from pcaviewer.results.design_in_words import assumed_columns, design_line

_TITLES: dict[Part, str] = {
    "subject": mark("Subject: {column}"),
    "batch": mark("Batch: {column}"),
    "time": mark("Time: {column}"),
    "weights": mark("Weights: {column}"),
}
_MOST_OTHER_COLUMNS, _MOST_VARIABLES = 40, 15


def _menu_text(text: str) -> str:
    return shorten(text).replace("&", "&&")


class DesignLine(QPushButton):
    def __init__(self, editor: Editor) -> None:
        super().__init__(autoDefault=False)
        with_properties(self, objectName="design", kind="link")
        self._editor = editor
        # A button's own text cannot wrap.
        self.line = label(kind="link", wrap=True)
        self.line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(row(self.line, margins=(1, 2)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.clicked.connect(self._offer)
        editor.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        if (analysis := self._editor.session.analysis) is not None:
            text = design_line(analysis)
            self.line.setText(text + "\u00a0▾")
            describe(
                self, text, tr("What the verdicts assume of the rows. Click to name a subject, batch, time or weight.")
            )

    def _offer(self) -> None:
        if (analysis := self._editor.session.analysis) is None:
            return
        menu = QMenu(self)
        for part, name in assumed_columns(analysis).items():
            title = tr("none") if name is None else analysis.table.columns[analysis.table.find(name)].title
            self._fill(menu.addMenu(tr(_TITLES[part], column=_menu_text(title))), part, analysis)
        pop_up(menu, self.mapToGlobal(self.rect().bottomLeft()))

    def _fill(self, menu: QMenu, part: Part, analysis: Analysis) -> None:
        """Variables come last, since one that is chosen is no longer analysed."""
        columns, roles = analysis.table.columns[: len(analysis.source.columns)], analysis.roles.of_column
        others = [column for column, role in zip(columns, roles, strict=False) if role != "variable"]
        variables = [columns[j] for j in analysis.roles.columns("variable")[:_MOST_VARIABLES]]
        for section in (
            {"auto": tr("Automatic"), "none": tr("none")},
            {column.name: column.title for column in others[:_MOST_OTHER_COLUMNS]},
            {column.name: column.title for column in variables},
        ):
            menu.addSeparator()
            for name, title in section.items():
                action = menu.addAction(_menu_text(title), partial(self._editor.set_design, part, name))
                with_properties(action, checkable=True, checked=name == getattr(analysis.recipe, part))
