"""Collecting garbage on the GUI thread alone, and giving freed memory back to the system."""

import ctypes
import gc
import platform
import sys

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 500
_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


class Collector(QObject):
    """A widget that the collector frees on a worker thread crashes Qt, so it only runs from this timer."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        if _GLIBC is not None:
            # Otherwise each thread gets a heap of its own, which keeps its largest size for good.
            _GLIBC.mallopt(_M_ARENA_MAX, 1)
        self._thorough = False
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def collect_all_soon(self) -> None:
        """A closed window is few objects but much memory, so the collector's own counts would leave it for long."""
        self._thorough = True

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if self._thorough or (young > 700 and old > 5):
            self._thorough = False
            gc.collect()
            _release()
        elif young > 700:
            gc.collect(int(middle > 5))


def empty_with(owner: QObject, *holders: object) -> None:
    """The first window is older than `gc.freeze`, so it is never collected, and would keep its table for good."""
    every = [vars(holder) for holder in holders]

    def empty() -> None:
        for attributes in every:
            attributes.clear()

    owner.destroyed.connect(empty)


def _release() -> None:
    if (pool := getattr(sys.modules.get("pyarrow"), "default_memory_pool", None)) is not None:
        pool().release_unused()
    if _GLIBC is not None:
        _GLIBC.malloc_trim(0)
