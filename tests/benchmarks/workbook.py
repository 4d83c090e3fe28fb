"""Measures reading a large xlsx sheet, and prints one JSON object: python tests/benchmarks/workbook.py FOLDER"""

import gc
import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import psutil
from tables import file_for

from pcaviewer.base.notices import Cancelled, Progress, no_progress
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.reading import read_table

CELLS = 100_000 * 50


def read_and_time(path: Path) -> dict[str, float]:
    """A cancel is seen at the next call of `progress`, so the longest silence is the longest wait for one."""
    calls, ticks = [time.perf_counter()], [time.perf_counter()]
    reader = threading.Thread(target=read, args=(path, lambda _: calls.append(time.perf_counter())))
    reader.start()
    while reader.is_alive():
        time.sleep(0.002)
        ticks.append(time.perf_counter())
    return {
        "seconds": ticks[-1] - ticks[0],
        "longest_stall_seconds": max(later - earlier for earlier, later in pairwise(ticks)),
        "longest_seconds_without_progress": max(later - earlier for earlier, later in pairwise([*calls, ticks[-1]])),
    }


def read(path: Path, progress: Progress = no_progress) -> None:
    read_table(path, ImportOptions(), progress)


def seconds_to_cancel(path: Path, after: float) -> float:
    asked = time.perf_counter() + after

    def progress(_share: float) -> None:
        if time.perf_counter() > asked:
            raise Cancelled

    with suppress(Cancelled):
        read(path, progress)
    return time.perf_counter() - asked


def read_in_new_process(path: Path, tiny: Path) -> tuple[int, dict[str, float]]:
    """The peak of its memory and its children's together, and its times."""
    peak = 0
    with psutil.Popen([sys.executable, __file__, "--read", tiny, path], stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                # A child that has not yet begun its own program still shows its parent's memory.
                peak = max(peak, sum({tuple(one.cmdline()): one.memory_info().rss for one in family}.values()))
            time.sleep(0.02)
        return peak, json.load(process.stdout)


def measure(folder: Path) -> dict[str, float]:
    tiny, large = file_for(folder, "sheet-10.xlsx"), file_for(folder, "sheet-100000.xlsx")
    baseline, tiny_times = read_in_new_process(tiny, tiny)
    peak, times = read_in_new_process(large, tiny)
    return {
        "bytes_a_cell": (peak - baseline) / CELLS,
        **times,
        "seconds_to_cancel": max(seconds_to_cancel(large, share * times["seconds"]) for share in (0.1, 0.3, 0.6)),
        "tiny_seconds": tiny_times["seconds"],
    }


if __name__ == "__main__":
    # As in the window.
    gc.disable()
    sys.setswitchinterval(0.0002)
    if sys.argv[1] == "--read":
        read(Path(sys.argv[2]))  # So that imports are not timed.
        figures = read_and_time(Path(sys.argv[3]))
    else:
        figures = measure(Path(sys.argv[1]))
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))
