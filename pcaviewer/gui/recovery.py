"""Keeping a copy of unsaved work, so that it can be offered back after a crash."""

import logging
import secrets
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from pcaviewer.core.notices import Progress
from pcaviewer.files.project import save_project
from pcaviewer.gui import settings
from pcaviewer.gui.jobs import Lane
from pcaviewer.gui.session import Session

_DELAY_MS = 2000
_CELLS_PER_MS = 1000


def _folder() -> Path:
    return settings.data_folder() / "recovery"


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    # Stale only when its process has gone, however old it is.
    lock.setStaleLockTime(0)
    return lock


def abandoned_work() -> list[Path]:
    """The copies whose window no longer runs, newest first."""
    found = [path for path in _folder().glob("*.pcav") if _lock_for(path).tryLock(0)]
    return sorted(found, key=lambda path: -path.stat().st_mtime)


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._path = _folder() / f"{secrets.token_hex(8)}.pcav"
        self._lock = _lock_for(self._path)
        self.lane = Lane("recovery", "newest", self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep_copy)
        session.changed.connect(self._plan)

    def adopt(self, path: Path) -> None:
        """Take over the copy that this session was restored from."""
        self._discard()
        self._path, self._lock = path, _lock_for(path)
        self._lock.tryLock(0)

    def _plan(self) -> None:
        analysis = self._session.analysis
        if analysis is not None and not self._timer.isActive():
            # A large table takes long to write, so it is copied less often.
            self._timer.start(_DELAY_MS + analysis.table.values.size // _CELLS_PER_MS)

    def keep_copy(self) -> None:
        project, path = self._session.project() if self._session.modified else None, self._path
        if project is not None and not self._lock.isLocked():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)

        def work(progress: Progress) -> None:
            path.unlink(missing_ok=True) if project is None else save_project(project, path, progress)

        self.lane.submit(
            work, lambda _: None, lambda error: logging.getLogger(__name__).warning("recovery copy failed: %s", error)
        )

    def _discard(self) -> None:
        self._path.unlink(missing_ok=True)
        self._lock.unlock()

    def close(self) -> None:
        self._timer.stop()
        self.lane.close()
        self._discard()
