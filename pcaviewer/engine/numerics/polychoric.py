"""Polychoric correlations in two steps (Olsson 1979): thresholds from the margins, then each pair's likelihood."""

from itertools import combinations

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import no_progress

GAP = -1
_LARGEST, _FAR, _HALVINGS = 0.999, 8.0, 24
_NODES = 24
_BATCH_CELLS = 20_000
_LEAST_EIGENVALUE = 1e-6


def polychoric(codes: Ints, weights: Floats | None = None) -> Floats:
    """`codes` are variables × rows, and number each variable's answers from 0.

    Each pair is estimated from the rows that have both answers. Empty cells of its cross table are not corrected.
    """
    from scipy.special import ndtri

    p, levels = len(codes), int(codes.max()) + 1
    margins = np.array([np.bincount(answers - GAP, weights, levels + 1)[1:] for answers in codes]).cumsum(axis=1)
    thresholds = np.clip(ndtri(np.pad(margins / margins[:, -1:], ((0, 0), (1, 0)))), -_FAR, _FAR)
    pairs, found, step = np.array(list(combinations(range(p), 2))), np.eye(p), _BATCH_CELLS // levels**2
    for start in range(0, len(pairs), step):
        one, other = pairs[start : start + step].T
        counts = []
        for i, j in zip(one, other, strict=True):
            no_progress(0)
            counts.append(np.bincount((codes[i] - GAP) * (levels + 1) + codes[j] - GAP, weights, (levels + 1) ** 2))
        tables = np.array(counts, dtype=np.float64).reshape(-1, levels + 1, levels + 1)[:, 1:, 1:]
        found[one, other] = found[other, one] = _likeliest(tables, thresholds[one, :, None], thresholds[other, None, :])
    return found


def _likeliest(tables: Floats, h: Floats, k: Floats) -> Floats:
    """By bisection on the slope of the likelihood. The distribution is the density's integral over the correlation."""
    from scipy.special import ndtr

    def cells(corners: Floats) -> Floats:
        return np.diff(np.diff(corners, axis=1), axis=2)

    def density(angle: Floats) -> Floats:
        return np.asarray(np.exp((np.sin(angle) * product - squares) / np.cos(angle) ** 2) / (2 * np.pi))

    product, squares, independent = h * k, (h**2 + k**2) / 2, ndtr(h) * ndtr(k)
    nodes = list(zip(*np.polynomial.legendre.leggauss(_NODES), strict=True))
    angle, reach = np.zeros((len(tables), 1, 1)), float(np.arcsin(_LARGEST))
    for _ in range(_HALVINGS):
        no_progress(0)
        gain = sum(w * density(angle * (x + 1) / 2) for x, w in nodes) * angle / 2
        chances = cells(independent + gain)
        slope = (tables * cells(density(angle)) / np.maximum(chances, 1e-14)).sum(axis=(1, 2), keepdims=True)
        # An answer that was given cannot be impossible, so such a correlation is too strong.
        too_strong = ((tables > 0) & (chances < 1e-14)).any(axis=(1, 2), keepdims=True)
        reach /= 2
        angle += reach * np.where(too_strong, -np.sign(angle), np.sign(slope))
    return np.asarray(np.sin(angle.ravel()))


def positive_definite(correlations: Floats) -> Floats:
    """With any eigenvalue that is not positive raised just above zero, and the diagonal brought back to 1."""
    values, vectors = np.linalg.eigh(correlations)
    if values[0] > 0:
        return correlations
    raised = vectors * np.maximum(values, _LEAST_EIGENVALUE) @ vectors.T
    return np.asarray(raised / np.sqrt(np.outer(raised.diagonal(), raised.diagonal())))
