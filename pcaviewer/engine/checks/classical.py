"""The classical rules for how many components to keep, which papers cite."""

import numpy as np

from pcaviewer.engine.fit.model import Model


def kaiser(model: Model) -> int:
    """Eigenvalues above the mean of all p, which is 1 for standardised data."""
    return int((model.principal.shares > (1 + 1e-12) / len(model.variables)).sum())


def generalised_cross_validation(model: Model, n: int) -> int:
    """Josse and Husson's (2012) approximation to leaving out one cell at a time: the first minimum of the error."""
    p = len(model.variables)
    kept = np.arange(max(min(model.rank, n - 2, p - 1), 0) + 1)
    left = np.append(np.cumsum(model.principal.shares[::-1])[::-1], 0.0)[kept]
    errors = left / ((n - 1.0 - kept) * (p - kept)) ** 2
    rises = np.diff(errors) > 0
    return int(rises.argmax()) if rises.any() else int(kept[-1])
