"""Loading a file with a library that trusts it. A damaged size or offset can send one into an endless loop."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import TypeVar

import psutil

from pcaviewer.base.process import Progress, run_in_process
from pcaviewer.files.formats.refusals import refusing_damage

Loaded = TypeVar("Loaded")
_SECONDS, _SECONDS_A_BYTE = 4.0, 2e-6
_MEMORY, _MEMORY_A_BYTE = 300_000_000, 100
_REASON = "it claims more data than it holds"


def load_guarded(load: Callable[[Path], Loaded], path: Path, size: int, kind: str, progress: Progress) -> Loaded:
    """In another process, which ends once it has taken more than any sound file of `size` bytes would."""
    with refusing_damage(kind):
        seconds, memory = _SECONDS + _SECONDS_A_BYTE * size, _MEMORY + _MEMORY_A_BYTE * size
        return run_in_process(partial(_watched, load, path.absolute(), seconds, memory), ValueError, progress)


def _watched(load: Callable[[Path], Loaded], path: Path, seconds: float, memory: int, _progress: Progress) -> Loaded:
    process, done = psutil.Process(), Event()
    # The processor's time and not the clock's, so that a busy machine refuses nothing.
    most_seconds = time.process_time() + seconds
    most_memory = process.memory_info().rss + memory

    def watch() -> None:
        while not done.wait(0.02):
            if time.process_time() > most_seconds or process.memory_info().rss > most_memory:
                print(_REASON, file=sys.stderr, flush=True)
                os._exit(1)

    Thread(target=watch, daemon=True).start()
    try:
        return load(path)
    except MemoryError as error:
        if psutil.virtual_memory().available > memory:
            raise ValueError(_REASON) from error
        raise
    finally:
        done.set()
