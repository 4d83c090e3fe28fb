"""Whether a path may be written, and writing it so that it is either whole or untouched."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, NamedTuple

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.files.leftovers import temporary

DRAFT_SUFFIX = ".part"
OWNER_ONLY = 0o600


class _Draft(NamedTuple):
    file: Path
    target: Path
    shown: Path
    """The target as the user named it."""
    usual_mode: int


class _Batch(NamedTuple):
    drafts: list[_Draft]
    clean_up: ExitStack


_BATCH: ContextVar[_Batch | None] = ContextVar("batch", default=None)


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


def _nearest_folder(target: Path) -> Path:
    return next((parent for parent in target.parents if parent.exists()), target.parent)


def _check_place(target: Path, shown: Path) -> None:
    folder = _nearest_folder(target)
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
def together() -> Iterator[_Batch]:
    """The files written in this block appear when it ends. After an error none does, and no folder is made."""
    if (outer := _BATCH.get()) is not None:
        yield outer
        return
    with ExitStack() as clean_up:
        batch = _Batch([], clean_up)
        clean_up.callback(_BATCH.reset, _BATCH.set(batch))
        yield batch
        for draft in batch.drafts:
            _publish(draft)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A private draft that takes the place of `path` once the block has ended without an error."""
    check_targets([path])
    target = path.resolve()
    draft = _nearest_folder(target) / f".{target.stem[:32]}.{os.urandom(6).hex()}{DRAFT_SUFFIX}"
    with together() as batch, writable(path):
        # An empty file shows the usual mode. Asking for the umask would change it for every thread.
        with temporary(draft, lambda new: new.touch(exist_ok=False)):
            usual_mode = draft.stat().st_mode
        batch.clean_up.enter_context(temporary(draft, lambda new: new.touch(OWNER_ONLY, exist_ok=False)))
        with draft.open("r+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        batch.drafts.append(_Draft(draft, target, path, usual_mode))


def _publish(draft: _Draft) -> None:
    with writable(draft.shown):
        draft.target.parent.mkdir(parents=True, exist_ok=True)
        mode = draft.target.stat().st_mode if draft.target.is_file() else draft.usual_mode
        # A drive that has no modes shows the same for every file, and may refuse to set one.
        if mode != draft.file.stat().st_mode:
            draft.file.chmod(stat.S_IMODE(mode))
        with _unless_in_use(draft.shown):
            draft.file.replace(draft.target)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
