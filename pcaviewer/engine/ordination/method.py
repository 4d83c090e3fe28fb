"""What every method of ordination can do."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import mark, say, tr
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Convention, Scale
from pcaviewer.engine.ordination.count import RealCount
from pcaviewer.engine.ordination.ordination import Coordinates, Ordination, Solution
from pcaviewer.engine.ordination.problem import Features, Problem
from pcaviewer.engine.ordination.request import Request


class FeaturePoints(Struct, frozen=True, eq=False):
    """The features that are points among the rows, where others are arrows."""

    features: Ints
    places: Floats
    """Features × axes."""


class Method(Struct, frozen=True):
    """Its fields are all that a fit depends on beside the data, so equal methods can share their results."""

    name: ClassVar[str]
    """As projects store it."""
    heading: ClassVar[str] = mark("Principal component analysis of {file}")
    of_frequencies: ClassVar[bool] = False
    """Frequencies have a scaling and a divisor of their own, and are never normal."""
    takes_scaling: ClassVar[bool] = True
    takes_convention: ClassVar[bool] = True
    takes_design: ClassVar[bool] = True
    counted_by: ClassVar[str] = ""
    """For the methods paragraph, where `count` replaces the usual test."""
    counts_at_once: ClassVar[bool] = False
    """Whether captions quote the count's test, and so cannot wait for it."""
    most_counted_rows: ClassVar[int | None] = None
    why_unjudged: ClassVar[str] = ""
    """Where no axis ever gets a verdict."""
    about_kept: ClassVar[str] = ""
    """For the methods paragraph, where the axes to keep were counted on something else."""

    scale: Scale = "standard"
    convention: Convention = "r"

    @classmethod
    def suits(cls, request: Request) -> bool:
        raise NotImplementedError

    @classmethod
    def refuse(cls, request: Request, count_rows: Callable[[], int]) -> None:
        """Raises for what the method cannot do, before any work is done."""
        if request.polychoric:
            raise InputError(say("Polychoric correlations are for a PCA of ratings. Choose Pearson’s first."))

    @classmethod
    def count(cls, data: Dataset, scale: Scale, progress: Progress) -> RealCount | None:
        """The real axes. None leaves them to the usual test for rows of numbers."""
        return None

    def count_in_words(self, data: Dataset, count: RealCount) -> list[str]:
        """In place of the usual sentences, such as why there is no count."""
        return []

    def remarks(self, data: Dataset) -> list[str]:
        """What every caption adds about the data as a whole."""
        return []

    def introduction(self, data: Dataset) -> tuple[str, str] | None:
        """A title and a text that stand in for the advice on scaling, where there is none to choose."""
        return None

    def design_in_words(self, data: Dataset) -> str | None:
        """Where the rows of the table are not the cases."""
        return None

    def caption(self, n_rows: int, n_variables: int) -> str:
        """What the analysis is, with its reference."""
        return tr(
            "Principal component analysis of n = {n} rows and p = {p} variables.", n=f"{n_rows:,}", p=f"{n_variables:,}"
        )

    def notices(self, data: Dataset) -> list[Notice]:
        """For the receipt: what posing the problem had to change."""
        return []

    def pose(self, data: Dataset) -> Problem:
        """The problem that prepared data stands for. By default each variable is a feature."""
        return Problem(data.matrix, Features.one_each(data.names), data.weights, data.moments())

    def problem_of(self, data: Dataset) -> Problem:
        """Kept for as long as the data. Rows that the method does not weigh take the design's weights."""

        def weighted() -> Problem:
            problem = self.pose(data)
            if problem.row_weights is not None or data.weights is None:
                return problem
            return replace(problem, row_weights=data.weights, known_moments=None)

        return data.once((Problem, self), weighted)

    def fit(self, problem: Problem, progress: Progress = no_progress, every_axis: bool = True) -> Ordination:
        """To full precision. Without `every_axis`, a very large problem may get its leading axes alone."""
        raise NotImplementedError

    def refit(self, problem: Problem, count: int) -> Ordination:
        """At most `count` axes of a problem in memory, with any signs. Checks call it often, and need few digits."""
        raise NotImplementedError

    def distances(self, problem: Problem, positions: Ints, progress: Progress = no_progress) -> Floats | None:
        """Between these rows. None where they are the plain ones between the centred and scaled features."""
        return None

    def points(self, features: Features, ordination: Ordination) -> FeaturePoints:
        return FeaturePoints(np.arange(0), np.empty((0, ordination.n_axes)))

    def placed(self, problem: Problem, coordinates: Coordinates) -> Ordination:
        """From the arrays that a project stores of an ordination that has coordinates."""
        return Ordination.of_coordinates(coordinates, len(coordinates.scores) - (self.convention != "factominer"))

    def ordination(self, problem: Problem, solution: Solution) -> Ordination:
        """From the arrays that a project stores."""
        return Ordination.of(solution, problem.moments.variance_divisor(self.convention == "factominer"))
