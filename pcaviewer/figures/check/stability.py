"""How far the axes move when the rows are resampled."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import listing, mark, percent, shorten, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.checks.bootstrap import RESAMPLES
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.fit.needs import REFITTING
from pcaviewer.figures.parts.cloud import sample_points
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.panels import at, spanning, waiting_panel
from pcaviewer.figures.parts.variables import Bars, LoadingValues, margins, sorted_bars
from pcaviewer.figures.scene import Plane, Scene, padded_columns
from pcaviewer.figures.spec import Axis, Boxes, Entry, Figure, Legend, Line, Mark, Panel, Segments, Texts
from pcaviewer.figures.view import View
from pcaviewer.results.verdicts import STEADY_DEGREES, verdict_code

_AXIS_COLOURS = ("accent", "second")
_MOST_INTERVALS = 8


def _signs(scene: Scene, advice: Advice, scale: Scale) -> Floats:
    """Turns the checks' axes the way that the analysis shows them."""
    checked = advice.checks[scale].bootstrap.weights
    count = min(checked.shape[1], scene.analysis.model.n_axes)
    agreement = np.einsum(
        "ij,ij->j", checked[:, :count], scene.analysis.model.principal.weights[advice.sample.variables, :count]
    )
    return np.concatenate([np.where(agreement < 0, -1.0, 1.0), np.ones(checked.shape[1] - count)])


def _drawn_components(scene: Scene, advice: Advice, scale: Scale) -> list[int]:
    checked = advice.checks[scale].bootstrap.n_axes
    return [j for j in scene.components(available=checked) if j < checked]


def _fan_panel(scene: Scene, advice: Advice, scale: Scale, title: str) -> Panel:
    checks, sample = advice.checks[scale], advice.sample
    resampled, prepared = checks.bootstrap, sample.prepared(scale)
    components = _drawn_components(scene, advice, scale)
    if prepared.shape[1] == 2:
        plane, titles = np.eye(2), [shorten(scene.variable_labels[j]) for j in sample.variables]
    else:
        plane = np.column_stack(
            padded_columns(resampled.weights * _signs(scene, advice, scale), [*components, 10**9][:2])
        )
        titles = [*(f"{component_name(j)} ({percent(checks.shares[j])})" for j in components), ""][:2]
    x, y = (prepared @ plane).T
    reach = float(np.hypot(x, y).max())
    shown = (
        np.arange(len(x))
        if scene.resample is None
        else np.flatnonzero(advice.resamples[scene.resample % len(advice.resamples)])
    )
    points = sample_points(
        scene, x[shown], y[shown], scene.analysis.preparation.rows[sample.positions[shown]], plain(len(shown), "muted")
    )
    marks: list[Mark] = [replace(points, size=min(points.size, 4.5))]
    signs = _signs(scene, advice, scale)
    for j, other, colour, length in zip(
        components, components[::-1], _AXIS_COLOURS, (reach, 0.6 * reach), strict=False
    ):
        axis, beside = (
            resampled.weights[:, component] * signs[component] @ plane @ [1, 1j] for component in (j, other)
        )
        # Each ray keeps its whole angle. Projected into the plane, one that tilts out of it would look steady.
        side = (
            np.sign(resampled.leanings[:, other, j] * signs[other] * signs[j] * (beside / axis).imag)
            if other != j
            else 1
        )
        rays = length * axis * np.exp(1j * np.radians(resampled.turns[:, j]) * np.where(side < 0, -1, 1))
        arc = length * axis * np.exp(1j * np.radians(resampled.angles[j]) * np.linspace(-1, 1, 41))
        wedges = np.concatenate([[0], arc, [0], -arc, [0]])
        marks.append(Line(wedges.real, wedges.imag, colour, 0.8, opacity=0.6, fill_opacity=0.1))
        marks.append(
            Segments(
                -rays.real, -rays.imag, rays.real, rays.imag, colour, 1.0, 0.13 if scene.resample is None else 0.04
            )
        )
        if scene.resample is not None:
            ray = rays[[scene.resample % RESAMPLES]]
            marks.append(Segments(-ray.real, -ray.imag, ray.real, ray.imag, colour, 3.0))
    wobbles = ", ".join(f"{component_name(j)} ±{max(resampled.angles[j], 1):.0f}°" for j in components)
    axes = [
        spanning([-reach, reach], title=titles[0], margin=0.02),
        spanning(y, [-reach, reach], title=titles[1]),
    ]
    return Panel(axes[0], axes[1], marks, title, wobbles, equal=True)


def _wobble_panel(scene: Scene, advice: Advice) -> Panel:
    wobble = advice.checks[scene.analysis.recipe.scale].bootstrap.angles[: max(scene.analysis.model.k, 3)][:10]
    x = np.arange(1.0, len(wobble) + 1)
    colours = ["bar" if verdict_code(advice, scene.analysis, j) == "real" else "faint" for j in range(len(x))]
    marks: list[Mark] = [
        Boxes(x - 0.35, x + 0.35, 0 * x, wobble, colours, tip=lambda j: f"{component_name(j)}: {wobble[j]:.1f}°"),
        Line(np.array([0, len(x) + 1.0]), np.full(2, STEADY_DEGREES), "muted", 1.0, "dashed"),
        Texts(x, wobble, [f"{max(angle, 1):.0f}°" for angle in wobble], ["muted"] * len(x), "above", (1.0, None)),
    ]
    ticks = tuple((float(j), component_name(int(j) - 1)) for j in x)
    degrees = Axis(0, 115, ticks=((0, "0°"), (45, "45°"), (90, "90°")))
    return Panel(
        Axis(0.4, len(x) + 0.6, ticks=ticks), degrees, marks, tr("Angles, with the scaling in use"), zoom=False
    )


def _intervals_panel(scene: Scene) -> Panel:
    j = min(scene[Bars].bar_component, scene.ordination.n_axes) - 1
    scene = replace(scene, settings=scene.settings.put(LoadingValues("weights")))
    if margins(scene, j) is None:
        return sorted_bars(
            scene, j, _MOST_INTERVALS, tr("Weights on {axis}, too uncertain for intervals", axis=component_name(j))
        )
    return sorted_bars(scene, j, _MOST_INTERVALS, tr("Weights on {axis}, 95 % intervals", axis=component_name(j)))


def _not_resampled(scene: Scene, advice: Advice) -> list[str]:
    """The fans then show other axes than those that were asked for."""
    checked = advice.checks[scene.analysis.recipe.scale].bootstrap.n_axes
    later = [component_name(j) for j in scene.components() if checked <= j < scene.analysis.model.rank]
    if not later:
        return []
    stop = tr(
        "Not resampled: {axes}. The check stops at {last}.", axes=listing(later), last=component_name(checked - 1)
    )
    return [stop, *[tr("Keep more components to take it further.")] * (scene.analysis.model.k <= checked)]


def stability_figure(scene: Scene) -> Figure:
    advice, scene = scene.advice, scene.before_rotation()
    if advice is None:
        return Figure([waiting_panel()])
    panels = [
        at(_fan_panel(scene, advice, "none", tr("Centred")), 0, 0, 0.36, 1),
        at(_fan_panel(scene, advice, "standard", tr("Standardised")), 0.36, 0, 0.72, 1),
        at(_wobble_panel(scene, advice), 0.72, 0, 1, 0.4),
        at(_intervals_panel(scene), 0.72, 0.4, 1, 1),
    ]
    if not scene.interactive:
        cells = (0, 0, 0.5, 0.66), (0.5, 0, 1, 0.66), (0, 0.66, 0.5, 1), (0.5, 0.66, 1, 1)
        panels = [at(panel, *cell) for panel, cell in zip(panels, cells, strict=True)]
    drawn = _drawn_components(scene, advice, scene.analysis.recipe.scale)
    entries = [Entry(component_name(j), colour, None) for j, colour in zip(drawn, _AXIS_COLOURS, strict=False)]
    title = (
        tr("Axes of {count} resamples", count=RESAMPLES)
        if scene.resample is None
        else tr("Resample {index} of {count}", index=scene.resample % RESAMPLES + 1, count=RESAMPLES)
    )
    notes = [
        tr(
            "Each ray is drawn at its whole angle to the fitted axis. The wedge is {factor} times the angle that "
            "holds 95 % of them.",
            factor=f"{advice.checks['none'].bootstrap.widening:.3g}",
        )
    ]
    if advice.checks["none"].bootstrap.score_wobble is not None:
        notes.append(tr("With more variables than rows, the angles are those of the scores."))
    if scene.analysis.ordination.n_rotated:
        notes.append(tr("These axes are not rotated."))
    if len(scene.analysis.model.variables) == 2:
        notes.append(tr("Two standardised variables always give axes at ±45°, whatever the data."))
    figure = Figure(
        panels,
        Legend(title, entries),
        [*notes, *advice.sample.notes()],
        warnings=_not_resampled(scene, advice),
        legend_position="top",
    )
    return judged(figure, scene, [*drawn, min(scene[Bars].bar_component, scene.ordination.n_axes) - 1])


VIEW = View(
    "stability",
    mark("Stability"),
    "check",
    stability_figure,
    mark("How far the axes move when the rows are resampled."),
    bar=(Plane, Bars),
    commands=("play",),
    advice="needed",
    needs=(*REFITTING, "two variables"),
)
