"""The scores plot, the biplot, and the scores in three dimensions."""

from dataclasses import replace

import numpy as np

from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.language import shorten, tr
from pcaviewer.engine.fit.limits import t2_limit
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.figures.parts.cloud import Cloud, cloud, group_ellipses
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.panels import circle, number, spanning, strongest_note
from pcaviewer.figures.result.loadings import variable_arrows, with_supplementary
from pcaviewer.figures.scene import Scene, padded_columns, padded_scores
from pcaviewer.figures.spec import Arrows, Figure, Labels, Line, Mark, Panel
from pcaviewer.results.findings import axis_warnings

MOST_BIPLOT_ARROWS = 20


def _plane_cloud(scene: Scene, divisors: Floats) -> Cloud:
    components = scene.components()

    def locate(projection: Projection) -> tuple[Floats, Floats]:
        x, y = padded_scores(projection, components)
        return (x, y) if (divisors == 1).all() else (x / divisors[0], y / divisors[1])

    return cloud(scene, locate, (component_name(components[0]), component_name(components[1])))


def _outlines(scene: Scene, points: Cloud, divisors: Floats) -> tuple[list[Line], list[str]]:
    display, model = scene.display, scene.analysis.model
    lines: list[Line] = []
    notes = []
    if display.ellipses != "none":
        grouped = points.legend.rows_of is not None
        fitted = points.fitted if grouped else replace(points.fitted, colouring=plain(len(points.fitted.x), "muted"))
        lines += group_ellipses(fitted, display.ellipses == "mean", display.ellipse_level)
        level = f"{100 * display.ellipse_level:g}"
        notes.append(
            tr("Ellipses: {level} % confidence regions of the group means.", level=level)
            if display.ellipses == "mean"
            else tr("Ellipses: {level} % of each group’s data, if it is normally distributed.", level=level)
        )
    limit = t2_limit(model.n_rows, 2, scene.analysis.recipe.alpha)
    if display.hotelling and limit is not None and model.rank > 1:
        radii = np.sqrt(model.eigenvalues[scene.components()] * limit) / divisors
        x, y = circle()
        lines.append(Line(x * radii[0], y * radii[1], "muted", 1.1, "dashed"))
        notes.append(tr("Dashed: Hotelling’s {level} % limit.", level=f"{100 * (1 - scene.analysis.recipe.alpha):g}"))
    return lines, notes


def _plane_figure(scene: Scene, points: Cloud, divisors: Floats, arrows: list[Mark], notes: list[str]) -> Figure:
    first, second = scene.components()
    lines, line_notes = _outlines(scene, points, divisors)
    reach: list[Line | Arrows] = [*lines, *(mark for mark in arrows if isinstance(mark, Arrows))]
    x = spanning(*points.x, *(mark.x for mark in reach), title=scene.axis_title(first), component=first, margin=0.09)
    y = spanning(*points.y, *(mark.y for mark in reach), title=scene.axis_title(second), component=second)
    # A few points must not be hidden by arrows; many would hide the arrows.
    layers = [*arrows, *points.marks] if len(scene.rows) <= 300 else [*points.marks, *arrows]
    panel = Panel(x, y, [*lines, *layers, *points.labels], equal=True)
    warnings = axis_warnings(scene.advice, scene.analysis, [first, second]) if scene.advice else []
    unrotated = [tr("These axes are not rotated.")] if scene.analysis.recipe.rotate else []
    return Figure([panel], points.legend, [*notes, *line_notes, *unrotated, *points.notes], warnings=warnings)


def scores_figure(scene: Scene) -> Figure:
    figure = _plane_figure(scene, _plane_cloud(scene, np.ones(2)), np.ones(2), [], [])
    if not scene.display.probe:
        return figure
    return replace(figure, panels=[replace(figure.panels[0], probe=lambda x, y: _measurements_at(scene, x, y))])


def _measurements_at(scene: Scene, x: float, y: float) -> str:
    model = scene.analysis.model
    components = [j for j in scene.components() if j < model.rank]
    scores = np.array([[x, y][: len(components)]])
    with np.errstate(over="ignore"):
        values = model.rebuild(scores, components)[0]
    shown = np.sort(largest(np.abs(model.weights[:, components] @ scores[0]), 14))
    title = (
        tr("A sample here would measure")
        if model.pipeline.invertible
        else tr("A sample here would measure, after the transforms")
    )
    return "\n".join([title, *(f"{shorten(model.variables[j])}: {number(values[j], 4)}" for j in shown)])


def biplot_figure(scene: Scene) -> Figure:
    model, components, kind = scene.analysis.model, scene.components(), scene.display.biplot
    deviations = np.array([np.sqrt(model.eigenvalues[j]) if j < model.rank else 1.0 for j in components])
    divisors = deviations ** {"distance": 0.0, "symmetric": 0.5, "correlation": 1.0}[kind]
    points = _plane_cloud(scene, divisors)
    x, y = (
        weights * factor for weights, factor in zip(padded_columns(model.weights, components), divisors, strict=True)
    )
    extents = [max(float(np.abs(own).max()), 1e-300) for own in (points.fitted.x, points.fitted.y, x, y)]
    stretch = float(f"{0.9 * min(extents[0] / extents[2], extents[1] / extents[3]):.2g}") or 1.0
    arrows = variable_arrows(scene, x, y, MOST_BIPLOT_ARROWS, stretch, "arrow" if points.legend.title else "second")
    factor = number(stretch)
    notes = [
        {
            "distance": tr("Distance biplot: points are scores; arrows are weights × {factor}.", factor=factor),
            "correlation": tr(
                "Correlation biplot: points are scores / √λ; arrows are loadings × {factor}.", factor=factor
            ),
            "symmetric": tr(
                "Symmetric biplot: points are scores / ∜λ; arrows are weights × ∜λ × {factor}.", factor=factor
            ),
        }[kind],
        *strongest_note(MOST_BIPLOT_ARROWS, len(x)),
    ]
    if scene.display.supplementary:
        # On the footing of an analysed variable of average spread.
        typical = np.sqrt(model.eigenvalues.sum() / len(x)) * divisors / deviations * stretch
        arrows, notes = with_supplementary(scene, arrows, notes, typical)
    return _plane_figure(scene, points, divisors, arrows, notes)


def scores_3d_figure(scene: Scene) -> Figure:
    components, model = scene.components(3), scene.analysis.model
    yaw, pitch = np.radians([scene.display.yaw_degrees, scene.display.pitch_degrees])
    across = np.array([np.cos(yaw), -np.sin(yaw), 0.0])
    upward = np.array([np.sin(yaw) * np.sin(pitch), np.cos(yaw) * np.sin(pitch), np.cos(pitch)])

    def locate(projection: Projection) -> tuple[Floats, Floats]:
        scores = np.array(padded_scores(projection, components))
        return across @ scores, upward @ scores

    points = cloud(scene, locate, None)
    scores = padded_scores(scene.drawn, components)
    lengths = np.array([max(1.1 * np.abs(own).max(), 1e-9 * model.singular_values[0]) for own in scores])
    radius = 1.02 * max(float(np.linalg.norm(scores, axis=0).max()), float(lengths.max()))
    x, y = across * lengths, upward * lengths
    corners = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]])
    floor = Line(corners @ x[:2] * 0.9, corners @ y[:2] * 0.9, "faint", 0.8, fill_opacity=0.1)
    backs = [Line(np.array([0, -x[j]]), np.array([0, -y[j]]), "faint", 1.0, "dashed") for j in range(3)]
    titles = Labels(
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
    # The range does not depend on the angle, so the cloud turns without changing size.
    frame = spanning([-radius, radius], margin=0.01)
    notes = [tr("Orthographic view, with equal units on all three axes."), *points.notes]
    return Figure([Panel(frame, frame, marks, equal=True, bare=True, drag="rotate")], points.legend, notes)
