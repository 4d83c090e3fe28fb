"""Telling which axes of two fits are the same ones."""

import numpy as np

from pcaviewer.base.arrays import Floats

# Low enough that an axis which splits or merges is still followed.
_RELATED = 0.5


def congruences(one: Floats, other: Floats) -> Floats:
    """Tucker's: the cosine between each column of one and each column of the other."""
    lengths = np.outer(np.linalg.norm(one, axis=0), np.linalg.norm(other, axis=0))
    return np.asarray(one.T @ other / np.maximum(lengths, 1e-300))


def best_pairs(alike: Floats) -> dict[int, int]:
    """From rows to columns, one to one, taking the most alike first, whatever the sign."""
    left, pairs = np.abs(alike), {}
    while left.size and left.max() >= _RELATED:
        row, column = divmod(int(left.argmax()), left.shape[1])
        pairs[row] = column
        left[row] = left[:, column] = -1.0
    return pairs
