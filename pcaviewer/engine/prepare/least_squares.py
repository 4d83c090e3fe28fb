"""Regressing every variable on one design, each on its measured cells, block by block."""

from collections.abc import Callable, Sequence

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import Progress, part_of
from pcaviewer.engine.data.dataset import Dataset

Term = Callable[[slice], Floats]
"""Gives some rows of some columns of the design."""

_MOST_PRODUCT_CELLS = 2_000_000
_ROUNDING = 1e-11


def normal_equations(data: Dataset, terms: Sequence[Term], progress: Progress) -> tuple[Floats, Floats]:
    """The design's product with itself over all rows, and with the measured cells less their means."""
    product, sums, means = np.zeros((1, 1)), np.zeros((1, 1)), data.means()
    for span, block in data.matrix.blocks(progress):
        design = np.hstack([term(span) for term in terms])
        product, sums = product + design.T @ design, sums + design.T @ np.nan_to_num(block - means, copy=False)
    return product, sums


def rank(product: Floats) -> int:
    return int(np.linalg.matrix_rank(product, rtol=_ROUNDING, hermitian=True))


def effects_beside(
    data: Dataset, terms: Sequence[Term], count: int, product: Floats, sums: Floats, progress: Progress
) -> Floats:
    """The coefficients of the design's first `count` columns, for each variable."""
    effects = _solved(product, sums, count)
    gappy, most = np.flatnonzero(data.survey().column_gaps), max(_MOST_PRODUCT_CELLS // product.size, 1)
    for start in range(0, len(gappy), most):
        some = gappy[start : start + most]
        products = np.tile(product, (len(some), 1, 1))
        share = part_of(progress, start / len(gappy), (start + len(some)) / len(gappy))
        for span, block in data.matrix.select_columns(some).blocks(share):
            design = np.hstack([term(span) for term in terms])
            for measured, gaps in zip(products, np.isnan(block).T, strict=True):
                measured -= design[gaps].T @ design[gaps]
        effects[:, some] = _solved(products, sums.T[some, :, None], count)[..., 0].T
    return effects


def _solved(products: Floats, sums: Floats, count: int) -> Floats:
    """The other columns take all that they can. Of the coefficients that then fit equally well, these are the least.

    So the effects of a set of indicators sum to zero, and one without a measured cell has none.
    """
    least = _ROUNDING * products.max()
    taken = products[..., :count, count:] @ _inverse(products[..., count:, count:], least)
    left = products[..., :count, :count] - taken @ products[..., count:, :count]
    return _inverse(left, least) @ (sums[..., :count, :] - taken @ sums[..., count:, :])


def _inverse(products: Floats, least: float) -> Floats:
    """Unlike `pinv`, it knows a matrix that is all rounding."""
    sizes, axes = np.linalg.eigh(products)
    return np.asarray(axes / np.where(sizes > least, sizes, np.inf)[..., None, :] @ axes.mT)
