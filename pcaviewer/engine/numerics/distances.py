"""Distances between rows, and the coordinates that keep them best (Gower 1966)."""

from typing import Literal

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.base.threads import map_ahead
from pcaviewer.engine.numerics.decompose import LEADING_AXES, signs
from pcaviewer.engine.numerics.eigen import leading_eigenvectors
from pcaviewer.engine.ordination.ordination import Coordinates

Distance = Literal["bray", "jaccard", "euclidean"]

# Below this share of the first, an eigenvalue is rounding.
_ROUNDING = 1e-10
_BLOCK_WORK = 20_000_000


def distances_between(values: Floats, distance: Distance, progress: Progress = no_progress) -> Floats:
    """Rows × rows. Bray–Curtis and Jaccard need amounts from 0 up, and something in every row."""
    if distance == "bray":
        return _bray_curtis(np.ascontiguousarray(values), progress)
    terms = (values > 0).astype(np.float64) if distance == "jaccard" else values - values.mean(axis=0)
    shared = terms @ terms.T
    squares = np.maximum(np.add.outer(shared.diagonal(), shared.diagonal()) - 2 * shared, 0)
    return np.asarray(squares / (squares + shared) if distance == "jaccard" else np.sqrt(squares))


def _bray_curtis(values: Floats, progress: Progress) -> Floats:
    """In blocks, so that it can be cancelled, and shared between two cores."""
    from scipy.spatial.distance import cdist

    n, totals, step = len(values), values.sum(axis=1), max(_BLOCK_WORK // values.size, 1)
    distances = np.empty((n, n))

    def fill(start: int) -> int:
        block, so_far = slice(start, start + step), slice(start + step)
        part = cdist(values[block], values[so_far], "cityblock")
        part /= np.add.outer(totals[block], totals[so_far])
        distances[block, so_far], distances[so_far, block] = part, part.T
        return start

    for start in map_ahead(fill, range(0, n, step)):
        progress((start / n) ** 2)
    return distances


def doubly_centred(distances: Floats) -> Floats:
    """The products of centred points that lie this far apart."""
    products = distances**2
    products *= -0.5
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    return products


def principal_coordinates(distances: Floats, every_axis: bool = False) -> Coordinates:
    """The largest score of each axis is positive. Some distance must be above 0."""
    products = doubly_centred(distances)
    whole = every_axis or len(products) <= LEADING_AXES
    values, vectors = np.linalg.eigh(products) if whole else leading_eigenvectors(products, LEADING_AXES)
    least = _ROUNDING * values[-1]
    singular = np.sqrt(values[values > least][::-1])
    axes = vectors[:, ::-1][:, : len(singular)]
    return Coordinates(singular, axes * signs(axes) * singular[: axes.shape[1]], values[values < -least])
