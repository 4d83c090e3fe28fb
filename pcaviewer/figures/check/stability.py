"""How far the axes move when the rows are resampled."""

from dataclasses import replace

import numpy as np

from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.language import mark, percent, sentences, shorten, tr
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.checks.bootstrap import STEADY_DEGREES
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.model import component_name
from pcaviewer.figures.parts.cloud import sample_points
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.panels import at, bar_panel, number, spanning, waiting_panel
from pcaviewer.figures.parts.variables import Bars
from pcaviewer.figures.scene import Plane, Scene, padded_columns
from pcaviewer.figures.spec import Axis, Boxes, Entry, Figure, Legend, Line, Mark, Panel, Segments, Texts
from pcaviewer.figures.view import View, has_two_variables
from pcaviewer.results.findings import not_resampled, stability_findings

_AXIS_COLOURS = ("accent", "second")
_MOST_INTERVALS = 8


def _signs(scene: Scene, advice: Advice, scale: Scale) -> Floats:
    """Turns the checks' axes the way that the analysis shows them."""
    own = advice.checks[scale].bootstrap.weights
    count = min(own.shape[1], scene.analysis.model.n_axes)
    agreement = np.einsum("ij,ij->j", own[:, :count], scene.analysis.model.weights[advice.sample.variables, :count])
    return np.concatenate([np.where(agreement < 0, -1.0, 1.0), np.ones(own.shape[1] - count)])


def _drawn_components(scene: Scene, advice: Advice, scale: Scale) -> list[int]:
    checked = advice.checks[scale].bootstrap.n_axes
    return [j for j in scene.components(available=checked) if j < checked]


def _fan_panel(scene: Scene, advice: Advice, scale: Scale, title: str) -> Panel:
    checks, sample = advice.checks[scale], advice.sample
    resampled, prepared = checks.bootstrap, sample.prepared(scale)
    components = _drawn_components(scene, advice, scale)
    if prepared.shape[1] == 2:
        plane, titles = np.eye(2), [shorten(scene.analysis.model.variables[j]) for j in sample.variables]
    else:
        plane = np.column_stack(
            padded_columns(resampled.weights * _signs(scene, advice, scale), [*components, 10**9][:2])
        )
        titles = [*(f"{component_name(j)} ({percent(checks.shares[j])})" for j in components), ""][:2]
    x, y = (prepared @ plane).T
    reach = float(np.hypot(x, y).max())
    shown = np.arange(len(x)) if scene.resample is None else np.unique(resampled.rows(scene.resample, len(x)))
    points = sample_points(
        scene, x[shown], y[shown], scene.analysis.preparation.rows[sample.positions[shown]], plain(len(shown), "muted")
    )
    marks: list[Mark] = [replace(points, size=min(points.size, 4.5))]
    for j, colour, length in zip(components, _AXIS_COLOURS, (reach, 0.6 * reach), strict=False):
        across, up = (resampled.draws[:, :, j] @ plane * length).T
        marks.append(Segments(-across, -up, across, up, colour, 1.0, 0.13 if scene.resample is None else 0.04))
        if scene.resample is not None:
            across, up = (own[[scene.resample % len(own)]] for own in (across, up))
            marks.append(Segments(-across, -up, across, up, colour, 3.0))
    wobbles = ", ".join(f"{component_name(j)} {resampled.judged[j]:.0f}°" for j in components)
    axes = [
        spanning([-reach, reach], title=titles[0], margin=0.02),
        spanning(y, [-0.65 * reach, 0.65 * reach], title=titles[1]),
    ]
    return Panel(axes[0], axes[1], marks, title, tr("Wobble: {angles}", angles=wobbles), equal=True)


def _wobble_panel(scene: Scene, advice: Advice) -> Panel:
    wobble = advice.checks[scene.analysis.recipe.scale].bootstrap.judged[: max(scene.analysis.model.k, 3)][:10]
    x = np.arange(1.0, len(wobble) + 1)
    colours = ["accent" if angle <= STEADY_DEGREES else "group4" for angle in wobble]
    marks: list[Mark] = [
        Boxes(x - 0.35, x + 0.35, 0 * x, wobble, colours, tip=lambda j: f"{component_name(j)}: {wobble[j]:.1f}°"),
        Line(np.array([0, len(x) + 1.0]), np.full(2, STEADY_DEGREES), "muted", 1.0, "dashed"),
        Texts(x, wobble, [f"{angle:.0f}°" for angle in wobble], ["muted"] * len(x), "above", (1.0, None)),
    ]
    ticks = tuple((float(j), component_name(int(j) - 1)) for j in x)
    degrees = Axis(0, 115, ticks=((0, "0°"), (45, "45°"), (90, "90°")))
    return Panel(
        Axis(0.4, len(x) + 0.6, ticks=ticks), degrees, marks, tr("Wobble, with the scaling in use"), zoom=False
    )


def _intervals_panel(scene: Scene, advice: Advice) -> Panel:
    scale = scene.analysis.recipe.scale
    resampled = advice.checks[scale].bootstrap
    j = min(scene[Bars].bar_component, resampled.n_axes) - 1
    sign = _signs(scene, advice, scale)[j]
    weights = resampled.weights[:, j] * sign
    shown = largest(np.abs(weights), _MOST_INTERVALS)
    shown = shown[np.argsort(-weights[shown])]
    low, high = np.percentile(resampled.draws[:, shown, j] * sign, [2.5, 97.5], axis=0)
    variables, y = advice.sample.variables[shown], -np.arange(len(shown), dtype=float)
    names = [scene.analysis.model.variables[v] for v in variables]
    return bar_panel(
        names,
        weights[shown],
        "",
        tr("Weights on {axis}, 95 % intervals", axis=component_name(j)),
        scene.analysis.preparation.variables[variables],
        tip=lambda i: f"{names[i]}\n{number(weights[shown[i]])} ({number(low[i])} … {number(high[i])})",
        extra=[Segments(low, y, high, y, "ink", 1.5)],
        extent=np.concatenate([low, high, weights[shown]]),
    )


def stability_figure(scene: Scene) -> Figure:
    advice = scene.advice
    if advice is None:
        return Figure([waiting_panel()])
    panels = [
        at(_fan_panel(scene, advice, "none", tr("Centred")), 0, 0, 0.34, 1),
        at(_fan_panel(scene, advice, "standard", tr("Standardised")), 0.34, 0, 0.68, 1),
        at(_wobble_panel(scene, advice), 0.68, 0, 1, 0.42),
        at(_intervals_panel(scene, advice), 0.68, 0.42, 1, 1),
    ]
    count = len(advice.checks["none"].bootstrap.draws)
    drawn = _drawn_components(scene, advice, scene.analysis.recipe.scale)
    entries = [Entry(component_name(j), colour, None) for j, colour in zip(drawn, _AXIS_COLOURS, strict=False)]
    title = (
        tr("Axes of {count} resamples", count=count)
        if scene.resample is None
        else tr("Resample {index} of {count}", index=scene.resample % count + 1, count=count)
    )
    notes = [tr("Wobble is the angle that 95 % of the resampled axes stay within."), *advice.sample.notes()]
    return Figure(
        panels,
        Legend(title, entries),
        notes,
        sentences(stability_findings(advice, scene.analysis)),
        not_resampled(advice, scene.analysis, [*scene.components(), scene[Bars].bar_component - 1]),
        legend_position="top",
    )


VIEW = View(
    "stability",
    mark("Stability"),
    "check",
    stability_figure,
    mark("How far the axes move when the rows are resampled."),
    bar=(Plane, Bars),
    commands=("play",),
    applies=has_two_variables,
    advice="needed",
)
