"""A reweighted robust fit of the mean and the covariance, from several starts (after Cerioli 2010).

Nothing in it is random, so the order of the rows does not matter.
"""

import numpy as np

from pcaviewer.base.arrays import Floats, Mask
from pcaviewer.engine.numerics.subsample import leading_axes

ROWS_PER_VARIABLE = 5
_START_SHARE, _STARTING_AXES, _ROUNDS = 0.7, 3, 12
_READMIT_LEVEL, _FAR_LEVEL, _MOST_LEFT_OUT = 0.0025, 0.0005, 1 / 3
# Of robustly standardised values: a direction with less variance is an exact relation, or its rounding.
_FLAT = 1e-5
_NORMAL_MAD = 1.4826


def spread(values: Floats) -> Floats:
    """From the median deviation, or where most values are equal from the standard one."""
    typical = _NORMAL_MAD * np.median(np.abs(values - np.median(values, axis=0)), axis=0)
    return np.asarray(np.where(typical > 0, typical, np.maximum(values.std(axis=0), 1e-150)))


def standardised(values: Floats) -> Floats:
    return np.asarray((values - np.median(values, axis=0)) / spread(values))


def chances(values: Floats, core: Mask) -> tuple[Floats, int]:
    """For each row, how often a normal one lies as far from the core, and in how many dimensions."""
    from scipy.special import betainc

    size, away = int(core.sum()), values - values[core].mean(axis=0)
    variances, axes = np.linalg.eigh(away[core].T @ away[core] / (size - 1))
    width = max(int((variances > _FLAT).sum()), 1)
    squares = (away @ axes) ** 2 @ (1 / np.maximum(variances, _FLAT))
    # A member's distance follows a beta distribution, and that of any other row an F distribution.
    inside = np.maximum(1 - squares * size / (size - 1) ** 2, 0)
    outside = 1 / (1 + squares * size / (size**2 - 1))
    return betainc(np.maximum(size - width - core, 1) / 2, width / 2, np.where(core, inside, outside)), width


def agreeing_rows(values: Floats) -> Mask:
    """Of standardised values. A tight cluster draws a fit to itself, so the fit that exposes most rows is taken."""
    cores = [_settled(values, start <= np.quantile(start, _START_SHARE)) for start in _starts(values)]
    majorities = [core for core in cores if core.mean() >= 1 - _MOST_LEFT_OUT]
    return max(
        majorities or [max(cores, key=np.count_nonzero)],
        key=lambda core: np.count_nonzero(chances(values, core)[0] < _FAR_LEVEL),
    )


def _starts(values: Floats) -> list[Floats]:
    """Each ranks the rows: from the middle outwards, or from either end of a leading axis, where a cluster lies."""
    lengths = np.linalg.norm(values, axis=1)
    drawn_in = values / np.maximum(lengths / max(float(np.quantile(lengths, 0.9)), 1e-150), 1)[:, None]
    scores = drawn_in @ leading_axes(drawn_in - drawn_in.mean(axis=0), _STARTING_AXES)[0]
    ends = [*scores.T, *-scores.T]
    # The sign of an axis is arbitrary, so it must not decide a tie.
    return [lengths, *sorted(ends, key=lambda end: -float((end**3).sum()))]


def _settled(values: Floats, core: Mask) -> Mask:
    for _ in range(_ROUNDS):
        agreeing = chances(values, core)[0] > _READMIT_LEVEL
        if (agreeing == core).all() or 2 * agreeing.sum() <= len(core):
            break
        core = agreeing
    return core
