"""What sets a selection of rows apart from the others."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis


class Contrast(Struct, frozen=True, eq=False):
    count: int
    inside: Floats
    outside: Floats
    """The two means, in original units."""
    difference: Floats
    """Of the values that were analysed, in their standard deviations over all fitted rows."""


def contrast(analysis: Analysis, selection: Mask) -> Contrast | None:
    """The selected rows, fitted or not, against the other fitted ones. None if either side is empty."""
    fitted, moments = analysis.fitted, analysis.problem.moments
    inside = [
        rows.of_positions(np.flatnonzero(selection[rows.rows])) for rows in filter(None, (fitted, analysis.excluded))
    ]
    count, rest = sum(len(rows.rows) for rows in inside), fitted.rows[~selection[fitted.rows]]
    if not count or not len(rest):
        return None
    weights = analysis.weights_of(analysis.table.every_row)
    sums = [
        sum(weights[rows.rows[span]] @ (block - moments.mean) for span, block in rows.matrix.blocks())
        for rows in inside
    ]
    chosen = np.sort(np.concatenate([rows.rows for rows in inside]))
    # The fitted rows' deviations add up to zero, so those of the rest are known.
    difference = sum(sums) / weights[chosen].sum() + sums[0] / weights[rest].sum()
    difference /= np.where(moments.constant, np.inf, moments.deviations())
    inner, outer = (_measured_means(analysis, rows, weights) for rows in (chosen, rest))
    return Contrast(count, inner, outer, difference)


def _measured_means(analysis: Analysis, rows: Ints, weights: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return analysis.measured(rows).weighted_means(weights[rows])


def differences(analysis: Analysis, groups: Labels) -> Floats:
    """Variables × levels: a group's mean less that of the other fitted rows, as in `Contrast`. NaN for no contrast."""
    moments, codes = analysis.problem.moments, groups.codes[analysis.preparation.rows]
    weights = analysis.weights_of(analysis.model.rows)
    members, sizes = np.eye(len(groups.levels)), np.bincount(codes, weights, len(groups.levels))
    blocks, total = analysis.problem.matrix.blocks(), sizes.sum()
    sums = sum((block - moments.mean).T @ (members[codes[span]] * weights[span, None]) for span, block in blocks)
    sizes[(sizes == 0) | (sizes == total)] = np.nan
    return np.asarray(
        sums * (1 / sizes + 1 / (total - sizes)) / np.where(moments.constant, np.inf, moments.deviations())[:, None]
    )
