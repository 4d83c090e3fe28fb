"""The tree of clusters with its cut, the clusters on the scores, and what sets each apart."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.options import Option, Settings
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.cluster_count import cluster_count
from pcaviewer.engine.fit.clusters_and_names import with_clusters_and_names
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.numerics.clusters import MOST_CLUSTERS
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours, Factor, categories
from pcaviewer.figures.parts.group_differences import differences_panel
from pcaviewer.figures.parts.panels import at, from_zero
from pcaviewer.figures.parts.plane import Ellipses, plain_plane
from pcaviewer.figures.parts.trees import cut_level
from pcaviewer.figures.scene import Plane, Scene
from pcaviewer.figures.spec import Axis, Drag, Figure, Line, Mark, Panel
from pcaviewer.figures.understand import heatmap
from pcaviewer.figures.understand.dendrogram import branch_colours, dendrogram_figure
from pcaviewer.figures.view import CLUSTERS, COMPONENTS, Options, View
from pcaviewer.results.axes_in_words import cluster_quality
from pcaviewer.results.describe import clustering

_MOST_LEAVES = 60
_IDLE: dict[str, Options] = {
    "summary": (Colours, heatmap.HeatMap),
    "dendrogram": (Plane, Ellipses, heatmap.HeatMap),
    "heatmap": (Plane, Ellipses),
}


def _displays(scene: Scene) -> dict[str, str]:
    with_variables = {"heatmap": tr("Heat map")} if heatmap.VIEW.applies(scene.analysis) else {}
    return {"summary": tr("With scores"), "dendrogram": tr("Dendrogram"), **with_variables}


def _display(scene: Scene) -> str:
    return chosen if (chosen := scene[ClusterDisplay].cluster_display) in _displays(scene) else "summary"


class ClusterDisplay(Struct, frozen=True):
    cluster_display: Annotated[
        Literal["summary", "dendrogram", "heatmap"],
        Option(mark("Show"), choices=_displays, in_effect=_display, labelled=False),
    ] = "summary"


def _cut(heights: Floats, count: int, settings: Settings, drag: Drag) -> Recipe:
    wanted = count + int(np.sign(drag.down)) if drag.to is None else 1 + int((heights > drag.to[1]).sum())
    return replace(settings[Recipe], clusters=min(max(wanted, 2), MOST_CLUSTERS, len(heights) + 1))


def _tree_panel(scene: Scene) -> Panel:
    from scipy.cluster.hierarchy import dendrogram

    analysis, tree = scene.analysis, scene.analysis.tree()
    n, heights, rows = len(tree.positions), tree.merges[:, 2], analysis.preparation.rows[tree.positions]
    count = cluster_count(analysis)
    level, colours = cut_level(heights, count), branch_colours(scene, count)

    def colour_of(node: int) -> str:
        if heights[node - n] > level:
            return "muted"
        while node >= n:
            node = int(tree.merges[node - n, 0])
        return colours[node]

    drawn = dendrogram(tree.merges, _MOST_LEAVES, "lastp", no_plot=True, link_color_func=colour_of)
    links = zip(drawn["icoord"], drawn["dcoord"], drawn["color_list"], strict=True)
    marks: list[Mark] = [Line(np.array(x) / 10 - 0.5, np.array(y), colour, 1.3) for x, y, colour in links]
    order = drawn["leaves"] or []
    leaves = len(order)
    marks.append(Line(np.array([-1.0, leaves]), np.full(2, level), "ink", 1.4, "dashed"))
    named = n == leaves and analysis.roles.label is not None
    ticks = tuple((float(at), scene.row_label(int(rows[leaf]))) for at, leaf in enumerate(order) if named)
    hint = tr("Drag the cut") if scene.interactive else ""
    return Panel(
        Axis(-1, leaves, ticks=ticks, upright=True),
        from_zero(heights, title=tr("Height")),
        marks,
        hint,
        zoom=False,
        drag=partial(_cut, heights, count),
    )


def _summary_figure(scene: Scene) -> Figure:
    analysis, proposal = scene.analysis, scene.analysis.recipe.clusters == "none"
    if proposal:
        analysis = with_clusters_and_names(
            replace(analysis, recipe=replace(analysis.recipe, clusters="auto"), awaits_count=False)
        )
    assert analysis.cluster_column is not None
    colours = replace(scene[Colours], colour_by=analysis.table.columns[analysis.cluster_column].name)
    scene = replace(
        scene,
        analysis=analysis,
        settings=scene.settings.put(colours, PointLabels(labels=False)),
        advice=None,
        checking=False,
    )
    scores, divided = plain_plane(scene), cluster_count(analysis) > 1
    quality, weak = cluster_quality(analysis)
    hint = (
        tr("Drag the cut, or choose a number above, to use them as groups.") * proposal
        if divided
        else tr("Drag the cut to divide them anyway.")
    ) * scene.interactive
    cut_short = [tr("The tree shows its last {count} branches.", count=_MOST_LEAVES)] * (
        analysis.model.n_rows > _MOST_LEAVES
    )
    width, notes = 0.62 if divided else 1, list[str]()
    panels = [at(_tree_panel(scene), 0, 0, width, 0.52), at(scores.panels[0], 0, 0.52, width, 1)]
    if divided:
        apart, notes = differences_panel(scene, categories(scene, Factor(analysis.cluster_column)))
        panels.append(at(apart, width, 0, 1, 1))
    lead, warnings = sentences([quality * (not weak), hint]), [quality] * weak
    return Figure(
        panels, scores.legend, [*clustering(analysis), *cut_short, *notes], lead, warnings, legend_position="top"
    )


def clusters_figure(scene: Scene) -> Figure:
    builders = {"summary": _summary_figure, "dendrogram": dendrogram_figure, "heatmap": heatmap.heatmap_figure}
    return builders[_display(scene)](scene)


VIEW = View(
    "clusters",
    mark("Clusters"),
    "understand",
    clusters_figure,
    mark("Rows that resemble one another, and what sets each cluster apart."),
    bar=(ClusterDisplay, CLUSTERS, COMPONENTS),
    more=(Plane, Ellipses, Colours, heatmap.HeatMap),
    idle=lambda scene: _IDLE[_display(scene)],
    in_report=lambda scene: scene.analysis.recipe.clusters != "none",
    in_full={"cluster_display": "summary"},
    needs=("scores", "samples"),
    only_if=lambda analysis: analysis.model.n_rows > 2,
)
