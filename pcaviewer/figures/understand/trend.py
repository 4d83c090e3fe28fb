"""An axis's scores, T² and Q against time or the order of the rows, with their limits."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.associations import association_tests, associations
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.figures.parts.cloud import sample_points
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.markers import Markers, looks_of
from pcaviewer.figures.parts.panels import at, from_zero, spanning
from pcaviewer.figures.parts.timing import Timing, paths, time_column, time_notes, times
from pcaviewer.figures.scene import OneAxis, Scene
from pcaviewer.figures.spec import Axis, Entry, Figure, Line, Mark, Panel
from pcaviewer.figures.view import ALPHA, View
from pcaviewer.results.significance import notes_on_tests, strength_text


def _trend_test(scene: Scene, column: int | None) -> tuple[str, list[str]]:
    """The finding, and notes on the test."""
    if column is None or scene.advice is None:
        return "", []
    tests, axis, notes = association_tests(scene.shown), scene.one_axis, notes_on_tests(scene.shown, column)
    found = associations(scene.shown, [axis])
    if not tests.covers(column, axis) or column not in found.columns:
        return "", notes
    place, p = found.columns.tolist().index(column), tests.of(column, axis)
    finding = tr(
        mark("{axis} changes with {column} ({figures}).")
        if p.value <= SIGNIFICANT
        else mark("{axis} is not shown to change with {column} ({figures})."),
        axis=scene.ordination.name(axis),
        column=scene.analysis.table.columns[column].title,
        figures=strength_text(found.measures[place], found.values[place, 0], p),
    )
    return finding, notes


def trend_figure(scene: Scene) -> Figure:
    from scipy.special import stdtrit

    analysis, axis, column = scene.analysis, scene.one_axis, time_column(scene)
    dated = ~np.isnan(times(scene)[scene.rows])
    rows, alpha = scene.rows[dated], analysis.recipe.alpha
    when, (colouring, legend) = times(scene)[rows], looks_of(scene, rows)
    x = replace(spanning(when, margin=0.015), dates=column is not None, whole_numbers=column is None)

    def panel(values: Floats, limits: list[float], y: Axis) -> Panel:
        points = sample_points(scene, when, scene.shuffled(values)[dated], rows, colouring)
        reach = np.array([x.low, x.high]) + np.array([-9, 9]) * (x.high - x.low)
        marks: list[Mark] = [
            *(Line(reach, np.full(2, limit), "warning", 1.1, "dashed") for limit in limits),
            *paths(scene, points, legend.rows_of is not None),
        ]
        return Panel(x, y, [*marks, replace(points, size=0.75 * points.size)])

    scores = scene.scores(scene.drawn, [axis])[0]
    bound = float(stdtrit(analysis.effective_rows - 1, 1 - alpha / 2) * np.sqrt(scene.ordination.score_variances[axis]))
    panels = [
        panel(scores, [-bound, bound], spanning(scores, [-bound, bound], title=scene.axis_title(axis), component=axis))
    ]
    for title, values, limit in (("T²", scene.drawn.t2, analysis.limits.t2), ("Q", scene.drawn.q, analysis.limits.q)):
        panels += [] if limit is None else [panel(values, [limit], from_zero(values, [limit], title=title))]
    panels[-1] = replace(
        panels[-1], x=replace(x, title=tr("Row") if column is None else analysis.table.columns[column].title)
    )
    edges = ([0.0, 1.0], [0.0, 0.58, 1.0], [0.0, 0.46, 0.71, 1.0])[len(panels) - 1]
    lead, on_test = _trend_test(scene, column)
    notes = [
        *on_test,
        tr("The limits assume independent rows: in a series, neighbours tend to pass them together."),
        *time_notes(scene),
    ]
    legend = legend.plus(Entry(tr("{level} % limit", level=f"{100 * (1 - alpha):g}"), "warning", None, dash="dashed"))
    return judged(
        Figure(
            [at(panel, 0, edges[i], 1, edges[i + 1]) for i, panel in enumerate(panels)],
            legend,
            notes,
            lead,
            legend_position="top",
        ),
        scene,
        [axis],
    )


VIEW = View(
    "trend",
    mark("Trend"),
    "understand",
    trend_figure,
    mark("Scores, T² and Q against time or the order of the rows."),
    bar=(OneAxis, Timing, Colours),
    more=(Markers, ALPHA),
    listed=lambda analysis: bool(analysis.date_columns),
    advice="shown",
    in_report=lambda scene: bool(scene.analysis.date_columns),
    needs=("projection", "samples"),
)
