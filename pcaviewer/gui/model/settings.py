"""What is remembered between runs."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

_MOST_RECENT = 10


def _store() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "pcaviewer", "pcaviewer")


def text(key: str, default: str = "") -> str:
    return str(_store().value(key, default))


def blob(key: str) -> QByteArray:
    value = _store().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()


def remember(key: str, value: str | QByteArray) -> None:
    _store().setValue(key, value)


def recent_files() -> list[Path]:
    return [Path(line) for line in text("recent").split("\n") if line]


def recent_folder() -> str:
    return next((str(path.parent) for path in recent_files()), "")


def add_recent_file(path: Path) -> None:
    paths = [path, *(own for own in recent_files() if own != path)]
    remember("recent", "\n".join(map(str, paths[:_MOST_RECENT])))


def data_folder() -> Path:
    """For the log, and for work that was not saved."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "pcaviewer"
