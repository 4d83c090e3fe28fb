"""Runs pcaviewer and its peer in turn, and prints their ratios beside the targets. For Linux and macOS.

python tests/benchmarks/run.py FOLDER [engine] [defaults] [first_pictures] [window]
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
REPEATS, WHOLE_PROCESS_REPEATS = 3, 9
PEER = """
import sys, pandas
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
path = sys.argv[1]
table = pandas.read_excel(path, engine="calamine") if path.endswith(".xlsx") else pandas.read_csv(path)
PCA(10).fit_transform(StandardScaler().fit_transform(table.select_dtypes("number")))
"""
SIX_STEPS = ("add:1", "sqrt", "log2", "total", "snv", "savgol:5:2:0")
IMPORTS = "import pcaviewer.cli.commands, pcaviewer.files.apply, pcaviewer.files.combine.several"


def process(*words):
    """Seconds, peak megabytes and output of a whole Python process."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    output, errors = child.stdout.read(), child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(errors)
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), output


def in_turn(*commands):
    """The median seconds and megabytes of each command."""
    rounds = [[process(*command) for command in commands] for _ in range(WHOLE_PROCESS_REPEATS)]
    return [(median(run[0] for run in runs), median(run[1] for run in runs)) for runs in zip(*rounds, strict=True)]


def measured(script, name, *words):
    """The figures that one measurement prints, in a process of its own."""
    return json.loads(process(HERE / script, name, *words)[2])


def medians(*measurement):
    runs = [measured(*measurement) for _ in range(REPEATS)]
    return {name: median(run[name] for run in runs) for name in runs[0]}


def show(work, own, other, target, unit="s"):
    verdict = "met" if own / other <= target else "MISSED"
    ratio = f"ratio {own / other:6.3f}   target {target:.3g}"
    print(f"{work:<46}{own:9.3f} {unit:<2} against {other:9.3f}   {ratio}   {verdict}", flush=True)


def limit(work, own, most, unit="ms"):
    print(f"{work:<46}{own:9.1f} {unit:<2} limit {most:g}   {'met' if own <= most else 'MISSED'}", flush=True)


def show_floors(names, runs, peer_seconds):
    for name, (seconds, _) in zip(names, runs, strict=True):
        print(f"    {name}: {seconds:.2f} s, or {seconds / peer_seconds:.2f} of the peer's", flush=True)


def engine(file):
    def fit(name):
        return "-m", "pcaviewer", "fit", file(name), "--components", 10

    floors = {
        "parsing alone": (HERE / "floor.py", "parse", file("tall.csv")),
        "a bare fit": (HERE / "floor.py", "fit", file("tall.csv")),
    }
    tall, tenth, peer, *least = in_turn(
        fit("tall.csv"), fit("tenth.csv"), ("-c", PEER, file("tall.csv")), *floors.values()
    )
    show("fit 1,000,000 x 50: time", tall[0], peer[0], 0.45)
    show_floors(floors, least, peer[0])
    show("fit 1,000,000 x 50: memory", tall[1], peer[1], 0.45, "MB")
    show("ten times the rows: time", tall[0], tenth[0], 11)
    show("ten times the rows: memory", tall[1], tenth[1], 11, "MB")
    wide, peer = in_turn(fit("wide.csv"), ("-c", PEER, file("wide.csv")))
    show("fit 200 x 20,000: time", wide[0], peer[0], 0.25)
    paths = file("vast.csv"), file("tall.csv")
    # A median, as for the tall table: the first run may find the file outside the disk cache.
    own, peer = medians("engine.py", "vast", "own", *paths), measured("engine.py", "vast", "peer", *paths)
    show("fit 10,000,000 x 50 in 1 GB: time", own["seconds"], tall[0], 13)
    limit("fit 10,000,000 x 50 in 1 GB: memory", own["megabytes"], 1000, "MB")
    for name, found in (("pcaviewer", own), ("IncrementalPCA", peer)):
        print(
            "    {}: {seconds:.1f} s, {megabytes:.0f} MB, ten eigenvalues within {error:.0e}".format(name, **found),
            flush=True,
        )
    square = measured("engine.py", "square")
    show("fit 20,000 x 2,000 in memory", square["own"], square["peer"], 0.7)
    print(f"    relative error of ten eigenvalues: {square['own_error']:.0e} against {square['peer_error']:.0e}")
    names = ("tall.csv", "commas.csv", "crlf.csv", "gaps.csv", "lod.csv")
    clean, *others = measured("engine.py", "reading", *map(file, names))
    for name, seconds in zip(names[1:], others, strict=True):
        show(f"read {name}", seconds, clean, 2)
    sheet = measured("workbook.py", file("tall.csv").parent)
    limit(f"read xlsx, 100,000 x 50, {sheet['seconds']:.1f} s: a cell", sheet["bytes_a_cell"], 60, "B")
    limit("read xlsx: longest wait for a cancel", 1000 * sheet["longest_seconds_without_progress"], 500)


def first_pictures(file):
    """The three sizes take turns."""
    for suffix in ("csv", "parquet"):
        names = [f"{size}.{suffix}" for size in ("twentieth", "tall", "vast")]
        rounds = [[measured("window.py", "first_pictures", file(name)) for name in names] for _ in range(REPEATS)]
        for action in rounds[0][0]:
            (small, _), *larger = (
                map(median, zip(*(run[action] for run in runs), strict=True)) for runs in zip(*rounds, strict=True)
            )
            for name, (first, exact) in zip(names[1:], larger, strict=True):
                show(f"{name}, {action}: first picture", first, small, 2)
                print(f"    the exact one after {exact:.1f} s", flush=True)


def defaults(file):
    """`fit` as people run it, with the count of components and the checks of the design."""
    of_wide = {
        "a bare fit": (HERE / "floor_of_wide.py", file("wide.csv")),
        "a bare fit and the count": (HERE / "floor_of_wide.py", file("wide.csv"), "count"),
        "pcaviewer's imports alone": ("-c", IMPORTS),
    }
    for name, target, floors in (("tall.csv", 0.65, {}), ("wide.csv", 0.3, of_wide), ("sheet-100000.xlsx", 0.8, {})):
        own, peer, *least = in_turn(("-m", "pcaviewer", "fit", file(name)), ("-c", PEER, file(name)), *floors.values())
        show(f"fit {name} with no flags: time", own[0], peer[0], target)
        show_floors(floors, least, peer[0])
    steps = [word for step in SIX_STEPS for word in ("--transform", step)]
    for name, gigabytes in (("tenth.csv", 0.3), ("tall.csv", 1), ("gaps.csv", 1)):
        seconds, megabytes = measured("engine.py", "fit", file(name), "--memory", gigabytes, *steps)
        limit(f"six steps on {name}, {seconds:.1f} s: memory", megabytes, 1000 * gigabytes, "MB")


def window(file):
    starts = [[process(HERE / "start.py", kind)[0] for kind in ("pcaviewer", "bare")] for _ in range(2 * REPEATS)]
    show("start to a shown window", *map(median, zip(*starts, strict=True)), 1.5)
    found = medians("window.py", "tall", file("tall.csv"))
    show("switch scaling, against the first load", found["switch"], found["load"], 0.1)
    for name in ("wheel", "drag"):
        show(f"{name}, against ScatterPlotItem", 1000 * found[name], 1000 * found["peer_pan"], 1 / 30, "ms")
    print(f"drop to first plot {found['load']:.1f} s; redrawn at rest in {found['redraw']:.2f} s")
    for name, most in (("hover", 5), ("lasso", 100), ("sort", 300), ("select all", 50), ("cancel", 500)):
        limit(name, 1000 * found[name], most)
    for name in ("stall while loading", "stall while exporting"):
        limit(name, 1000 * found[name], 100)
    vast = measured("window.py", "vast", file("vast.csv"), file("tall.csv"))
    for name in ("wheel", "drag"):
        large, small = ([1000 * own[name] for own in rounds] for rounds in vast["gestures"])
        show(f"10 million rows: {name}, against 1 million", median(large), median(small), 1, "ms")
        print(f"    slower in {sum(map(float.__gt__, large, small))} of {len(large)} rounds")
    limit("10 million rows: cancel", 1000 * vast["cancel"], 500)
    for name, (seconds, stall, own) in vast["actions"].items():
        limit(f"10 million rows: {name}, {seconds:.2f} s: stall", 1000 * stall, 100)
        print(f"    without the machine's own pauses: {1000 * own:.0f} ms")
    for name in ("tall.csv", "wide.csv"):
        runs = [measured("window.py", "views", file(name)) for _ in range(REPEATS)]
        limit(f"views of {name}: stall", 1000 * max(stall for run in runs for _, stall, _ in run.values()), 100)
    _, megabytes, output = process(HERE / "window.py", "first_plot", file("photo.jpg"))
    limit("12-megapixel photograph: first plot", json.loads(output), 2, "s")
    limit("12-megapixel photograph: memory", megabytes, 1000, "MB")
    print(
        "open, refit and close: {:.0f}, {:.0f} and {:.0f} MB after 20, 100 and 200 rounds".format(
            *measured("window.py", "rounds")
        )
    )


if __name__ == "__main__":
    # In a child, so that this process stays small: a child's peak memory starts from its parent's.
    def made(name):
        process(
            "-c",
            "import sys, pathlib; sys.path.insert(0, sys.argv[1]); import tables; "
            "tables.file_for(pathlib.Path(sys.argv[2]), sys.argv[3])",
            HERE,
            sys.argv[1],
            name,
        )
        return Path(sys.argv[1]) / name

    parts = {part.__name__: part for part in (engine, defaults, first_pictures, window)}
    for name in sys.argv[2:] or parts:
        parts[name](made)
