"""A set of axes: principal or rotated. Views and tables read it, and cannot tell which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcaviewer.base.arrays import Floats


@dataclass(frozen=True, eq=False)
class Basis:
    prefix: str
    weights: Floats
    """Variables × axes: prepared rows times these are their scores."""
    loadings: Floats
    """Variables × axes: the covariance of each variable with each axis's standardised score."""
    deviations: Floats
    """Of each prepared variable."""
    shares: Floats
    """Of the variance, for each axis."""
    score_variances: Floats

    @property
    def n_axes(self) -> int:
        return int(self.weights.shape[1])

    def name(self, axis: int) -> str:
        return f"{self.prefix}{axis + 1}"

    def names(self, count: int) -> list[str]:
        return [self.name(axis) for axis in range(count)]

    @cached_property
    def correlations(self) -> Floats:
        """Of each variable with each score."""
        return np.clip(self.loadings / np.where(self.deviations > 0, self.deviations, np.inf)[:, None], -1.0, 1.0)
