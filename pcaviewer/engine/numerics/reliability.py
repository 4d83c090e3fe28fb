"""Scales: the items that belong to each axis, and how well they agree (Cronbach 1951)."""

from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.data.dataset import Dataset

LEAST_LOADING = 0.3


class Scale(NamedTuple):
    axis: int
    items: Ints
    """Positions among the variables."""
    signs: Floats
    """−1 for an item that is reversed."""
    alpha: float
    with_rest: Floats
    """Each item's correlation with the sum of the others."""
    alpha_without: Floats


def main_axes(loadings: Floats) -> Ints:
    """For each variable, the axis of its largest loading, or −1 if that is small."""
    size = np.abs(loadings)
    return np.where(size.max(axis=1) >= LEAST_LOADING, size.argmax(axis=1), -1)


def scales(data: Dataset, loadings: Floats) -> list[Scale]:
    """One for each axis, though it may have no item."""
    axes = main_axes(loadings)
    keys = np.sign(loadings) * (axes[:, None] == np.arange(loadings.shape[1]))
    with_sums, squares = keys * _products_with_sums(data, keys), data.moments().squares
    members = (np.flatnonzero(key) for key in keys.T)
    return [_scale(j, at, keys[at, j], squares[at], with_sums[at, j]) for j, at in enumerate(members)]


def _products_with_sums(data: Dataset, keys: Floats) -> Floats:
    """Variables × scales. A wide table's own cross-products are never formed."""
    moments = data.moments()
    if moments.cross is not None:
        return moments.cross @ keys
    products, weights = np.zeros(keys.shape), np.ones(len(data.rows)) if data.weights is None else data.weights
    for span, block in data.matrix.blocks():
        centred = block - moments.mean
        products += centred.T @ (centred @ keys * weights[span, None])
    return products


def _scale(axis: int, items: Ints, signs: Floats, squares: Floats, with_sum: Floats) -> Scale:
    count, total = len(items), with_sum.sum()
    rest = total - 2 * with_sum + squares
    rest = np.where(rest > 1e-12 * squares.sum(), rest, np.nan)
    alpha = count / (count - 1) * (1 - squares.sum() / total) if count > 1 and total > 0 else np.nan
    without = (1 - (squares.sum() - squares) / rest) * ((count - 1) / (count - 2) if count > 2 else np.nan)
    return Scale(axis, items, signs, float(alpha), (with_sum - squares) / np.sqrt(squares * rest), without)
