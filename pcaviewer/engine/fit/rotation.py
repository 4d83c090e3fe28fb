"""Varimax rotation (Kaiser 1958)."""

from itertools import combinations

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.fit.basis import Basis
from pcaviewer.engine.fit.decompose import signs


def varimax(loadings: Floats) -> Floats:
    """Rotate p × k loadings with Kaiser normalisation; the result is ordered by variance and follows the sign rule.

    Each pair of axes is turned by its exact best angle, which, unlike a gradient step, also leaves a saddle point.
    """
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    lengths[lengths == 0] = 1.0
    turned = np.array((loadings / lengths).T)
    for _ in range(1000):
        widest = 0.0
        for first, second in combinations(range(len(turned)), 2):
            plane = turned[first] + 1j * turned[second]
            squared = plane**2
            gain = squared @ squared - squared.sum() ** 2 / len(plane)
            angle = float(np.angle(gain)) / 4 if abs(gain) > 1e-13 else 0.0
            plane *= np.exp(-1j * angle)
            turned[first], turned[second] = plane.real, plane.imag
            widest = max(widest, abs(angle))
        if widest < 1e-10:
            break
    rotated = turned.T * lengths
    rotated = rotated[:, np.argsort(-(rotated**2).sum(axis=0), kind="stable")]
    return np.asarray(rotated * signs(rotated))


def varimax_basis(principal: Basis, k: int) -> Basis:
    """The first k axes, rotated. Their scores have unit variance."""
    loadings, roots = varimax(principal.loadings[:, :k]), np.sqrt(principal.score_variances[:k])
    turn = principal.weights[:, :k].T @ loadings / roots[:, None]
    shares = (loadings**2).sum(axis=0) / (principal.deviations**2).sum()
    return Basis("RC", principal.weights[:, :k] / roots @ turn, loadings, principal.deviations, shares, np.ones(k))


def simple_order(rotated: Floats) -> Ints:
    """The variables by the component that each loads on most, and within that by size."""
    size = np.abs(rotated)
    return np.lexsort((-size.max(axis=1), size.argmax(axis=1)))
