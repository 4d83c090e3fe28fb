"""Saving and opening `.pcav` projects: a zip of JSON and plain arrays, in which nothing can run."""

import json
import tokenize
import zipfile
import zlib
from functools import partial
from pathlib import Path

import msgspec

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress, no_progress
from pcaviewer.files import limits
from pcaviewer.files.atomic import replacing
from pcaviewer.project.project import Project
from pcaviewer.project.stored import shared, version1
from pcaviewer.project.stored import version2 as stored
from pcaviewer.project.stored.migration import open_version_1
from pcaviewer.project.stored.reader import Reader, require
from pcaviewer.project.stored.writer import Writer

INDEX = "project.json"
_MOST_PROJECT_BYTES = 16 * limits.MOST_CELLS


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ".pcav"


def save_project(project: Project, path: Path, progress: Progress = no_progress) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        contents = Writer(archive, progress).project(project)
        # The standard library's JSON, since it can escape a file name that is not UTF-8.
        archive.writestr(INDEX, json.dumps(msgspec.to_builtins(contents)))


def open_project(path: Path, progress: Progress = no_progress) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_expansion(sum(member.file_size for member in archive.infolist()), _MOST_PROJECT_BYTES)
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
            reader = Reader(archive)
            if header.version == 1:
                return open_version_1(msgspec.convert(index, version1.StoredProject), reader, progress)
            contents = msgspec.convert(index, stored.StoredProject)
            prepare = partial(reader.preparation, contents.preparation, progress=progress)
            return reader.project(contents, reader.table(contents.table), prepare)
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
        SyntaxError,
        tokenize.TokenError,
    ) as error:
        raise InputError(
            say("“{name}” is damaged, or is not a pcaviewer project ({reason}).", name=path.name, reason=str(error))
        ) from error
