"""How many clusters there are, which may be one."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.numerics.clusters import Tree
from pcaviewer.engine.numerics.group_means import means_by
from pcaviewer.engine.numerics.separation import are_separate
from pcaviewer.engine.numerics.skew import straightened
from pcaviewer.engine.numerics.subsample import capped_shape, checked_rows, widest
from pcaviewer.engine.ordination.problem import Problem
from pcaviewer.engine.prepare.steps.hellinger import Hellinger

_FEWEST_UNITS = 6
# Distances with a ceiling push the rows of two gradients out into a ring, whose pieces beat any uniform box.
_BEYOND_A_RING = 0.6


def cluster_count(analysis: Analysis) -> int:
    """The number that the recipe asks for."""
    asked = analysis.recipe.clusters
    if isinstance(asked, int):
        return min(asked, len(analysis.tree().positions))
    return analysis.tree().proposed if asked == "silhouette" else found_count(analysis)


def found_count(analysis: Analysis) -> int:
    """The silhouette's proposal if it stands the test, and otherwise one."""
    if analysis.design.n_units < _FEWEST_UNITS:
        return 1
    proposed = _tree_of_units(analysis).proposed
    return proposed if stands(analysis, proposed) else 1


def stands(analysis: Analysis, count: int) -> bool:
    """Whether so many clusters are separate groups, and not pieces of one cloud, one tail or one gradient."""

    def test() -> bool:
        if analysis.design.n_units < _FEWEST_UNITS or has_arch(analysis):
            return False
        tree, units = _tree_of_units(analysis), analysis.design.units
        if _distances_have_a_ceiling(analysis) and tree.silhouettes([count])[0] < _BEYOND_A_RING:
            return False
        rows = np.flatnonzero(np.isin(units, tree.positions))
        rows = rows[checked_rows(len(rows), len(analysis.model.variables))]
        leaves, members = np.unique(np.searchsorted(tree.positions, units[rows]), return_inverse=True)
        clusters = tree.cut(count)
        straight = _straightened_scores(analysis, rows, clusters[leaves][members])
        return are_separate(tree.points, clusters) and (
            straight is None or are_separate(means_by(straight, members), clusters[leaves])
        )

    return analysis.preparation.data.once((stands, analysis.tree(), count), test)


def _distances_have_a_ceiling(analysis: Analysis) -> bool:
    steps = analysis.recipe.active_steps
    return analysis.model.principal.coordinates is not None or any(isinstance(step, Hellinger) for step in steps)


def _tree_of_units(analysis: Analysis) -> Tree:
    """The rows of a subject, a stretch of time or a patch are alike anyway, so they count as their mean."""
    design = analysis.design
    if design.subject is None and design.time is None and design.position is None:
        return analysis.tree()

    def grow() -> Tree:
        scores = np.column_stack(analysis.fitted.scores(ordination=analysis.ordination))
        return Tree.of(list(means_by(scores, design.units).T))

    return analysis.preparation.data.once((_tree_of_units, analysis.tree()), grow)


def _straightened_scores(analysis: Analysis, rows: Ints, clusters: Ints) -> Floats | None:
    """Those of a fit to the logarithms of skewed amounts, if there are any."""
    model, matrix = analysis.model, analysis.problem.matrix
    if not model.principal.has("projection") or model.features.encode is not None:
        return None
    values = matrix.select_columns(widest(model.principal.squares, capped_shape(*matrix.shape)[1])).take(rows)
    straight = straightened(values, np.arange(len(rows)), clusters)
    if np.array_equal(straight, values):
        return None
    # Each keeps its spread, and so its say in the fit.
    straight *= values.std(axis=0) / np.maximum(straight.std(axis=0), 1e-300)
    return model.method.refit(Problem.of_array(straight), model.k).project(straight)
