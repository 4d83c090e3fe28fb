"""The scores plot."""

from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import largest
from pcaviewer.base.language import mark, sentences, shorten, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.whole_table import group_tests
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours, grouping_column
from pcaviewer.figures.parts.judging import VerdictDetail
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.other_columns import Supplementary, arrows_among
from pcaviewer.figures.parts.panels import number
from pcaviewer.figures.parts.plane import Ellipses, Framing, Hotelling, plane_cloud, plane_figure
from pcaviewer.figures.parts.row_images import ShownImages, with_thumbnails
from pcaviewer.figures.parts.timing import Path
from pcaviewer.figures.scene import Plane, Rotated, Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.figures.view import View
from pcaviewer.results.significance import notes_on_tests, whole_table_text

_PROBE = Option(
    mark("Show estimated values at the pointer"),
    applies=lambda scene: scene.ordination.has("reconstruction"),
)


class Probe(Struct, frozen=True):
    probe: Annotated[bool, _PROBE] = False


_STATE_TEST = Option(
    mark("State the test of the whole table"), applies=lambda scene: bool(scene.analysis.roles.columns("group"))
)


class StatedTest(Struct, frozen=True):
    state_test: Annotated[bool, _STATE_TEST] = False


def _with_test(figure: Figure, scene: Scene) -> Figure:
    if not scene[StatedTest].state_test or scene.advice is None or (column := grouping_column(scene)) is None:
        return figure
    if (test := group_tests(scene.shown).of_column.get(column)) is None:
        return replace(figure, notes=[*figure.notes, *notes_on_tests(scene.shown, column)])
    return replace(
        figure, lead=sentences([whole_table_text(scene.analysis.table.columns[column].title, test), figure.lead])
    )


def scores_figure(scene: Scene) -> Figure:
    points = plane_cloud(scene, unscaled := np.ones(2))
    others = arrows_among(scene, points, unscaled)
    figure = _with_test(others.told_in(plane_figure(scene, points, unscaled, others.marks, [])), scene)
    figure = with_thumbnails(figure, scene)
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
    title = tr("Estimated values here") if model.pipeline.invertible else tr("Estimated values here, after the steps")
    return "\n".join([title, *(f"{shorten(scene.variable_labels[j])}: {number(values[j], 4)}" for j in shown)])


VIEW = View(
    "scores",
    mark("Scores"),
    "result",
    scores_figure,
    mark("Where each sample lies on two components."),
    bar=(Plane, Colours, ShownImages),
    more=(
        PointLabels,
        Markers,
        Framing,
        Ellipses,
        Hotelling,
        StatedTest,
        Supplementary,
        Probe,
        Rotated,
        VerdictDetail,
        Path,
    ),
    advice="shown",
    has_preview=True,
    needs=("scores",),
)
