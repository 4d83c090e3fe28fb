"""Opening a table: its first bytes, and not its name, say which reader it needs."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress, no_progress
from pcaviewer.engine.data.source import ImportOptions, Source, stamp_of
from pcaviewer.engine.data.table import Table

_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_PARQUET = b"PAR1\x15"


@contextmanager
def readable(path: Path) -> Iterator[None]:
    """Turns the system's complaints about a file into refusals."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(say("There is no file “{path}”.", path=path)) from error
    except (OSError, EOFError, zlib.error) as error:
        if path.is_dir() and isinstance(error, IsADirectoryError | PermissionError):
            raise InputError(say("“{name}” is a folder, not a file.", name=path.name)) from error
        reason = getattr(error, "strerror", None) or str(error)
        raise InputError(say("“{name}” cannot be read: {reason}.", name=path.name, reason=reason)) from error


def options_may_help(path: Path) -> bool:
    """Whether the file is one that import options apply to."""
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError:
        return False
    return bool(start) and not start.startswith((*_IMAGES, _PARQUET))


def read_table(path: Path, options: ImportOptions, progress: Progress = no_progress) -> Table:
    return read_source(Source(path, options), progress)


def read_source(source: Source, progress: Progress = no_progress) -> Table:
    if source.path is not None:
        # Stamped first, so that a change during the reading counts as one.
        stamped = replace(source, path=source.path.absolute(), stamp=stamp_of(source.path))
        return replace(_read_by_content(source.path, source.options, progress), name=source.name, source=stamped)
    if source.pasted is None:
        raise InputError(say("This project was not made from a file, so its data cannot be read again."))
    from pcaviewer.files.formats.text_table import read_text

    data, options = source.pasted.encode(errors="replace"), replace(source.options, encoding="utf-8")
    return replace(read_text(source.name, lambda: io.BytesIO(data), options, progress), source=source)


def _read_by_content(path: Path, options: ImportOptions, progress: Progress) -> Table:
    # Each reader is imported when it is needed, since together they take longer to load than a window to open.
    with readable(path):
        with path.open("rb") as file:
            start = file.read(16)
        if not start:
            raise InputError(say("The file is empty."))
        if start.startswith(_IMAGES):
            from pcaviewer.files.formats.images import read_image_table

            return read_image_table(path)
        if start.startswith(_PARQUET):
            from pcaviewer.files.formats.columnar import read_parquet

            return read_parquet(path, options, progress)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            from pcaviewer.files.formats.workbook import read_workbook

            return read_workbook(path, options, progress)
        from pcaviewer.files.formats.text_table import read_text

        return read_text(path.name, lambda: path.open("rb"), options, progress)
