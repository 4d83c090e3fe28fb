"""Principal axes of a centred, scaled matrix: from cross-products where they can be trusted, else by the SVD."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import EPSILON, Floats
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments
from pcaviewer.engine.numerics.eigen import leading_eigenvectors
from pcaviewer.engine.numerics.prepared_rows import PreparedRows

# Cross-products square the condition number. Eigenvalues above this share of the largest keep nine digits.
TRUSTED_RATIO = 1e-8
# Up to this many operations (n · p · min(n, p)) the SVD takes a few milliseconds, so nothing is gained by avoiding it.
SMALL_WORK = 2e7
SIGN_TIE = 1e-9
# With this many components or more, most of the time would go into axes that nobody looks at.
MANY_COMPONENTS = 1000
LEADING_AXES = 50


class Decomposition(Struct, frozen=True, eq=False):
    singular_values: Floats
    weights: Floats
    """Unit columns: one for each singular value, or for the leading ones."""
    solver: str


def decompose(
    matrix: Matrix,
    moments: Moments,
    divisors: Floats,
    progress: Progress = no_progress,
    every_axis: bool = True,
    row_weights: Floats | None = None,
) -> Decomposition:
    """The moments are those under `row_weights`.

    Without `every_axis`, a table with very many components may get weights for the leading ones alone.
    """
    n, p = matrix.shape
    leading = not every_axis and min(n, p) >= MANY_COMPONENTS and _clear_of_rounding(moments, divisors)
    found = (
        by_cross_products(matrix, moments, divisors, leading, row_weights) if n * p * min(n, p) > SMALL_WORK else None
    )
    if found is None:
        found = by_svd(matrix, moments, divisors, progress, row_weights)
    singular, weights = found.singular_values[: n - 1], found.weights[:, : n - 1]
    # With the leading weights alone, every component is already known to be clear of rounding.
    if weights.shape[1] == len(singular):
        real = singular > _rounding_floor(singular, weights, moments, divisors)
        if not real.all():
            singular, weights = singular[real], weights[:, real]
    weights *= signs(weights)
    return Decomposition(singular, weights, found.solver)


def by_cross_products(
    matrix: Matrix, moments: Moments, divisors: Floats, leading: bool = False, row_weights: Floats | None = None
) -> Decomposition | None:
    """The eigenvectors of the smaller of ZᵀZ and ZZᵀ, or None if they would lose digits."""
    if moments.cross is not None:
        rows, product = None, moments.cross / np.outer(divisors, divisors)
    else:
        rows = PreparedRows.of(matrix, moments.mean, divisors, row_weights)
        product = rows.products()
    values, vectors = leading_eigenvectors(product, LEADING_AXES) if leading else np.linalg.eigh(product)
    most = min(matrix.shape[0] - 1, matrix.shape[1])
    values, vectors = values[::-1][:most], vectors[:, ::-1][:, :most]
    if values[-1] <= TRUSTED_RATIO * values[0]:
        return None
    singular = np.sqrt(values)
    if rows is not None:
        vectors = rows.combined(vectors / singular[: vectors.shape[1]])
    return Decomposition(singular, vectors, "eigh")


def by_svd(
    matrix: Matrix,
    moments: Moments,
    divisors: Floats,
    progress: Progress = no_progress,
    row_weights: Floats | None = None,
) -> Decomposition:
    n, p = matrix.shape
    # With the largest columns first, small components of a table in mixed units keep their relative accuracy.
    order = np.argsort(-moments.squares / divisors**2, kind="stable")

    def prepared(span: slice, block: Floats) -> Floats:
        scaled = ((block - moments.mean) / divisors)[:, order]
        return scaled if row_weights is None else scaled * np.sqrt(row_weights[span])[:, None]

    # numpy's QR holds the GIL, so it only gets blocks that it finishes quickly, or that spare memory.
    if n > 4 * p and (p <= 256 or matrix.on_disk):
        reduced = np.empty((0, p))
        for span, block in matrix.blocks(progress):
            reduced = np.asarray(np.linalg.qr(np.vstack([reduced, prepared(span, block)]), mode="r"))
    else:
        reduced = prepared(slice(None), matrix.take())
    _, singular, axes = np.linalg.svd(reduced, full_matrices=False)
    return Decomposition(singular, axes.T[np.argsort(order)], "svd")


def _magnitudes(moments: Moments, divisors: Floats) -> Floats:
    return np.maximum(np.abs(moments.low), np.abs(moments.high)) / divisors


def _clear_of_rounding(moments: Moments, divisors: Floats) -> bool:
    """Whether any component that cross-products are trusted with is above its rounding floor, whatever its weights."""
    smallest_trusted = np.sqrt(TRUSTED_RATIO) * (moments.deviations("factominer") / divisors).max()
    return bool(smallest_trusted > 4 * EPSILON * _magnitudes(moments, divisors).max())


def _rounding_floor(singular: Floats, weights: Floats, moments: Moments, divisors: Floats) -> Floats:
    """The singular value that rounding alone gives each axis: the solver's, and that of storing large values."""
    stored = np.sqrt(moments.mass * np.einsum("ij,ij,i->j", weights, weights, _magnitudes(moments, divisors) ** 2))
    solver = min(max(moments.count, len(weights)), 1000) * float(singular[0])
    floor: Floats = EPSILON * (solver + 2 * stored)
    return floor


def signs(weights: Floats) -> Floats:
    """±1 for each column, making its largest entry positive. Among entries that tie, the first decides."""
    high, low = weights.max(axis=0), weights.min(axis=0)
    least = np.maximum(high, -low) * (1 - SIGN_TIE)
    found = np.where(high < least, -1.0, 1.0)
    for column in np.flatnonzero((high >= least) & (-low >= least)).tolist():
        entries = weights[:, column]
        found[column] = -1.0 if entries[(np.abs(entries) >= least[column]).argmax()] < 0 else 1.0
    return found
