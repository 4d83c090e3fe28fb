"""Whether a robust fit would flag rows that the ordinary fit hides."""

import numpy as np

from pcaviewer.base.arrays import Ints
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.numerics.robust import ASIDE_LEVEL, fewest_rows, robust_core
from pcaviewer.engine.numerics.subsample import Subsample

_FALSE_OFFERS = 0.01


def hidden_outliers(analysis: Analysis, sample: Subsample, progress: Progress = no_progress) -> Ints:
    """The table's rows, or none unless they are more than the robust fit would set aside by chance."""

    def find() -> Ints:
        from scipy.special import bdtrc

        n, k = len(sample.positions), analysis.model.k
        if (
            analysis.recipe.robust
            or not analysis.table.rows_are_samples
            or n < fewest_rows(k)
            or k > sample.values.shape[1]
        ):
            return np.empty(0, dtype=np.intp)
        core = robust_core(sample.values, sample.design, analysis.model.method, k, progress)
        aside = analysis.fitted.of_positions(sample.positions[~core.members])
        hidden: Ints = aside.rows[analysis.past_limits(aside) == 0]
        return hidden if len(hidden) > 1 and bdtrc(len(hidden) - 1, n, 2 * ASIDE_LEVEL) < _FALSE_OFFERS else hidden[:0]

    return analysis.preparation.data.once((hidden_outliers, analysis.fit_key, analysis.recipe.alpha), find)
