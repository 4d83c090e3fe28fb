"""Temporary files and folders that go when their work ends, also if the process is told to stop."""

import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_live: set[Path] = set()
_lock = threading.RLock()


@contextmanager
def temporary(path: Path, create: Callable[[Path], object]) -> Iterator[Path]:
    try:
        with _lock:
            _live.add(path)
            create(path)
        yield path
    finally:
        _remove(path)
        _live.discard(path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()


def clean_up_on(*names: str) -> None:
    """These signals still end the process. One that the system lacks, or that `nohup` has turned off, is left alone."""
    for number in signal.Signals:
        if number.name in names and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)


def _stop(number: int, _: object) -> None:
    # Under the lock, so that no worker starts another file meanwhile.
    with _lock:
        for path in list(_live):
            _remove(path)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
