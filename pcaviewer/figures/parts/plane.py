"""The scores on two components, with their ellipses: what the scores plot and the biplot share."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, tr, tr_n
from pcaviewer.base.options import Option, Share, captions
from pcaviewer.engine.fit.limits import t2_limit
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.figures.parts.cloud import Cloud, cloud, group_ellipses
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.panels import circle, spanning
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Arrows, Figure, Line, Mark, Panel, Points

_ELLIPSES = Option(
    mark("Ellipses"),
    mark(
        "An ellipse of the data holds that share of the points. An ellipse of the mean shows how well the group’s "
        "centre is known."
    ),
    {"none": mark("none"), "data": mark("of each group’s data"), "mean": mark("of each group’s mean")},
    {
        "data": mark("Ellipses: {level} % of each group’s data, if it is normally distributed."),
        "mean": mark("Ellipses: {level} % confidence regions of the group means."),
    },
)
_HOTELLING = Option(
    mark("Hotelling’s ellipse"),
    mark("Points outside it are unusually far from the centre in this plane."),
    captions={True: mark("Dashed: Hotelling’s {level} % limit.")},
)


@dataclass(frozen=True)
class Ellipses:
    ellipses: Annotated[Literal["none", "data", "mean"], _ELLIPSES] = "none"
    ellipse_level: Annotated[Share, Option(mark("Level"), span=lambda _: (0.5, 0.999), decimals=1, unit="%")] = 0.95


@dataclass(frozen=True)
class Hotelling:
    hotelling: Annotated[bool, _HOTELLING] = False


def plane_cloud(scene: Scene, divisors: Floats) -> Cloud:
    components = scene.components()

    def locate(projection: Projection) -> tuple[Floats, Floats]:
        x, y = scene.scores(projection, components)
        return (x, y) if (divisors == 1).all() else (x / divisors[0], y / divisors[1])

    return cloud(scene, locate, (scene.basis.name(components[0]), scene.basis.name(components[1])))


def _outlines(scene: Scene, points: Cloud, divisors: Floats) -> tuple[list[Line], list[str]]:
    ellipses, model = scene[Ellipses], scene.analysis.model
    lines: list[Line] = []
    if ellipses.ellipses != "none":
        grouped = points.legend.rows_of is not None
        fitted = points.fitted if grouped else replace(points.fitted, colouring=plain(len(points.fitted.x), "muted"))
        lines += group_ellipses(fitted, ellipses.ellipses == "mean", ellipses.ellipse_level)
    notes = captions(ellipses, level=f"{100 * ellipses.ellipse_level:g}")
    limit = t2_limit(model.n_rows, 2, scene.analysis.recipe.alpha)
    if scene[Hotelling].hotelling and limit is not None and model.rank > 1:
        radii = np.sqrt(scene.basis.score_variances[scene.components()] * limit) / divisors
        x, y = circle()
        lines.append(Line(x * radii[0], y * radii[1], "muted", 1.1, "dashed"))
        notes += captions(scene[Hotelling], level=f"{100 * (1 - scene.analysis.recipe.alpha):g}")
    return lines, notes


def plane_figure(scene: Scene, points: Cloud, divisors: Floats, arrows: list[Mark], notes: list[str]) -> Figure:
    first, second = scene.components()
    lines, line_notes = _outlines(scene, points, divisors)
    reach: list[Points | Line | Arrows] = [
        *points.framed,
        *lines,
        *(mark for mark in arrows if isinstance(mark, Arrows)),
    ]
    x = spanning(*(mark.x for mark in reach), title=scene.axis_title(first), component=first, margin=0.09)
    y = spanning(*(mark.y for mark in reach), title=scene.axis_title(second), component=second)
    if count := points.beyond(x, y):
        notes = [
            *notes,
            tr_n(
                "{n} excluded row lies outside the others, and may not show.",
                "{n} excluded rows lie outside the others, and may not show.",
                count,
            ),
        ]
    # A few points must not be hidden by arrows; many would hide the arrows.
    layers = [*arrows, *points.marks] if len(scene.rows) <= 300 else [*points.marks, *arrows]
    panel = Panel(x, y, [*lines, *layers, *points.labels], equal=True)
    unrotated = [tr("These axes are not rotated.")] if scene.analysis.recipe.rotate != "none" else []
    return judged(
        Figure([panel], points.legend, [*notes, *line_notes, *unrotated, *points.notes]), scene, [first, second]
    )


def plain_plane(scene: Scene) -> Figure:
    return plane_figure(scene, plane_cloud(scene, np.ones(2)), np.ones(2), [], [])
