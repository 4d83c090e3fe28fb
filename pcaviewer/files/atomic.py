"""Whether a path may be written, and writing it so that it is either whole or untouched."""

import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError

DRAFT_SUFFIX = ".part"


def check_targets(paths: Iterable[Path], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a job before it writes anything. `inputs` are the files that it reads, under whatever name."""
    protected = {_identity(path) for path in inputs if path is not None} - {None}
    seen: set[str] = set()
    for path in paths:
        with writable(path):
            name = os.path.normcase(os.path.realpath(path))
            if _identity(path) in protected:
                text = say(
                    "“{name}” is the data file itself, and is not overwritten. Choose another name.", name=path.name
                )
                raise InputError(text)
            if name in seen:
                raise InputError(say("“{name}” would be written twice. Give each result its own name.", name=path.name))
            seen.add(name)
            _check_place(Path(name), path)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _check_place(target: Path, shown: Path) -> None:
    folder = next((parent for parent in target.parents if parent.exists()), target.parent)
    if target.exists() and not target.is_file():
        reason = say("it is a folder or a device")
    elif not folder.is_dir():
        reason = say("“{name}” is not a folder", name=folder.name)
    # Replacing a file needs no permission on it, and an administrator has every permission, so its mode is asked too.
    elif target.exists() and not (target.stat().st_mode & stat.S_IWRITE and os.access(target, os.W_OK)):
        reason = say("it is write-protected")
    elif not os.access(folder, os.W_OK):
        reason = say("its folder is write-protected")
    else:
        with _unless_in_use(shown), suppress(FileNotFoundError):
            os.close(os.open(target, os.O_WRONLY))
        return
    raise InputError(say("“{path}” cannot be written: {reason}.", path=shown, reason=reason))


@contextmanager
def _unless_in_use(path: Path) -> Iterator[None]:
    """For a file whose permissions are in order. Windows then denies access only because a program holds it."""
    try:
        yield
    except PermissionError as error:
        text = say(
            "“{name}” seems to be open in another program, such as Excel. Close it there, or choose another name.",
            name=path.name,
        )
        raise InputError(text) from error


@contextmanager
def writable(path: Path | str) -> Iterator[None]:
    """Turns the system's complaints about writing into refusals."""
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise InputError(say("“{path}” cannot be written: {reason}.", path=path, reason=reason)) from error


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file beside `path` that takes its place once the block has ended without an error."""
    check_targets([path])
    target = path.resolve()
    draft = target.with_name(f".{target.stem[:32]}.{os.urandom(6).hex()}{DRAFT_SUFFIX}")
    with writable(path):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            with _unless_in_use(path):
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
