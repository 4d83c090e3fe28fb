"""Varimax (Kaiser 1958), promax (Hendrickson and White 1964) and oblimin (Jennrich and Sampson 1966)."""

from itertools import combinations

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.numerics.decompose import signs
from pcaviewer.engine.ordination.ordination import Ordination, Pattern

_STARTS, _MOST_RESTARTED_CELLS = 8, 5000
_PROMAX_POWER, _MOST_OBLIMIN_STEPS = 4, 20_000


def _climbed(turned: Floats) -> Floats:
    """Each pair of axes is turned by its exact best angle, which, unlike a gradient step, leaves a saddle point."""
    for _ in range(1000):
        widest = 0.0
        for first, second in combinations(range(len(turned)), 2):
            no_progress(0)
            plane = turned[first] + 1j * turned[second]
            squared = plane**2
            gain = squared @ squared - squared.sum() ** 2 / len(plane)
            angle = float(np.angle(gain)) / 4 if abs(gain) > 1e-13 else 0.0
            plane *= np.exp(-1j * angle)
            turned[first], turned[second] = plane.real, plane.imag
            widest = max(widest, abs(angle))
        if widest < 1e-10:
            break
    return turned


def _in_order(rotated: Floats) -> Floats:
    rotated = rotated[:, np.argsort(-(rotated**2).sum(axis=0), kind="stable")]
    return np.asarray(rotated * signs(rotated))


def varimax(loadings: Floats) -> Floats:
    """Of p × k loadings, with Kaiser normalisation: the best of several starts, by variance and by the sign rule."""
    lengths, k, random = np.linalg.norm(loadings, axis=1, keepdims=True), loadings.shape[1], np.random.default_rng(0)
    lengths[lengths == 0] = 1.0
    best = _climbed(np.array((loadings / lengths).T))
    for _ in range(_STARTS - 1 if 2 < k <= 10 and loadings.size <= _MOST_RESTARTED_CELLS else 0):
        other = _climbed(np.linalg.qr(random.standard_normal((k, k)))[0] @ (loadings / lengths).T)
        best = other if (other**2).var(axis=1).sum() > (best**2).var(axis=1).sum() + 1e-9 else best
    return _in_order(best.T * lengths)


def promax(loadings: Floats) -> Floats:
    """The pattern, as R's `stats::promax` gives it."""
    start = varimax(loadings)
    unit = start / np.abs(start).max()
    turn = np.linalg.lstsq(unit, unit * np.abs(unit) ** (_PROMAX_POWER - 1))[0]
    turn /= np.linalg.norm(turn, axis=0)
    return _in_order(start @ turn * np.linalg.norm(np.linalg.pinv(turn), axis=1))


def _quartimin(loadings: Floats, turn: Floats) -> tuple[float, Floats, Floats]:
    """The criterion, the pattern, and the gradient among the turns whose columns have unit length."""
    inverse = np.linalg.inv(turn)
    pattern = loadings @ inverse.T
    elsewhere = (pattern**2).sum(axis=1, keepdims=True) - pattern**2
    gradient = -(pattern.T @ (pattern * elsewhere) @ inverse).T
    return float((pattern**2 * elsewhere).sum() / 4), pattern, gradient - turn * (turn * gradient).sum(axis=0)


def oblimin(loadings: Floats) -> Floats:
    """The pattern of direct quartimin with Kaiser normalisation, by gradient projection (Jennrich 2002)."""
    start = varimax(loadings)
    lengths = np.linalg.norm(start, axis=1, keepdims=True)
    unit, turn, step = start / np.where(lengths > 0, lengths, 1.0), np.eye(start.shape[1]), 1 / len(start)
    value, pattern, gradient = _quartimin(unit, turn)
    for _ in range(_MOST_OBLIMIN_STEPS):
        no_progress(0)
        if (promised := step * float((gradient**2).sum())) < 1e-17 * len(unit):
            break
        tried = turn - step * gradient
        tried /= np.linalg.norm(tried, axis=0)
        found = _quartimin(unit, tried)
        if value - found[0] > promised / 2:
            turn, (value, pattern, gradient), step = tried, found, 2 * step
        else:
            step /= 2
    return _in_order(pattern * lengths)


ROTATIONS = {"varimax": varimax, "promax": promax, "oblimin": oblimin}


def rotated_ordination(principal: Ordination, pattern: Floats) -> Ordination:
    """With its first axes turned to these loadings. Their scores have unit variance."""
    k = pattern.shape[1]
    roots = np.sqrt(principal.score_variances[:k])
    back = np.linalg.pinv(principal.directions[:, :k].T @ pattern / roots[:, None])
    between, projector = back @ back.T, principal.projector

    def turned(by_axis: Floats) -> Floats:
        return np.hstack([by_axis[:, :k] / roots @ back.T, by_axis[:, k:]])

    shares = (between @ pattern.T @ pattern).diagonal() / (principal.deviations**2).sum()
    return replace(
        principal,
        shares=np.concatenate([shares, principal.shares[k:]]),
        score_variances=np.concatenate([np.ones(k), principal.score_variances[k:]]),
        pattern=Pattern(np.hstack([pattern, principal.loadings[:, k:]]), principal.squares),
        projector=projector and replace(projector, weights=turned(projector.weights)),
        coordinates=None if principal.coordinates is None else turned(principal.coordinates),
        between=between,
    )


def simple_order(rotated: Floats) -> Ints:
    """The variables by the component that each loads on most, and within that by size."""
    size = np.abs(rotated)
    return np.lexsort((-size.max(axis=1), size.argmax(axis=1)))
