"""T² against Q, and the variables behind one row's distances."""

from dataclasses import replace
from functools import partial

import numpy as np

from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.language import mark, shorten, tr, tr_n
from pcaviewer.engine.fit.limits import contributions
from pcaviewer.figures.parts.cloud import PointLabels, cloud, new_row_name
from pcaviewer.figures.parts.colouring import Colours, plain
from pcaviewer.figures.parts.panels import at, bar_panel, from_zero, message_panel, number, row_title
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Entry, Figure, Labels, Line, Mark, Panel, Points
from pcaviewer.figures.view import ALPHA, COMPONENTS, View

_MOST_CONTRIBUTIONS = 7


def _extremeness(scene: Scene, t2: Floats, q: Floats) -> Floats:
    """Above 1 is past a limit."""
    return np.maximum(t2 / (scene.analysis.t2_limit or np.inf), q / (scene.analysis.q_limit or np.inf))


def _row_in_focus(scene: Scene) -> tuple[str, Floats]:
    """The name and prepared values of the most extreme row: among the selected ones, the new ones, or all."""
    analysis, new, selection = scene.analysis, scene.new_rows, scene.selection
    for own in filter(None, (scene.drawn, analysis.excluded)) if selection is not None else ():
        if selection is not None and (chosen := np.flatnonzero(selection[own.rows])).size:
            position = int(chosen[_extremeness(scene, own.t2[chosen], own.q[chosen]).argmax()])
            return row_title(analysis, int(own.rows[position])), own.prepared(np.array([position]))[0]
    own = new if new is not None and len(new.rows) else scene.drawn
    position = int(_extremeness(scene, own.t2, own.q).argmax())
    if own is new and scene.new_row is not None and scene.new_row < len(own.rows):
        position = scene.new_row
    name = new_row_name(scene, own, position) if own is new else row_title(analysis, int(own.rows[position]))
    return name, own.prepared(np.array([position]))[0]


def _contribution_panel(scene: Scene, parts: Floats, statistic: str, name: str) -> Panel:
    shown = largest(np.abs(parts), _MOST_CONTRIBUTIONS)
    title = f"{shorten(name, 24)}: {statistic} = {number(float(parts @ parts))}"
    names = [scene.analysis.model.variables[j] for j in shown]
    shares = [f"{100 * part**2 / (float(parts @ parts) or 1.0):.0f} %" for part in parts[shown]]
    return bar_panel(names, parts[shown], "", title, scene.analysis.preparation.variables[shown], shares)


def _names_past_limits(scene: Scene, points: Points) -> Labels:
    rows, rank = points.rows, _extremeness(scene, points.x, points.y)
    assert rows is not None
    order = largest(rank, min(int((rank > 1).sum()), 5000))
    return Labels(
        points.x,
        points.y,
        lambda i: shorten(scene.analysis.row_name(int(rows[i])), 28),
        lambda i: f"outlier {scene.analysis.row_key(int(rows[i]))}",
        order,
        plain(len(rows), "ink"),
        most=15,
        all_up_to=25,
        rows=rows,
    )


def outliers_figure(scene: Scene) -> Figure:
    analysis, model = scene.analysis, scene.analysis.model
    t2_limit, q_limit = analysis.t2_limit, analysis.q_limit

    points = cloud(scene, lambda rows: (rows.t2, rows.q), ("T²", "Q"), partial(_extremeness, scene))
    kept = [mark for mark in points.marks if isinstance(mark, Points) and not mark.hollow]
    x = from_zero(*(mark.x for mark in kept), [t2_limit or 0.0], title=tr("T² (distance within the model)"))
    y = from_zero(*(mark.y for mark in kept), [q_limit or 1.0], title=tr("Q (distance from the model)"))
    # An excluded row can lie so far out that showing it would flatten all the others.
    x, y = (
        replace(axis, high=min(from_zero(*values, [axis.high], margin=0.04).high, 2 * axis.high))
        for axis, values in ((x, points.x), (y, points.y))
    )
    off_plot = sum(
        int(((across > x.high) | (up > y.high)).sum()) for across, up in zip(points.x, points.y, strict=True)
    )
    marks: list[Mark] = list(points.marks)
    if t2_limit is not None:
        marks.append(Line(np.full(2, t2_limit), np.array([0, 9 * y.high]), "warning", 1.2, "dashed"))
    if q_limit is not None:
        marks.append(Line(np.array([0, 9 * x.high]), np.full(2, q_limit), "warning", 1.2, "dashed"))
    if scene[PointLabels].labels:
        marks += [
            *points.new_labels,
            *(_names_past_limits(scene, own) for own in points.marks if isinstance(own, Points) and not own.new),
        ]
    name, prepared = _row_in_focus(scene)
    of_t2, of_q = contributions(model, prepared)
    no_residual = message_panel(tr("All components are kept, so nothing is left for Q."))
    panels = [
        at(Panel(x, y, marks), 0, 0, 0.62, 1),
        at(_contribution_panel(scene, of_t2, "T²", name), 0.62, 0, 1, 0.5),
        at(no_residual if q_limit is None else _contribution_panel(scene, of_q, "Q", name), 0.62, 0.5, 1, 1),
    ]
    level = f"{100 * (1 - analysis.recipe.alpha):g}"
    lead = tr(
        "{count} of {n} rows lie past a limit (k = {k}). By chance alone, each limit is passed by about {alpha} % of "
        "ordinary rows.",
        count=f"{np.count_nonzero(analysis.past_limits(scene.drawn)):,}",
        n=f"{len(scene.drawn.rows):,}",
        k=model.k,
        alpha=f"{100 * analysis.recipe.alpha:g}",
    )
    notes = [
        tr("Bars: the variables behind that row’s distance; to the right, it is higher than expected."),
        *scene.sampling_notes,
    ]
    if off_plot:
        notes.append(tr_n("{n} excluded row lies beyond the plot.", "{n} excluded rows lie beyond the plot.", off_plot))
    legend = points.legend.plus(Entry(tr("{level} % limit", level=level), "warning", None, dash="dashed"))
    return Figure(panels, legend, notes, lead, legend_position="top")


VIEW = View(
    "outliers",
    mark("Outliers"),
    "check",
    outliers_figure,
    mark("Rows that are extreme, or that the model does not fit."),
    bar=(COMPONENTS, Colours),
    more=(PointLabels, ALPHA),
    follows_selection=True,
)
