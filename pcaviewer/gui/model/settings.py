"""What is remembered between runs."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

_MOST_RECENT = 10


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "pcaviewer", "pcaviewer")


class _Settings:
    """Written in the background, since Qt waits for the disk, which a large table can keep busy for long."""

    def __init__(self) -> None:
        self._writer, self._lock = ThreadPoolExecutor(1, __name__), threading.RLock()
        self._last_write: Future[None] | None = None
        self._values: dict[str, object] = {}

    def values(self) -> dict[str, object]:
        """With what other instances have stored, except during a write, for which reading would wait."""
        with self._lock:
            if self._last_write is None or self._last_write.done():
                store = _store()
                self._values = {key: store.value(key) for key in store.allKeys()}
            return self._values

    def remember(self, key: str, value: str | QByteArray) -> None:
        with self._lock:
            self.values()[key] = value
            self._last_write = self._writer.submit(lambda: _store().setValue(key, value))

    def await_writes(self) -> None:
        if self._last_write is not None:
            self._last_write.result()


_SETTINGS = _Settings()
remember, await_writes = _SETTINGS.remember, _SETTINGS.await_writes


def text(key: str, default: str = "") -> str:
    return str(_SETTINGS.values().get(key, default))


def blob(key: str) -> QByteArray:
    value = _SETTINGS.values().get(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def recent_files() -> list[Path]:
    return [Path(line) for line in text("recent").split("\n") if line]


def recent_folder() -> str:
    return next((str(path.parent) for path in recent_files()), "")


def add_recent_file(path: Path) -> None:
    paths = [path, *(recent for recent in recent_files() if recent != path)]
    remember("recent", "\n".join(map(str, paths[:_MOST_RECENT])))


def data_folder() -> Path:
    """For the log, and for work that was not saved."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "pcaviewer"
