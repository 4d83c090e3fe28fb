"""The whole tree of the rows, on its side so that each can be named."""

import numpy as np

from pcaviewer.base.language import mark, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.cluster_count import cluster_count
from pcaviewer.figures.parts.colouring import Colours, Factor, colour_factor, colour_rows
from pcaviewer.figures.parts.panels import from_zero, row_details
from pcaviewer.figures.parts.trees import Branches, cut_level, links
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Figure, Line, Mark, Panel, Points
from pcaviewer.figures.view import CLUSTERS, COMPONENTS, View
from pcaviewer.results.axes_in_words import cluster_quality
from pcaviewer.results.describe import clustering

# More would not fit on the tallest page in the smallest text.
_MOST_NAMED = 600
_MOST_REPORTED = 80


def branch_colours(scene: Scene, count: int) -> list[str]:
    """For each leaf. After k-means, a branch takes the colour that most of its rows have."""
    tree = scene.analysis.tree()
    colouring, branches = colour_rows(scene, scene.analysis.preparation.rows[tree.positions])[0], tree.cut(count)
    usual = [int(np.bincount(colouring.codes[branches == branch]).argmax()) for branch in range(count)]
    return [str(colouring.colours[usual[branch]]) for branch in branches.tolist()]


def dendrogram_figure(scene: Scene) -> Figure:
    analysis, tree = scene.analysis, scene.analysis.tree()
    branches, heights, n = Branches.of(tree.merges), tree.merges[:, 2], len(tree.positions)
    rows, down = analysis.preparation.rows[tree.positions[branches.order]], -np.arange(n, dtype=float)
    colours, cut, quality, weak = ["ink"] * (n - 1), list[Mark](), "", False
    notes = [tr("The tree is by Ward’s method on {k} scores of each row.", k=analysis.model.k)]
    if analysis.cluster_column is not None:
        level, (quality, weak) = cut_level(heights, count := cluster_count(analysis)), cluster_quality(analysis)
        cut = [Line(np.full(2, level), np.array([1.0, -n]), "ink", 1.2, "dashed")]
        notes = [*clustering(analysis), tr("The dashed line is the cut.")]
        if colour_factor(scene) == Factor(analysis.cluster_column):
            of_leaves = branch_colours(scene, count)
            colours = [
                "muted" if height > level else of_leaves[leaf]
                for height, leaf in zip(heights, branches.first_leaves, strict=True)
            ]
    elif n < analysis.model.n_rows:
        notes.append(random_rows_note(n, analysis.model.n_rows))
    colouring, legend = colour_rows(scene, rows)
    leaves = Points(np.zeros(n), down, colouring, rows, lambda i: row_details(analysis, int(rows[i])), 6.5)
    named = rows.tolist() if n <= _MOST_NAMED else []
    ticks = tuple((-float(at), scene.row_label(row)) for at, row in enumerate(named))
    notes += [tr("The {n} rows are too many to name.", n=f"{n:,}")] * (not named)
    across = from_zero(heights, title=tr("Height"), margin=0.04)
    panel = Panel(
        replace(across, low=-0.015 * across.high),
        Axis(0.3 - n, 0.7 if named else 0.01 * n, ticks=ticks),
        [*links(branches.heights, -branches.places, colours, 1.2 if named else 0.7), *cut, leaves],
        zoom=False,
        outlined=False,
    )
    return Figure([panel], legend, notes, quality * (not weak), [quality] * weak)


def random_rows_note(shown: int, total: int) -> str:
    return tr("A random {count} of the {n} rows are drawn.", count=f"{shown:,}", n=f"{total:,}")


VIEW = View(
    "dendrogram",
    mark("Dendrogram"),
    "understand",
    dendrogram_figure,
    mark("The tree of the rows, with their names."),
    bar=(CLUSTERS, COMPONENTS, Colours),
    listed=lambda _: False,
    in_report=lambda scene: scene.analysis.recipe.clusters != "none" and scene.analysis.model.n_rows <= _MOST_REPORTED,
    needs=("scores", "samples"),
    only_if=lambda analysis: analysis.model.n_rows > 2,
)
