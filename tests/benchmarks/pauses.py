"""The times at which the computer itself stood still, as a virtual one does, seen by an idle process on each core."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_SHORTEST_SECONDS = 0.025


class MachinePauses:
    def __init__(self):
        cores = os.sched_getaffinity(0) if sys.platform == "linux" else ()
        self._logs = [Path(tempfile.mkdtemp()) / "pauses" for _ in cores]
        for core, log in zip(cores, self._logs, strict=True):
            log.touch()
            subprocess.Popen(
                [sys.executable, __file__, str(core), log], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )

    def within(self, start, end):
        """Seconds, on the core that lost the most."""

        def lost(log):
            spans = (map(float, line.split()) for line in log.read_text().splitlines())
            return sum(max(min(stop, end) - max(begin, start), 0) for begin, stop in spans)

        return max(map(lost, self._logs), default=0)


if __name__ == "__main__":
    os.sched_setaffinity(0, {int(sys.argv[1])})
    parent = os.getppid()
    with Path(sys.argv[2]).open("a") as log:
        now = time.perf_counter()
        while os.getppid() == parent:
            time.sleep(0.004)
            before, now = now, time.perf_counter()
            if now - before > _SHORTEST_SECONDS:
                print(before, now, file=log, flush=True)
