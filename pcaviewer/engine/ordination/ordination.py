"""What a method finds: a set of axes, principal or rotated. Views and tables read it, and cannot tell its method."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np
from msgspec import Struct, field

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import tr
from pcaviewer.base.records import replace

Capability = Literal["scores", "correlations", "loadings", "projection", "reconstruction"]
SomePart = TypeVar("SomePart")


class Solution(Struct, frozen=True, eq=False):
    """The singular value decomposition of centred and scaled features."""

    mean: Floats
    scale: Floats
    squares: Floats
    """Each centred and scaled feature's sum of squares."""
    singular_values: Floats
    weights: Floats
    """Unit columns: one for each singular value, or for the leading ones."""


class Coordinates(Struct, frozen=True, eq=False):
    """The principal coordinates of a matrix of distances."""

    singular_values: Floats
    """The roots of all the positive eigenvalues of the doubly centred matrix."""
    scores: Floats
    """Rows × axes: for each singular value, or for the leading ones."""
    negative: Floats
    """Its negative eigenvalues, the lowest first. Euclidean distances have none."""


class Projector(Struct, frozen=True, eq=False):
    """The scores of any rows are `(rows - mean) / scale @ weights`."""

    mean: Floats
    scale: Floats
    weights: Floats

    def standardise(self, rows: Floats) -> Floats:
        standardised = rows - self.mean
        standardised /= self.scale
        return standardised


class Pattern(Struct, frozen=True, eq=False):
    """How the features lie along the axes."""

    loadings: Floats | None
    """Features × axes: what each axis's standardised score adds to each feature. None if the weights tell."""
    squares: Floats
    """Each centred and scaled feature's sum of squares."""
    makes_axes: bool = True
    """Whether the axes are sums of the features. If not, the features only correlate with them."""


def _present(part: SomePart | None, capability: Capability) -> SomePart:
    if part is None:
        # A fault of the code, not of the input: the reader did not declare this among its needs.
        raise LookupError(capability)
    return part


class Ordination(Struct, frozen=True, eq=False, dict=True):
    """Every ordination has axes with variances. Whatever reads more of it declares that as a `Capability`."""

    singular_values: Floats
    """Of every principal component, also those that have no axis here."""
    variance_divisor: float
    """From a sum of squares to a variance."""
    shares: Floats
    """Of the variance, for every component."""
    score_variances: Floats
    """For each axis."""
    pattern: Pattern | None = None
    projector: Projector | None = None
    coordinates: Floats | None = None
    """Fitted rows × axes: their scores, from a method that has no projector."""
    reconstructs: bool = False
    """Whether rows that are rebuilt from their scores mean something."""
    between: Floats = field(default_factory=lambda: np.eye(0))
    """The correlations among the rotated axes. They come first, and the remaining principal ones follow."""
    given_names: Mapping[str, str] = field(default_factory=dict)
    negative_squares: Floats = field(default_factory=lambda: np.empty(0))
    """The negative eigenvalues of distances that are not Euclidean, as sums of squares. The lowest is first."""

    @staticmethod
    def of(solution: Solution, variance_divisor: float) -> "Ordination":
        """The principal axes, with every capability."""
        singular, weights = solution.singular_values, solution.weights
        variances = singular[: weights.shape[1]] ** 2 / variance_divisor
        return Ordination(
            singular,
            variance_divisor,
            singular**2 / (float(solution.squares.sum()) or 1.0),
            variances,
            Pattern(None, solution.squares),
            Projector(solution.mean, solution.scale, weights),
            reconstructs=True,
        )

    @staticmethod
    def of_coordinates(found: Coordinates, variance_divisor: float) -> "Ordination":
        """Shares are of the positive eigenvalues."""
        squares = found.singular_values**2
        return Ordination(
            found.singular_values,
            variance_divisor,
            squares / squares.sum(),
            squares[: found.scores.shape[1]] / variance_divisor,
            coordinates=found.scores,
            negative_squares=found.negative,
        )

    def with_correlations(self, correlations: Floats) -> "Ordination":
        """Features × axes, of features that the axes are not made of."""
        squares = np.full(len(correlations), float(self.variance_divisor))
        return replace(self, pattern=Pattern(correlations, squares, makes_axes=False))

    def without_projection(self) -> "Ordination":
        return replace(self, pattern=Pattern(self.loadings, self.squares), projector=None, reconstructs=False)

    def has(self, *capabilities: Capability) -> bool:
        present = {
            "scores": self.projector is not None or self.coordinates is not None,
            "correlations": self.pattern is not None,
            "loadings": self.pattern is not None and self.pattern.makes_axes,
            "projection": self.projector is not None,
            "reconstruction": self.reconstructs,
        }
        return all(present[capability] for capability in capabilities)

    # The axes

    @property
    def rank(self) -> int:
        return len(self.singular_values)

    @property
    def n_axes(self) -> int:
        """All the components have one, unless the rank is very high."""
        return len(self.score_variances)

    @cached_property
    def eigenvalues(self) -> Floats:
        return self.singular_values**2 / self.variance_divisor

    @property
    def n_rotated(self) -> int:
        return len(self.between)

    @property
    def is_oblique(self) -> bool:
        return not np.allclose(self.between, np.eye(self.n_rotated))

    def correlation(self, one: int, other: int) -> float:
        return float(self.between[one, other]) if max(one, other) < self.n_rotated else float(one == other)

    def name(self, axis: int) -> str:
        return f"{'RC' if axis < self.n_rotated else 'PC'}{axis + 1}"

    def title(self, axis: int) -> str:
        """For people: with the name that the user gave it."""
        name = self.name(axis)
        usual = tr("RC{number}", number=axis + 1) if axis < self.n_rotated else name
        return f"{name}: {self.given_names[name]}" if name in self.given_names else usual

    def names(self, count: int) -> list[str]:
        return [self.name(axis) for axis in range(count)]

    def flipped(self, axes: Collection[int]) -> "Ordination":
        """Of principal axes."""
        if not axes:
            return self
        return self._with_axes(np.array([-1.0 if axis in axes else 1.0 for axis in range(self.n_axes)]))

    def leading(self, count: int) -> "Ordination":
        """Of principal axes."""
        return self._with_axes(np.ones(min(count, self.n_axes)))

    def _with_axes(self, signs: Floats) -> "Ordination":
        def signed(columns: Floats | None) -> Floats | None:
            return None if columns is None else columns[:, :count] * signs

        count, pattern, projector = len(signs), self.pattern, self.projector
        return replace(
            self,
            score_variances=self.score_variances[:count],
            pattern=pattern and replace(pattern, loadings=signed(pattern.loadings)),
            projector=projector and replace(projector, weights=projector.weights[:, :count] * signs),
            coordinates=signed(self.coordinates),
        )

    # With loadings

    @cached_property
    def loadings(self) -> Floats:
        stated = _present(self.pattern, "loadings").loadings
        return self.weights * np.sqrt(self.score_variances) if stated is None else stated

    @property
    def squares(self) -> Floats:
        return _present(self.pattern, "loadings").squares

    @cached_property
    def deviations(self) -> Floats:
        """Of each centred and scaled feature."""
        return np.sqrt(self.squares / self.variance_divisor)

    @cached_property
    def standardised_loadings(self) -> Floats:
        """As if each feature had unit variance, so that they compare across features and scalings."""
        return self._per_deviation(self.loadings)

    @cached_property
    def correlations(self) -> Floats:
        """Of each feature with each score."""
        covariances = self.loadings.copy()
        covariances[:, : self.n_rotated] @= self.between
        return np.clip(self._per_deviation(covariances), -1.0, 1.0)

    def _per_deviation(self, values: Floats) -> Floats:
        return values / np.where(self.deviations > 0, self.deviations, np.inf)[:, None]

    @cached_property
    def directions(self) -> Floats:
        """Features × axes: scores times their transpose give the centred and scaled rows."""
        if self.projector is not None and not self.n_rotated:
            return self.projector.weights
        return self.loadings / np.sqrt(self.score_variances)

    # With projection

    @property
    def mean(self) -> Floats:
        return _present(self.projector, "projection").mean

    @property
    def scale(self) -> Floats:
        return _present(self.projector, "projection").scale

    @property
    def weights(self) -> Floats:
        """Features × axes: centred and scaled rows times these are their scores."""
        return _present(self.projector, "projection").weights

    def standardise(self, rows: Floats) -> Floats:
        return _present(self.projector, "projection").standardise(rows)

    def project(self, rows: Floats) -> Floats:
        """Rows × axes: the scores of any rows of features."""
        return self.standardise(rows) @ self.weights

    def distances(self, rows: Floats) -> Floats:
        """T² and Q of any rows of features under all the principal axes, as two rows."""
        residuals = self.standardise(rows)
        scores = residuals @ self.weights
        residuals -= scores @ self.weights.T
        return np.array([(scores**2 / self.score_variances).sum(axis=1), np.einsum("ij,ij->i", residuals, residuals)])

    # With reconstruction

    def rebuild(self, scores: Floats, axes: list[int] | None = None) -> Floats:
        """Rows of features from their scores on these axes; by default on the leading ones."""
        projector = _present(self.projector if self.reconstructs else None, "reconstruction")
        directions = self.directions[:, : scores.shape[1]] if axes is None else self.directions[:, axes]
        return scores @ directions.T * projector.scale + projector.mean
