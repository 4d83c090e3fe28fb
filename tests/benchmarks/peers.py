"""The methods and files beyond a plain table, each beside its peer. It needs the `benchmark` extra.

python tests/benchmarks/peers.py FOLDER [growth] [WORK ...]

Each run is a process of its own, timed once its data is at hand and a small table has loaded the libraries.
With `growth`, pcaviewer is compared with itself at a tenth or ten times the size.
"""

import json
import sys
import time
from pathlib import Path
from statistics import median

from run import process, show

REPEATS = 5
# The target, and two sizes ten times apart. The first is the usual one.
WORKS = {
    "mca": (0.2, 300_000, 3_000_000),
    "permanova": (0.4, 3000, 30_000),
    "permanova_of_distances": (0.4, 3000, 300),
    "coordinates": (1, 3000, 300),
    "cube": (0.7, 512, 162),
    "images": (0.7, 2000, 200),
}
WARMING_SIZE = 40


def timed(name, side, folder, size):
    import peer_works

    work = getattr(peer_works, name)
    work(Path(folder), WARMING_SIZE)[side]()
    act = work(Path(folder), int(size))[side]
    start, cpu = time.perf_counter(), time.process_time()
    found = act()
    return {"seconds": time.perf_counter() - start, "cpu": time.process_time() - cpu, "found": list(map(float, found))}


def in_turn(name, folder, *runs):
    """For each side and size, the median figures."""

    def once(side, size):
        _, megabytes, output = process(__file__, "--time", name, side, folder, size)
        return json.loads(output) | {"megabytes": megabytes}

    for size in {size for _, size in runs}:
        process(__file__, "--make", name, folder, size)
    rounds = [[once(*run) for run in runs] for _ in range(REPEATS)]
    return [
        repeats[0] | {key: median(run[key] for run in repeats) for key in ("seconds", "cpu", "megabytes")}
        for repeats in zip(*rounds, strict=True)
    ]


def against_peer(name, folder):
    target, size, _ = WORKS[name]
    ours, peer = in_turn(name, folder, ("pcaviewer", size), ("peer", size))
    show(name, ours["seconds"], peer["seconds"], target)
    apart = max(abs(one / other - 1) for one, other in zip(ours["found"], peer["found"], strict=True))
    print(
        f"    CPU {ours['cpu']:.2f} against {peer['cpu']:.2f} s; {ours['megabytes']:.0f} against "
        f"{peer['megabytes']:.0f} MB; results within {apart:.0e}",
        flush=True,
    )


def growth(name, folder):
    sizes = sorted(WORKS[name][1:])
    for size, run in zip(sizes, in_turn(name, folder, *(("pcaviewer", size) for size in sizes)), strict=True):
        print(
            f"{name} at {size:,}: " + "{seconds:.3f} s, CPU {cpu:.3f} s, {megabytes:.0f} MB".format(**run), flush=True
        )


if __name__ == "__main__":
    first, *words = sys.argv[1:]
    if first == "--time":
        print(json.dumps(timed(*words)))
    elif first == "--make":
        import peer_works

        getattr(peer_works, words[0])(Path(words[1]), int(words[2]))
    else:
        for name in [word for word in words if word != "growth"] or WORKS:
            (growth if "growth" in words else against_peer)(name, first)
