"""Factors of a symmetric matrix that need not be positive, in a small part of the time of its eigenvectors."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.engine.numerics.lapack import as_written, call

_BLOCK = 64


def signed_factors(symmetric: Floats) -> tuple[Floats, Floats]:
    """F and signs s with F diag(s) Fᵀ equal to the matrix, which is overwritten. They come from its LDLᵀ."""
    factors, n = np.asfortranarray(symmetric.T, np.float64), len(symmetric)
    pivots, below = np.zeros(n, np.int64), np.zeros(n)
    call("dsytrf", b"L", n, factors, n, pivots, np.empty(_BLOCK * n), _BLOCK * n, may_be_singular=True)
    call("dsyconv", b"L", b"C", n, factors, n, pivots, below)
    pivots = as_written(pivots)
    # D is diagonal but for some blocks of 2 × 2, whose pivots are negative.
    squares, pairs = factors.diagonal().copy(), np.flatnonzero(pivots < 0).reshape(-1, 2)
    blocks = np.zeros((len(pairs), 2, 2))
    blocks[:, [0, 1], [0, 1]], blocks[:, 1, 0] = squares[pairs], below[pairs[:, 0]]
    squares[pairs], turns = np.linalg.eigh(blocks)
    for j, column in enumerate(factors.T):
        column[:j], column[j] = 0, 1
    for (first, _), turn in zip(pairs, turns, strict=True):
        factors[:, first : first + 2] @= turn
    # LAPACK's pivots count from 1, and each swaps its row with a later one. A block swaps only its second row.
    order = np.arange(n)
    for j in np.delete(order, pairs[:, 0]).tolist():
        other = abs(pivots[j]) - 1
        order[j], order[other] = order[other], order[j]
    places = np.argsort(order)
    for column, size in zip(factors.T, np.sqrt(np.abs(squares)), strict=True):
        column[:] = size * column[places]
    return factors, np.sign(squares)
