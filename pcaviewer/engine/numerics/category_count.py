"""How many axes of a table with categories are real: stronger than when each column is shuffled by itself."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.real_count import LEVEL, MOST_COMPONENTS
from pcaviewer.engine.numerics.resampler import Resampler
from pcaviewer.engine.numerics.subsample import spectrum
from pcaviewer.engine.ordination.count import RealCount

MOST_ROWS = 2000
_SHUFFLES, _MOST_CATEGORIES, _FEWEST_ROWS = 99, 300, 10


def _standardised(column: Floats, holds_categories: bool) -> Floats:
    """Features × rows, each scaled as in the fit."""
    if not holds_categories:
        return np.asarray((column - column.mean()) / (column.std() or 1.0))[None]
    indicators = np.unique(column)[:, None] == column
    shares = indicators.mean(axis=1, keepdims=True)
    return np.asarray((indicators - shares) / np.sqrt(shares))


def category_count(
    values: Floats, holds_categories: list[bool], design: Design, progress: Progress = no_progress
) -> RealCount:
    """Rows with subjects, times or weights are not tested, since plain shuffling would not be fair to them."""
    (n, p), categories = values.shape, sum(len(np.unique(column)) for column in values.T[holds_categories])
    if p < 2 or n < _FEWEST_ROWS or categories > _MOST_CATEGORIES:
        return RealCount(0, ())
    if design.subject is not None or design.time is not None or design.weights is not None:
        return RealCount(0, ())
    blocks = [_standardised(*pair) for pair in zip(values.T, holds_categories, strict=True)]
    observed, resampler, shuffled = spectrum(np.vstack(blocks).T)[:MOST_COMPONENTS], Resampler(Design(n)), []
    for at in range(_SHUFFLES):
        progress(at / _SHUFFLES)
        table = np.vstack(
            [block.take(order, axis=1) for block, order in zip(blocks, resampler.permutations(p), strict=True)]
        )
        shuffled.append(spectrum(table.T)[0])
    # After the real axes comes the strongest of the noise, so each is set against the first of a shuffled table.
    to_beat = np.sort(shuffled)[-round(LEVEL * (_SHUFFLES + 1))]
    # A tie is no evidence.
    levels = (to_beat * (1 + 1e-4) / np.maximum(observed, 1e-9 * n))[observed > 1e-4 * observed[0]]
    real = int(np.argmax(np.append(levels, 1) >= 1))
    return RealCount(real, tuple(levels[: real + 1].tolist()))
