"""How far the axes move when the rows are drawn again with replacement."""

from dataclasses import dataclass

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.checks.subsample import leading_axes, prepare
from pcaviewer.engine.data.moments import Scale

RESAMPLES = 200
STEADY_DEGREES = 30.0


@dataclass(frozen=True, eq=False)
class Bootstrap:
    weights: Floats
    """p × components, from all rows."""
    draws: Floats
    """Resamples × p × components, each axis turned to agree with `weights`."""
    wobble: Floats
    """The 95th percentile of each axis's angle to its fitted one, in degrees."""
    score_wobble: Floats | None
    """The same for the scores, where there are more variables than rows."""
    plane_wobble: Floats
    """Entry j is for the plane of components j and j + 1."""

    @property
    def n_axes(self) -> int:
        """How many of the leading components were resampled."""
        return len(self.wobble)

    @property
    def judged(self) -> Floats:
        return self.wobble if self.score_wobble is None else self.score_wobble

    @staticmethod
    def rows(resample: int, n: int) -> Ints:
        return np.random.default_rng(resample % RESAMPLES).integers(n, size=n)


def _degrees(cosines: Floats) -> Floats:
    return np.asarray(np.percentile(np.degrees(np.arccos(np.minimum(np.abs(cosines), 1))), 95, axis=0))


def _unit(columns: Floats) -> Floats:
    return np.asarray(columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300))


def bootstrap(values: Floats, scale: Scale, count: int, progress: Progress = no_progress) -> Bootstrap:
    """Components are never reordered: that would hide a swap."""
    n, p = values.shape
    count = min(count, n - 1, p)
    prepared, mean, _ = prepare(values, scale)
    weights = leading_axes(prepared, count)
    wide = p > n
    centred, scores = values - mean, _unit(prepared @ weights)
    draws, overlaps = np.empty((RESAMPLES, p, count)), np.empty((RESAMPLES, count, count))
    planes = np.empty((RESAMPLES, max(count - 1, 0)))
    for index in range(RESAMPLES):
        progress(index / RESAMPLES)
        resample, _, divisors = prepare(values[Bootstrap.rows(index, n)], scale)
        axes = leading_axes(resample, count)
        draws[index] = axes * np.where(np.einsum("ij,ij->j", axes, weights) < 0, -1.0, 1.0)
        moved, fitted = (_unit(centred @ (axes / divisors[:, None])), scores) if wide else (axes, weights)
        overlaps[index] = fitted.T @ moved
        if count > 1:
            # The widest angle between two planes, from orthonormal bases of each.
            pairs = np.stack([moved[:, :-1].T, moved[:, 1:].T], axis=2)
            bases = np.linalg.qr(pairs)[0] if wide else pairs
            own = np.stack([fitted[:, :-1].T, fitted[:, 1:].T], axis=1)
            planes[index] = np.linalg.svd(own @ bases, compute_uv=False)[:, -1]
    wobble = _degrees(np.einsum("bij,ij->bj", draws, weights))
    by_scores = _degrees(overlaps.diagonal(axis1=1, axis2=2)) if wide else None
    return Bootstrap(weights, draws, wobble, by_scores, _degrees(planes) if count > 1 else np.empty(0))
