"""Means and cross-products that can be merged across blocks of rows, in any order."""

from functools import partial, reduce
from typing import Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import EPSILON, Floats, Mask
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.matrix import Matrix

Scale = Literal["standard", "none", "pareto", "range"]
Convention = Literal["r", "sklearn", "factominer"]

# BLAS shares out a larger product among threads of its own, which then compete with those of `Matrix.summaries`.
_UNSHARED_PRODUCT = 250_000
_MOST_COLUMNS_IN_STRIPS = 64


def _cross_products(centred: Floats) -> Floats:
    n, p = centred.shape
    if not 0 < p <= _MOST_COLUMNS_IN_STRIPS:
        return centred.T @ centred
    count, left = divmod(n, height := _UNSHARED_PRODUCT // p**2)
    strips, rest = centred[left:].reshape(count, height, p), centred[:left]
    return np.asarray((strips.mT @ strips).sum(axis=0) + rest.T @ rest)


def is_constant(low: Floats, high: Floats) -> Mask:
    """Whether a range is mere rounding at the column's own magnitude."""
    return high - low <= 8 * EPSILON * np.maximum(np.abs(low), np.abs(high))


class Moments(Struct, frozen=True, eq=False):
    """`squares` are the sums of squared deviations. `cross` (p × p) is left out for wide tables."""

    count: int
    mean: Floats
    squares: Floats
    low: Floats
    high: Floats
    cross: Floats | None

    @staticmethod
    def of_block(block: Floats, with_cross: bool) -> "Moments":
        mean = block.mean(axis=0)
        # Centring comes first: afterwards, a large offset would already have swallowed the digits.
        centred = block - mean
        cross = _cross_products(centred) if with_cross else None
        squares = np.einsum("ij,ij->j", centred, centred) if cross is None else cross.diagonal().copy()
        return Moments(len(block), mean, squares, block.min(axis=0), block.max(axis=0), cross)

    @staticmethod
    def of(matrix: Matrix, with_cross: bool, progress: Progress = no_progress) -> "Moments":
        parts = matrix.summaries(partial(Moments.of_block, with_cross=with_cross), progress)
        return reduce(Moments.merge, (part for _, part in parts))

    def merge(self, other: "Moments") -> "Moments":
        """The moments of both sets of rows together (Chan, Golub and LeVeque 1979)."""
        count = self.count + other.count
        shift = other.mean - self.mean
        weight = self.count * other.count / count
        cross = None
        if self.cross is not None and other.cross is not None:
            cross = np.outer(weight * shift, shift)
            cross += self.cross
            cross += other.cross
        return Moments(
            count,
            self.mean + shift * (other.count / count),
            self.squares + other.squares + weight * shift**2,
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
            cross,
        )

    @property
    def constant(self) -> Mask:
        return is_constant(self.low, self.high)

    @property
    def covariance(self) -> Floats:
        assert self.cross is not None
        return self.cross / max(self.count - 1, 1)

    def deviations(self, convention: Convention = "r") -> Floats:
        return np.sqrt(self.squares / (self.count - 1 if convention == "r" else self.count))

    def divisors(self, scale: Scale, convention: Convention = "r") -> Floats:
        """What each centred column is divided by. A column that does not vary is left as it is."""
        if scale == "none":
            return np.ones_like(self.mean)
        spread = self.high - self.low if scale == "range" else self.deviations(convention)
        return np.where(self.constant, 1.0, np.sqrt(spread) if scale == "pareto" else spread)
