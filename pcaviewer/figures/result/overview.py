"""The first view: a large scores plot beside small loadings and scree plots."""

from pcaviewer.base.language import mark, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.needs import meets
from pcaviewer.figures.parts.category_map import strengths_panel
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.parts.cross_table_map import MapScaling
from pcaviewer.figures.parts.feature_points import has_points
from pcaviewer.figures.parts.joint_map import joint_map
from pcaviewer.figures.parts.judging import VerdictDetail
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.panels import at
from pcaviewer.figures.parts.plane import Ellipses, Framing, plain_plane
from pcaviewer.figures.parts.row_images import RowImages, ShownImages, with_thumbnails
from pcaviewer.figures.parts.timing import Path
from pcaviewer.figures.parts.variables import circle_panel, curves_panel
from pcaviewer.figures.parts.variance import scree_panel
from pcaviewer.figures.scene import Plane, Rotated, Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.figures.view import View

_SPLIT = 0.62


def _arrows_that_fit(scene: Scene) -> int:
    names = scene.analysis.model.variables[:50]
    return min(max(round(110 * len(names) / sum(map(len, names))), 8), 20)


def overview_figure(scene: Scene) -> Figure:
    is_joint = has_points(scene)
    scores = joint_map(scene) if is_joint else with_thumbnails(plain_plane(scene), scene)
    scree = scree_panel(scene, 10, tr("Variance (%)"))
    scree = replace(scree, x=replace(scree.x, title=""), y=replace(scree.y, title=""))
    if is_joint and not scene.analysis.has_categories:
        # The map has the variables already.
        panels = [at(scores.panels[0], 0, 0, 0.75, 1), at(scree, 0.75, 0, 1, 1)]
        return replace(scores, panels=panels, legend_position="top")
    legend, notes = scores.legend, list(scores.notes)
    if scene.analysis.has_categories:
        variables = [strengths_panel(scene)]
    elif meets(scene.analysis, ("images", "loadings", "plain variables")):
        images = RowImages.of(scene.analysis)
        variables = [images.component_panel(scene, j) for j in scene.components() if j < scene.ordination.n_axes]
        notes.append(images.key)
    elif scene.analysis.wavelengths is None:
        circle, more = circle_panel(scene, _arrows_that_fit(scene), size=11)
        variables, notes = [circle], notes + more
    else:
        panel, curves = curves_panel(scene, scene.components())
        variables, legend = [panel], legend.plus(*curves.entries)
    width = (1 - _SPLIT) / len(variables)
    panels = [
        at(replace(scores.panels[0], title=tr("Scores")), 0, 0, _SPLIT, 1),
        *(at(panel, _SPLIT + i * width, 0, _SPLIT + (i + 1) * width, 0.68) for i, panel in enumerate(variables)),
        at(scree, _SPLIT, 0.68, 1, 1),
    ]
    return replace(scores, panels=panels, legend=legend, notes=notes, legend_position="top")


VIEW = View(
    "overview",
    mark("Overview"),
    "result",
    overview_figure,
    mark("Scores, loadings and variance at a glance."),
    bar=(Plane, Colours),
    more=(ShownImages, MapScaling, PointLabels, Markers, Framing, Ellipses, Rotated, VerdictDetail, Path),
    advice="shown",
    has_preview=True,
    in_report=lambda _: False,
    needs=("scores", "correlations"),
)
