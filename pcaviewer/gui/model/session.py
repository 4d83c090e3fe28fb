"""The model of one window: its document, and the analysis that the background lanes keep in step with it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs
from PySide6.QtCore import QObject, QTimer, Signal

from pcaviewer.base.arrays import Mask
from pcaviewer.base.document import Document, ImportOptions
from pcaviewer.base.language import tr
from pcaviewer.base.notices import InputError, Notice, Progress, part_of
from pcaviewer.engine.checks.advice import Advice, advise, group_to_predict
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.analysis import Analysis, aligned, analyse
from pcaviewer.engine.fit.projection import Projection, project
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.scene import Scene
from pcaviewer.files.stamp import Stamp
from pcaviewer.gui.model.history import History
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.selection import Selection
from pcaviewer.gui.model.source import Source
from pcaviewer.project.stored.archive import Project

_CHECKS_DELAY_MS = 200
_MOST_KEPT_CELLS = 5_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """What a worker hands back, with the slow parts of the receipt already worked out."""

    analysis: Analysis
    new_rows: Projection | None
    notices: tuple[Notice, ...]

    @staticmethod
    def of(analysis: Analysis, new_table: Table | None) -> "Fit":
        notices, new_rows = list(analysis.notices), None
        _ = analysis.wavelengths
        if analysis.excluded is not None:
            notices += analysis.excluded.notices
        if new_table is not None:
            try:
                new_rows = project(analysis.model, new_table)
                notices += [analysis.limits_notice(new_rows), *new_rows.receipt]
            except InputError as error:
                notices.append(Notice("new-rows-refused", error.text, "warning"))
        return Fit(analysis, new_rows, tuple(notices))


@dataclass(eq=False)
class ProjectFile:
    path: Path
    stamp: Stamp | None
    """As this window last read or wrote it. Only the writing lane changes it, so queued saves see one another."""


class Session(QObject):
    changed = Signal()
    """The document, the analysis, the advice or the view."""
    failed = Signal(object)
    announced = Signal(str)
    write_failed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.loading, self.fitting = Lane("load", "newest", self), Lane("fit", "newest", self)
        self.checking, self.writing = Lane("checks", "newest", self), Lane("write", "all", self)
        self.selection = Selection(self)
        self.history = History(Document())
        self.source = Source()
        self.project_file: ProjectFile | None = None
        self.fit: Fit | None = None
        self.new_table: Table | None = None
        self.checks_stopped = False
        self._view = "overview"
        self._advice: Advice | None = None
        self._shown = self.history.step
        self._saved: tuple[Document | None, Table | None] = (self.document, None)
        self._tables: dict[ImportOptions, Table] = {}
        self._align = False
        self._asked: tuple[object, ...] | None = None
        self._checked: tuple[object, ...] | None = None
        self._checks_timer = QTimer(self, singleShot=True, interval=_CHECKS_DELAY_MS)
        self._checks_timer.timeout.connect(self._run_checks)

    @property
    def document(self) -> Document:
        return self.history.step.document

    @property
    def project_path(self) -> Path | None:
        return self.project_file.path if self.project_file else None

    @property
    def analysis(self) -> Analysis | None:
        return self.fit.analysis if self.fit else None

    @property
    def view(self) -> str:
        return self._view if self.analysis is not None and VIEWS[self._view].applies(self.analysis) else "overview"

    @property
    def advice(self) -> Advice | None:
        analysis = self.analysis
        if analysis is None or self._advice is None:
            return None
        return self._advice if self._advice.holds_for(analysis, self._group(analysis)) else None

    @property
    def modified(self) -> bool:
        return self.fit is not None and (self.document, self.new_table) != self._saved

    @property
    def busy(self) -> bool:
        return self._checks_timer.isActive() or any(lane.jobs for lane in self.lanes)

    @property
    def lanes(self) -> tuple[Lane, ...]:
        return self.loading, self.fitting, self.writing, self.checking

    def scene(self) -> Scene:
        assert self.fit is not None
        view = VIEWS[self.view]
        advice = None if view.advice == "ignored" else self.advice
        selection = self.selection.rows if view.follows_selection else None
        return Scene(
            self.fit.analysis,
            self.document.display,
            advice,
            self.fit.new_rows,
            selection,
            None,
            self.selection.new_row if view.follows_selection else None,
            True,
        )

    def project(self) -> Project:
        """What is on show: an edit that is still being fitted is not part of it."""
        assert self.fit is not None
        document = structs.replace(self.document, reading=self._shown.document.reading, recipe=self.fit.analysis.recipe)
        new_table = self.new_table if self.fit.new_rows is not None else None
        return Project(document, self.fit.analysis, self.source.path, new_table, self.selection.rows, self.view)

    def start(self, opened: Project, fit: Fit, source: Source, file: ProjectFile | None, saved: bool = True) -> None:
        self.fitting.cancel()
        self.history, self.source, self.project_file = History(opened.document), source, file
        self.new_table, self._view = opened.new_rows, opened.view if opened.view in VIEWS else "overview"
        self._saved = (opened.document if saved else None, opened.new_rows)
        self._advice, self._tables, self.fit = None, {}, None
        self._show(fit, opened.selection)

    def mark_saved(self, saved: Project, file: ProjectFile) -> None:
        if self.analysis is not None and self.analysis.source is saved.analysis.source:
            self._saved, self.project_file = (saved.document, saved.new_rows), file
            self.changed.emit()

    def show_view(self, name: str) -> None:
        self._view = name
        self.changed.emit()

    def edit(self, document: Document, gesture: str | None = None) -> None:
        if self.fit is None or document == self.document:
            return
        before, recipe = self.document.recipe, document.recipe
        self._align |= recipe.flips == before.flips and (recipe != before or document.reading != self.document.reading)
        self.history.push(document, gesture)
        self._follow_document()

    def edit_part(self, part: str, gesture: str | None = None, **changes: object) -> None:
        """Change fields of the document's `reading`, `recipe`, `display` or `page`."""
        self.edit(
            structs.replace(self.document, **{part: structs.replace(getattr(self.document, part), **changes)}), gesture
        )

    def move_in_history(self, steps: int) -> None:
        self.history.move(steps)
        self._align = False
        self._follow_document()

    def set_new_rows(self, table: Table | None) -> None:
        self.new_table = table
        self._refit()

    def cancel(self) -> None:
        """Stops the work in front: the same that the progress bar shows."""
        lane = next((lane for lane in self.lanes if lane.jobs), None)
        if lane is not None:
            if lane is self.writing:
                self.write_failed.emit()
            lane.cancel()
            self.checks_stopped |= lane is self.checking
            if lane is self.fitting:
                self.history.return_to(self._shown)
                self._align = False
            self.changed.emit()

    def restart_checks(self) -> None:
        self.checks_stopped, self._checked = False, None
        self._run_checks()
        self.changed.emit()

    def write(
        self, label: str, work: Callable[[Progress], list[Notice]], message: str, then: Callable[[], None] | None = None
    ) -> None:
        def done(notices: list[Notice]) -> None:
            self.announced.emit(message)
            if warnings := [notice for notice in notices if notice.level != "info"]:
                self.failed.emit(warnings)
            if then is not None:
                then()

        def refused(error: BaseException) -> None:
            self.write_failed.emit()
            self.failed.emit(error)

        self.writing.submit(work, done, refused, label)

    def close(self) -> None:
        self._checks_timer.stop()
        for lane in self.lanes:
            lane.close()
        self.fit, self._advice, self._checked, self._tables = None, None, None, {}

    def _follow_document(self) -> None:
        if self.fit is None:
            return
        wanted = self.document.reading, self.document.recipe, self.new_table
        if wanted[:2] == (self._shown.document.reading, self.fit.analysis.recipe):
            if self._asked is None or self._asked[:2] != wanted[:2]:
                self.fitting.cancel()
            self._shown, self._align = self.history.step, False
            self._plan_checks()
        elif wanted != self._asked or not self.fitting.jobs:
            self._refit()
        self.changed.emit()

    def _refit(self) -> None:
        assert self.fit is not None
        document, previous, source, new_table, align = (
            self.document,
            self.fit.analysis,
            self.source,
            self.new_table,
            self._align,
        )
        known = self._tables.get(document.reading)
        self._asked = document.reading, document.recipe, new_table

        def work(progress: Progress) -> Fit:
            table = known or source.read(document.reading, part_of(progress, 0, 0.7))
            analysis = analyse(table, document.recipe, progress if known else part_of(progress, 0.7, 1), previous)
            return Fit.of(aligned(analysis, previous) if align else analysis, new_table)

        def done(fit: Fit) -> None:
            self.history.amend(document.recipe, fit.analysis.recipe)
            self._show(fit)

        def refused(error: BaseException) -> None:
            self.history.return_to(self._shown)
            self._align = False
            self.changed.emit()
            self.failed.emit(error)

        self.fitting.submit(work, done, refused, tr("Fitting…"))

    def _show(self, fit: Fit, selected: Mask | None = None) -> None:
        same_table = self.analysis is not None and self.analysis.source is fit.analysis.source
        self.fit, self._shown, self._align, self._asked = fit, self.history.step, False, None
        if not same_table:
            self.selection.reset(fit.analysis.table.n_rows, selected)
        # Small tables are kept, so that undo works even when their file has gone.
        self._tables = {key: table for key, table in self._tables.items() if table.values.size <= _MOST_KEPT_CELLS}
        self._tables[self.document.reading] = fit.analysis.source
        self.checks_stopped = False
        self._plan_checks()
        self.changed.emit()

    def _group(self, analysis: Analysis) -> int | None:
        return group_to_predict(analysis, self.document.display.colour_by)

    def _plan_checks(self) -> None:
        analysis = self.analysis
        if analysis is not None and self.advice is None and self._checked != (analysis, self._group(analysis)):
            self.checking.cancel()
            self._checks_timer.start()

    def _run_checks(self) -> None:
        analysis = self.analysis
        if analysis is None or self.advice is not None:
            return
        group = self._group(analysis)
        self._checked = analysis, group

        def done(advice: Advice) -> None:
            self._advice, self._checked = advice, None
            self.changed.emit()

        def refused(error: BaseException) -> None:
            self.checks_stopped = True
            self.changed.emit()
            self.failed.emit(error)

        self.checking.submit(
            lambda progress: advise(analysis, group, progress), done, refused, tr("Checking the axes…")
        )
