"""T² against Q, and the variables behind one row's distances."""

import numpy as np

from pcaviewer.core.arrays import Floats, largest
from pcaviewer.core.language import shorten, tr
from pcaviewer.core.outliers import contributions
from pcaviewer.figures.cloud import cloud
from pcaviewer.figures.colouring import plain
from pcaviewer.figures.parts import at, bar_panel, from_zero, message_panel, number
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Entry, Figure, Labels, Line, Mark, Panel

_MOST_CONTRIBUTIONS = 7


def _row_in_focus(scene: Scene, extremeness: Floats) -> tuple[int, Floats]:
    """The most extreme of the selected rows, or else of all; with its prepared values."""
    analysis = scene.analysis
    if scene.selection is not None and scene.selection.any():
        if scene.selection[scene.drawn.rows].any():
            extremeness = np.where(scene.selection[scene.drawn.rows], extremeness, -1.0)
        elif analysis.excluded is not None and (own := np.flatnonzero(scene.selection[analysis.excluded.rows])).size:
            return int(analysis.excluded.rows[own[0]]), analysis.excluded.prepared(own[:1])[0]
    position = int(extremeness.argmax())
    return int(scene.drawn.rows[position]), scene.drawn.prepared(slice(position, position + 1))[0]


def _contribution_panel(scene: Scene, parts: Floats, statistic: str, name: str) -> Panel:
    shown = largest(np.abs(parts), _MOST_CONTRIBUTIONS)
    title = f"{name}: {statistic} = {number(float(parts @ parts))}"
    names = [scene.analysis.model.variables[j] for j in shown]
    shares = [f"{100 * part**2 / (float(parts @ parts) or 1.0):.0f} %" for part in parts[shown]]
    return bar_panel(names, parts[shown], "", title, scene.analysis.cleaned.variables[shown], shares)


def outliers_figure(scene: Scene) -> Figure:
    analysis, model = scene.analysis, scene.analysis.model
    t2_limit, q_limit = analysis.t2_limit, analysis.q_limit

    def extremeness(t2: Floats, q: Floats) -> Floats:
        return np.maximum(t2 / (t2_limit or 1.0), q / (q_limit or np.inf))

    points = cloud(scene, lambda rows: (rows.t2, rows.q), ("T²", "Q"), extremeness)
    x = from_zero(*points.x, [t2_limit or 0.0], title=tr("T² (distance within the model)"))
    y = from_zero(*points.y, [q_limit or 1.0], title=tr("Q (distance from the model)"))
    marks: list[Mark] = list(points.marks)
    if t2_limit is not None:
        marks.append(Line(np.full(2, t2_limit), np.array([0, 9 * y.high]), "warning", 1.2, "dashed"))
    if q_limit is not None:
        marks.append(Line(np.array([0, 9 * x.high]), np.full(2, q_limit), "warning", 1.2, "dashed"))
    fitted = points.fitted
    if scene.display.labels:
        rank = extremeness(fitted.x, fitted.y)
        order = largest(rank, min(int((rank > 1).sum()), 5000))
        rows = scene.rows
        marks += points.labels[:1] if scene.new_rows is not None and len(scene.new_rows.rows) else []
        marks.append(
            Labels(
                fitted.x,
                fitted.y,
                lambda i: shorten(analysis.row_name(int(rows[i])), 28),
                lambda i: f"outlier {rows[i]}",
                order,
                plain(len(rows), "ink"),
                most=15,
                all_up_to=25,
                rows=rows,
            )
        )
    row, prepared = _row_in_focus(scene, extremeness(scene.drawn.t2, scene.drawn.q))
    name = shorten(analysis.row_name(row), 24) if analysis.roles.label is not None else tr("Row {row}", row=row + 1)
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
    legend = points.legend.plus(Entry(tr("{level} % limit", level=level), "warning", None, dash="dashed"))
    return Figure(panels, legend, notes, lead, legend_position="top")
