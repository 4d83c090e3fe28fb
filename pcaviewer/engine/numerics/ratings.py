"""Random tables of ratings: normal variables of k factors, each given its item's own answers by rank.

Items that pile up at the same end correlate more than others, which alone looks like a further factor. These tables
have that too (Ruscio and Roche 2012).
"""

import math

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.notices import no_progress
from pcaviewer.engine.numerics.resampler import Resampler

_WIDEST_SCALE, _FEWEST_ROWS = 10, 30
_TERMS, _HALVINGS, _FACTOR_ROUNDS = 24, 13, 50


def are_ratings(values: Floats) -> bool:
    """Mostly whole numbers on a short scale, which yes and no are too. A gap may hold its column's mean."""
    if len(values) < max(_FEWEST_ROWS, values.shape[1]):
        return False
    whole = (values == np.round(values)).mean(axis=0) >= 0.5
    return bool((whole & (np.ptp(values, axis=0) <= _WIDEST_SCALE)).mean() >= 0.5)


def latent_correlations(unit: Floats) -> Floats:
    """Those of normal variables that, cut as the items are, would correlate as these centred unit columns do.

    The correlation after cutting is a power series in the one before, with Hermite coefficients (Mehler's formula).
    """
    from scipy.special import ndtri

    n, ordered = len(unit), np.sort(unit, axis=0)
    cuts, steps = ndtri(np.arange(1, n) / n), np.diff(ordered, axis=0) * math.sqrt(n)
    hermite = [np.zeros(n - 1), np.exp(-(cuts**2) / 2) / math.sqrt(2 * math.pi)]
    for degree in range(1, _TERMS):
        hermite.append((cuts * hermite[-1] - math.sqrt(degree - 1) * hermite[-2]) / math.sqrt(degree))
    coefficients = np.array(hermite[1:]) @ steps / np.sqrt(np.arange(1, _TERMS + 1))[:, None]
    observed = unit.T @ unit
    latent = np.zeros_like(observed)
    for halving in range(1, _HALVINGS + 1):
        implied = np.zeros_like(observed)
        for term in coefficients[::-1]:
            implied = (implied + np.outer(term, term)) * latent
        latent += np.sign(observed - implied) / 2**halving
    np.fill_diagonal(latent, 1)
    return latent


def _loadings(correlations: Floats, k: int) -> Floats:
    """By iterated principal axes, which need no positive definite matrix."""
    reduced, loadings = correlations.copy(), np.zeros((len(correlations), 0))
    shared = np.full(len(correlations), 0.5)
    for _ in range(_FACTOR_ROUNDS if k else 0):
        no_progress(0)
        np.fill_diagonal(reduced, shared)
        variances, axes = np.linalg.eigh(reduced)
        loadings = axes[:, -k:] * np.sqrt(np.maximum(variances[-k:], 0))
        before, shared = shared, np.minimum((loadings**2).sum(axis=1), 1)
        if np.abs(shared - before).max() < 1e-3:
            break
    return loadings


class RatingTables(Struct, frozen=True, eq=False):
    answers: Floats
    """Items × rows, each item's prepared values in rising order."""
    loadings: Floats
    resampler: Resampler

    @staticmethod
    def like(prepared: Floats, latent: Floats, k: int, resampler: Resampler) -> "RatingTables":
        return RatingTables(np.sort(prepared.T, axis=1), _loadings(latent, k), resampler)

    def draw(self, count: int) -> Floats:
        p, k = self.loadings.shape
        unique = np.sqrt(np.maximum(1 - (self.loadings**2).sum(axis=1, keepdims=True), 1e-3))
        tables = self.loadings @ self.resampler.normal(count, k) + unique * self.resampler.normal(count, p)
        np.put_along_axis(tables, tables.argsort(axis=2), self.answers[None], axis=2)
        return np.asarray(tables.swapaxes(1, 2))
