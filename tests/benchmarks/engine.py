"""Measurements without a window. `run.py` starts them."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from tables import numbers

from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.fitting import analyse
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.files.reading import read_in_memory, read_table

INCREMENTAL_PEER = """
import json, sys, pandas
from sklearn.decomposition import IncrementalPCA
from sklearn.preprocessing import StandardScaler
def chunks():
    return (chunk.select_dtypes("number") for chunk in pandas.read_csv(sys.argv[1], chunksize=100_000))
scaler, pca = StandardScaler(), IncrementalPCA(10)
for chunk in chunks():
    scaler.partial_fit(chunk)
for chunk in chunks():
    pca.partial_fit(scaler.transform(chunk))
# The scaler divides by n, and the PCA by n - 1.
print(json.dumps({"eigenvalues": (pca.explained_variance_ * (1 - 1 / pca.n_samples_seen_)).tolist()}))
"""


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def square():
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    def fit_and_project():
        return analyse(
            read_in_memory(values, ImportOptions()), Recipe(components=10, convention="sklearn")
        ).fitted.scores()

    values, peer, times = numbers(20_000, 2000), PCA(10, random_state=0), []
    # Both sides take hundreds of megabytes of fresh memory, whose cost varies widely, so three rounds are too few.
    for _ in range(11):
        own, scores = timed(fit_and_project)
        times.append((own, timed(lambda: peer.fit_transform(StandardScaler().fit_transform(values)))[0]))
    exact = np.linalg.svdvals(StandardScaler().fit_transform(values))[:10] ** 2 / (len(values) - 1)
    errors = [np.abs(found / exact - 1).max() for found in (np.var(scores, axis=1, ddof=1), peer.explained_variance_)]
    return dict(
        zip(("own", "peer", "own_error", "peer_error"), [*map(median, zip(*times, strict=True)), *errors], strict=True)
    )


def watched(*words):
    """Seconds, output, and the peak megabytes that no file backs (on Linux, RssAnon) of a whole Python process."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        child = psutil.Popen([sys.executable, *words], stdout=output)
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                memory = child.memory_info()
                peak = max(peak, memory.rss - getattr(memory, "shared", 0))
            time.sleep(0.01)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, words)
        output.seek(0)
        return time.perf_counter() - start, output.read(), peak / 1e6


def fit(*words):
    seconds, _, megabytes = watched("-m", "pcaviewer", "fit", *words)
    return seconds, megabytes


def vast(side, path, tall):
    """Repeating a table leaves its correlations as they are, so the tall one gives the exact eigenvalues."""
    own = "-m", "pcaviewer", "fit", path, "--memory", "1", "--components", "10", "--json"
    seconds, output, megabytes = watched(*(own if side == "own" else ("-c", INCREMENTAL_PEER, path)))
    values = np.loadtxt(tall, delimiter=",", skiprows=1, usecols=range(1, 51))
    exact = np.linalg.eigvalsh(np.corrcoef(values, rowvar=False))[::-1][:10]
    error = np.abs(json.loads(output)["eigenvalues"][:10] / exact - 1).max()
    return {"seconds": seconds, "megabytes": megabytes, "error": error}


def reading(*paths):
    rounds = [[timed(lambda path=path: read_table(Path(path), ImportOptions()))[0] for path in paths] for _ in range(3)]
    return list(map(median, zip(*rounds, strict=True)))


if __name__ == "__main__":
    print(json.dumps({"square": square, "fit": fit, "vast": vast, "reading": reading}[sys.argv[1]](*sys.argv[2:])))
