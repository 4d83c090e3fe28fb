"""Whether clusters are more than a division of the rows (after Tibshirani, Walther and Hastie 2001)."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.base.notices import no_progress
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.group_means import less_means
from pcaviewer.engine.numerics.resampler import Resampler

BOXES = 40
# So few that scipy's `linkage` never holds the GIL for long.
_MOST_POINTS = 400
_SMALLEST_CLUSTER, _DIGITS = 3, 16


def are_separate(points: Floats, clusters: Ints) -> bool:
    """Whether these clusters of independent points are tighter than Ward's are in every one of some uniform boxes."""
    from scipy.cluster.hierarchy import linkage

    # A stray row or two would vouch for any division.
    kept = np.flatnonzero(np.bincount(clusters)[clusters] >= _SMALLEST_CLUSTER)
    kept = kept[sample_positions(len(kept), _MOST_POINTS)]
    present, clusters = np.unique(clusters[kept], return_inverse=True)
    points, count = points[kept], len(present)
    if count < 2 or not points.var(axis=0).any():
        return False
    within = less_means(points, clusters).var(axis=0).sum() / points.var(axis=0).sum()
    resampler = Resampler(Design(len(points)))
    for _ in range(BOXES):
        no_progress(0)
        # Random signs are the binary digits of a uniform number.
        uniform = 0.5 ** np.arange(_DIGITS) @ resampler.signs(_DIGITS, points.shape[1]).swapaxes(0, 1)
        costs = linkage(uniform * points.std(axis=0), "ward")[:, 2] ** 2
        if costs[: 1 - count].sum() / costs.sum() <= within:
            return False
    return True
