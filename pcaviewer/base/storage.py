"""Arrays that live in a temporary file, for tables past the memory budget.

They are plain numpy arrays over a mapped file, so code that reads them in blocks need not know. The file has no name
(on Windows, the system deletes it with its last handle), so it goes with the array, also after a crash.
"""

import math
import mmap
import os
import queue
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from pcaviewer.base.arrays import Numbers
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError

_ALWAYS_FITS = 50_000_000
# Small arrays share a file of this size, since a process may hold only so many open.
_SHARED_BYTES = 1 << 26
_SPARE_BYTES = 200_000_000
_UNMAPPED_BYTES = 1 << 23


class NoRoom(InputError):
    """The disk is at fault, and not the file."""


class _File(mmap.mmap):
    used = 0

    def __del__(self) -> None:
        """Giving gigabytes back takes seconds, which whoever dropped the last array must not wait for."""
        _chores.put(self._give_back)

    def _give_back(self) -> None:
        """It closes with this last reference. Closing it here would pull it from under an array made meanwhile."""
        if sys.platform == "linux" and not self.closed:
            # In pieces, since no other thread can get memory while pages are being unmapped.
            for start in range(0, len(self), _UNMAPPED_BYTES):
                self.madvise(mmap.MADV_DONTNEED, start, _UNMAPPED_BYTES)


_newest: weakref.WeakValueDictionary[None, _File] = weakref.WeakValueDictionary()
_lock = threading.Lock()
# Of all queues and locks, only this kind may be used in `__del__`.
_chores: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()


def _do_chores() -> None:
    while True:
        _chores.get()()


def await_freed_files() -> None:
    """Also starts the thread that frees them, which `__del__` cannot safely do."""
    if not any(thread.name == __name__ for thread in threading.enumerate()):
        threading.Thread(target=_do_chores, name=__name__, daemon=True).start()
    done = threading.Event()
    _chores.put(done.set)
    done.wait()


def past_budget(cells: int, gigabytes: float | None) -> bool:
    """A table may take half of the budget, since its prepared values take as much again."""
    if gigabytes is None and 8 * cells > _ALWAYS_FITS:
        import psutil

        gigabytes = psutil.virtual_memory().available / 2e9
    return gigabytes is not None and 16 * cells > gigabytes * 1e9


def is_on_disk(array: Numbers) -> bool:
    while isinstance(array.base, np.ndarray):
        array = array.base
    return isinstance(array.base, _File)


def order_for(shape: tuple[int, ...]) -> Literal["C", "F"]:
    """A table lies along its longer side, since numpy works through a few long lines many times faster."""
    return "C" if shape[0] < shape[-1] else "F"


def empty(shape: tuple[int, ...], on_disk: bool, dtype: DTypeLike = np.float64) -> Numbers:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if not on_disk or not size:
        return np.empty(shape, dtype, order_for(shape))
    with _lock:
        file = _newest.get(None)
        if file is None or file.used + size > len(file):
            file = _newest[None] = _new_file(max(size, _SHARED_BYTES))
        start, file.used = file.used, file.used + size + -size % 64
    return np.ndarray(shape, dtype, file, start, order=order_for(shape))


def folder() -> str:
    """On Linux, /tmp is often in memory itself."""
    usual = sys.platform == "linux" and "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK)
    return "/var/tmp" if usual else tempfile.gettempdir()


def require_room(size: int) -> None:
    await_freed_files()
    if (free := shutil.disk_usage(folder()).free) < size + _SPARE_BYTES:
        raise NoRoom(
            say(
                "This table is kept on disk, and needs {needed} GB more in {folder}, where {free} GB are free. Make "
                "room, or name another folder in the environment variable TMPDIR.",
                needed=f"{(size + _SPARE_BYTES) / 1e9:,.1f}",
                folder=folder(),
                free=f"{free / 1e9:,.1f}",
            )
        )


def _new_file(size: int) -> _File:
    require_room(size)
    try:
        with tempfile.TemporaryFile(prefix="pcaviewer-", dir=folder()) as file:
            # Reserved now: a disk that filled up under a mapped file would end the process.
            if sys.platform == "linux":
                os.posix_fallocate(file.fileno(), 0, size)
            else:
                file.truncate(size)
            return _File(file.fileno(), size)
    except OSError as error:
        raise NoRoom(say("“{path}” cannot be written: {reason}.", path=folder(), reason=error.strerror)) from error
