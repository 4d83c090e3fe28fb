"""Whether PC2 is only the bend of one gradient."""

import numpy as np

from pcaviewer.base.arrays import Ints, sample_positions
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.needs import meets
from pcaviewer.engine.numerics.arch import FEWEST_ROWS, is_arch

_MOST_ROWS, _MOST_CELLS, _FEWEST_VARIABLES, _AXES = 200, 2_000_000, 5, 4
_MANY_ZEROS, _NEAR_CEILING = 0.2, 0.9


def _share_little(analysis: Analysis, positions: Ints) -> bool:
    """Rows with nothing in common show as zeros among abundances, and as a ceiling among distances."""
    if analysis.table.square == "distances":
        distances = analysis.problem.matrix.take(positions)
        return bool((distances >= _NEAR_CEILING * distances.max()).mean() >= _MANY_ZEROS)
    measured = analysis.measured(analysis.preparation.rows[positions]).matrix.take(slice(None))
    return bool(not (measured < 0).any() and (measured == 0).mean() >= _MANY_ZEROS)


def has_arch(analysis: Analysis) -> bool:
    """Only abundances with many zeros are looked at: elsewhere a curve is as likely to be the finding itself."""

    def find() -> bool:
        model, p = analysis.model, len(analysis.preparation.variables)
        if not meets(analysis, ("scores", "samples")) or analysis.has_categories or p < _FEWEST_VARIABLES:
            return False
        if model.n_rows < FEWEST_ROWS or model.n_axes < 2:
            return False
        some = sample_positions(model.n_rows, min(_MOST_ROWS, max(_MOST_CELLS // p, FEWEST_ROWS)))
        if not _share_little(analysis, some):
            return False
        return is_arch(np.column_stack(analysis.fitted.of_positions(some).scores(range(min(_AXES, model.n_axes)))))

    return analysis.preparation.data.once((has_arch, analysis.model.method), find)
