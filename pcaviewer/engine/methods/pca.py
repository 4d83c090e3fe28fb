"""Principal component analysis, of rows with or without weights."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.moments import Moments
from pcaviewer.engine.numerics.decompose import decompose
from pcaviewer.engine.numerics.subsample import leading_axes
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.ordination import Ordination, Solution
from pcaviewer.engine.ordination.problem import Problem
from pcaviewer.engine.ordination.request import Request


class PCA(Method, frozen=True):
    name = "pca"

    @classmethod
    def suits(cls, request: Request) -> bool:
        return True

    def divisors(self, moments: Moments) -> Floats:
        """What each centred feature is divided by."""
        return moments.divisors(self.scale, self.convention)

    def fit(self, problem: Problem, progress: Progress = no_progress, every_axis: bool = True) -> Ordination:
        moments = problem.moments
        divisors = self.divisors(moments)
        found = decompose(problem.matrix, moments, divisors, progress, every_axis, problem.row_weights)
        squares = moments.squares / divisors**2
        return self.ordination(problem, Solution(moments.mean, divisors, squares, found.singular_values, found.weights))

    def refit(self, problem: Problem, count: int) -> Ordination:
        problem, centred = problem.centred()
        moments = problem.moments
        divisors = self.divisors(moments)
        centred /= divisors
        axes, squares = leading_axes(centred, min(count, moments.count - 1))
        spread = np.where(moments.constant, 0.0, moments.squares / divisors**2)
        solution = Solution(moments.mean, divisors, spread, np.sqrt(squares), axes)
        return self.ordination(problem, solution)
