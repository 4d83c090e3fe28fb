"""A fitted PCA, apart from its data: all that is needed to project a row and to rebuild it."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.records import replace
from pcaviewer.engine.data.moments import Convention
from pcaviewer.engine.fit.basis import Basis
from pcaviewer.engine.prepare.pipeline import Pipeline


def component_name(component: int) -> str:
    return f"PC{component + 1}"


class Model(Struct, frozen=True, eq=False, dict=True):
    """p variables and `rank` components, of which the first `k` are kept."""

    variables: tuple[str, ...]
    pipeline: Pipeline
    mean: Floats
    scale: Floats
    squares: Floats
    """Each prepared variable's sum of squares."""
    singular_values: Floats
    weights: Floats
    """p × `n_axes` unit eigenvectors, with the user's flips applied."""
    n_rows: int
    convention: Convention
    k: int

    @property
    def rank(self) -> int:
        return len(self.singular_values)

    @property
    def n_axes(self) -> int:
        """How many components have weights: at least k, and all of them unless the rank is very high."""
        return int(self.weights.shape[1])

    @property
    def _divisor(self) -> int:
        return self.n_rows if self.convention == "factominer" else self.n_rows - 1

    @cached_property
    def eigenvalues(self) -> Floats:
        return self.singular_values**2 / self._divisor

    @cached_property
    def shares(self) -> Floats:
        return self.singular_values**2 / float(self.squares.sum())

    @cached_property
    def basis(self) -> Basis:
        """The principal axes."""
        variances, deviations = self.eigenvalues[: self.n_axes], np.sqrt(self.squares / self._divisor)
        return Basis(self.weights, self.weights * np.sqrt(variances), deviations, self.shares[: self.n_axes], variances)

    def flipped(self, axes: Collection[int]) -> "Model":
        if not axes:
            return self
        return replace(self, weights=self.weights * [-1.0 if j in axes else 1.0 for j in range(self.n_axes)])

    def standardise(self, transformed: Floats) -> Floats:
        prepared = transformed - self.mean
        prepared /= self.scale
        return prepared

    def rebuild(self, scores: Floats, directions: Floats | None = None) -> Floats:
        """Rows in original units from their scores on the leading components, or along other directions."""
        weights = self.weights[:, : scores.shape[1]] if directions is None else directions
        return self.pipeline.undo(scores @ weights.T * self.scale + self.mean)
