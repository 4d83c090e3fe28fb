"""Every eigenvalue of a large symmetric matrix but only the leading eigenvectors, in a fraction of the time of all.

The matrix is first reduced to a band (Bischof, Lang and Sun 2000). That takes only products of blocks, where going
straight to three diagonals would read the whole matrix once for every row.
"""

from contextlib import suppress

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.engine.numerics.lapack import call

_BAND = 32
# As shares of the largest eigenvalue. The shift is past the rounding that parts equal eigenvalues.
_SHIFT, _LARGEST_RESIDUAL = 1e-14, 1e-13
_ITERATIONS = 3


def leading_eigenvectors(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    """As `numpy.linalg.eigh`, ascending, but with only the last `count` vectors."""
    n, width = len(symmetric), min(_BAND, len(symmetric) - 1)
    # Near 1, so that the squares which LAPACK takes can neither overflow nor vanish.
    size = float(symmetric.diagonal().max())
    reflectors = np.divide(symmetric.T, size, order="F")
    band, factors = _reduce_to_band(reflectors, width)
    values, beside = np.zeros(n), np.zeros(n)
    call("dsbtrd", b"N", b"L", n, width, band.copy("F"), width + 1, values, beside, 0.0, 1, np.empty(n))
    call("dsterf", n, values, beside)
    largest = float(np.abs(values).max())
    # Eigenvalues that all but coincide could defeat the iteration, so its vectors are checked.
    with suppress(np.linalg.LinAlgError):
        vectors = _band_vectors(band, values[n - count :] + _SHIFT * largest)
        turn = (reflectors[width:], n, factors, width, vectors[width:], n, np.empty(count * width))
        call("dgemqrt", b"L", b"N", n - width, count, n - width, min(width, n - width), *turn)
        residuals = symmetric @ vectors / size - vectors * values[n - count :]
        if np.linalg.norm(residuals, axis=0).max() <= _LARGEST_RESIDUAL * largest:
            return values * size, vectors
    return values * size, np.linalg.eigh(symmetric)[1][:, n - count :]


def _reduce_to_band(matrix: Floats, width: int) -> tuple[Floats, Floats]:
    """The lower diagonals, and the block factors of the reflectors that are left in the matrix below them."""
    n = len(matrix)
    factors = np.zeros((width, n), order="F")
    for start in range(0, n - width, width):
        end = start + width
        panel, rest, factor = matrix[end:, start:end], matrix[end:, end:], factors[:, start:]
        m, k = len(rest), min(len(rest), width)
        call("dgeqrt", m, width, k, panel, n, factor, width, np.empty(width * width))
        # Reflecting from both sides subtracts V Wᵀ + W Vᵀ, where W = X − ½ V Tᵀ Vᵀ X and X = A V T.
        v = np.asfortranarray(np.tril(panel[:, :k], -1) + np.eye(m, k))
        w, inner = np.zeros((m, k), order="F"), np.zeros((k, k), order="F")
        call("dsymm", b"L", b"L", m, k, 1.0, rest, n, v, m, 0.0, w, m)
        call("dtrmm", b"R", b"U", b"N", b"N", m, k, 1.0, factor, width, w, m)
        call("dgemm", b"T", b"N", k, k, m, 1.0, v, m, w, m, 0.0, inner, k)
        call("dtrmm", b"L", b"U", b"T", b"N", k, k, 1.0, factor, width, inner, k)
        call("dgemm", b"N", b"N", m, k, k, -0.5, v, m, inner, k, 1.0, w, m)
        call("dsyr2k", b"L", b"N", m, k, -1.0, v, m, w, m, 1.0, rest, n)
    return np.array([np.pad(matrix.diagonal(-below), (0, below)) for below in range(width + 1)], order="F"), factors


def _band_vectors(band: Floats, shifts: Floats) -> Floats:
    """By inverse iteration from the last, each kept at right angles to those before it."""
    width, n = len(band) - 1, band.shape[1]
    above = [np.roll(band[offset], offset) for offset in range(width, 0, -1)]
    whole, pivots = np.asfortranarray(np.vstack([np.zeros((width, n)), *above, band])), np.zeros(n, np.int64)
    vectors = np.random.default_rng(0).standard_normal((len(shifts), n))
    for j in reversed(range(len(shifts))):
        shifted, vector, found = whole.copy("F"), vectors[j], vectors[j + 1 :]
        shifted[2 * width] -= shifts[j]
        call("dgbtrf", n, n, width, width, shifted, len(shifted), pivots)
        for _ in range(_ITERATIONS):
            call("dgbtrs", b"N", n, width, width, 1, shifted, len(shifted), pivots, vector, n)
            for _ in range(2):  # Once is not enough where most of the vector goes.
                # Not with numpy's BLAS, whose threads would fight with scipy's for the cores.
                vector -= np.einsum("i,ij->j", np.einsum("ij,j->i", found, vector), found)
            vector /= np.sqrt(np.square(vector).sum())
    return vectors.T
