"""Straightening skewed amounts, whose long upper tail would pass for outliers or for a cluster."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask

# In log-likelihood. A column stays as it is unless the evidence is plain.
_LEAST_GAIN = 1.0


def straightened(values: Floats, ordinary: Ints | Mask) -> Floats:
    """Each column of amounts as it is, or its root or logarithm, whichever is most nearly normal in these rows."""
    result = values.copy()
    columns = np.flatnonzero((values.min(axis=0) >= 0) & (np.ptp(values[ordinary], axis=0) > 0))
    amounts = values[:, columns]
    amounts = amounts + np.where(amounts > 0, amounts, np.inf).min(axis=0) * (amounts.min(axis=0) == 0)
    # In units of the geometric mean, the likelihood of Box and Cox (1964) depends on the variance alone.
    amounts /= np.exp(np.log(amounts[ordinary]).mean(axis=0))
    forms = np.stack([amounts, 2 * np.sqrt(amounts), np.log(amounts)])
    judged = forms[:, ordinary]
    likelihoods = -judged.shape[1] / 2 * np.log(np.maximum(judged.var(axis=1), 1e-300))
    likelihoods[0] += _LEAST_GAIN
    # Trimmed rows hide some of the skew, so the root must earn its place against the logarithm too.
    likelihoods[2] += _LEAST_GAIN / 2
    best = likelihoods.argmax(axis=0)
    result[:, columns[best > 0]] = np.take_along_axis(forms, best[None, None], axis=0)[0][:, best > 0]
    return result
