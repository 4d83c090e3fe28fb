"""The provisional picture. It lies over the plot until the exact one has been painted there, and takes no gestures."""

from PySide6.QtCore import QEvent, Qt, QTimer

from pcaviewer.base.language import tr
from pcaviewer.figures.parts.reach import ranges_to_keep, with_ranges
from pcaviewer.figures.spec import Axis, Figure
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.session import Session
from pcaviewer.gui.views.plot.plot import Plot
from pcaviewer.gui.views.widgets import theme
from pcaviewer.gui.views.widgets.basics import label, with_properties
from pcaviewer.render.canvas import Marking
from pcaviewer.render.view import FigureView

_POLL_MS = 30


class Cover(FigureView):
    def __init__(self, session: Session, plot: Plot, drawing: Lane) -> None:
        # A sample has few enough points to be painted at once.
        super().__init__(lambda work, done: done(work()))
        self._session, self._plot, self._drawing = session, plot, drawing
        self.lane = Lane("preview", "newest", self)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(tr("Provisional picture"))
        self.badge = with_properties(label(), objectName="provisional")
        self.badge.setParent(self)
        self._asked: tuple[object, ...] = ()
        self._kept: dict[Axis, Axis] = {}
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._follow_work)
        session.changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        session, preview = self._session, self._session.preview
        if preview is None:
            self._asked = ()
            self.lane.cancel()
            return
        view, settings = (
            ("overview", preview.settings) if session.opening else (session.view, session.document.settings)
        )
        if self._asked == (asked := (preview, view, settings)):
            return
        self._asked = asked
        if preview.can_draw(view):
            self.lane.submit(lambda _: preview.figure(view, settings), self._cover_with, session.failed.emit)
        else:
            self.lane.cancel()
            self._uncover()

    def keeping_ranges(self, exact: Figure) -> Figure:
        """The figure that replaces this one takes over its ranges, and keeps them when the verdicts arrive."""
        if not self.isHidden() and self._session.previewed_job is None:
            self._kept = ranges_to_keep(exact, self.figure)
        return with_ranges(exact, self._kept)

    def _cover_with(self, figure: Figure) -> None:
        self._plot.setEnabled(False)
        self.show()
        self.raise_()
        self.set_look(theme.current(), Marking())
        self.show_figure(figure, keep_zoom=False)
        self.setAccessibleDescription(figure.verdicts[0])
        self._poll.start()
        self._follow_work()

    def _uncover(self) -> None:
        self._poll.stop()
        self._plot.setEnabled(True)
        self.hide()
        self.show_figure(Figure([]))

    def _follow_work(self) -> None:
        if (job := self._session.previewed_job) is not None:
            text = tr("Provisional: {percent} % done", percent=min(round(100 * job.share), 99))
        elif self._drawing.jobs or self._plot.lane.jobs or self._plot.painted.waiting:
            text = tr("Provisional: drawing all the rows…")
        else:
            self._uncover()
            return
        self.badge.setText(text)
        self.badge.adjustSize()
        self.badge.move(self.width() - self.badge.width() - 10, 4)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_poll"):
            self.set_look(theme.current(), Marking())
        super().changeEvent(event)
