"""The import options, with a live preview of the table that they give."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from pcaviewer.base.document import ImportOptions, Recipe
from pcaviewer.base.language import tr
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.data.table import Table
from pcaviewer.files.formats.text_source import ENCODINGS
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.source import Source
from pcaviewer.gui.views.tables.frame_model import FrameModel, Shown
from pcaviewer.gui.views.tables.frame_view import FrameView
from pcaviewer.gui.views.widgets.controls import button, column, having, holder, label, resize_within_screen, row
from pcaviewer.results.tables import data_frame


class ImportDialog(QDialog):
    chosen = Signal(object)

    def __init__(self, source: Source, options: ImportOptions, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import options: {name}", name=source.name))
        resize_within_screen(self, 980, 520)
        self._source = source
        self.lane = Lane("preview", "newest", self)
        self._form = QFormLayout()
        self._form.setContentsMargins(0, 0, 0, 0)
        delimiters = [
            (",", tr("comma")),
            (";", tr("semicolon")),
            ("\t", tr("tab")),
            ("|", tr("bar")),
            (" ", tr("spaces")),
        ]
        self.combos = {
            "sheet": self._combo(tr("Sheet"), [], options.sheet),
            "encoding": self._combo(
                tr("Encoding"), [(name, name) for name in (*ENCODINGS, "utf-16-le")], options.encoding
            ),
            "delimiter": self._combo(tr("Separator"), delimiters, options.delimiter),
            "decimal": self._combo(tr("Decimal mark"), [(".", tr("point")), (",", tr("comma"))], options.decimal),
        }
        self.counts = {
            "skip_rows": self._count(tr("Lines to skip"), options.skip_rows),
            "header_rows": self._count(tr("Header rows"), options.header_rows),
        }
        self.codes = QLineEdit("; ".join(options.missing_codes), placeholderText=tr("for example: -200; 9999"))
        self._form.addRow(tr("Missing codes"), self.codes)
        self.codes.textEdited.connect(self._preview)
        self.transpose = self._switch(tr("Samples are in columns (transpose)"), options.transpose)
        self.halve = self._switch(tr("Read “<5” as half its limit"), options.below_limit == "half")
        self.keep_totals = self._switch(tr("Keep rows such as Total and Mean"), options.keep_totals)
        self._form.setRowVisible(self.combos["sheet"], options.sheet is not None)
        self.model, self._view = FrameModel(None, self), FrameView()
        self._view.setObjectName("preview")
        self._view.setAccessibleName(tr("Preview"))
        self._view.setModel(self.model)
        self.verdict = label(kind="strong", wrap=True)
        self._details = having(QPlainTextEdit(readOnly=True, tabChangesFocus=True), accessibleName=tr("Data receipt"))
        self._details.setFixedHeight(5 * self.fontMetrics().height() + 14)
        self.apply = button(tr("Apply"), self.accept, "primary")
        self.apply.setDefault(True)
        settings = holder(column(self._form, None))
        settings.setFixedWidth(310)
        body = row(settings, column(self.verdict, self._view, self._details), spacing=16)
        self.setLayout(column(body, row(None, button(tr("Cancel"), self.reject), self.apply), margins=(14,)))
        self.accepted.connect(lambda: self.chosen.emit(self.options()))
        self.finished.connect(self.lane.close)
        self.finished.connect(self.deleteLater)
        self._preview()

    def _combo(self, name: str, items: list[tuple[Any, str]], current: object) -> QComboBox:
        combo = QComboBox()
        own = [(current, str(current))] if current is not None and current not in dict(items) else []
        for value, text in [(None, tr("Automatic")), *items, *own]:
            combo.addItem(text, value)
        combo.setCurrentIndex(max(combo.findData(current), 0))
        combo.activated.connect(self._preview)
        self._form.addRow(name, combo)
        return combo

    def _count(self, name: str, current: int | None) -> QSpinBox:
        box = having(QSpinBox(minimum=-1, maximum=299), specialValueText=tr("Automatic"))
        box.setValue(-1 if current is None else current)
        box.valueChanged.connect(self._preview)
        self._form.addRow(name, box)
        return box

    def _switch(self, text: str, checked: bool) -> QCheckBox:
        box = having(QCheckBox(text), checked=checked)
        box.clicked.connect(self._preview)
        self._form.addRow(box)
        return box

    def options(self) -> ImportOptions:
        chosen: dict[str, Any] = {name: combo.currentData() for name, combo in self.combos.items()}
        chosen |= {name: None if box.value() < 0 else box.value() for name, box in self.counts.items()}
        # A comma between digits may be a decimal mark, so only one before a space separates codes.
        codes = self.codes.text().replace(", ", ";").replace("、", ";").split(";")
        return ImportOptions(
            **chosen,
            transpose=self.transpose.isChecked(),
            missing_codes=tuple(code.strip() for code in codes if code.strip()),
            below_limit="half" if self.halve.isChecked() else "missing",
            keep_totals=self.keep_totals.isChecked(),
        )

    def _preview(self) -> None:
        source, options = self._source, self.options()

        def work(progress: Progress) -> tuple[Table, Shown]:
            table = source.read(options, progress)
            return table, Shown(data_frame(table, Roles.resolve(table, Recipe())), table=table)

        self.verdict.setText(tr("Reading…"))
        self.lane.submit(work, lambda outcome: self._show(*outcome), self._refuse)

    def _show(self, table: Table, shown: Shown) -> None:
        self.model.show(shown)
        self._view.fit_columns()
        self.apply.setEnabled(True)
        variables = sum(own.role == "variable" for own in table.columns)
        self.verdict.setText(tr("{n} rows × {p} variables", n=f"{table.n_rows:,}", p=f"{variables:,}"))
        self._details.setPlainText("\n".join(notice.message for notice in table.notices))
        sheets = self.combos["sheet"]
        for name in table.sheets:
            if sheets.findData(name) < 0:
                sheets.addItem(name, name)
        self._form.setRowVisible(sheets, bool(table.sheets))
        for name in ("encoding", "delimiter"):
            self._form.setRowVisible(self.combos[name], table.read_as.encoding is not None)
        for name, combo in self.combos.items():
            found = getattr(table.read_as, name)
            if combo.currentIndex() == 0 and found is not None:
                text = combo.itemText(combo.findData(found)) or found.strip() or tr("spaces")
                combo.setItemText(0, f"{tr('Automatic')} ({text})")

    def _refuse(self, error: BaseException) -> None:
        self.model.show(Shown())
        self.apply.setEnabled(False)
        self.verdict.setText(str(error.text) if isinstance(error, InputError) else repr(error))
        self._details.clear()
