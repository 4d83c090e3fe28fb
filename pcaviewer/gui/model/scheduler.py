"""Keeping a session's fit and checks in step with its document, in the background."""

from PySide6.QtCore import QObject, QTimer

from pcaviewer.base.language import tr
from pcaviewer.base.notices import Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import Advice, advise
from pcaviewer.engine.data.sample import is_worth_sampling
from pcaviewer.engine.fit.alignment import Directions
from pcaviewer.engine.fit.needs import meets
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.gui.model.history import History
from pcaviewer.gui.model.session import ProjectFile, Session
from pcaviewer.project.document import Document
from pcaviewer.project.opening import refitted
from pcaviewer.project.preview import Preview, preview_of_change
from pcaviewer.project.project import Project

_CHECKS_DELAY_MS = 200


def _fit_alike(one: Document, other: Document) -> bool:
    return one.tables == other.tables and one.recipe == other.recipe


def _with_flips_of(edited: Document, shown: Document) -> Document:
    """The user flips the axes on show, even while another edit is still being fitted."""
    return shown.put(replace(shown.recipe, flips=edited.recipe.flips, rotated_flips=edited.recipe.rotated_flips))


class Scheduler(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._shown = session.history.current
        self._stored: Project | None = None
        """As a project file held it. Undoing back to there gives its very numbers, and not those of a refit."""
        self._being_fitted: Document | None = None
        self._being_checked: tuple[object, ...] | None = None
        self._checks_timer = QTimer(self, singleShot=True, interval=_CHECKS_DELAY_MS)
        self._checks_timer.timeout.connect(self._run_checks)

    @property
    def busy(self) -> bool:
        return self._checks_timer.isActive() or any(lane.jobs for lane in self._session.lanes)

    def start(self, opened: Project, file: ProjectFile | None, saved: bool) -> None:
        session, self._stored = self._session, opened if file or not saved else None
        session.history, session.project_file = History(opened.document), file
        session.saved = opened.document if saved else None
        session.chosen_view = opened.view if opened.view in VIEWS else "overview"
        session.last_advice = session.fit = None
        self.show(opened)

    def follow(self) -> None:
        """After the document has changed."""
        session, document = self._session, self._session.document
        if session.fit is None:
            return
        if _fit_alike(document, session.fit.document):
            self.show(session.fit)
        elif self._stored is not None and _fit_alike(document, self._stored.document):
            self.show(self._stored)
        else:
            if not (session.fitting.jobs and self._being_fitted and _fit_alike(document, self._being_fitted)):
                self._refit(session.fit, document)
            session.changed.emit()

    def show(self, fit: Project) -> None:
        """A fit of the current document."""
        session, before = self._session, self._session.fit
        session.fitting.cancel()
        session.fit, self._shown = fit, session.history.current
        self._shown.was_shown = True
        if is_worth_sampling(fit.document.table) and meets(fit.analysis, ("loadings",)):
            self._shown.directions = Directions.of(fit.analysis)
        if before is None or before.document.table is not fit.document.table:
            session.selection.reset(fit.document.table.n_rows, fit.selection)
        session.checks_stopped &= fit is before
        if (fit.analysis.awaits_count or session.advice is None) and self._being_checked != (
            fit.analysis,
            session.group_to_predict,
        ):
            session.checking.cancel()
            self._checks_timer.start()
        session.changed.emit()

    def _refit(self, shown: Project, document: Document) -> None:
        session, self._being_fitted = self._session, document
        flipped = _with_flips_of(document, shown.document)
        # After an undo, other flips than those on show belong to the axes of an earlier fit.
        align = not session.history.current.was_shown and (not session.history.can_redo or flipped == shown.document)

        settled = None if align else session.history.current.directions

        def seen() -> Project:
            return refitted(shown, flipped, defer_count=True) if align else shown

        def preview() -> Preview | None:
            wanted = (align or settled) and is_worth_sampling(document.table)
            return preview_of_change(seen().analysis, document, settled) if wanted else None

        def work(progress: Progress, early: Preview | None) -> Project:
            fit = refitted(seen(), document, progress, align, defer_count=True)
            return (early.followed_by(fit) if early and align else fit).precomputed()

        def done(fit: Project) -> None:
            session.history.amend(document.recipe, fit.document.recipe)
            self.show(fit)

        def refused(error: BaseException) -> None:
            self._return_to_shown()
            session.changed.emit()
            session.failed.emit(error)

        # The checks are of the fit that is about to go, and would only slow the new one.
        session.checking.cancel()
        self._being_checked = None
        session.fitting.submit_with_preview(preview, work, done, refused, tr("Fitting…"))

    def _return_to_shown(self) -> None:
        self._session.history.return_to(self._shown)
        self._checks_timer.start()

    def cancel(self) -> None:
        """Stops the work in front: the same that the progress bar shows."""
        session = self._session
        lane = next((lane for lane in session.lanes if lane.jobs), None)
        if lane is session.writing:
            session.write_failed.emit()
        elif lane is session.fitting:
            self._return_to_shown()
        session.checks_stopped |= lane is session.checking
        if lane is not None:
            lane.cancel()
            session.changed.emit()

    def restart_checks(self) -> None:
        self._run_checks()
        self._session.changed.emit()

    def _run_checks(self) -> None:
        session = self._session
        fit, group = session.fit, session.group_to_predict
        if fit is None or session.fitting.jobs or (session.advice is not None and not fit.analysis.awaits_count):
            return
        analysis = fit.analysis
        session.checks_stopped, self._being_checked = False, (analysis, group)

        def count(progress: Progress) -> Project:
            analysis.preparation.real_count(analysis.recipe.scale, progress)
            return fit.counted(progress).precomputed()

        def counted(settled: Project) -> None:
            """The document has said “real” all along, so this is no edit."""
            if session.fit is fit:
                session.fit, self._being_checked = settled, None
                self._run_checks()
                session.changed.emit()

        def done(advice: Advice) -> None:
            session.last_advice, self._being_checked = advice, None
            session.changed.emit()

        def refused(error: BaseException) -> None:
            session.checks_stopped = True
            session.changed.emit()
            session.failed.emit(error)

        label = tr("Checking the axes…")
        uncounted = meets(analysis, ("loadings",)) and not analysis.preparation.is_counted(analysis.recipe.scale)
        if analysis.awaits_count or uncounted:
            session.checking.submit(count, counted, refused, label)
        elif meets(analysis, ("scores",)):
            session.checking.submit(lambda progress: advise(analysis, group, progress), done, refused, label)
