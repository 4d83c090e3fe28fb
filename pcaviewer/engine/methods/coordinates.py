"""Principal coordinates: of distances between prepared rows, or of a table that holds distances."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import listing, mark, say, sentences, tr
from pcaviewer.base.notices import InputError, Progress, no_progress, part_of
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import row_numbers
from pcaviewer.engine.numerics.distances import Distance, distances_between, principal_coordinates
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.ordination import Coordinates, Ordination
from pcaviewer.engine.ordination.problem import Features, Problem
from pcaviewer.engine.ordination.request import Request

MOST_ROWS = 5000
_TITLES: dict[Distance, str] = {
    "bray": mark("Bray–Curtis distances"),
    "jaccard": mark("Jaccard distances (on presence)"),
    "euclidean": mark("Euclidean distances"),
}


class _OfDistances(Method, frozen=True):
    name = "pcoa"
    heading = mark("Principal coordinates analysis of {file}")
    takes_scaling = False
    why_unjudged = mark("No axis is judged: the test of real components is for variables, not for distances.")

    @classmethod
    def refuse(cls, request: Request, count_rows: Callable[[], int]) -> None:
        if (count := count_rows()) > MOST_ROWS:
            raise InputError(
                say(
                    "Principal coordinates take at most {most} rows, and there are {count}. Analyse fewer rows, or use "
                    "no distance: for species, the Hellinger step takes any number of rows.",
                    most=f"{MOST_ROWS:,}",
                    count=f"{count:,}",
                )
            )
        if request.rotated or request.robust:
            raise InputError(say("Principal coordinates cannot be rotated or fitted robustly. Switch that off first."))
        super().refuse(request, count_rows)

    def introduction(self, data: Dataset) -> tuple[str, str]:
        keeps = tr("The map keeps the distances between the rows as well as it can.")
        lacks = tr("Nothing is scaled, and the axes are not tested against noise.")
        return tr("Principal coordinates"), sentences([keeps, lacks])

    def distances(self, problem: Problem, positions: Ints, progress: Progress = no_progress) -> Floats:
        raise NotImplementedError

    def fit(self, problem: Problem, progress: Progress = no_progress, every_axis: bool = True) -> Ordination:
        if problem.row_weights is not None:
            raise InputError(
                say("Principal coordinates count every row alike, so they cannot be combined with weights.")
            )
        distances = self.distances(problem, np.arange(problem.matrix.shape[0]), part_of(progress, 0, 0.5))
        if not distances.any():
            raise InputError(say("Every distance between the rows is 0, so there is nothing to analyse."))
        return self.placed(problem, principal_coordinates(distances, every_axis))


class RowDistances(_OfDistances, frozen=True):
    distance: Distance = "bray"

    @classmethod
    def suits(cls, request: Request) -> bool:
        return request.by_distance

    def caption(self, n_rows: int, n_variables: int) -> str:
        return tr(
            "Principal coordinates analysis (Gower 1966) of {distances} between n = {n} rows, on p = {p} unscaled "
            "variables.",
            distances=tr(_TITLES[self.distance]),
            n=f"{n_rows:,}",
            p=f"{n_variables:,}",
        )

    def pose(self, data: Dataset) -> Problem:
        if data.table.square is not None or any(data.table.columns[j].numbers is None for j in data.variables):
            raise InputError(say("A distance can be chosen only for rows of numbers."))
        if self.distance != "euclidean":
            _require_amounts(data)
        return super().pose(data)

    def distances(self, problem: Problem, positions: Ints, progress: Progress = no_progress) -> Floats:
        return distances_between(problem.matrix.take(positions), self.distance, progress)

    def placed(self, problem: Problem, coordinates: Coordinates) -> Ordination:
        moments, axes = problem.moments, coordinates.scores / np.linalg.norm(coordinates.scores, axis=0)
        products = sum((block - moments.mean).T @ axes[span] for span, block in problem.matrix.blocks())
        correlations = products / np.where(moments.constant, np.inf, np.sqrt(moments.squares))[:, None]
        return super().placed(problem, coordinates).with_correlations(correlations)


def _require_amounts(data: Dataset) -> None:
    if len(negative := data.variables[data.survey().low < 0]):
        raise InputError(
            say(
                "This distance is for amounts, but there are negative values in {names}. Leave out those columns "
                "or the step that made them negative, or choose the Euclidean distance.",
                names=listing(data.table.names(negative)),
            )
        )
    if len(empty := data.rows[np.concatenate([~block.any(axis=1) for _, block in data.matrix.blocks()])]):
        raise InputError(
            say(
                "This distance needs something in every row, but these hold only zeros: {rows}. Exclude them.",
                rows=row_numbers(empty),
            )
        )


class GivenDistances(_OfDistances, frozen=True):
    @classmethod
    def suits(cls, request: Request) -> bool:
        return request.square == "distances"

    def caption(self, n_rows: int, n_variables: int) -> str:
        return tr(
            "Principal coordinates analysis (Gower 1966) of given distances between n = {n} rows.", n=f"{n_rows:,}"
        )

    def pose(self, data: Dataset) -> Problem:
        """A row that is left out takes its column with it."""
        place_of = {data.table.columns[column].slot: at for at, column in enumerate(data.variables.tolist())}
        if lacking := [row for row in data.rows.tolist() if row not in place_of]:
            raise InputError(
                say(
                    "In a table of distances each row needs its column, but these have lost theirs: {rows}. "
                    "To leave out a sample, exclude its row.",
                    rows=row_numbers(lacking),
                )
            )
        places = np.array([place_of[row] for row in data.rows.tolist()])
        features = Features(tuple(data.names[at] for at in places), places, partial(np.take, indices=places, axis=1))
        square = (matrix := features.of(data.matrix)).take()
        if square.min() < 0 or square.diagonal().any() or not np.allclose(square, square.T, atol=0):
            raise InputError(
                say(
                    "After the steps, the values are no distances: they must be symmetric, not negative, and 0 on "
                    "the diagonal. Remove the steps."
                )
            )
        return Problem(matrix, features)

    def distances(self, problem: Problem, positions: Ints, progress: Progress = no_progress) -> Floats:
        return problem.matrix.take(positions)[:, positions]
