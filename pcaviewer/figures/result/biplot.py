"""Samples and variables together."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Option, captions
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.parts.cross_table_map import MapScaling
from pcaviewer.figures.parts.feature_points import has_points
from pcaviewer.figures.parts.joint_map import joint_map
from pcaviewer.figures.parts.judging import VerdictDetail
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.other_columns import Supplementary, arrows_among
from pcaviewer.figures.parts.panels import number
from pcaviewer.figures.parts.plane import Ellipses, Framing, Hotelling, plane_cloud, plane_figure
from pcaviewer.figures.parts.variables import variable_arrows
from pcaviewer.figures.scene import Plane, Rotated, Scene, padded_columns
from pcaviewer.figures.spec import Figure
from pcaviewer.figures.view import View

MOST_BIPLOT_ARROWS = 20

_SCALING = Option(
    mark("Scaled to show"),
    choices={
        "distance": mark("distances between samples"),
        "correlation": mark("correlations between variables"),
        "symmetric": mark("a compromise (symmetric)"),
    },
    captions={
        "distance": mark("Distance biplot: points are scores; arrows are weights × {factor}."),
        "correlation": mark("Correlation biplot: points are scores / √λ; arrows are loadings × {factor}."),
        "symmetric": mark("Symmetric biplot: points are scores / ∜λ; arrows are weights × ∜λ × {factor}."),
    },
    applies=lambda scene: scene.ordination.has("loadings") and not scene.analysis.has_frequencies,
)


class Biplot(Struct, frozen=True):
    biplot: Annotated[Literal["distance", "correlation", "symmetric"], _SCALING] = "distance"


def biplot_figure(scene: Scene) -> Figure:
    if has_points(scene):
        return joint_map(scene)
    components, kind = scene.components(), scene[Biplot].biplot
    deviations = np.array(
        [np.sqrt(scene.ordination.score_variances[j]) if j < scene.ordination.n_axes else 1.0 for j in components]
    )
    by_weights = scene.ordination.has("loadings")
    divisors = deviations ** ({"distance": 0.0, "symmetric": 0.5, "correlation": 1.0}[kind] if by_weights else 0.0)
    directions = scene.ordination.directions if by_weights else scene.ordination.correlations
    points = plane_cloud(scene, divisors)
    x, y = (weights * factor for weights, factor in zip(padded_columns(directions, components), divisors, strict=True))
    extents = [max(float(np.abs(along).max()), 1e-300) for along in (points.fitted.x, points.fitted.y, x, y)]
    within = 0.9 * min(extents[0] / extents[2], extents[1] / extents[3])
    # Arrows that stay within a flat cloud would be too short to read.
    stretch = float(f"{max(within, 0.55 * max(extents[:2]) / max(extents[2:])):.2g}") or 1.0
    arrows = variable_arrows(scene, x, y, MOST_BIPLOT_ARROWS, stretch, "arrow" if points.legend.title else "second")
    notes = [*captions(scene[Biplot], factor=number(stretch)), *scene.strongest_note(MOST_BIPLOT_ARROWS)]
    if not by_weights:
        notes[0] = tr("Points are coordinates; arrows are correlations with them × {factor}.", factor=number(stretch))
    if min(components) < scene.ordination.n_rotated:
        notes[0] = tr(
            "Biplot: points are rotated scores; arrows are rotated loadings × {factor}.", factor=number(stretch)
        )
    others = arrows_among(scene, points, divisors)
    return others.told_in(plane_figure(scene, points, divisors, [*arrows, *others.marks], notes))


VIEW = View(
    "biplot",
    mark("Biplot"),
    "result",
    biplot_figure,
    mark("Samples and variables together."),
    bar=(Plane, Colours),
    more=(
        Biplot,
        MapScaling,
        PointLabels,
        Markers,
        Framing,
        Ellipses,
        Hotelling,
        Supplementary,
        Rotated,
        VerdictDetail,
    ),
    advice="shown",
    has_preview=True,
    needs=("scores", "correlations"),
    names_variables=True,
)
