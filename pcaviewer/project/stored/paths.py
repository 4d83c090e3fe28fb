"""A project names its files relative to itself, so that a folder can be copied, renamed or shared."""

import os
from pathlib import Path, PurePath


def folder_of(project: Path) -> Path:
    return project.resolve().parent


def stored_path(path: Path, folder: Path) -> str:
    target = path.parent.resolve() / path.name
    # On Windows, no relative path leads to another drive.
    return PurePath(os.path.relpath(target, folder) if target.drive == folder.drive else target).as_posix()


def found_path(stored: str, folder: Path) -> Path:
    """A file that is not where the project says may have been put beside it."""
    path = Path(os.path.normpath(folder / stored))
    beside = folder / stored.replace("\\", "/").rpartition("/")[2]
    return beside if not path.exists() and beside.exists() else path
