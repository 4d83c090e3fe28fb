"""Correspondence analysis of a cross table: a PCA of the rows' profiles, weighted by their totals."""

from collections.abc import Callable

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, mark, p_value, say, tr
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import row_numbers
from pcaviewer.engine.data.moments import Moments, Scale
from pcaviewer.engine.methods.pca import PCA
from pcaviewer.engine.numerics.chi_square import MOST_CELLS, ChiSquare, Obstacle, chi_square
from pcaviewer.engine.numerics.real_count import LEVEL
from pcaviewer.engine.ordination.count import RealCount
from pcaviewer.engine.ordination.method import FeaturePoints
from pcaviewer.engine.ordination.ordination import Ordination, Solution
from pcaviewer.engine.ordination.problem import Features, Problem
from pcaviewer.engine.ordination.request import Request

_WHY_NO_TEST: dict[Obstacle, str] = {
    "not counts": mark(
        "The cells look like shares or amounts, not counts, so there is no χ² test, and no axis is judged."
    ),
    "small counts": mark("The expected counts are too small for a χ² test, so no axis is judged."),
}


def _test(data: Dataset) -> ChiSquare:
    return data.once(ChiSquare, lambda: chi_square(data.matrix.take()))


def _test_in_words(data: Dataset) -> str:
    test = _test(data)
    if test.obstacle is not None:
        return tr(_WHY_NO_TEST[test.obstacle])
    assert test.p is not None
    figures = f"χ²({test.degrees}) = {test.chi2:,.1f}, {p_value(test.p)}"
    if test.p <= LEVEL:
        return tr("Rows and columns are associated ({figures}), if each case is counted once.", figures=figures)
    return tr("Rows and columns are not shown to be associated ({figures}).", figures=figures)


def _profiles(counts: Floats) -> Floats:
    """A row that is empty, or has a negative count, has none."""
    totals = counts.sum(axis=1, keepdims=True)
    return counts / np.where((totals > 0) & (counts >= 0).all(axis=1, keepdims=True), totals, np.nan)


def _row_totals(data: Dataset) -> Floats:
    """Refuses what cannot be a cross table."""
    if len(data.variables) < 2 or len(data.rows) * len(data.variables) > MOST_CELLS:
        raise InputError(
            say("A cross table needs at least two columns, and at most {most} cells.", most=f"{MOST_CELLS:,}")
        )
    counts = data.matrix.take()
    if (negative := counts < 0).any():
        text = say(
            "A count cannot be negative, but some are in {names} (rows {rows}). Correct them, or exclude those rows.",
            names=listing(data.table.names(data.variables[negative.any(axis=0)])),
            rows=row_numbers(data.rows[negative.any(axis=1)]),
        )
        raise InputError(text)
    if not (totals := counts.sum(axis=1)).all():
        text = say(
            "A row of a cross table needs at least one count, but these are empty: rows {rows}. Exclude them.",
            rows=row_numbers(data.rows[totals == 0]),
        )
        raise InputError(text)
    return np.asarray(totals)


class Correspondence(PCA, frozen=True):
    """The user chooses it, by the kind of the table."""

    name = "ca"
    heading = mark("Correspondence analysis of {file}")
    of_frequencies = counts_at_once = True
    takes_scaling = takes_convention = takes_design = False
    counted_by = mark("Their number was chosen by sequential χ² tests (Malinvaud 1964), at the 5 % level.")

    @classmethod
    def suits(cls, request: Request) -> bool:
        return request.as_cross_table

    @classmethod
    def refuse(cls, request: Request, count_rows: Callable[[], int]) -> None:
        if request.robust or request.names_a_design:
            raise InputError(say("A cross table takes no robust fit, and no subject, batch, time or weights."))
        super().refuse(request, count_rows)

    @classmethod
    def count(cls, data: Dataset, scale: Scale, progress: Progress) -> RealCount:
        return _test(data).count

    def count_in_words(self, data: Dataset, count: RealCount) -> list[str]:
        return [] if count.noise_levels else self.remarks(data)

    def remarks(self, data: Dataset) -> list[str]:
        return [_test_in_words(data)]

    def introduction(self, data: Dataset) -> tuple[str, str]:
        return tr("Rows and columns are mapped by their shares."), _test_in_words(data)

    def design_in_words(self, data: Dataset) -> str:
        return tr("Cross table with a total of {total}", total=f"{_test(data).total:,.0f}")

    def caption(self, n_rows: int, n_variables: int) -> str:
        return tr(
            "Correspondence analysis (Benzécri 1973; Greenacre 2017) of a cross table of {n} rows and {p} columns.",
            n=f"{n_rows:,}",
            p=f"{n_variables:,}",
        )

    def pose(self, data: Dataset) -> Problem:
        totals, features = _row_totals(data), replace(Features.one_each(data.names), encode=_profiles)
        return Problem(features.of(data.matrix), features, totals / totals.sum())

    def divisors(self, moments: Moments) -> Floats:
        """The mean profile is the columns' shares of the total."""
        return np.sqrt(moments.mean)

    def points(self, features: Features, ordination: Ordination) -> FeaturePoints:
        """The columns, in principal coordinates."""
        return FeaturePoints(np.arange(len(features.names)), ordination.loadings / ordination.scale[:, None])

    def ordination(self, problem: Problem, solution: Solution) -> Ordination:
        """A rebuilt profile would not be a row of counts."""
        return replace(Ordination.of(solution, problem.moments.mass), reconstructs=False)
