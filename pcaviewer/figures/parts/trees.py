"""Drawing Ward's trees: where each leaf and branch lies, and how the clusters colour them."""

from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.figures.spec import Line


class Branches(NamedTuple):
    order: Ints
    """The leaves, from first to last."""
    places: Floats
    """Merges × 4: the corners of each link, counted in leaves."""
    heights: Floats
    """The same corners' heights."""
    first_leaves: Ints
    """For each merge, a leaf beneath it."""

    @staticmethod
    def of(merges: Floats) -> "Branches":
        n, pairs = len(merges) + 1, merges[:, :2].astype(np.intp)
        sizes, starts = np.append(np.ones(n), merges[:, 3]).astype(np.intp), np.zeros(2 * n - 1, dtype=np.intp)
        for at, (first, second) in reversed(list(enumerate(pairs.tolist()))):
            starts[first], starts[second] = starts[n + at], starts[n + at] + sizes[first]
        middles, order = starts.astype(np.float64), np.argsort(starts[:n])
        for at, (first, second) in enumerate(pairs.tolist()):
            middles[n + at] = (middles[first] + middles[second]) / 2
        below, top = np.append(np.zeros(n), merges[:, 2])[pairs], merges[:, 2]
        heights = np.column_stack([below[:, 0], top, top, below[:, 1]])
        return Branches(order, middles[pairs].repeat(2, axis=1), heights, order[starts[n:]])

    @property
    def shares(self) -> Floats:
        """The heights, as shares of the root's."""
        return np.asarray(self.heights / (self.heights.max(initial=0.0) or 1.0))


def links(x: Floats, y: Floats, colours: list[str], width: float) -> list[Line]:
    """One line for each colour, since thousands of short ones are slow to paint."""
    corners, of_link = np.pad([x, y], ((0, 0), (0, 0), (0, 1)), constant_values=np.nan), np.array(colours)
    strokes = {colour: corners[:, of_link == colour].reshape(2, -1) for colour in dict.fromkeys(colours)}
    return [Line(across, up, colour, width) for colour, (across, up) in strokes.items()]


def cut_level(heights: Floats, count: int) -> float:
    """Midway between the merges that leave this many clusters."""
    return float(np.append(0.0, heights)[[-count, -count + 1]].mean() if count > 1 else 1.02 * heights[-1])
