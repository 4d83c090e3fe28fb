"""What every method of ordination can do."""

from typing import ClassVar

from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import mark, tr
from pcaviewer.base.notices import Notice, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Convention, Scale
from pcaviewer.engine.ordination.ordination import Coordinates, Ordination, Solution
from pcaviewer.engine.ordination.problem import Features, Problem


class Method(Struct, frozen=True):
    """Its fields are all that a fit depends on beside the data, so equal methods can share their results."""

    name: ClassVar[str]
    """As projects store it."""
    heading: ClassVar[str] = mark("Principal component analysis of {file}")

    scale: Scale = "standard"
    convention: Convention = "r"

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        """Whether the data calls for this method."""
        raise NotImplementedError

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

    def placed(self, problem: Problem, coordinates: Coordinates) -> Ordination:
        """From the arrays that a project stores of an ordination that has coordinates."""
        return Ordination.of_coordinates(coordinates, len(coordinates.scores) - (self.convention != "factominer"))

    def ordination(self, problem: Problem, solution: Solution) -> Ordination:
        """From the arrays that a project stores."""
        return Ordination.of(solution, problem.moments.variance_divisor(self.convention == "factominer"))
