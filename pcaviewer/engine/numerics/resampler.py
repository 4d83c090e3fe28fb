"""The random draws of every check. They keep together what the design says belongs together."""

import numpy as np
from numpy.typing import NDArray

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.data.design import Design

# Drawing from fewer units than this gives back nearly the same batch, and so too steady an axis.
_FEWEST_IN_A_BATCH = 4


class Resampler:
    """Each draw goes on from the last, so the same seed and the same calls give the same draws."""

    def __init__(self, design: Design, seed: int = 0) -> None:
        self._design, self._random = design, np.random.default_rng(seed)

    def permutations(self, count: int) -> Ints:
        """Count × rows. A row stays within its subject and batch, and rows in time order are only rotated.

        To exchange whole subjects, permute the design's `between_units`.
        """
        blocks, time = self._design.blocks, self._design.time
        if time is None:
            orders = np.tile(np.arange(len(blocks)), (count, 1))
            self._random.permuted(orders, axis=1, out=orders)
            if self._design.is_independent:
                return orders
            by_block = np.argsort(blocks, kind="stable")
            moved = np.take_along_axis(orders, np.argsort(blocks[orders], axis=1, kind="stable"), axis=1)
        else:
            by_block, sizes = np.lexsort((time, blocks)), np.bincount(blocks)
            block = blocks[by_block]
            starts, shifts = (np.cumsum(sizes) - sizes)[block], self._random.integers(sizes, size=(count, len(sizes)))
            moved = by_block[starts + (np.arange(len(blocks)) - starts + shifts[:, block]) % sizes[block]]
        return moved[:, np.argsort(by_block)]

    def shuffle_columns(self, values: Floats) -> Floats:
        """Each column by a permutation of its own."""
        if self._design.is_independent:  # The same draws, without the detour through their positions.
            return self._random.permuted(values, axis=0)
        n, p = values.shape
        return np.asarray(values.T.take(self.permutations(p) + n * np.arange(p)[:, None]).T)

    def bootstrap_weights(self) -> Ints:
        """How often each row is drawn. Whole units are drawn with replacement, as many in each batch as it has."""
        batches = self._design.between_units.blocks
        if np.bincount(batches).min() < _FEWEST_IN_A_BATCH:
            batches = np.zeros_like(batches)
        drawn = []
        for batch in range(batches.max() + 1):
            units = np.flatnonzero(batches == batch)
            drawn.append(units[self._random.integers(len(units), size=len(units))])
        return np.bincount(np.concatenate(drawn), minlength=len(batches))[self._design.units]

    def folds(self, count: int, classes: Ints | None = None) -> Ints:
        """Each row's fold, of at most `count`. Units stay whole, and classes and batches are spread evenly."""
        units, batches = self._design.units, self._design.between_units.blocks
        if classes is None:
            order = np.lexsort((self._random.permutation(len(batches)), batches))
        else:
            first_rows = np.unique(units, return_index=True)[1]
            order = np.lexsort((self._random.random(len(batches)), batches, classes[first_rows]))
        return np.argsort(order)[units] % count

    def normal(self, count: int, width: int) -> Floats:
        """Count × width × rows, of independent standard normal values."""
        return self._random.standard_normal((count, width, self._design.n_rows))

    def signs(self, count: int, width: int) -> NDArray[np.int8]:
        """Count × rows × width, each 1 or −1. In any one column, the rows of a unit share their sign."""
        n_units = self._design.n_units
        size = count * n_units * width
        bits = np.unpackbits(self._random.integers(256, size=-(-size // 8), dtype=np.uint8), count=size).view(np.int8)
        return (2 * bits - 1).reshape(count, n_units, width).take(self._design.units, axis=1)
