"""Choosing what goes into the interactive page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QWidget

from pcaviewer.base.language import shorten, tr
from pcaviewer.figures.explorer_options import NO_COLUMNS, Explorer, usual_columns
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.views.widgets.basics import button, column, describe, label, row


class ExplorerDialog(QDialog):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Interactive page"))
        self._bench, scene = bench, bench.session.scene()
        table, before = scene.analysis.table, bench.session.document[Explorer]
        self._usual = table.names(usual_columns(scene))
        # A column that was chosen earlier may have gone from the data since, and is then simply not listed.
        ticked = set(() if before.explorer_columns == (NO_COLUMNS,) else before.explorer_columns or self._usual)
        offered = [
            candidate
            for candidate, role in zip(table.columns, scene.analysis.roles.of_column, strict=True)
            if role != "variable" or candidate.name in ticked or candidate.name in self._usual
        ]
        self._names = [candidate.name for candidate in offered]
        self.columns = QListWidget()
        describe(self.columns, tr("Columns in the page"))
        for candidate in offered:
            item = QListWidgetItem(shorten(candidate.title, 80), self.columns)
            item.setCheckState(Qt.CheckState.Checked if candidate.name in ticked else Qt.CheckState.Unchecked)
        self.values = QCheckBox(tr("Include the variables’ values"))
        self.values.setChecked(before.explorer_values)
        self.save = button(tr("Save as…"), self.accept, "primary")
        self.save.setDefault(True)
        self.setLayout(
            column(
                label(tr("One file for any browser, offline. Whoever gets it can read all that goes in."), wrap=True),
                *([label(tr("Columns in the page"), "muted"), self.columns] if offered else []),
                self.values,
                label(
                    tr("Without them, what sets a point apart is estimated from the kept components."), "muted", True
                ),
                row(None, button(tr("Cancel"), self.reject), self.save),
                margins=(14,),
                spacing=10,
            )
        )
        self.setMinimumWidth(400)
        self.accepted.connect(self._save)
        self.finished.connect(self.deleteLater)

    def _save(self) -> None:
        ticked = [
            name for at, name in enumerate(self._names) if self.columns.item(at).checkState() == Qt.CheckState.Checked
        ]
        # A lone “none” means no columns, so a column of that name is given twice.
        names = ticked * 2 if ticked == [NO_COLUMNS] else ticked or [NO_COLUMNS]
        self._bench.editor.put(Explorer(() if ticked == self._usual else tuple(names), self.values.isChecked()))
        self._bench.exporter.save_explorer()
