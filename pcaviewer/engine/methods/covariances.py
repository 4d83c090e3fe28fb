"""Principal components of a matrix of correlations or covariances, without the rows behind it."""

import numpy as np

from pcaviewer.base.arrays import largest
from pcaviewer.base.language import listing, mark, say, tr, tr_n
from pcaviewer.base.notices import InputError, Progress, no_progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.numerics.decompose import signs
from pcaviewer.engine.numerics.normal_count import normal_count
from pcaviewer.engine.ordination.count import RealCount
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.ordination import Ordination, Solution
from pcaviewer.engine.ordination.problem import Problem
from pcaviewer.engine.ordination.request import Request

_ZERO = 1e-12
# Times √p: well above what printing correlations to two decimals can take from an eigenvalue.
_ROUNDING = 0.01


class OfCrossProducts(Method, frozen=True):
    """It decomposes the cross-products of its problem's moments."""

    def fit(self, problem: Problem, progress: Progress = no_progress, every_axis: bool = True) -> Ordination:
        moments, divisors = problem.moments, problem.moments.divisors(self.scale)
        assert moments.cross is not None
        values, vectors = np.linalg.eigh(moments.cross / np.outer(divisors, divisors))
        if values[0] < 0:
            _refuse_if_impossible(problem)
        kept = np.flatnonzero(values > _ZERO * values[-1])[::-1]
        weights = vectors[:, kept] * signs(vectors[:, kept])
        squares = moments.squares / divisors**2
        return self.ordination(problem, Solution(moments.mean, divisors, squares, np.sqrt(values[kept]), weights))

    def ordination(self, problem: Problem, solution: Solution) -> Ordination:
        return Ordination.of(solution, problem.moments.variance_divisor()).without_projection()


class CovariancePCA(OfCrossProducts, frozen=True):
    name = "matrix"
    takes_convention = False
    counted_by = mark("Their number was chosen by parallel analysis against normal tables (95th percentile).")

    @classmethod
    def suits(cls, request: Request) -> bool:
        return request.square in ("correlations", "covariances")

    def caption(self, n_rows: int, n_variables: int) -> str:
        return tr(
            "Principal component analysis of a given matrix of p = {p} variables (Hotelling 1933).", p=n_variables
        )

    @classmethod
    def count(cls, data: Dataset, scale: Scale, progress: Progress) -> RealCount:
        return normal_count(data, scale, progress)

    def count_in_words(self, data: Dataset, count: RealCount) -> list[str]:
        if data.cases is None:
            return [tr("The components are counted once the number of cases is known.")]
        if not count.noise_levels:
            return [tr("No component is judged: the matrix has too few or too many variables.")]
        found = tr_n(
            "{n} component is stronger than in random normal tables of this size (parallel analysis).",
            "{n} components are stronger than in random normal tables of this size (parallel analysis).",
            count.real,
        )
        return [found, tr("This assumes independent cases, and can miss a weak component beside a strong one.")]

    def design_in_words(self, data: Dataset) -> str:
        return tr("{n} cases, independent", n=f"{data.cases:,}") if data.cases else tr("an unknown number of cases")


def _refuse_if_impossible(problem: Problem) -> None:
    deviations = problem.moments.divisors("standard")
    values, vectors = np.linalg.eigh(problem.moments.covariance / np.outer(deviations, deviations))
    if values[0] > -_ROUNDING * np.sqrt(len(values)):
        return
    names = [problem.features.names[j] for j in largest(np.abs(vectors[:, 0]), 3)]
    raise InputError(
        say(
            "The matrix is not positive definite (smallest eigenvalue {value}): no data can have all these "
            "correlations at once. Look for a typing error or a wrong sign among {names}, or leave one of them out.",
            value=f"{values[0]:.2g}",
            names=listing(names),
        )
    )
