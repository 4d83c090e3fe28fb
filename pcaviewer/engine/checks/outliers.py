"""The rows that are called outliers, or why none can be."""

from typing import Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.needs import meets
from pcaviewer.engine.methods.pca import PCA
from pcaviewer.engine.numerics.outlying import outlying_rows
from pcaviewer.engine.numerics.robust import fewest_rows
from pcaviewer.engine.numerics.subsample import capped_shape, widest

Obstacle = Literal["not measurements", "too few", "too many", "coarse", "long tails", "no majority"]

MOST_ROWS = 20_000
_MOST_CELLS, _MOST_GROUPS, _MOST_AXES = 3_000_000, 50, 10
_MOST_RATINGS, _MOST_TIED, _MOST_CALLED = 11, 0.3, 0.3


class Outliers(Struct, frozen=True, eq=False):
    rows: Ints
    """In the table."""
    obstacle: Obstacle | None = None
    """Why no row could be called, whatever its distance."""


def outliers(analysis: Analysis, progress: Progress = no_progress) -> Outliers:
    groups = [j for j in analysis.roles.columns("group") if not analysis.is_made_from_data(j)]
    name = Outliers, analysis.fit_key, analysis.recipe.alpha, tuple(groups), repr(analysis.recipe.group_names)
    return analysis.preparation.data.once(name, lambda: _call(analysis, groups, progress))


def _call(analysis: Analysis, groups: list[int], progress: Progress) -> Outliers:
    judged, design, none = analysis.scored, analysis.scored_design, np.empty(0, dtype=np.intp)
    if not meets(analysis, ("projection", "samples")) or analysis.model.features.encode is not None:
        return Outliers(none, "not measurements")
    n, p = judged.matrix.shape
    if n > MOST_ROWS:
        return Outliers(none, "too many")
    variables = widest(analysis.model.principal.squares, min(capped_shape(n, p)[1], _MOST_CELLS // n))
    values = judged.matrix.select_columns(variables).take(slice(None))
    graded = ~_is_coarse(values)
    k = min(analysis.model.k, _MOST_AXES, int(graded.sum()))
    if (n if design.subject is None else design.n_units) < fewest_rows(k):
        return Outliers(none, "too few")
    if 2 * graded.sum() < len(graded):
        return Outliers(none, "coarse")
    labels = [analysis.table.labels(j) for j in groups]
    codes = [column.codes[judged.rows] for column in labels if len(column.levels) <= _MOST_GROUPS]
    far = outlying_rows(values[:, graded], design, codes, PCA("none"), k, analysis.recipe.alpha, progress)
    if far is None:
        return Outliers(none, "long tails")
    return Outliers(none, "no majority") if far.mean() > _MOST_CALLED else Outliers(judged.rows[far])


def _is_coarse(values: Floats) -> Mask:
    """For each column: whether it holds ratings, or one value again and again, as amounts with many zeros do."""
    ordered, run = np.sort(values, axis=0), max(int(_MOST_TIED * len(values)), 2)
    # Filled gaps add values of their own, so ratings are told by the values that repeat.
    repeats = ordered[1:] == ordered[:-1]
    repeated = (repeats[1:] & ~repeats[:-1]).sum(axis=0) + repeats[:1].sum(axis=0)
    are_ratings = (repeated <= _MOST_RATINGS) & (repeats.mean(axis=0) > 0.6)
    return np.asarray(are_ratings | (ordered[run:] == ordered[:-run]).any(axis=0))
