"""Ward's clusters (R's `ward.D2`). For many rows, k-means starts from the tree of a sample."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.numerics.ward import ward_merges

MOST_TREE_ROWS, MOST_PROPOSED, MOST_CLUSTERS = 5000, 10, 50
WEAK_SILHOUETTE = 0.5
_ROUNDS, _SETTLED, _CHUNK, _MEASURED_ROWS = 20, 1e-3, 50_000, 500


def by_first_appearance(codes: Ints) -> Ints:
    present, first = np.unique(codes, return_index=True)
    ranks = np.zeros(int(present[-1]) + 1, dtype=np.int32)
    ranks[present[np.argsort(first)]] = np.arange(len(present))
    return ranks[codes]


class Tree(Struct, frozen=True, eq=False, dict=True):
    positions: Ints
    """The rows that are its leaves."""
    points: Floats
    merges: Floats
    """As scipy's linkage matrix."""

    @staticmethod
    def of(scores: list[Floats]) -> "Tree":
        positions = sample_positions(len(scores[0]), MOST_TREE_ROWS)
        points = np.column_stack([axis[positions] for axis in scores])
        return Tree(positions, points, ward_merges(points))

    def cut(self, count: int) -> Ints:
        """For each leaf, its cluster, from 0 in order of first appearance."""
        n = len(self.positions)
        top = np.arange(2 * n - 1)
        for at in reversed(range(n - min(count, n))):
            top[self.merges[at, :2].astype(np.intp)] = top[n + at]
        return by_first_appearance(top[:n])

    def silhouettes(self, counts: list[int]) -> list[float]:
        from scipy.spatial.distance import cdist

        cuts = [self.cut(count) for count in counts]
        members = np.hstack([np.eye(int(cut.max()) + 1)[cut] for cut in cuts])
        sums = np.empty(members.shape)
        for start in range(0, len(sums), _MEASURED_ROWS):
            no_progress(0)
            rows = slice(start, start + _MEASURED_ROWS)
            sums[rows] = cdist(self.points[rows], self.points) @ members
        return [
            _mean_silhouette(sums_of_cut, cut)
            for sums_of_cut, cut in zip(
                np.split(sums, np.cumsum([cut.max() + 1 for cut in cuts])[:-1], axis=1), cuts, strict=True
            )
        ]

    @cached_property
    def proposed(self) -> int:
        counts = list(range(2, max(min(MOST_PROPOSED, len(self.positions) - 1), 2) + 1))
        return counts[int(np.argmax(self.silhouettes(counts)))]

    def assign(self, scores: list[Floats], count: int, progress: Progress = no_progress) -> Ints:
        """Every row's cluster."""
        codes, n = self.cut(count), len(scores[0])
        if n == len(codes):
            return codes
        centres = np.array([self.points[codes == code].mean(axis=0) for code in range(int(codes.max()) + 1)])
        codes = np.full(n, -1)
        for done in range(_ROUNDS):
            progress(done / _ROUNDS)
            parts = (
                np.column_stack([axis[start : start + _CHUNK] for axis in scores]) for start in range(0, n, _CHUNK)
            )
            before, codes = (
                codes,
                np.concatenate([((centres**2).sum(axis=1) / 2 - part @ centres.T).argmin(axis=1) for part in parts]),
            )
            if (codes != before).mean() < _SETTLED:
                break
            sizes = np.bincount(codes, minlength=len(centres))[:, None]
            sums = np.column_stack([np.bincount(codes, axis, len(centres)) for axis in scores])
            centres = np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)
        return by_first_appearance(codes)


def _mean_silhouette(sums: Floats, codes: Ints) -> float:
    """From each row's summed distances to each cluster. A row that is alone counts as 0."""
    sizes, rows = np.bincount(codes), np.arange(len(codes))
    within, means = sums[rows, codes] / np.maximum(sizes[codes] - 1, 1), sums / sizes
    means[rows, codes] = np.inf
    nearest = means.min(axis=1)
    return float(
        np.where(sizes[codes] > 1, (nearest - within) / np.maximum(np.maximum(nearest, within), 1e-300), 0).mean()
    )
