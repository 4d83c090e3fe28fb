"""Classical parallel analysis (Horn 1965). It is for citing, so it takes the rows as independent, as others do."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.moments import Moments, Scale
from pcaviewer.engine.numerics.resampler import Resampler
from pcaviewer.engine.numerics.subsample import Subsample, spectrum

SHUFFLES = 200
_BATCH_CELLS = 50_000


def parallel_analysis(
    prepared: Floats, progress: Progress = no_progress, seed: int = 0, weights: Floats | None = None
) -> int:
    """The leading components that beat the 95th percentile of tables whose columns were shuffled.

    With `weights`, the rows come multiplied by their roots. The values are shuffled, and the weights stay.
    """
    resampler = Resampler(Design(len(prepared)), seed)
    total = float((prepared**2).sum()) or 1.0
    shuffled, draws = np.asfortranarray(prepared if weights is None else prepared / np.sqrt(weights)[:, None]), []
    count = SHUFFLES if prepared.size < 50_000 else SHUFFLES // 2
    batch = max(_BATCH_CELLS // prepared.size, 1)
    for start in range(0, count, batch):
        progress(start / count)
        tables = [shuffled := resampler.shuffle_columns(shuffled) for _ in range(min(batch, count - start))]
        draws.append(
            spectrum(np.array(tables) if weights is None else _weighted_like(prepared, np.array(tables), weights))
        )
    shares, noise = spectrum(prepared) / total, np.percentile(np.concatenate(draws), 95, axis=0) / total
    beats = shares > noise * (1 + 1e-12) + 1e-15
    return len(beats) if beats.all() else int(beats.argmin())


def _weighted_like(prepared: Floats, tables: Floats, weights: Floats) -> Floats:
    tables = (tables - np.average(tables, axis=1, weights=weights, keepdims=True)) * np.sqrt(weights)[:, None]
    lengths = np.maximum(np.linalg.norm(tables, axis=1, keepdims=True), 1e-300)
    return np.asarray(tables / lengths * np.linalg.norm(prepared, axis=0))


def parallel_to_keep(data: Dataset, scale: Scale, progress: Progress = no_progress) -> int:
    """At least two, for a plane to plot."""

    def count() -> int:
        sample = Subsample.of(data.matrix, data.design, data.moments().squares / data.moments().divisors(scale) ** 2)
        return max(parallel_analysis(sample.prepared(scale), progress, weights=sample.design.weights), 2)

    return data.once((parallel_to_keep, scale), count)


def normal_levels(moments: Moments, scale: Scale, progress: Progress = no_progress) -> Floats:
    """The 95th percentile of each component's share, in tables of independent normal variables of this size and spread.

    Bartlett's decomposition draws such a table's cross-products without its rows.
    """
    p, random, draws = len(moments.mean), np.random.default_rng(0), []
    rank, count = min(p, moments.count - 1), SHUFFLES if p < 200 else SHUFFLES // 4
    spread = moments.deviations() / moments.divisors(scale)
    for index in range(count):
        progress(index / count)
        root = np.triu(random.standard_normal((rank, p)), 1)
        np.fill_diagonal(root, np.sqrt(random.chisquare(moments.count - 1.0 - np.arange(rank))))
        # As a shuffle would, each variable keeps its variance.
        root *= spread / np.linalg.norm(root, axis=0)
        draws.append(np.linalg.eigvalsh(root @ root.T)[::-1])
    return np.asarray(np.percentile(draws, 95, axis=0) / (spread**2).sum())
