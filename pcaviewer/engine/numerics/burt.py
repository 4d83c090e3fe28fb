"""Cross-products of numbers and categories, from tables of counts (a Burt matrix) and without any indicators."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from pcaviewer.base.arrays import Floats, Ints


def cross_products(numbers: Floats, codes: Sequence[Ints], sizes: Sequence[int], weights: Floats | None) -> Floats:
    """Of the numbers, and then of an indicator for each category of each column. Nothing is centred here."""
    p = numbers.shape[1]
    ends = p + np.cumsum(sizes)
    spans = [slice(end - size, end) for end, size in zip(ends.tolist(), sizes, strict=True)]
    upper, weighted = np.zeros((ends[-1], ends[-1])), numbers if weights is None else numbers * weights[:, None]
    upper[:p, :p] = weighted.T @ numbers
    for one, other in combinations_with_replacement(range(len(codes)), 2):
        counts = np.bincount(codes[one] * sizes[other] + codes[other], weights, sizes[one] * sizes[other])
        upper[spans[one], spans[other]] = counts.reshape(sizes[one], -1)
    for j in range(p):
        for span, column, size in zip(spans, codes, sizes, strict=True):
            upper[j, span] = np.bincount(column, weighted[:, j], size)
    return np.triu(upper) + np.triu(upper, 1).T
