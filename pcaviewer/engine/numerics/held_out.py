"""How far rows lie from a fit that they had no part in, and the limits that follow from that."""

import math
from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.moments import Convention
from pcaviewer.engine.numerics.resampler import Resampler
from pcaviewer.engine.numerics.subsample import MOST_ROWS
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.ordination import Ordination
from pcaviewer.engine.ordination.problem import Problem

_LEAVE_ONE_OUT_UP_TO, _FOLDS, _FEWEST_FOLDS = 100, 20, 5
_FEWEST_UNITS = 3
# The cells that all the folds together may go through.
_FOLD_CELLS = 40_000_000
_LONGEST_SHORT_SIDE, _MOST_CELLS = 800, 8_000_000
# From cross-products, an eigenvalue below this share of the largest is rounding.
_NEGLIGIBLE = 1e-13


class Limits(NamedTuple):
    t2: float | None
    q: float | None

    def passed(self, t2: Floats, q: Floats) -> Ints:
        """For each row: 1 if it is past the T² limit, plus 2 if it is past the Q limit."""
        return (t2 > (self.t2 or np.inf)) + 2 * (q > (self.q or np.inf))


def refit_for_distances(values: Floats, method: Method, k: int, weights: Floats | None = None) -> Ordination:
    """Without the axes that are only rounding, since T² divides by their variances."""
    fit = method.refit(Problem.of_array(values, weights), k)
    return fit.leading(int((fit.score_variances > _NEGLIGIBLE * fit.score_variances[0]).sum()))


def held_out_distances(values: Floats, design: Design, method: Method, k: int, progress: Progress) -> Floats:
    """T² and Q of each row under a fit without its unit, or, where there are too few units, without itself."""
    n, weights = len(values), design.weights
    design = design if design.n_units >= _FEWEST_UNITS else Design(n)
    affordable = max(_FOLD_CELLS // (values.size + min(values.shape) ** 3 // 50), _FEWEST_FOLDS)
    count = min(n if n <= _LEAVE_ONE_OUT_UP_TO else _FOLDS, affordable, design.n_units)
    folds, distances = Resampler(design).folds(count), np.empty((2, n))
    for fold in range(count):
        progress(fold / count)
        held = folds == fold
        fit = refit_for_distances(values[~held], method, k, None if weights is None else weights[~held])
        distances[:, held] = fit.distances(values[held])
    return distances


def new_row_t2_limit(n: float, k: int, convention: Convention, alpha: float) -> float | None:
    """After Tracy, Young and Mason (1992)."""
    if n <= k:
        return None
    divisor = n if convention == "factominer" else n - 1
    return k * (n + 1) * divisor / (n * (n - k)) * f_quantile(1 - alpha, k, n - k)


def rows_to_refit(n: int, p: int) -> Ints:
    """Q depends on every variable, so only rows can be left out of a large table."""
    most = min(MOST_ROWS if p <= _LONGEST_SHORT_SIDE else _LONGEST_SHORT_SIDE, max(_MOST_CELLS // p, 50))
    return sample_positions(n, most)


def box_limit(q: Floats, alpha: float, weights: Floats | None = None) -> float:
    """The quantile of the weighted χ² that has the mean and the variance of these distances."""
    from scipy.special import chdtri

    mean = float(np.average(q, weights=weights))
    relative = float(np.cov(q / mean, aweights=weights))
    return mean * relative / 2 * float(chdtri(2 / relative, alpha)) if relative > 1e-12 else mean * (1 + 1e-6)


def f_quantile(level: float, numerator: int, denominator: float) -> float:
    if numerator == 2:
        # This case has a closed form, which spares every plot of two components the import of scipy.
        return denominator / 2 * math.expm1(-2 / denominator * math.log1p(-level))
    from scipy.special import fdtri

    return float(fdtri(numerator, denominator, level))
