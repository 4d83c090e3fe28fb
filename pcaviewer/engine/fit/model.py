"""A fitted PCA, apart from its data: all that is needed to project a row and to rebuild it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.engine.data.moments import Convention
from pcaviewer.engine.prepare.pipeline import Pipeline


def component_name(component: int) -> str:
    return f"PC{component + 1}"


@dataclass(frozen=True, eq=False)
class Model:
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
    def component_names(self) -> list[str]:
        return [component_name(component) for component in range(self.k)]

    @cached_property
    def eigenvalues(self) -> Floats:
        return self.singular_values**2 / (self.n_rows if self.convention == "factominer" else self.n_rows - 1)

    @cached_property
    def shares(self) -> Floats:
        return self.singular_values**2 / float(self.squares.sum())

    @cached_property
    def loadings(self) -> Floats:
        return self.weights * np.sqrt(self.eigenvalues[: self.n_axes])

    @cached_property
    def correlations(self) -> Floats:
        """Of each variable with each score, p × `n_axes`."""
        lengths = np.sqrt(np.where(self.squares > 0, self.squares, np.inf))
        return np.clip(self.weights * self.singular_values[: self.n_axes] / lengths[:, None], -1.0, 1.0)

    def standardise(self, transformed: Floats) -> Floats:
        prepared = transformed - self.mean
        prepared /= self.scale
        return prepared

    def rebuild(self, scores: Floats, components: list[int] | None = None) -> Floats:
        """Rows in original units from their scores on the leading components, or on the ones named."""
        weights = self.weights[:, : scores.shape[1]] if components is None else self.weights[:, components]
        return self.pipeline.undo(scores @ weights.T * self.scale + self.mean)
