"""Noticing that the data file has changed since it was read."""

from PySide6.QtCore import QObject, QTimer, Signal

from pcaviewer.engine.data.source import Stamp
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.session import Session

_INTERVAL_MS = 1000


class Watcher(QObject):
    """It asks, since the system's notifications miss network drives and files that are replaced whole."""

    file_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._history = session.history
        self._last: Stamp | None = None
        self._known: set[Stamp | None] = {None}
        self.lane = Lane("watch", "latest", self)
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._look)
        self._timer.start()

    def _look(self) -> None:
        source = self._session.document.table.source
        if self._session.history is not self._history:
            self._history, self._known = self._session.history, {None}
        # One that was read before is known too, so undoing a reload does not offer it again.
        self._known.add(source.stamp)
        if source.stamp is not None and not self._session.loading.jobs:
            self.lane.submit(lambda _: source.stamp_now(), self._compare, self._session.failed.emit)

    def _compare(self, stamp: Stamp | None) -> None:
        """Only once the file has stopped changing, so that a half-written one is not offered."""
        if stamp == self._last and stamp not in {*self._known, self._session.document.table.source.stamp}:
            self._known.add(stamp)
            self.file_changed.emit()
        self._last = stamp

    def close(self) -> None:
        self._timer.stop()
        self.lane.close()
