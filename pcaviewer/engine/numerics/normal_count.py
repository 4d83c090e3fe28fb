"""The count of components where only their covariances and the number of cases are known."""

import numpy as np

from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.numerics.parallel import normal_levels
from pcaviewer.engine.ordination.count import RealCount

MOST_VARIABLES = 1000


def normal_count(data: Dataset, scale: Scale, progress: Progress) -> RealCount:
    """By parallel analysis against normal tables (Horn 1965)."""
    if data.cases is None or not 2 <= len(data.variables) <= MOST_VARIABLES:
        return RealCount(0, ())
    moments, divisors = data.moments(), data.moments().divisors(scale)
    values, levels = (
        np.linalg.eigvalsh(moments.covariance / np.outer(divisors, divisors))[::-1],
        normal_levels(moments, scale, progress),
    )
    ratios = levels / np.maximum(values[: len(levels)] / values.sum(), 1e-12)
    real = int(np.logical_and.accumulate(ratios < 1).sum())
    return RealCount(real, tuple(ratios[: real + 1].tolist()))
