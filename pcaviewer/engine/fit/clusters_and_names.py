"""What follows once the axes and their number are settled: clusters, and the user's names."""

import numpy as np

from pcaviewer.base.language import mark
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.roles import CLUSTER_COLUMN, Roles, renamed, with_group_column
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.axis_names import moved_with_axes
from pcaviewer.engine.fit.cluster_count import cluster_count


def with_clusters_and_names(analysis: Analysis, progress: Progress = no_progress) -> Analysis:
    recipe, table = analysis.recipe, analysis.recipe.with_named_groups(analysis.source)
    if recipe.clusters != "none" and not analysis.awaits_count:
        table = with_group_column(table, CLUSTER_COLUMN, _clusters(analysis, progress), mark("cluster"))
    table = renamed(table, recipe.column_names, recipe.group_names)
    named = tuple(
        named_axis.remembering(analysis.model.variables, analysis.ordination, analysis.model.principal)
        for named_axis in recipe.named_axes
    )
    if named:
        named = moved_with_axes(named, analysis.model.variables, analysis.ordination)
    if table is analysis.table and named == recipe.named_axes:
        return analysis
    return replace(
        analysis, table=table, roles=Roles.resolve(table, recipe.roles), recipe=replace(recipe, named_axes=named)
    )


def _clusters(analysis: Analysis, progress: Progress) -> Labels:
    """Rows that were not fitted are in none."""
    tree, count = analysis.tree(), cluster_count(analysis)
    found = analysis.preparation.data.once(
        (tree, count), lambda: tree.assign(analysis.fitted.scores(ordination=analysis.ordination), count, progress)
    )
    codes = np.zeros(analysis.source.n_rows, dtype=np.int32)
    codes[analysis.preparation.rows] = found + 1
    return Labels(codes, np.array(["", *map(str, range(1, int(found.max()) + 2))], dtype=object))
