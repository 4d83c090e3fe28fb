"""Products with a wide table that is centred and scaled some columns at a time, and so never copied whole."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats
from pcaviewer.engine.data.matrix import Matrix

_STRIP_COLUMNS = 1024
_MIDDLE_LEVEL = 128
# Single precision holds every whole number up to 2²⁴, so no sum of this many products of levels is rounded.
_EXACT_COLUMNS = 2**24 // _MIDDLE_LEVEL**2


class PreparedRows(Struct, frozen=True, eq=False):
    """Z, which is the matrix centred, divided, and multiplied by the roots of the rows' weights."""

    matrix: Matrix
    mean: Floats
    divisors: Floats
    row_weights: Floats | None

    @staticmethod
    def of(matrix: Matrix, mean: Floats, divisors: Floats, row_weights: Floats | None) -> "PreparedRows":
        return PreparedRows(Matrix(matrix.copied()) if matrix.computations else matrix, mean, divisors, row_weights)

    def products(self) -> Floats:
        """Z Zᵀ."""
        if self.matrix.base.dtype == np.uint8 and self.row_weights is None and (self.divisors == 1).all():
            return _products_of_levels(self.matrix)
        n = self.matrix.shape[0]
        products, part = np.zeros((2, n, n))
        # Each strip costs a pass over rows × rows, so many rows need wide strips.
        for columns, strip in self._centred_strips(max(_STRIP_COLUMNS, n)):
            strip /= self.divisors[columns]
            products += np.matmul(strip, strip.T, out=part)
        return np.asarray(products)

    def combined(self, of_rows: Floats) -> Floats:
        """Zᵀ times these, which have an entry for each row."""
        combined = np.empty((len(self.mean), of_rows.shape[1]))
        for columns, strip in self._centred_strips(_STRIP_COLUMNS // 4):
            np.divide(strip.T @ of_rows, self.divisors[columns, None], out=combined[columns])
        return combined

    def _centred_strips(self, width: int) -> Iterator[tuple[slice, Floats]]:
        """Weighted too. Each overwrites the last, since fresh memory costs more than the sums."""
        room = storage.empty((min(len(self.mean), width) * self.matrix.shape[0],), self.matrix.on_disk)
        for columns, stored in self.matrix.strips(width):
            strip = np.subtract(stored, self.mean[columns], out=room[: stored.size].reshape(stored.shape))
            if self.row_weights is not None:
                strip *= np.sqrt(self.row_weights)[:, None]
            yield columns, strip


def _products_of_levels(levels: Matrix) -> Floats:
    """Of centred 8-bit images. Single precision is twice as fast, and only the last division rounds."""
    n = levels.shape[0]
    products, part = np.zeros((n, n), np.int64), np.empty((n, n), np.float32)
    for _, stored in levels.strips(_EXACT_COLUMNS):
        strip = np.subtract(stored, _MIDDLE_LEVEL, dtype=np.float32)
        np.add(products, np.matmul(strip, strip.T, out=part), out=products, dtype=np.int64, casting="unsafe")
    sums = products.sum(axis=0)
    products *= n * n
    products -= n * sums - sums.sum()
    products -= n * sums[:, None]
    return products / n**2
