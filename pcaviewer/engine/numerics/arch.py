"""Whether rows lie along one curve, as samples along a gradient do when species replace one another."""

import numpy as np

from pcaviewer.base.arrays import Floats

FEWEST_ROWS = 12
_NEIGHBOUR_SHARE, _FEWEST_NEIGHBOURS = 0.15, 4
_EXPLAINED, _BENT, _WIDEST_GAPS = 0.85, 0.6, 0.3


def is_arch(scores: Floats) -> bool:
    """Whether one position along a curve gives both of the first two axes, and the second is its bend."""
    from scipy.sparse.csgraph import shortest_path
    from scipy.spatial.distance import cdist

    apart = cdist(scores, scores)
    reach = np.sort(apart, axis=1)[:, [max(int(_NEIGHBOUR_SHARE * len(scores)), _FEWEST_NEIGHBOURS)]]
    along = shortest_path(np.where(apart <= reach, apart + 1e-6 * apart.max(), 0), directed=False)
    if not np.isfinite(along).all():
        return False
    first, last = np.unravel_index(along.argmax(), along.shape)
    position = (along[first] - along[last]) / along.max()
    # Three clusters also lie on a curve, but leave most of it empty.
    if np.sort(np.diff(np.sort(position)))[-2:].sum() / 2 > _WIDEST_GAPS:
        return False

    def explained(axis: int, degree: int) -> float:
        powers = np.vander(position, degree + 1)
        fitted = powers @ np.linalg.lstsq(powers, scores[:, axis])[0]
        return float(fitted.var() / scores[:, axis].var())

    return min(explained(0, 5), explained(1, 5)) >= _EXPLAINED and explained(1, 2) - explained(1, 1) >= _BENT
