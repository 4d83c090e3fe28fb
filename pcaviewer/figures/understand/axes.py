"""Two variables with their own principal axes: raw, centred and standardised, or with a line turned by hand."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from pcaviewer.base.arrays import Floats, sample_positions
from pcaviewer.base.language import mark, percent, shorten, tr
from pcaviewer.base.options import Option, Settings, captions, options_of
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.numerics.decompose import signs
from pcaviewer.figures.parts.cloud import sample_points
from pcaviewer.figures.parts.colouring import Colours, colour_rows, plain
from pcaviewer.figures.parts.panels import MOST_DROP_LINES, at, bar_panel, from_zero, number, spanning
from pcaviewer.figures.scene import Scene, variable_choices
from pcaviewer.figures.spec import (
    Arrows,
    Axis,
    Corner,
    Drag,
    Entry,
    Figure,
    Legend,
    Line,
    Mark,
    Panel,
    Points,
    Segments,
    TextLabels,
    Texts,
)
from pcaviewer.figures.view import Options, View


def chosen_pair(scene: Scene) -> tuple[str, str]:
    names, chosen = scene.analysis.model.variables, scene[Pair]
    second = chosen.second_variable if chosen.second_variable in names else None
    first = chosen.first_variable if chosen.first_variable in names else next(name for name in names if name != second)
    assert first is not None
    return first, second if second and second != first else next(name for name in names if name != first)


_FIRST = Option(
    mark("Horizontal axis"), choices=variable_choices, in_effect=lambda scene: chosen_pair(scene)[0], labelled=False
)
_SECOND = Option(
    mark("Vertical axis"), choices=variable_choices, in_effect=lambda scene: chosen_pair(scene)[1], labelled=False
)
_FREE_ASPECT = Option(
    mark("Stretch the axes"),
    mark("Stretch each axis to fill the plot, as most programs do, and see the right angle bend."),
    captions={True: mark("The axes are stretched, so the right angle does not look like one.")},
)
_TURN_LINE = Option(
    mark("Turn a line"), mark("Find PC1 by hand: turn a line until the points projected on it spread the most.")
)


class Pair(Struct, frozen=True):
    first_variable: Annotated[str | None, _FIRST] = None
    second_variable: Annotated[str | None, _SECOND] = None
    free_aspect: Annotated[bool, _FREE_ASPECT] = False
    turn_line: Annotated[bool, _TURN_LINE] = False


class TurnedLine(Struct, frozen=True):
    line_degrees: Annotated[float, Meta(ge=0, le=180), Option(mark("Angle of the line"), unit="°")] = 100.0


_NOISE_DRAWS = Option(
    mark("Draw noise again"),
    mark("Draw this many new samples of pure noise, with the same size and spreads, and overlay the PC1 of each."),
    slider_to=200,
)


class NoiseDraws(Struct, frozen=True):
    noise_draws: Annotated[int, Meta(ge=0, le=1000), _NOISE_DRAWS] = 0


def noise_covariances(deviations: Floats, n_rows: int, count: int) -> Floats:
    """Those of `count` samples of two unrelated normal variables. Asking for more keeps the earlier ones.

    Bartlett's decomposition gives them without drawing the rows.
    """
    first, second, shared = np.random.default_rng(0).spawn(3)
    roots = np.zeros((count, 2, 2))
    roots[:, 0, 0] = np.sqrt(2 * first.standard_gamma((n_rows - 1) / 2, count))
    roots[:, 1, 1] = np.sqrt(2 * second.standard_gamma((n_rows - 2) / 2, count))
    roots[:, 1, 0] = shared.standard_normal(count)
    roots *= deviations[:, None]
    return np.asarray(roots @ roots.transpose(0, 2, 1) / (n_rows - 1))


def _turned(settings: Settings, drag: Drag) -> TurnedLine:
    if drag.to is None:
        return TurnedLine((settings[TurnedLine].line_degrees - float(np.sign(drag.across + drag.down))) % 180)
    return TurnedLine(round(np.degrees(np.arctan2(drag.to[1], drag.to[0]))) % 180.0)


class _Cloud(Struct, frozen=True, eq=False):
    points: Points
    legend: Legend
    names: list[str]
    mean: Floats
    covariance: Floats


def _pair(scene: Scene) -> _Cloud:
    first, second = map(scene.analysis.model.variables.index, chosen_pair(scene))
    matrix = scene.analysis.problem.matrix
    x, y = matrix.column(first), matrix.column(second)
    colouring, legend = colour_rows(scene, scene.rows)
    points = sample_points(scene, x[scene.positions], y[scene.positions], scene.rows, colouring)
    names = [shorten(scene.variable_labels[j]) for j in (first, second)]
    return _Cloud(
        replace(points, size=min(points.size, 5.5)), legend, names, np.array([x.mean(), y.mean()]), np.cov(x, y)
    )


def _principal(covariance: Floats) -> tuple[Floats, Floats]:
    variances, vectors = np.linalg.eigh(covariance)
    vectors = vectors[:, ::-1]
    return np.maximum(variances[::-1], 0), vectors * signs(vectors)


def _standardised(covariances: Floats) -> Floats:
    deviations = np.sqrt(covariances.diagonal(axis1=-2, axis2=-1))
    divisors = np.where(deviations > 0, deviations, 1.0)
    return np.asarray(covariances / divisors[..., None] / divisors[..., None, :])


def _noise_rays(covariances: Floats, origin: tuple[float, float], length: float) -> Segments:
    rays, middle = length * np.linalg.eigh(covariances)[1][:, :, -1].T, np.array(origin)[:, None]
    (x0, y0), (x1, y1) = middle - rays, middle + rays
    return Segments(x0, y0, x1, y1, "warning", 1.2, max(0.7 / len(covariances) ** 0.5, 0.06))


def _variances_panel(names: list[str], covariance: Floats) -> Panel:
    values = np.concatenate([covariance.diagonal(), _principal(covariance)[0]])
    names = [*(shorten(name, 12) for name in names), component_name(0), component_name(1)]
    return bar_panel(names, values, "", tr("Variance"), texts=[number(value) for value in values])


def _axes_panel(scene: Scene, pair: _Cloud, title: str, centred: bool, divisors: Floats, noise: Floats) -> Panel:
    shift = pair.mean if centred else np.zeros(2)
    points = replace(
        pair.points, x=(pair.points.x - shift[0]) / divisors[0], y=(pair.points.y - shift[1]) / divisors[1]
    )
    variances, vectors = _principal(pair.covariance / np.outer(divisors, divisors))
    origin = (0.0, 0.0) if centred else (float(pair.mean[0]), float(pair.mean[1]))
    lengths = 2 * np.sqrt(variances)
    if not scene[Pair].free_aspect:
        lengths = np.maximum(lengths, 0.25 * lengths[0])
    ends = np.array(origin)[:, None] + vectors * lengths
    backs = 2 * np.array(origin)[:, None] - ends
    shares = variances / (variances.sum() or 1.0)
    marks: list[Mark] = [
        points,
        *([_noise_rays(noise, origin, 1.4 * lengths[0])] if len(noise) else []),
        Segments(backs[0], backs[1], ends[0], ends[1], "ink", 1.0),
        Corner(
            origin,
            vectors[:, 0],
            vectors[:, 1],
            lambda degrees: tr("90°, but looks like {degrees}°", degrees=f"{degrees:.0f}"),
        ),
        Arrows(ends[0], ends[1], "ink", origin=origin, width=2.0),
        TextLabels(
            ends[0],
            ends[1],
            lambda j: f"{component_name(j)} ({percent(shares[j])})",
            lambda j: f"{title} {j}",
            np.arange(2),
            plain(2, "ink"),
            size=12,
        ),
    ]
    reach = [[along, ends[i], backs[i]] for i, along in enumerate((points.x, points.y))]
    # The origin shows what centring does, unless it is so far off that the cloud would shrink to a dot.
    if np.abs(pair.mean).max() < 5 * lengths[0] and not scene[Pair].free_aspect:
        reach = [[*parts, np.zeros(1)] for parts in reach]
    if scene[Pair].free_aspect and (divisors != 1).any():
        # Standardised variables are alike in spread, so like ranges show their axes as they are.
        reach = [[*reach[0], *reach[1]]] * 2
    dot = f"w₁·w₂ = {abs(float(vectors[:, 0] @ vectors[:, 1])):.3f}"
    x, y = (spanning(*parts, title=name) for parts, name in zip(reach, pair.names, strict=True))
    return Panel(x, y, marks, title, dot, equal=not scene[Pair].free_aspect, aspect=1.0)


def axes_figure(scene: Scene) -> Figure:
    pair = _pair(scene)
    if scene[Pair].turn_line:
        return _turning_figure(scene, pair)
    deviations = np.sqrt(pair.covariance.diagonal())
    noise = noise_covariances(deviations, scene.analysis.model.n_rows, scene[NoiseDraws].noise_draws)
    panels = [
        _axes_panel(scene, pair, tr("Raw"), False, np.ones(2), noise),
        _axes_panel(scene, pair, tr("Centred"), True, np.ones(2), noise),
        _axes_panel(
            scene, pair, tr("Standardised"), True, np.where(deviations > 0, deviations, 1.0), _standardised(noise)
        ),
    ]
    bars = [
        _variances_panel(pair.names, one) for one in (pair.covariance, pair.covariance, _standardised(pair.covariance))
    ]
    legend, lead = pair.legend, ""
    if len(noise):
        rising = int((noise[:, 0, 1] > 0).sum())
        legend = legend.plus(Entry(tr("PC1 of each draw of noise"), "warning", None))
        lead = tr(
            "Standardised, the PC1 of pure noise is decided by chance. Draws at +45°: {rising}; at −45°: {falling}.",
            rising=rising,
            falling=len(noise) - rising,
        )
    notes = [
        tr("The principal axes of these two variables alone. Centring moves them; standardising turns them to ±45°.")
    ]
    if scene.analysis.recipe.active_steps:
        notes.append(tr("Values are shown after the transforms."))
    return Figure(
        [
            at(panel, i / 3, top, (i + 1) / 3, bottom)
            for line, top, bottom in ((panels, 0, 0.72), (bars, 0.72, 1))
            for i, panel in enumerate(line)
        ],
        legend,
        [*notes, *scene.sampling_notes],
        lead,
        warnings=captions(scene[Pair]),
        legend_position="top",
    )


def _turning_figure(scene: Scene, pair: _Cloud) -> Figure:
    standard = scene.analysis.recipe.scale == "standard"
    divisors = np.where(standard & (pair.covariance.diagonal() > 0), np.sqrt(pair.covariance.diagonal()), 1.0)
    covariance = pair.covariance / np.outer(divisors, divisors)
    x, y = (pair.points.x - pair.mean[0]) / divisors[0], (pair.points.y - pair.mean[1]) / divisors[1]
    degrees = scene[TurnedLine].line_degrees % 180
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    some = sample_positions(len(x), MOST_DROP_LINES)
    feet = np.outer(direction, x[some] * direction[0] + y[some] * direction[1])
    reach = float(np.hypot(x, y).max())
    line = np.outer(direction, [-3 * reach, 3 * reach])
    marks: list[Mark] = [
        Segments(x[some], y[some], feet[0], feet[1], "muted", 0.7, 0.45),
        replace(pair.points, x=x, y=y),
        Line(line[0], line[1], "ink", 1.8),
        Points(feet[0], feet[1], plain(len(some), "ink"), size=4),
    ]
    frame = [spanning([-reach, reach], title=name, margin=0.03) for name in pair.names]
    title = tr("Standardised") if standard else tr("Centred")
    turning = Panel(
        frame[0],
        frame[1],
        marks,
        title,
        tr("Drag to turn the line") if scene.interactive else "",
        equal=True,
        drag=_turned,
    )

    angles = np.arange(0.0, 181.0)
    units = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))])
    along, total = np.einsum("ia,ij,ja->a", units, covariance, units), float(np.trace(covariance))
    kept = float(direction @ covariance @ direction)
    variances, vectors = _principal(covariance)
    peaks = np.degrees(np.arctan2(vectors[1], vectors[0])) % 180
    curves: list[Mark] = [
        Line(angles, along, "ink", 2.0),
        Line(angles, total - along, "muted", 1.5, "dashed"),
        Line(np.array([degrees, degrees]), np.array([0, 2 * total]), "muted", 1.0),
        Points(peaks, variances, plain(2, "ink"), size=8),
        Texts(peaks, variances + 0.02 * total, [component_name(j) for j in range(2)], ["ink"] * 2, "above"),
    ]
    ticks = tuple((float(angle), f"{angle}°") for angle in range(0, 181, 45))
    profile = Panel(
        Axis(0, 180, tr("Angle of the line"), ticks),
        from_zero([total], title=tr("Variance"), margin=0.12),
        curves,
        tr("Variance against angle"),
        zoom=False,
    )
    lead = tr(
        "At {degrees}° the projected points have variance {kept} ({share}), and the reconstruction error is {lost}. "
        "The two always add up to {total}, so the line with the most variance also has the least error: that is PC1.",
        degrees=f"{degrees:.0f}",
        kept=number(kept),
        share=percent(kept / (total or 1.0)),
        lost=number(total - kept),
        total=number(total),
    )
    legend = pair.legend.plus(
        Entry(tr("variance on the line"), "ink", None),
        Entry(tr("reconstruction error"), "muted", None, dash="dashed"),
    )
    return Figure(
        [at(turning, 0, 0, 0.55, 1), at(profile, 0.55, 0, 1, 1)],
        legend,
        scene.sampling_notes,
        lead,
        legend_position="top",
    )


def _idle(scene: Scene) -> Options:
    return (NoiseDraws, options_of(Pair)["free_aspect"]) if scene[Pair].turn_line else (TurnedLine,)


VIEW = View(
    "axes",
    mark("Axes"),
    "understand",
    axes_figure,
    mark("Two variables and their principal axes."),
    bar=(Pair, NoiseDraws),
    more=(Colours, TurnedLine),
    idle=_idle,
    in_report=lambda _: False,
    needs=("two variables", "projection", "plain variables"),
    names_variables=True,
)
