"""Noticing that the data file has changed since it was read."""

from PySide6.QtCore import QObject, QTimer, Signal

from pcaviewer.engine.data.source import Stamp
from pcaviewer.engine.data.table import Table
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.session import Session, sourceless_tables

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
        session.changed.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        session = self._session
        if session.history is not self._history:
            self._history, self._known = session.history, {None}
            session.sourceless = sourceless_tables(session.document)
            # A project that opened without a table's files must hold that table itself.
            session.saved_whole = set(session.sourceless) if session.project_file else set()

    def _look(self) -> None:
        document = self._session.document
        source = document.table.source
        # One that was read before is known too, so undoing a reload does not offer it again.
        self._known.add(source.stamp)

        def seen(found: tuple[Stamp | None, set[Table]]) -> None:
            self._compare(found[0])
            self._note(found[1])

        if source.stamp is not None and not self._session.loading.jobs:
            self.lane.submit(
                lambda _: (source.stamp_now(), sourceless_tables(document)), seen, self._session.failed.emit
            )

    def look_now(self) -> None:
        """Before a decision that cannot wait for the next look."""
        self._note(sourceless_tables(self._session.document))

    def _note(self, sourceless: set[Table]) -> None:
        if sourceless != self._session.sourceless:
            self._session.sourceless = sourceless
            self._session.changed.emit()

    def _compare(self, stamp: Stamp | None) -> None:
        """Only once the file has stopped changing, so that a half-written one is not offered."""
        if stamp == self._last and stamp not in {*self._known, self._session.document.table.source.stamp}:
            self._known.add(stamp)
            self.file_changed.emit()
        self._last = stamp

    def close(self) -> None:
        self._timer.stop()
        self.lane.close()
