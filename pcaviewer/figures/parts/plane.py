"""The scores on two components, with their ellipses: what the scores plot and the biplot share."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, mark, tr, tr_n
from pcaviewer.base.options import Option, Share, captions
from pcaviewer.base.records import replace
from pcaviewer.engine.data.weights import effective_size
from pcaviewer.engine.fit.limits import t2_limit
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.engine.numerics.held_out import f_quantile
from pcaviewer.figures.parts.cloud import Cloud, cloud
from pcaviewer.figures.parts.colouring import categories, colour_factor, factor_named, is_categorical, title_of
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.panels import circle, spanning, two_places
from pcaviewer.figures.parts.timing import Path, paths, time_notes
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Arrows, Axis, Figure, Line, Mark, Panel, Points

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
_ELLIPSES_BY = Option(
    mark("Ellipses follow"),
    choices={"colour": mark("the colours"), "shape": mark("the shapes")},
    applies=lambda scene: bool(scene[Markers].shape_by),
)
_HOTELLING = Option(
    mark("Hotelling’s ellipse"),
    mark("Points outside it are unusually far from the centre in this plane."),
    captions={True: mark("Dashed: Hotelling’s {level} % limit.")},
)


class Ellipses(Struct, frozen=True):
    ellipses: Annotated[Literal["none", "data", "mean"], _ELLIPSES] = "none"
    ellipse_level: Annotated[Share, Option(mark("Level"), span=lambda _: (0.5, 0.999), decimals=1, unit="%")] = 0.95
    ellipses_by: Annotated[Literal["colour", "shape"], _ELLIPSES_BY] = "colour"


class Hotelling(Struct, frozen=True):
    hotelling: Annotated[bool, _HOTELLING] = False


_STRETCH = Option(
    mark("Stretch the axes"),
    mark("Fill the frame. The two axes then have different scales."),
    captions={True: mark("The axes are stretched: their units differ, so distances and angles are distorted.")},
)


class Framing(Struct, frozen=True):
    stretch: Annotated[bool, _STRETCH] = False
    x_min: Annotated[float | None, Option(mark("Left limit"))] = None
    x_max: Annotated[float | None, Option(mark("Right limit"))] = None
    y_min: Annotated[float | None, Option(mark("Lower limit"))] = None
    y_max: Annotated[float | None, Option(mark("Upper limit"))] = None


def _limited(axis: Axis, low: float | None, high: float | None) -> Axis:
    """Limits that leave no range, as while they are being typed, are passed over."""
    ends = axis.low if low is None else low, axis.high if high is None else high
    usable = (low, high) != (None, None) and 1e-100 < ends[1] - ends[0] < 1e100
    return replace(axis, low=ends[0], high=ends[1], fixed=True) if usable else axis


def plane_cloud(scene: Scene, divisors: Floats) -> Cloud:
    components = scene.components()

    def locate(projection: Projection) -> tuple[Floats, Floats]:
        x, y = scene.scores(projection, components)
        return (x, y) if (divisors == 1).all() else (x / divisors[0], y / divisors[1])

    return cloud(scene, locate, (scene.ordination.name(components[0]), scene.ordination.name(components[1])))


def _ellipse(covariance: Floats, squared_radius: float) -> Floats:
    variances, axes = np.linalg.eigh(covariance)
    return np.asarray(axes @ (np.sqrt(np.maximum(variances, 0) * squared_radius)[:, None] * np.array(circle())))


def _group_ellipses(scene: Scene, points: Points) -> tuple[list[Line], list[str]]:
    """By normal theory: for a share of each group's data, or the confidence region of its mean."""
    chosen, lines, small = scene[Ellipses], [], []
    shaped = factor_named(scene, scene[Markers].shape_by) if chosen.ellipses_by == "shape" else None
    factor = shaped or colour_factor(scene)
    groups = categories(scene, factor) if factor and (shaped or is_categorical(scene, factor)) else None
    codes = groups.of(scene.rows) if groups else np.zeros(len(points.x), dtype=np.int8)
    weights = scene.analysis.weights_of(scene.rows)
    for code in np.unique(codes[codes < len(groups.names)] if groups else codes[:1]).tolist():
        x, y = points.x[codes == code], points.y[codes == code]
        part = weights[codes == code]
        if (n := effective_size(part)) < 3:
            small.append(groups.text(code) if groups else str(len(x)))
            continue
        level = chosen.ellipse_level
        squared = (
            2 * (n - 1) / (n * (n - 2)) * f_quantile(level, 2, n - 2)
            if chosen.ellipses == "mean"
            else -2 * np.log1p(-level)
        )
        across, up = _ellipse(np.cov(x, y, aweights=part), squared)
        centre = np.average([x, y], axis=1, weights=part)
        colour = str(points.colouring.colours[code]) if groups and not shaped else "muted"
        lines.append(Line(centre[0] + across, centre[1] + up, colour, 1.1, opacity=0.85, fill_opacity=0.08))
    notes = captions(chosen, level=f"{100 * chosen.ellipse_level:g}")
    notes += [tr("They follow {name}.", name=title_of(scene, shaped))] if shaped else []
    return lines, notes + [tr("Too few rows for an ellipse: {names}.", names=listing(small))] * bool(small and groups)


def _outlines(scene: Scene, points: Cloud, divisors: Floats) -> tuple[list[Line], list[str]]:
    model, ordination, (first, second) = scene.analysis.model, scene.ordination, scene.components()
    lines, notes = _group_ellipses(scene, points.fitted) if scene[Ellipses].ellipses != "none" else ([], [])
    limit, r = (
        t2_limit(scene.analysis.effective_rows, 2, scene.analysis.recipe.alpha),
        ordination.correlation(first, second),
    )
    if scene[Hotelling].hotelling and limit is not None and not scene.analysis.is_cross_table and model.rank > 1:
        spread = np.sqrt(ordination.score_variances[[first, second]]) / divisors
        x, y = _ellipse(np.array([[1, r], [r, 1]]), limit) * spread[:, None]
        lines.append(Line(x, y, "muted", 1.1, "dashed"))
        notes += captions(scene[Hotelling], level=f"{100 * (1 - scene.analysis.recipe.alpha):g}")
    if abs(r) > 1e-9:
        notes.append(tr("These axes are correlated (r = {r}), though they are drawn at right angles.", r=two_places(r)))
    if scene.analysis.ordination.n_rotated > ordination.n_rotated:
        notes.append(tr("These axes are not rotated."))
    return lines, notes


def plane_figure(scene: Scene, points: Cloud, divisors: Floats, arrows: list[Mark], notes: list[str]) -> Figure:
    first, second = scene.components()
    lines, line_notes = _outlines(scene, points, divisors)
    reach: list[Points | Line | Arrows] = [
        *points.framed,
        *lines,
        *(mark for mark in arrows if isinstance(mark, Arrows | Points)),
    ]
    x = spanning(*(mark.x for mark in reach), title=scene.axis_title(first), component=first, margin=0.09)
    y = spanning(*(mark.y for mark in reach), title=scene.axis_title(second), component=second)
    frame = scene[Framing]
    x, y = _limited(x, frame.x_min, frame.x_max), _limited(y, frame.y_min, frame.y_max)
    fitted = points.fitted
    if (x.fixed or y.fixed) and (
        count := int(((fitted.x < x.low) | (fitted.x > x.high) | (fitted.y < y.low) | (fitted.y > y.high)).sum())
    ):
        notes = [
            *notes,
            tr_n("{n} row lies beyond the limits of the axes.", "{n} rows lie beyond the limits of the axes.", count),
        ]
    notes = [*notes, *captions(frame)]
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
    panel = Panel(x, y, [*lines, *layers, *points.labels], equal=not frame.stretch)
    if scene[Path].join:
        joined = paths(scene, points.fitted, points.legend.rows_of is not None)
        panel = replace(panel, marks=[*joined, *panel.marks])
        notes = [
            *notes,
            tr("The line joins the rows in their order.") if joined else tr("There are too many points to join."),
            *time_notes(scene),
        ]
    return judged(Figure([panel], points.legend, [*notes, *line_notes, *points.notes]), scene, [first, second])


def plain_plane(scene: Scene) -> Figure:
    return plane_figure(scene, plane_cloud(scene, np.ones(2)), np.ones(2), [], [])
