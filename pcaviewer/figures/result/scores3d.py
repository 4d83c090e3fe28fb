"""The scores on three components, turned by dragging."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Count, Option, Settings
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.figures.parts.cloud import PointLabels, cloud
from pcaviewer.figures.parts.colouring import Colours, plain
from pcaviewer.figures.parts.judging import VerdictDetail, judged
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.panels import spanning
from pcaviewer.figures.scene import Plane, Rotated, Scene, component_choices
from pcaviewer.figures.spec import Arrows, Drag, Figure, Line, Mark, Panel, TextLabels
from pcaviewer.figures.view import View


def _components(scene: Scene) -> list[int]:
    return scene.components(scene[Space].third_axis - 1)


_THIRD = Option(
    mark("Third axis"), choices=component_choices, in_effect=lambda scene: _components(scene)[2] + 1, labelled=False
)


class Space(Struct, frozen=True):
    third_axis: Annotated[Count, _THIRD] = 3


class Camera(Struct, frozen=True):
    yaw_degrees: Annotated[float, Meta(ge=-360, le=360), Option(mark("Turn"), unit="°")] = -30.0
    pitch_degrees: Annotated[float, Meta(ge=-90, le=90), Option(mark("Tilt"), unit="°")] = 20.0


def _turned(settings: Settings, drag: Drag) -> Camera:
    camera = settings[Camera]
    return Camera(
        (camera.yaw_degrees + drag.across / 2) % 360, min(max(camera.pitch_degrees + drag.down / 2, -90.0), 90.0)
    )


def scores_3d_figure(scene: Scene) -> Figure:
    components, model = _components(scene), scene.analysis.model
    yaw, pitch = np.radians([scene[Camera].yaw_degrees, scene[Camera].pitch_degrees])
    across = np.array([np.cos(yaw), -np.sin(yaw), 0.0])
    upward = np.array([np.sin(yaw) * np.sin(pitch), np.cos(yaw) * np.sin(pitch), np.cos(pitch)])

    def locate(projection: Projection) -> tuple[Floats, Floats]:
        scores = np.array(scene.scores(projection, components))
        return across @ scores, upward @ scores

    points = cloud(scene, locate, None)
    scores = scene.scores(scene.drawn, components)
    lengths = np.array([max(1.1 * np.abs(along).max(), 1e-9 * model.principal.singular_values[0]) for along in scores])
    x, y = across * lengths, upward * lengths
    corners = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]])
    floor = Line(corners @ x[:2] * 0.9, corners @ y[:2] * 0.9, "faint", 0.8, fill_opacity=0.1)
    backs = [Line(np.array([0, -x[j]]), np.array([0, -y[j]]), "faint", 1.0, "dashed") for j in range(3)]
    titles = TextLabels(
        x,
        y,
        lambda j: scene.axis_title(components[j]),
        lambda j: f"axis {j}",
        np.arange(3),
        plain(3, "ink"),
        outward=True,
        size=13,
    )
    marks: list[Mark] = [floor, *backs, *points.marks, Arrows(x, y), titles, *points.labels]
    if scene.interactive:
        # The ranges do not depend on the turn, so the cloud keeps its size.
        around, height = (
            np.append(np.hypot(scores[0], scores[1]), [np.hypot(*lengths[:2]), 0]),
            np.append(np.abs(scores[2]), [0, lengths[2]]),
        )
        reach = [
            np.array([-1, 1]) * extent.max()
            for extent in (around, around * abs(np.sin(pitch)) + height * np.cos(pitch))
        ]
    else:
        reach = [
            np.concatenate(parts) for parts in ((points.fitted.x, x, -x, floor.x), (points.fitted.y, y, -y, floor.y))
        ]
    frame = [spanning(along, margin=0.06) for along in reach]
    notes = [tr("Orthographic view, with equal units on all three axes."), *points.notes]
    return judged(
        Figure([Panel(frame[0], frame[1], marks, equal=True, bare=True, drag=_turned)], points.legend, notes),
        scene,
        components,
    )


VIEW = View(
    "scores3d",
    mark("3D"),
    "result",
    scores_3d_figure,
    mark("Scores on three components."),
    bar=(Plane, Space, Colours),
    more=(PointLabels, Markers, Camera, Rotated, VerdictDetail),
    advice="shown",
    in_report=lambda _: False,
    needs=("scores",),
    only_if=lambda analysis: analysis.model.rank > 2,
)
