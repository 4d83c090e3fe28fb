"""Turning what goes wrong in reading a file into a message that names the cause."""

import errno
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Cancelled, InputError


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Turns the system's complaints about a file into refusals."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        # Windows calls a name with a wildcard invalid.
        if isinstance(error, OSError) and error.errno in (errno.ENOENT, errno.EINVAL) and not path.exists():
            raise InputError(say("There is no file “{path}”.", path=path)) from error
        if path.is_dir() and isinstance(error, IsADirectoryError | PermissionError):
            raise InputError(say("“{name}” is a folder, not a file.", name=path.name)) from error
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError(say("“{name}” cannot be read: {reason}.", name=path.name, reason=reason)) from error


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, MemoryError):
        raise
    except Exception as error:  # These readers fail on a damaged file in whatever way its bytes lead them to.
        raise InputError(say("The {kind} file is damaged ({reason}).", kind=kind, reason=str(error))) from error


def check_sheet(name: str | None, names: Collection[str]) -> None:
    if name is not None and name not in names:
        raise InputError(
            say("There is no sheet “{name}”. The sheets are {names}.", name=name, names=listing(list(names)))
        )
