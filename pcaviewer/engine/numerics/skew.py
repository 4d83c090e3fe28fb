"""Straightening skewed amounts, whose long upper tail would pass for outliers or for a cluster."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints

# How many columns' worth of trust each form starts with: as it is, root, logarithm.
_TRUST = np.array([3.0, 0.1, 0.5])
# In log-likelihood. Leaving out the far rows hides some skew, which would favour the root over the logarithm.
_HANDICAP = np.array([[0.0], [0.5], [0.0]])
_ROUNDS = 20


def straightened(values: Floats, ordinary: Ints, groups: Ints | None = None) -> Floats:
    """Each column of amounts as it is, or its root or logarithm, whichever is most nearly normal in these rows.

    `groups` has a code for each of them, so that a small group of high values is not taken for skew.
    """
    result = values.copy()
    columns = np.flatnonzero((values.min(axis=0) >= 0) & (np.ptp(values[ordinary], axis=0) > 0))
    amounts = values[:, columns]
    amounts = amounts + np.where(amounts > 0, amounts, np.inf).min(axis=0) * (amounts.min(axis=0) == 0)
    # In units of the geometric mean, the likelihood of Box and Cox (1964) depends on the variance alone.
    amounts /= np.exp(np.log(amounts[ordinary]).mean(axis=0))
    forms = np.stack([amounts, 2 * np.sqrt(amounts), np.log(amounts)])
    judged = forms[:, ordinary]
    for code in [] if groups is None else np.unique(groups):
        judged[:, groups == code] -= judged[:, groups == code].mean(axis=1, keepdims=True)
    best = _likeliest(-judged.shape[1] / 2 * np.log(np.maximum(judged.var(axis=1), 1e-300)) - _HANDICAP)
    result[:, columns[best > 0]] = np.take_along_axis(forms, best[None, None], axis=0)[0][:, best > 0]
    return result


def _likeliest(log_likelihoods: Floats) -> Ints:
    """Of forms × columns. A few rows say little about one column, so it leans to the form that the others take."""
    likelihoods, shares = np.exp(log_likelihoods - log_likelihoods.max(axis=0)), _TRUST
    for _ in range(_ROUNDS):
        belief = likelihoods * shares[:, None]
        shares = _TRUST + (belief / belief.sum(axis=0)).sum(axis=1)
    return np.asarray(belief.argmax(axis=0))
