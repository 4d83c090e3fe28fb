"""P-values for columns against scores, adjusted for all the tests together by permutation (Westfall and Young 1993)."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.resampler import Resampler

PERMUTATIONS = 999
_BATCH_CELLS = 1_000_000

PlainP = Callable[[Floats, Floats], Floats]
"""From the weighted sums of the scores and of their squares, a row for each of a test's weightings of the rows."""


def _welch_p(sizes: Floats, sums: Floats, squares: Floats) -> Floats:
    from scipy.special import fdtrc

    groups, means = len(sizes), sums / sizes
    precisions = sizes * (sizes - 1) / np.maximum(squares - sums * means, 1e-12)
    shares = precisions / precisions.sum(axis=0)
    between = (precisions * (means - (shares * means).sum(axis=0)) ** 2).sum(axis=0) / (groups - 1)
    imbalance = ((1 - shares) ** 2 / (sizes - 1)).sum(axis=0) / (groups**2 - 1)
    return np.asarray(fdtrc(groups - 1, 1 / (3 * imbalance), between / (1 + 2 * (groups - 2) * imbalance)))


def _correlation_p(n: int, sums: Floats, squares: Floats) -> Floats:
    from scipy.special import betainc

    explained = sums[1] ** 2 / np.maximum(squares[0] - sums[0] ** 2 / n, 1e-12)
    return np.asarray(betainc((n - 2) / 2, 0.5, np.clip(1 - explained, 0, 1)))


def _test_for(column: Floats | Ints) -> tuple[Floats, PlainP] | None:
    if column.dtype.kind == "f":
        known = ~np.isnan(column)
        if known.sum() < 4 or column[known].min() == column[known].max():
            return None
        centred = np.where(known, column - column[known].mean(), 0.0)
        centred /= np.abs(centred).max()
        return np.array([known, centred / np.linalg.norm(centred)]), partial(_correlation_p, int(known.sum()))
    # A group of one has no spread, so it takes no part.
    groups = np.flatnonzero(np.bincount(column[column >= 0].astype(np.intp)) > 1)
    members = (column == groups[:, None]).astype(np.float64)
    return (members, partial(_welch_p, members.sum(axis=1, keepdims=True))) if len(groups) > 1 else None


def adjusted_p(
    scores: Floats, columns: Mapping[int, Floats | Ints], design: Design, progress: Progress
) -> dict[int, Floats]:
    """Floats are numbers, with NaN for a gap. Integers are groups, with −1 for none."""
    tests = {name: test for name, column in columns.items() if (test := _test_for(column)) is not None}
    if not tests:
        return {}
    (n, k), resampler = scores.shape, Resampler(design)
    scores = (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-300)
    weightings = np.vstack([weighting for weighting, _ in tests.values()])
    ends = np.cumsum([len(weighting) for weighting, _ in tests.values()])[:-1]

    def plain_p(orders: Ints) -> Floats:
        """Tests × orders × components."""
        moved = scores[orders.T].reshape(n, -1)
        sums = zip(
            tests.values(), np.split(weightings @ moved, ends), np.split(weightings @ moved**2, ends), strict=True
        )
        return np.array([test(first, second) for (_, test), first, second in sums]).reshape(len(tests), -1, k)

    least, batch = [], max(_BATCH_CELLS // (n * k), 1)
    for start in range(0, PERMUTATIONS, batch):
        progress(start / PERMUTATIONS)
        orders = resampler.permutations(min(batch, PERMUTATIONS - start))
        least.append(plain_p(orders).min(axis=(0, 2)))
    observed = plain_p(np.arange(n)[None])[:, 0]
    as_small = np.searchsorted(np.sort(np.concatenate(least)), observed * (1 + 1e-9), side="right")
    return dict(zip(tests, (as_small + 1) / (PERMUTATIONS + 1), strict=True))
