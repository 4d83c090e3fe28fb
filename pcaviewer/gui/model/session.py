"""The state of one window: its document, and what has been worked out from it so far."""

from pathlib import Path

import numpy as np
from msgspec import Struct
from PySide6.QtCore import QObject, Qt, Signal

from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import Advice, group_to_predict
from pcaviewer.engine.data.source import Stamp
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.scene import Scene
from pcaviewer.gui.model.history import History
from pcaviewer.gui.model.jobs import Job, Lane
from pcaviewer.gui.model.selection import Selection
from pcaviewer.project.document import Document
from pcaviewer.project.preview import Preview
from pcaviewer.project.project import Project
from pcaviewer.project.reproduce import is_as_read
from pcaviewer.results.catalogue import Results


class ProjectFile(Struct, eq=False):
    path: Path
    stamp: Stamp | None
    """As this window last read or wrote it. Only the writing lane changes it, so queued saves see one another."""


def sourceless_tables(document: Document) -> set[Table]:
    return {table for table in document.tables if table.on_disk and table.source.paths and not is_as_read(table.source)}


class Session(QObject):
    changed = Signal()
    """The document, the fit, the preview, the advice or the view."""
    failed = Signal(object)
    """With an error, or a list of warnings."""
    announced = Signal(str)
    write_failed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.loading, self.fitting = Lane("load", "newest", self), Lane("fit", "newest", self)
        self.checking, self.writing = Lane("checks", "newest", self), Lane("write", "all", self)
        self.editing = Lane("edit", "all", self)
        self.selection = Selection(self)
        self.selection.failed.connect(self.failed)
        self.history = History(Document(Table("", np.empty((0, 0)), ())))
        self.project_file: ProjectFile | None = None
        self.saved: Document | None = None
        self.sourceless: set[Table] = set()
        """The tables on disk whose files have changed or gone, as last seen."""
        self.saved_whole: set[Table] = set()
        """Those of them that the project file holds, and does not just refer to."""
        self.fit: Project | None = None
        """What is on show. It lags behind the document while a refit runs."""
        self.last_advice: Advice | None = None
        self.checks_stopped = False
        self.playing = False
        """Whether Stability steps through its resamples."""
        self.chosen_view = "overview"
        self._announced_preview: Preview | None = None
        for lane in self.lanes:
            # Queued, since a lane also changes while its outcome is only half in place.
            lane.changed.connect(self._announce_preview, Qt.ConnectionType.QueuedConnection)

    def _announce_preview(self) -> None:
        if self.preview is not self._announced_preview:
            self._announced_preview = self.preview
            self.changed.emit()

    @property
    def previewed_job(self) -> Job | None:
        """The work in front that has a provisional picture, or may be about to get one."""
        jobs = (job for lane in self.lanes for job in lane.jobs)
        return next((job for job in jobs if job.preview or job.awaits_preview), None)

    @property
    def preview(self) -> Preview | None:
        return job.preview if (job := self.previewed_job) else None

    @property
    def opening(self) -> bool:
        """Whether the preview is of another file. What was open stays, out of sight, until that has been read."""
        return any(job.preview for job in self.loading.jobs)

    @property
    def document(self) -> Document:
        return self.history.current.document

    @property
    def name(self) -> str:
        return self.document.table.name if self.project_file is None else self.project_file.path.name

    @property
    def analysis(self) -> Analysis | None:
        return self.fit.analysis if self.fit else None

    @property
    def view(self) -> str:
        if self.analysis is None:
            return "overview"
        return next(name for name in (self.chosen_view, *VIEWS) if VIEWS[name].applies(self.analysis))

    def lists(self, view: str) -> bool:
        return view == self.view or bool(
            self.analysis and VIEWS[view].suits(self.analysis) and VIEWS[view].listed(self.analysis)
        )

    @property
    def group_to_predict(self) -> int | None:
        return group_to_predict(self.analysis, self.document[Colours].colour_by) if self.analysis else None

    @property
    def advice(self) -> Advice | None:
        advice, analysis = self.last_advice, self.analysis
        return advice if advice and analysis and advice.holds_for(analysis, self.group_to_predict) else None

    @property
    def last_copies(self) -> set[Table]:
        return self.sourceless.intersection(self.document.tables) - self.saved_whole

    @property
    def modified(self) -> bool:
        """Whether closing would lose something."""
        return self.fit is not None and (self.document != self.saved or bool(self.editing.jobs or self.last_copies))

    @property
    def lanes(self) -> tuple[Lane, ...]:
        return self.loading, self.editing, self.fitting, self.writing, self.checking

    def scene(self) -> Scene:
        assert self.fit is not None
        view = VIEWS[self.view]
        return Scene(
            self.fit.analysis,
            self.document.settings,
            None if view.advice == "ignored" else self.advice,
            self.fit.new_rows,
            self.selection.rows if view.follows_selection else None,
            new_row=self.selection.new_row if view.follows_selection else None,
            interactive=True,
        )

    def project(self) -> Project:
        """What is on show: an edit that is still being fitted is not part of it."""
        assert self.fit is not None
        document = replace(self.fit.document, settings=self.document.settings).put(self.fit.analysis.recipe)
        return Project(document, self.fit.analysis, self.selection.rows, self.view)

    def results(self) -> Results:
        assert self.fit is not None
        return self.fit.results_with(self.document.settings)

    def close(self) -> None:
        for lane in (*self.lanes, self.selection.lane):
            lane.close()
        self.fit = self.last_advice = None
