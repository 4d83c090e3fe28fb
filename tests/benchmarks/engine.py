"""Measurements without a window. `run.py` starts them."""

import json
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
from tables import numbers

from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.fit.fitting import analyse
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.files.formats.in_memory import read_in_memory
from pcaviewer.files.reading import read_table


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


def reading(*paths):
    rounds = [[timed(lambda path=path: read_table(Path(path), ImportOptions()))[0] for path in paths] for _ in range(3)]
    return list(map(median, zip(*rounds, strict=True)))


if __name__ == "__main__":
    print(json.dumps({"square": square, "reading": reading}[sys.argv[1]](*sys.argv[2:])))
