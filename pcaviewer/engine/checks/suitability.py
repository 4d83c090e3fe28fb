"""Whether variables share enough to be factored: Kaiser's measure of sampling adequacy (KMO), and Bartlett's test."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import Text, say
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Moments

MOST_VARIABLES = 2000
_SINGULAR = 1e-10


class Suitability(Struct, frozen=True, eq=False):
    kmo: float
    by_variable: Floats
    chi2: float
    degrees: int
    p: float


def covariances(data: Dataset, variables: Ints) -> Floats:
    moments = data.moments()
    if moments.cross is not None:
        return np.asarray(moments.cross[np.ix_(variables, variables)] / moments.variance_divisor())
    return Moments.of(data.matrix.select_columns(variables), with_cross=True, weights=data.weights).covariance


def correlations(data: Dataset, variables: Ints) -> Floats:
    covariance = covariances(data, variables)
    spread = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), np.inf))
    return np.asarray(covariance / np.outer(spread, spread))


def suitability(data: Dataset) -> Suitability | Text:
    """Or why it has no value."""
    return data.once(Suitability, lambda: _suitability(data))


def _suitability(data: Dataset) -> Suitability | Text:
    from scipy.special import chdtrc

    n, p = data.moments().effective_count, len(data.variables)
    if data.design.position is not None:
        return say("KMO and Bartlett’s test are not given: neighbouring pixels are not independent.")
    if data.table.holds_covariances and data.cases is None:
        return say("KMO and Bartlett’s test are given once the number of cases is known.")
    if p < 2 or n <= p:
        return say(
            "KMO and Bartlett’s test have no value: they need at least two variables, and more rows than variables."
        )
    if p > MOST_VARIABLES:
        return say(
            "KMO and Bartlett’s test are not worked out for more than {most} variables.", most=f"{MOST_VARIABLES:,}"
        )
    matrix = correlations(data, np.arange(p))
    values, vectors = np.linalg.eigh(matrix)
    if values[0] < _SINGULAR * values[-1]:
        return say(
            "KMO and Bartlett’s test have no value: some variables follow exactly from the others, as after "
            "normalising."
        )
    inverse = vectors / values @ vectors.T
    plain, partial = (
        (square**2).sum(axis=0) - 1
        for square in (matrix, inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal())))
    )
    if plain.min() < 1e-14:
        return say("KMO and Bartlett’s test have no value: some variables correlate with no other at all.")
    chi2, degrees = -(n - 1 - (2 * p + 5) / 6) * float(np.log(values).sum()), p * (p - 1) // 2
    return Suitability(
        float(plain.sum() / (plain + partial).sum()),
        plain / (plain + partial),
        chi2,
        degrees,
        float(chdtrc(degrees, chi2)),
    )
