"""Principal components of the polychoric correlations of ratings."""

from collections.abc import Callable

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import listing, mark, say, tr
from pcaviewer.base.notices import InputError, Notice, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Moments
from pcaviewer.engine.methods.covariances import OfCrossProducts
from pcaviewer.engine.numerics.polychoric import GAP, polychoric, positive_definite
from pcaviewer.engine.ordination.ordination import Ordination, Solution
from pcaviewer.engine.ordination.problem import Problem
from pcaviewer.engine.ordination.request import Request

MOST_ANSWERS, MOST_VARIABLES, MOST_CELLS = 11, 200, 20_000_000


class Polychoric(OfCrossProducts, frozen=True):
    name = "polychoric"
    why_unjudged = mark("No component is judged: the tests are for Pearson’s correlations.")
    about_kept = mark("They were counted on Pearson’s correlations.")

    @classmethod
    def suits(cls, request: Request) -> bool:
        return request.polychoric

    @classmethod
    def refuse(cls, request: Request, count_rows: Callable[[], int]) -> None:
        if request.robust:
            raise InputError(say("A robust fit cannot use polychoric correlations. Switch one of them off."))

    def caption(self, n_rows: int, n_variables: int) -> str:
        return tr(
            "Principal component analysis of the polychoric correlations (two-step estimates; Olsson 1979) of "
            "n = {n} rows and p = {p} variables.",
            n=f"{n_rows:,}",
            p=n_variables,
        )

    def pose(self, data: Dataset) -> Problem:
        n, p = data.matrix.shape
        if not 2 <= p <= min(MOST_VARIABLES, n - 1) or n * p > MOST_CELLS:
            raise InputError(
                say(
                    "Polychoric correlations need 2 to {most} variables, more rows than variables, and at most "
                    "{cells} cells.",
                    most=MOST_VARIABLES,
                    cells=f"{MOST_CELLS:,}",
                )
            )
        problem = super().pose(data)
        moments, spread = problem.moments, np.sqrt(problem.moments.squares)
        cross = positive_definite(estimates(data)) * np.outer(spread, spread)
        return replace(problem, known_moments=replace(moments, cross=cross))

    def notices(self, data: Dataset) -> list[Notice]:
        least = np.linalg.eigvalsh(estimates(data))[0]
        text = say(
            "The polychoric correlations were not positive definite, and were adjusted to be so (smallest eigenvalue "
            "{value}).",
            value=f"{least:.2g}",
        )
        return [Notice("made-positive-definite", text, "warning")] if least <= 0 else []

    def ordination(self, problem: Problem, solution: Solution) -> Ordination:
        """A score is the weighted sum of a row's answers, stretched to the variance that its eigenvalue states."""
        found, moments = super().ordination(problem, solution), problem.moments
        scores: Floats = (problem.matrix.take() - moments.mean) / solution.scale @ solution.weights
        squares = Moments.of_block(scores, False, problem.row_weights).squares
        return replace(found, coordinates=scores * solution.singular_values / np.sqrt(np.maximum(squares, 1e-300)))


def estimates(data: Dataset) -> Floats:
    """Before they are made positive definite."""
    return data.once(polychoric, lambda: polychoric(_answers(data), data.weights))


def _answers(data: Dataset) -> Ints:
    """Variables × rows. A cell that was filled in is no answer."""
    values, codes, too_many = data.matrix.take(), np.full(data.matrix.shape[::-1], GAP, dtype=np.int16), []
    for j, column in enumerate(data.variables.tolist()):
        no_progress(0)
        given = ~np.isnan(data.table.numbers(column)[data.rows])
        levels, codes[j, given] = np.unique(values[given, j], return_inverse=True)
        too_many += [data.names[j]] * (not 2 <= len(levels) <= MOST_ANSWERS)
    if too_many:
        raise InputError(
            say(
                "Polychoric correlations are for ratings with 2 to {most} different answers. Leave out: {names}.",
                most=MOST_ANSWERS,
                names=listing(too_many),
            )
        )
    return codes
