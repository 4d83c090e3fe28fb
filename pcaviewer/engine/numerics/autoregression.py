"""Random tables with the memory of a table of series, and no trend (after Bühlmann 1997)."""

from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.numerics.group_means import less_means

_BATCH_CELLS = 2_000_000
_WALK, _LONG_LAG = 0.95, 5


def _autocorrelation(centred: Floats, lag: int) -> Floats:
    return np.asarray((centred[lag:] * centred[:-lag]).sum(axis=0) / np.maximum((centred**2).sum(axis=0), 1e-300))


def _memory(rest: Floats, length: float) -> Floats:
    """Each variable's φ, erring high: too little memory would make trends of chance look real."""
    phi, distant = _autocorrelation(rest, 1), _autocorrelation(rest, _LONG_LAG)
    # Noise over a slow drift hides it from the first lag.
    phi = np.where(distant > 2 / np.sqrt(len(rest)), np.maximum(phi, np.abs(distant) ** (1 / _LONG_LAG)), phi)
    bias, error = (2 + 4 * phi) / length, np.sqrt(np.maximum(1 - phi**2, 0) / len(rest))
    phi = np.clip(phi + bias + error, -_WALK, 1)
    return np.ones(len(phi)) if np.median(phi) > _WALK else phi


def autoregressive_tables(values: Floats, series: Ints, blocks: Ints, count: int) -> Iterator[Floats]:
    """Stacks of tables that keep the blocks' means and the spread about them.

    The rows come series after series, each in time order. Whole rows of shocks are drawn, so variables stay correlated.
    """
    n, centred = len(values), less_means(values, blocks)
    line = less_means(np.arange(n, dtype=np.float64)[:, None], blocks)
    rest = centred - line @ (line.T @ centred) / max(float((line**2).sum()), 1.0)
    phi = _memory(rest, n / (series.max() + 1))
    shocks = (rest[1:] - phi * rest[:-1])[series[1:] == series[:-1]]
    shocks -= shocks.mean(axis=0)
    random, batch = np.random.default_rng(0), max(_BATCH_CELLS // values.size, 1)
    for start in range(0, count, batch):
        tables = shocks[random.integers(len(shocks), size=(n, min(batch, count - start)))]
        tables[0] /= np.sqrt(np.maximum(1 - phi**2, 1 / n))
        for row in range(1, n):
            tables[row] += phi * tables[row - 1]
        tables = less_means(tables.swapaxes(0, 1), blocks)
        tables *= centred.std(axis=0) / np.maximum(tables.std(axis=1, keepdims=True), 1e-300)
        yield tables + (values - centred)
