"""Correspondence analysis of a cross table: a PCA of the rows' profiles, weighted by their totals."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, mark, say, tr
from pcaviewer.base.notices import InputError
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import row_numbers
from pcaviewer.engine.data.moments import Moments
from pcaviewer.engine.methods.pca import PCA
from pcaviewer.engine.numerics.chi_square import MOST_CELLS
from pcaviewer.engine.ordination.ordination import Ordination, Solution
from pcaviewer.engine.ordination.problem import Features, Problem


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
    """The user chooses it, by the kind of the table. Scaling and convention play no part."""

    name = "ca"
    heading = mark("Correspondence analysis of {file}")

    @classmethod
    def suits(cls, data: Dataset) -> bool:
        return False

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

    def ordination(self, problem: Problem, solution: Solution) -> Ordination:
        """A rebuilt profile would not be a row of counts."""
        return replace(Ordination.of(solution, problem.moments.mass), reconstructs=False)
