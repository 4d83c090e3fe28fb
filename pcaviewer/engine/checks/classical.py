"""The classical rules for how many components to keep, which papers cite."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.numerics.subsample import spectrum

SHUFFLES = 200


def parallel_analysis(prepared: Floats, progress: Progress = no_progress, seed: int = 0) -> int:
    """The leading components that beat the 95th percentile of tables whose columns were shuffled."""
    random = np.random.default_rng(seed)
    total = float((prepared**2).sum()) or 1.0
    shuffled, draws = np.array(prepared, order="F"), []
    count = SHUFFLES if prepared.size < 50_000 else SHUFFLES // 2
    for index in range(count):
        progress(index / count)
        draws.append(spectrum(random.permuted(shuffled, axis=0, out=shuffled)))
    shares, noise = spectrum(prepared) / total, np.percentile(draws, 95, axis=0) / total
    beats = shares > noise * (1 + 1e-12) + 1e-15
    return len(beats) if beats.all() else int(beats.argmin())


def kaiser(model: Model) -> int:
    """Eigenvalues above the mean of all p, which is 1 for standardised data."""
    return int((model.shares > (1 + 1e-12) / len(model.variables)).sum())


def generalised_cross_validation(model: Model) -> int:
    """Josse and Husson's (2012) approximation to leaving out one cell at a time: the first minimum of the error."""
    n, p = model.n_rows, len(model.variables)
    kept = np.arange(max(min(model.rank, n - 2, p - 1), 0) + 1)
    left = np.append(np.cumsum(model.shares[::-1])[::-1], 0.0)[kept]
    errors = left / ((n - 1.0 - kept) * (p - kept)) ** 2
    rises = np.diff(errors) > 0
    return int(rises.argmax()) if rises.any() else int(kept[-1])
