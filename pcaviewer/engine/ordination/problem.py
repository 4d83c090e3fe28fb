"""What a method solves: rows by features, and a weight for each row."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct, field

from pcaviewer.base.arrays import Floats, Ints, Numbers
from pcaviewer.base.records import replace
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments


class Features(Struct, frozen=True, eq=False):
    """The columns of a problem. A variable of numbers is one feature, and one of categories may be several."""

    names: tuple[str, ...]
    variables: Ints
    """For each feature, the position of its variable among the prepared ones."""
    encode: Callable[[Floats], Floats] | None = None
    """From prepared rows to features, unless these are the variables themselves."""
    levels: tuple[str | None, ...] = ()
    """Where there are categories: each feature's, or None for numbers. A gap is the category ""."""
    coding: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each column of categories, the level that each of its codes stands for."""

    @staticmethod
    def one_each(names: Sequence[str]) -> "Features":
        return Features(tuple(names), np.arange(len(names)))

    @property
    def categories(self) -> Ints:
        """The positions of the features that are categories."""
        return np.flatnonzero([level is not None for level in self.levels])

    def of(self, prepared: Matrix) -> Matrix:
        return prepared if self.encode is None else prepared.mapped(self.encode)


class Problem(Struct, frozen=True, eq=False, dict=True):
    matrix: Matrix
    features: Features
    row_weights: Floats | None = None
    """Only their ratios matter. A row of weight 0 pulls on nothing."""
    known_moments: Moments | None = None
    """Spares a pass over the matrix, where the preparation has made it already."""
    weights_are_counts: bool = False
    """Whether a row of weight 2 stands for two rows, as in a bootstrap, and so adds to their number."""

    @staticmethod
    def of_array(values: Floats, row_weights: Numbers | None = None, weights_are_counts: bool = False) -> "Problem":
        """Of features without names, as checks refit them."""
        weights = None if row_weights is None else np.asarray(row_weights, dtype=np.float64)
        return Problem(Matrix(values), Features.one_each(("",) * values.shape[1]), weights, None, weights_are_counts)

    @cached_property
    def moments(self) -> Moments:
        n, p = self.matrix.shape
        return self.known_moments or self._sized(Moments.of(self.matrix, n > p, weights=self.row_weights))

    def centred(self) -> tuple["Problem", Floats]:
        """For a problem in memory: itself with its moments known, and its rows as `Moments.with_centred` gives them."""
        moments, centred = Moments.with_centred(self.matrix.take(), self.row_weights)
        return replace(self, known_moments=self._sized(moments)), centred

    def _sized(self, moments: Moments) -> Moments:
        return replace(moments, squared_mass=moments.mass) if self.weights_are_counts else moments
