"""Ward's tree, by a chain of nearest neighbours. scipy's own holds the GIL, which freezes the window for a second."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import no_progress


def ward_merges(points: Floats) -> Floats:
    """As scipy's linkage matrix: each merge's two nodes, its height and its size, from the lowest merge up."""
    from scipy.spatial.distance import cdist

    n = len(points)
    centres, sizes, nodes, heights = np.array(points, order="C"), np.ones(n), np.arange(n), np.zeros(2 * n - 1)
    merges, chain = np.empty((n - 1, 4)), [0]
    for done in range(n - 1):
        while True:
            no_progress(0)
            one = chain[-1]
            costs = cdist(centres[one : one + 1], centres, "sqeuclidean")[0] * (
                sizes * sizes[one] / (sizes + sizes[one])
            )
            costs[one] = np.inf
            other = int(costs.argmin())
            if len(chain) > 1 and costs[chain[-2]] <= costs[other]:
                break
            chain.append(other)
        pair = low, high = sorted(chain[-2:])
        # Rounding must not put a merge below one that it contains.
        height = heights[n + done] = max(np.sqrt(2 * costs[chain[-2]]), *heights[nodes[pair]])
        size = sizes[pair].sum()
        merges[done] = *nodes[pair], height, size
        centres[low] += (centres[high] - centres[low]) * (sizes[high] / size)
        sizes[low], nodes[low] = size, n + done
        # The last cluster moves into the free place.
        centres[high], sizes[high], nodes[high] = centres[-1], sizes[-1], nodes[-1]
        centres, sizes, nodes = centres[:-1], sizes[:-1], nodes[:-1]
        chain = [high if place == len(sizes) else place for place in chain[:-2]] or [0]
    order = np.argsort(merges[:, 2], kind="stable")
    renumbered = np.concatenate([np.arange(n), n + np.argsort(order)])
    merges[:, :2] = np.sort(renumbered[merges[:, :2].astype(np.intp)], axis=1)
    return merges[order]
