"""How many components it takes to reach a share of the variance."""

import numpy as np

from pcaviewer.base.arrays import Floats

ENOUGH_VARIANCE = 0.8


def components_to_reach(shares: Floats, target: float = ENOUGH_VARIANCE) -> int:
    return min(int(np.searchsorted(np.cumsum(shares), target - 1e-12)) + 1, len(shares))


def components_by_variance(shares: Floats) -> int:
    return min(max(components_to_reach(shares), 2), 10, len(shares))
