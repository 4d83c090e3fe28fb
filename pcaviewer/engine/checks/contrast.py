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
    sums = [sum((block - moments.mean).sum(axis=0) for _, block in rows.matrix.blocks()) for rows in inside]
    # The fitted rows' deviations add up to zero, so those of the rest are known.
    difference = (sum(sums) / count + sums[0] / len(rest)) / np.where(moments.constant, np.inf, moments.deviations())
    chosen = np.sort(np.concatenate([rows.rows for rows in inside]))
    return Contrast(count, _measured_means(analysis, chosen), _measured_means(analysis, rest), difference)


def _measured_means(analysis: Analysis, rows: Ints) -> Floats:
    with np.errstate(invalid="ignore"):
        return analysis.measured(rows).means()


def differences(analysis: Analysis, groups: Labels) -> Floats:
    """Variables × levels: a group's mean less that of the other fitted rows, as in `Contrast`. NaN for no contrast."""
    moments, codes = analysis.problem.moments, groups.codes[analysis.preparation.rows]
    members, sizes = np.eye(len(groups.levels)), np.bincount(codes, minlength=len(groups.levels)).astype(float)
    sums = sum((block - moments.mean).T @ members[codes[span]] for span, block in analysis.problem.matrix.blocks())
    sizes[(sizes == 0) | (sizes == len(codes))] = np.nan
    return np.asarray(
        sums
        * (1 / sizes + 1 / (len(codes) - sizes))
        / np.where(moments.constant, np.inf, moments.deviations())[:, None]
    )
