"""Saving and opening `.pcav` projects: a zip of JSON and plain arrays, in which nothing can run."""

import json
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress, no_progress, part_of
from pcaviewer.base.options import Settings
from pcaviewer.engine.data.source import Source
from pcaviewer.engine.data.table import Table
from pcaviewer.files import limits
from pcaviewer.files.atomic import replacing
from pcaviewer.project.chosen_rows import ChosenRows
from pcaviewer.project.project import Project
from pcaviewer.project.stored import shared, version1
from pcaviewer.project.stored import version3 as stored
from pcaviewer.project.stored.from_version1 import open_version_1
from pcaviewer.project.stored.from_version2 import upgraded
from pcaviewer.project.stored.paths import folder_of
from pcaviewer.project.stored.reader import Reader, require, settings_from, source_from
from pcaviewer.project.stored.reference import can_refer_to
from pcaviewer.project.stored.writer import Writer

INDEX = "project.json"
_MOST_PROJECT_BYTES = 16 * limits.MOST_CELLS


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ".pcav"


def save_project(
    project: Project, path: Path, progress: Progress = no_progress, refers: Callable[[Table], bool] = can_refer_to
) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        contents = Writer(archive, folder_of(path), progress, refers).project(project)
        # The standard library's JSON, since it can escape a file name that is not UTF-8.
        archive.writestr(INDEX, json.dumps(msgspec.to_builtins(contents)))


def open_project(path: Path, progress: Progress = no_progress, memory: float | None = None) -> Project:
    with _opened(path) as (archive, contents):
        reader = Reader(archive, folder_of(path), memory)
        if isinstance(contents, version1.StoredProject):
            return open_version_1(contents, reader, progress)
        prepare = partial(reader.preparation, contents.preparation, progress=part_of(progress, 0.8, 1))
        return reader.project(contents, reader.table(contents.table, part_of(progress, 0, 0.8)), prepare)


def choices_without_table(path: Path) -> tuple[Source, Settings, ChosenRows] | None:
    """Of a project that only refers to its table."""
    with _opened(path) as (_, contents):
        if isinstance(contents, version1.StoredProject) or contents.table.checksum is None:
            return None
        return source_from(contents.table.source, folder_of(path)), settings_from(contents), contents.chosen_rows


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, version1.StoredProject | stored.StoredProject]]:
    try:
        with zipfile.ZipFile(path) as archive:
            # Large tables are stored as they are, so they do not expand.
            most = _MOST_PROJECT_BYTES + path.stat().st_size
            limits.check_expansion(sum(member.file_size for member in archive.infolist()), most)
            limits.check_expansion(archive.getinfo(INDEX).file_size)
            index = json.loads(archive.read(INDEX))
            header = msgspec.convert(index, shared.Header)
            require(header.format == shared.FORMAT and header.version >= 1, "format")
            if header.version > stored.VERSION:
                raise InputError(
                    say(
                        "This project was saved by a newer pcaviewer (format {version}). Update pcaviewer to open it.",
                        version=header.version,
                    )
                )
            if header.version == 1:
                yield archive, msgspec.convert(index, version1.StoredProject)
            else:
                index = upgraded(index, folder_of(path)) if header.version == 2 else index
                yield archive, msgspec.convert(index, stored.StoredProject)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        msgspec.MsgspecError,
        ValueError,
        LookupError,
        EOFError,
        RuntimeError,
        TypeError,
        AttributeError,
        SyntaxError,
        tokenize.TokenError,
    ) as error:
        raise InputError(
            say("“{name}” is damaged, or is not a pcaviewer project ({reason}).", name=path.name, reason=str(error))
        ) from error
