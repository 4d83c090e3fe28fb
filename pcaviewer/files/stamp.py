"""Telling whether a file has changed since it was read or written."""

from pathlib import Path

Stamp = tuple[int, int]
"""The size, and the time of the last change in nanoseconds."""


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
