"""Means of the rows that share a code."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints


def means_by(values: Floats, codes: Ints) -> Floats:
    """A row for each code, none of which is unused. Also of each table in a stack."""
    sizes = np.bincount(codes)
    ordered = values.take(np.argsort(codes, kind="stable"), axis=-2)
    return np.asarray(np.add.reduceat(ordered, np.cumsum(sizes) - sizes, axis=-2) / sizes[:, None])


def less_means(values: Floats, codes: Ints) -> Floats:
    means = means_by(values, codes).take(codes, axis=-2) if codes.any() else values.mean(axis=-2, keepdims=True)
    return np.asarray(values - means)
