"""Keeping a copy of unsaved work, so that it can be offered back after a crash."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.files.atomic import DRAFT_SUFFIX, OWNER_ONLY, writable
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.model.session import Session
from pcaviewer.project.stored.archive import save_project

_DELAY_MS = 2000
_CELLS_PER_MS = 1000


def _folder() -> Path:
    return settings.data_folder() / "recovery"


class Copy:
    """A recovery copy belongs to whoever holds its lock. Nobody else may offer, write or delete it."""

    def __init__(self, name: str) -> None:
        self.path = _folder() / f"{name}.pcav"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        # Stale only when its process has gone, however old it is.
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def discard(self) -> None:
        if self._lock.isLocked():
            with suppress(OSError):
                self.path.unlink()
            self._lock.unlock()


def claim_abandoned_work() -> list[Copy]:
    """The copies whose window no longer runs, newest first. Drafts and locks that a crash left behind are cleared."""
    files = list(_folder().glob("*"))
    owners = {path: path.name.lstrip(".").partition(".")[0] for path in files}
    claimed = {name: copy for name in set(owners.values()) if (copy := Copy(name)).claim()}
    for path in files:
        if path.suffix == DRAFT_SUFFIX and owners[path] in claimed:
            path.unlink(missing_ok=True)
    for copy in claimed.values():
        if not copy.path.exists():
            copy.discard()
    return sorted(
        (copy for copy in claimed.values() if copy.path.exists()), key=lambda copy: -copy.path.stat().st_mtime
    )


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._copy = Copy(secrets.token_hex(8))
        self._failing = False
        self.lane = Lane("recovery", "newest", self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.keep_copy)
        session.changed.connect(self._plan)

    def adopt(self, copy: Copy) -> None:
        """Take over the copy that this session was restored from."""
        self._copy.discard()
        self._copy = copy

    def _plan(self) -> None:
        analysis = self._session.analysis
        if analysis is not None and not self._timer.isActive():
            # A large table takes long to write, so it is copied less often.
            table = analysis.table
            self._timer.start(_DELAY_MS + (table.n_rows if table.on_disk else table.values.size) // _CELLS_PER_MS)

    def keep_copy(self) -> None:
        project, copy = self._session.project() if self._session.modified else None, self._copy

        def work(progress: Progress) -> None:
            if project is None:
                copy.discard()
                return
            with writable(copy.path):
                copy.path.parent.mkdir(parents=True, exist_ok=True)
                copy.path.parent.chmod(0o700)
            copy.claim()
            save_project(
                project.counted(progress),
                copy.path,
                progress,
                refers=lambda table: table.on_disk and bool(table.source.paths),
            )
            with writable(copy.path):
                copy.path.chmod(OWNER_ONLY)

        self.lane.submit(work, self._succeed, self._fail)

    def _succeed(self, _: None) -> None:
        self._failing = False

    def _fail(self, error: BaseException) -> None:
        """Said once, and not again at every edit."""
        if not self._failing:
            text = say(
                "No recovery copy can be kept, so a crash would lose your work. Save the project. {reason}",
                reason=error.text if isinstance(error, InputError) else repr(error),
            )
            self._session.failed.emit(InputError(text))
        self._failing = True

    def close(self) -> None:
        self._timer.stop()
        self.lane.close()
        self._copy.discard()
