"""The scores plot."""

from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import largest
from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.other_columns import Supplementary, arrows_among
from pcaviewer.figures.parts.panels import number
from pcaviewer.figures.parts.plane import Ellipses, Framing, Hotelling, plane_cloud, plane_figure
from pcaviewer.figures.parts.timing import Path
from pcaviewer.figures.scene import Plane, Rotated, Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.figures.view import View

_PROBE = Option(
    mark("Show what a sample at the pointer would measure"),
    applies=lambda scene: scene.ordination.has("reconstruction"),
)


class Probe(Struct, frozen=True):
    probe: Annotated[bool, _PROBE] = False


def scores_figure(scene: Scene) -> Figure:
    points = plane_cloud(scene, unscaled := np.ones(2))
    others = arrows_among(scene, points, unscaled)
    figure = others.told_in(plane_figure(scene, points, unscaled, others.marks, []))
    if not (scene[Probe].probe and scene.ordination.has("reconstruction")):
        return figure
    return replace(figure, panels=[replace(figure.panels[0], probe=lambda x, y: _measurements_at(scene, x, y))])


def _measurements_at(scene: Scene, x: float, y: float) -> str:
    model = scene.analysis.model
    components = [j for j in scene.components() if j < model.rank]
    scores = np.array([[x, y][: len(components)]])
    with np.errstate(over="ignore"):
        values = model.pipeline.undo(scene.ordination.rebuild(scores, components))[0]
    shown = np.sort(largest(np.abs(scene.ordination.directions[:, components] @ scores[0]), 14))
    title = (
        tr("A sample here would measure")
        if model.pipeline.invertible
        else tr("A sample here would measure, after the transforms")
    )
    return "\n".join([title, *(f"{shorten(scene.variable_labels[j])}: {number(values[j], 4)}" for j in shown)])


VIEW = View(
    "scores",
    mark("Scores"),
    "result",
    scores_figure,
    mark("Where each sample lies on two components."),
    bar=(Plane, Colours),
    more=(PointLabels, Markers, Framing, Ellipses, Hotelling, Supplementary, Probe, Rotated, Path),
    advice="shown",
    needs=("scores",),
)
