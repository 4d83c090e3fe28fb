"""A set of axes: principal or rotated. Views and tables read it, and cannot tell which."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from msgspec import Struct, field

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import tr


class Basis(Struct, frozen=True, eq=False, dict=True):
    weights: Floats
    """Variables × axes: prepared rows times these are their scores."""
    loadings: Floats
    """Variables × axes: what each axis's standardised score adds to each variable. If rotated, the pattern."""
    deviations: Floats
    """Of each prepared variable."""
    shares: Floats
    """Of the variance, for each axis."""
    score_variances: Floats
    between: Floats = field(default_factory=lambda: np.eye(0))
    """The correlations among the rotated axes. They come first, and the remaining principal ones follow."""
    given_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def n_rotated(self) -> int:
        return len(self.between)

    @property
    def is_oblique(self) -> bool:
        return not np.allclose(self.between, np.eye(self.n_rotated))

    def correlation(self, one: int, other: int) -> float:
        return float(self.between[one, other]) if max(one, other) < self.n_rotated else float(one == other)

    @cached_property
    def directions(self) -> Floats:
        """Variables × axes: scores times their transpose rebuild the prepared rows."""
        return self.loadings / np.sqrt(self.score_variances) if self.n_rotated else self.weights

    @property
    def n_axes(self) -> int:
        return int(self.weights.shape[1])

    def name(self, axis: int) -> str:
        return f"{'RC' if axis < self.n_rotated else 'PC'}{axis + 1}"

    def title(self, axis: int) -> str:
        """For people: with the name that the user gave it."""
        name = self.name(axis)
        usual = tr("RC{number}", number=axis + 1) if axis < self.n_rotated else name
        return f"{name}: {self.given_names[name]}" if name in self.given_names else usual

    def names(self, count: int) -> list[str]:
        return [self.name(axis) for axis in range(count)]

    @cached_property
    def correlations(self) -> Floats:
        """Of each variable with each score."""
        covariances = self.loadings.copy()
        covariances[:, : self.n_rotated] @= self.between
        return np.clip(covariances / np.where(self.deviations > 0, self.deviations, np.inf)[:, None], -1.0, 1.0)
