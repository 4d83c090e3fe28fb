"""The import options, with a live preview of the table that they give."""

from collections.abc import Mapping
from functools import partial
from typing import Any, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTabWidget, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.base.options import Group, SomeGroup, options_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.data.source import CONVENTIONS, ENCODINGS, ImportOptions, Source, encoding_title
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.files.detect.long_tables import possible_pivots
from pcaviewer.files.reading import read_source
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.views.dialogs.file_grid import FileGrid, legend
from pcaviewer.gui.views.tables.frame_model import FrameModel, Shown
from pcaviewer.gui.views.tables.frame_view import FrameView
from pcaviewer.gui.views.widgets.basics import button, column, holder, label, resize_within_screen, row, with_properties
from pcaviewer.gui.views.widgets.controls import Choice
from pcaviewer.gui.views.widgets.forms import form_for
from pcaviewer.results.tables import data_frame

_SET_ELSEWHERE = ("measurements", "annotations", "sample_sheet", "sheet_key")
_OFFERED = ("sheet", "encoding", "table", "block", "pivot")
"""The options whose choices depend on the file. They show only where it has any."""


class ImportDialog(QDialog):
    chosen = Signal(object)
    """With the very table that was previewed."""
    changed = Signal()

    def __init__(self, source: Source, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import options: {name}", name=source.name))
        resize_within_screen(self, 1040, 600)
        self._source = source
        self.lane = Lane("preview", "newest", self)
        self._table: Table | None = None
        self._offers: dict[str, Mapping[Any, str]] = {"encoding": {name: encoding_title(name) for name in ENCODINGS}}
        self._form = form_for(
            self,
            [declared for declared in options_of(ImportOptions).values() if declared.name not in _SET_ELSEWHERE],
            **{name: partial(self._offered, name) for name in _OFFERED},
        )
        self._form.setRowWrapPolicy(self._form.RowWrapPolicy.WrapLongRows)
        self.combos = {combo.objectName(): combo for combo in self._form_widgets() if isinstance(combo, Choice)}
        self._show_what_is_offered()
        self.model, self._view = FrameModel(None, self), FrameView()
        self._view.setObjectName("preview")
        self._view.setAccessibleName(tr("Preview"))
        self._view.setModel(self.model)
        self.grid, self.tabs = FileGrid(), QTabWidget()
        self.grid.corrected.connect(lambda changes: self.put(replace(self._source.options, **changes)))
        self.tabs.addTab(holder(column(self.grid, legend(), margins=(6,))), tr("The file"))
        self.tabs.addTab(self._view, tr("Preview"))
        self.tabs.setTabVisible(0, False)
        self.verdict = label(kind="strong", wrap=True)
        self._details = with_properties(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), accessibleName=tr("Data receipt")
        )
        self._details.setFixedHeight(5 * self.fontMetrics().height() + 14)
        self.apply = button(tr("Apply"), self.accept, "primary")
        self.apply.setDefault(True)
        settings = holder(column(self._form, None))
        settings.setFixedWidth(310)
        body = row(settings, column(self.verdict, self.tabs, self._details), spacing=16)
        self.setLayout(column(body, row(None, button(tr("Cancel"), self.reject), self.apply), margins=(14,)))
        self.accepted.connect(lambda: self.chosen.emit(self._table))
        self.finished.connect(self.lane.close)
        self.finished.connect(self.deleteLater)
        self._preview()

    def _form_widgets(self) -> list[QWidget]:
        items = (self._form.itemAt(index) for index in range(self._form.count()))
        return [widget for item in items if item is not None and (widget := item.widget()) is not None]

    def _offered(self, name: str) -> dict[Any, str]:
        given = getattr(self._source.options, name)
        words = ({given: str(given)} if given else {}) | dict(self._offers.get(name, {}))
        words |= {"utf-16-le": "utf-16-le"} if name == "encoding" and words else {}
        return {None: tr("Automatic")} | words | ({False: tr("Do not pivot")} if name == "pivot" and words else {})

    def _show_what_is_offered(self) -> None:
        for name in _OFFERED:
            self._form.setRowVisible(self.combos[name], len(self._offered(name)) > 1)
        is_spectrum = self._table and find_wavelengths(self._table.names(self._table.variables), "nm")
        self._form.setRowVisible(self.combos["axis_unit"], bool(is_spectrum))
        found = {entry.option for entry in self._table.plan.entries} if self._table else set()
        for name in (*CONVENTIONS, "find_codes", "square"):
            self._form.setRowVisible(
                self.combos[name], name in found or getattr(self._source.options, name) is not None
            )

    def __getitem__(self, group: type[SomeGroup]) -> SomeGroup:
        return cast(SomeGroup, self._source.options)

    def put(self, group: Group, gesture: str | None = None) -> None:
        self._source = replace(self._source, options=cast(ImportOptions, group))
        self.changed.emit()
        self._preview()

    def end_gesture(self) -> None:
        """Nothing is undone here."""

    def scene(self) -> None:
        """No option of reading depends on an analysis."""

    def _preview(self) -> None:
        source = self._source

        def work(progress: Progress) -> tuple[Table, Shown]:
            table = read_source(source, progress)
            return table, Shown(data_frame(table, Roles.resolve(table, {})), table=table)

        self.verdict.setText(tr("Reading…"))
        self.apply.setEnabled(False)
        self.lane.submit(work, lambda outcome: self._show(*outcome), self._refuse)

    def _show(self, table: Table, shown: Shown) -> None:
        pivots = self._offers.get("pivot", {}) if table.plan.options.pivot else possible_pivots(table)
        self._table, self._offers = table, {"sheet": {name: name for name in table.sheets}, **table.offers}
        self._offers["pivot"] = {**self._offers.get("pivot", {}), **pivots}
        self.changed.emit()
        self.model.show(shown)
        self._view.fit_columns()
        if table.sketch is not None:
            self.grid.show_sketch(table.sketch, self._source.options)
            if not self.tabs.isTabVisible(0):
                self.tabs.setTabVisible(0, True)
                self.tabs.setCurrentIndex(0)
        self.apply.setEnabled(True)
        variables = len(table.variables)
        self.verdict.setText(tr("{n} rows × {p} variables", n=f"{table.n_rows:,}", p=f"{variables:,}"))
        self._details.setPlainText("\n".join(notice.message for notice in table.notices))
        self._show_what_is_offered()
        self._form.setRowVisible(self.combos["delimiter"], table.plan.options.encoding is not None)
        for name, combo in self.combos.items():
            found = getattr(table.plan.options, name)
            if table.plan.is_guessed(name) and getattr(self._source.options, name) is None:
                text = (
                    combo.itemText(combo.values.index(found))
                    if found in combo.values
                    else str(found).strip() or tr("spaces")
                )
                combo.setItemText(0, f"{tr('Automatic')} ({text})")

    def _refuse(self, error: BaseException) -> None:
        self.model.show(Shown())
        self.verdict.setText(str(error.text) if isinstance(error, InputError) else repr(error))
        self._details.clear()
