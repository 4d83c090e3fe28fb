"""Means and cross-products that can be merged across blocks of rows, in any order."""

from functools import reduce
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
    """`squares` are the weighted sums of squared deviations. `cross` (p × p) is left out for wide tables."""

    count: int
    """How many rows there are."""
    mass: float
    """What their weights add up to."""
    squared_mass: float
    """What the squares of their weights add up to."""
    mean: Floats
    squares: Floats
    low: Floats
    high: Floats
    cross: Floats | None

    @staticmethod
    def with_centred(
        block: Floats, weights: Floats | None = None, with_cross: bool = False
    ) -> tuple["Moments", Floats]:
        """Also gives the rows that have weight, centred and multiplied by the roots of their weights."""
        count = len(block)
        if weights is None:
            mass, squared_mass, mean = float(count), float(count), block.mean(axis=0)
        else:
            block, weights, mass = block[weights > 0], weights[weights > 0], float(weights.sum())
            squared_mass, mean = float(weights @ weights), weights @ block / (mass or 1.0)
        # Centring comes first: afterwards, a large offset would already have swallowed the digits.
        centred = block - mean
        if weights is not None:
            centred *= np.sqrt(weights)[:, None]
        cross = _cross_products(centred) if with_cross else None
        squares = np.einsum("ij,ij->j", centred, centred) if cross is None else cross.diagonal().copy()
        low, high = block.min(axis=0, initial=np.inf), block.max(axis=0, initial=-np.inf)
        return Moments(count, mass, squared_mass, mean, squares, low, high, cross), centred

    @staticmethod
    def of_block(block: Floats, with_cross: bool, weights: Floats | None = None) -> "Moments":
        return Moments.with_centred(block, weights, with_cross)[0]

    @staticmethod
    def of(
        matrix: Matrix, with_cross: bool, progress: Progress = no_progress, weights: Floats | None = None
    ) -> "Moments":
        beside = () if weights is None else (weights,)
        parts = matrix.summaries(lambda block, *part: Moments.of_block(block, with_cross, *part), progress, *beside)
        return reduce(Moments.merge, (part for _, part in parts))

    @staticmethod
    def of_covariances(covariances: Floats, cases: int | None) -> "Moments":
        """Of centred rows that are not at hand. Without their number, a sum of squares is the variance itself."""
        count, spread = cases or 2, np.sqrt(covariances.diagonal())
        cross = covariances * (count - 1)
        return Moments(count, count, count, 0 * spread, cross.diagonal().copy(), -spread, spread, cross)

    def merge(self, other: "Moments") -> "Moments":
        """The moments of both sets of rows together (Chan, Golub and LeVeque 1979)."""
        mass = self.mass + other.mass
        shift = other.mean - self.mean
        weight = self.mass * other.mass / (mass or 1.0)
        cross = None
        if self.cross is not None and other.cross is not None:
            cross = np.outer(weight * shift, shift)
            cross += self.cross
            cross += other.cross
        return Moments(
            self.count + other.count,
            mass,
            self.squared_mass + other.squared_mass,
            self.mean + shift * (other.mass / (mass or 1.0)),
            self.squares + other.squares + weight * shift**2,
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
            cross,
        )

    def variance_divisor(self, of_population: bool = False) -> float:
        """n or n − 1, where rows weigh 1 each. Otherwise as in R's `cov.wt`."""
        return self.mass if of_population or self.count < 2 else self.mass - self.squared_mass / self.mass

    @property
    def effective_count(self) -> float:
        """The n of tests and limits: 1 / Σw², for weights that add up to 1."""
        return self.mass * (self.mass / self.squared_mass)

    @property
    def constant(self) -> Mask:
        return is_constant(self.low, self.high)

    @property
    def covariance(self) -> Floats:
        assert self.cross is not None
        return self.cross / self.variance_divisor()

    def deviations(self, convention: Convention = "r") -> Floats:
        return np.sqrt(self.squares / self.variance_divisor(convention != "r"))

    def divisors(self, scale: Scale, convention: Convention = "r") -> Floats:
        """What each centred column is divided by. A column that does not vary is left as it is."""
        if scale == "none":
            return np.ones_like(self.mean)
        spread = self.high - self.low if scale == "range" else self.deviations(convention)
        return np.where(self.constant, 1.0, np.sqrt(spread) if scale == "pareto" else spread)
