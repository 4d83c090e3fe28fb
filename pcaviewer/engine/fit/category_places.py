"""Where the categories of an analysis lie, and how closely each variable goes with each axis."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.ordination.ordination import Ordination


def category_centres(analysis: Analysis, ordination: Ordination) -> Floats:
    """Categories × axes: the mean score of each one's rows."""
    return analysis.model.method.points(analysis.model.features, ordination).places


def variable_strengths(analysis: Analysis, ordination: Ordination) -> Floats:
    """Variables × axes: the share of each axis's variance that a variable accounts for (η², or r² for numbers)."""
    features, parts = analysis.model.features, ordination.correlations**2
    parts[features.categories] *= 1 - ordination.mean[features.categories, None]
    strengths = np.zeros((features.variables.max() + 1, parts.shape[1]))
    np.add.at(strengths, features.variables, parts)
    return strengths
