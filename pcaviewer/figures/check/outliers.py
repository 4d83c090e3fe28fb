"""T² against Q, and the variables behind one row's distances."""

from functools import partial

import numpy as np

from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.language import mark, shorten, tr, tr_n
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.outliers import Outliers, outliers
from pcaviewer.engine.fit.limits import contributions
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.engine.numerics.held_out import Limits
from pcaviewer.figures.parts.cloud import PointLabels, cloud, new_row_name
from pcaviewer.figures.parts.colouring import Colours, plain
from pcaviewer.figures.parts.curves import spectral_panel
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.panels import at, bar_panel, from_zero, message_panel, number, row_title
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Entry, Figure, Line, Mark, Panel, Points, TextLabels
from pcaviewer.figures.view import ALPHA, COMPONENTS, ROBUST, View
from pcaviewer.results.outliers_in_words import outliers_in_words

_MOST_CONTRIBUTIONS, _MOST_RANKED = 7, 5


def _extremeness(scene: Scene, t2: Floats, q: Floats) -> Floats:
    """Above 1 is past a limit."""
    return np.maximum(t2 / (scene.analysis.limits.t2 or np.inf), q / (scene.analysis.limits.q or np.inf))


def _judged_rows(scene: Scene) -> Projection:
    return scene.analysis.scored if scene.analysis.recipe.robust else scene.drawn


def _row_in_focus(scene: Scene) -> tuple[str, Floats]:
    """The name and prepared values of the most extreme row: among the selected ones, the new ones, or all."""
    analysis, new, selection = scene.analysis, scene.new_rows, scene.selection
    for candidates in filter(None, (scene.drawn, analysis.excluded)) if selection is not None else ():
        if selection is not None and (chosen := np.flatnonzero(selection[candidates.rows])).size:
            position = int(chosen[_extremeness(scene, candidates.t2[chosen], candidates.q[chosen]).argmax()])
            return row_title(analysis, int(candidates.rows[position])), candidates.prepared(np.array([position]))[0]
    candidates = new if new is not None and len(new.rows) else _judged_rows(scene)
    rank, called = _extremeness(scene, candidates.t2, candidates.q), _called(scene)
    is_called = np.isin(candidates.rows, called.rows if called and candidates is not new else [])
    position = int(np.where(is_called | ~is_called.any(), rank, -1).argmax())
    if candidates is new and scene.new_row is not None and scene.new_row < len(candidates.rows):
        position = scene.new_row
    name = (
        new_row_name(scene, candidates, position)
        if candidates is new
        else row_title(analysis, int(candidates.rows[position]))
    )
    return name, candidates.prepared(np.array([position]))[0]


def _contribution_panel(scene: Scene, parts: Floats, statistic: str, name: str) -> Panel:
    title = f"{shorten(name, 24)}: {statistic} = {number(float(parts @ parts))}"
    if (wavelengths := scene.analysis.wavelengths) is not None:
        return spectral_panel(wavelengths, [Line(wavelengths.positions, parts, "arrow", 1.4)], title, 0.0)
    shown = largest(np.abs(parts), _MOST_CONTRIBUTIONS)
    names = [scene.variable_labels[j] for j in shown]
    shares = [f"{100 * part**2 / (float(parts @ parts) or 1.0):.0f} %" for part in parts[shown]]
    return bar_panel(names, parts[shown], "", title, scene.analysis.variable_columns[shown], shares)


def _called(scene: Scene) -> Outliers | None:
    """None until the checks are done."""
    return outliers(scene.analysis) if scene.advice else None


def _names(scene: Scene, points: Points) -> TextLabels:
    """Of the outliers. Where none can be called, of the most extreme rows."""
    rows, rank, called = points.rows, _extremeness(scene, points.x, points.y), _called(scene)
    assert rows is not None
    if called is None or called.obstacle:
        order = largest(rank, min(int((rank > 1).sum()), _MOST_RANKED))
    else:
        order = np.flatnonzero(np.isin(rows, called.rows))
        order = order[np.argsort(-rank[order])]
    return TextLabels(
        points.x,
        points.y,
        lambda i: scene.row_label(int(rows[i])),
        lambda i: f"outlier {scene.analysis.row_key(int(rows[i]))}",
        order,
        plain(len(rows), "ink"),
        most=15,
        all_up_to=25,
        rows=rows,
    )


def _headline(scene: Scene) -> str:
    """New rows come first: they are what the user is asking about."""
    analysis = scene.analysis
    if (new := scene.new_rows) is not None:
        return tr(
            "New rows past their limit: {count} of {n}; by chance alone, about {alpha} % would be. "
            "Fitted rows past theirs: {fitted} of {total} (k = {k}).",
            count=f"{np.count_nonzero(analysis.past_limits(new)):,}",
            n=f"{len(new.rows):,}",
            alpha=f"{100 * analysis.recipe.alpha:g}",
            fitted=f"{np.count_nonzero(analysis.past_limits(_judged_rows(scene))):,}",
            total=f"{len(_judged_rows(scene).rows):,}",
            k=analysis.model.k,
        )
    judged = _judged_rows(scene)
    counts = {
        "count": f"{np.count_nonzero(analysis.past_limits(judged)):,}",
        "n": f"{len(judged.rows):,}",
        "k": analysis.model.k,
        "alpha": f"{100 * analysis.recipe.alpha:g}",
    }
    if analysis.recipe.robust:
        return tr(
            "{count} of {n} rows lie past a limit of the robust fit (k = {k}). By chance alone, up to about {alpha} "
            "% of ordinary rows would.",
            **counts,
        )
    return tr(
        "{count} of {n} rows lie past a limit (k = {k}). By chance alone, each limit is passed by about {alpha} "
        "% of ordinary rows.",
        **counts,
    )


def outliers_figure(scene: Scene) -> Figure:
    analysis, model = scene.analysis, scene.analysis.model
    q_limit, alpha = analysis.limits.q, analysis.recipe.alpha
    level = f"{100 * (1 - alpha):g}"
    has_two_limits = scene.new_rows is not None and not analysis.recipe.robust
    name = tr("{level} % limit for fitted rows", level=level) if has_two_limits else tr("{level} % limit", level=level)
    limits: list[tuple[Limits, Entry]] = [(analysis.limits, Entry(name, "warning", None, dash="dashed"))]
    if has_two_limits:
        limits.append((analysis.limits_for_new_rows(), Entry(tr("limit for new rows"), "ink", None, dash="dotted")))
    points = cloud(scene, lambda rows: (rows.t2, rows.q), ("T²", "Q"), partial(_extremeness, scene))
    kept = [mark for mark in points.marks if isinstance(mark, Points) and (analysis.recipe.robust or not mark.hollow)]
    x = from_zero(
        *(mark.x for mark in kept), [limit.t2 or 0.0 for limit, _ in limits], title=tr("T² (distance within the model)")
    )
    y = from_zero(
        *(mark.y for mark in kept),
        [limit.q or float(q_limit is None) for limit, _ in limits],
        title=tr("Q (distance from the model)"),
    )
    # An excluded row can lie so far out that showing it would flatten all the others.
    x, y = (
        replace(axis, high=min(from_zero(*values, [axis.high], margin=0.04).high, 2 * axis.high))
        for axis, values in ((x, points.x), (y, points.y))
    )
    off_plot = sum(
        int(((across > x.high) | (up > y.high)).sum()) for across, up in zip(points.x, points.y, strict=True)
    )
    marks: list[Mark] = list(points.marks)
    for (across, up), style in limits:
        marks += [Line(np.full(2, across), np.array([0, 9 * y.high]), style.colour, 1.2, style.dash)] if across else []
        marks += [Line(np.array([0, 9 * x.high]), np.full(2, up), style.colour, 1.2, style.dash)] if up else []
    if scene[PointLabels].labels:
        marks += [
            *points.new_labels,
            *(_names(scene, drawn) for drawn in points.marks if isinstance(drawn, Points) and not drawn.new),
        ]
    name, prepared = _row_in_focus(scene)
    of_t2, of_q = contributions(model, prepared)
    no_residual = message_panel(tr("All components are kept, so nothing is left for Q."))
    panels = [
        at(Panel(x, y, marks), 0, 0, 0.62, 1),
        at(_contribution_panel(scene, of_t2, "T²", name), 0.62, 0, 1, 0.5),
        at(no_residual if q_limit is None else _contribution_panel(scene, of_q, "Q", name), 0.62, 0.5, 1, 1),
    ]
    if analysis.wavelengths is None:
        notes = [tr("Bars: the variables behind that row’s distance; to the right, it is higher than expected.")]
    else:
        notes = [tr("Curves: that row’s distance along the spectrum; the lower one is its residual.")]
    if has_two_limits:
        notes.append(tr("New rows have their own limit, usually wider, since the model was not fitted to them."))
    notes += scene.sampling_notes
    if off_plot:
        notes.append(tr_n("{n} excluded row lies beyond the plot.", "{n} excluded rows lie beyond the plot.", off_plot))
    called = _called(scene)
    verdict = [outliers_in_words(analysis)] if called else [tr("Looking for outliers…")] * scene.checking
    if called and len(called.rows) and scene.interactive and not analysis.recipe.robust:
        verdict.append(tr("Tick “Robust fit” to fit without the outliers."))
    if called and len(called.rows) and scene[PointLabels].labels:
        notes.append(tr("Named rows are outliers by a stricter, robust test, which does not use these limits."))
    if called and scene.new_rows is not None:
        verdict[0] = tr("Among the fitted rows: {verdict}", verdict=verdict[0])
    if shift := scene.new_rows is not None and analysis.shift_in_words(scene.new_rows):
        # The line is amber then, so it keeps only what needs action.
        verdict = [str(shift), *(verdict if called and len(called.rows) else [])]
    legend = points.legend.plus(*(entry for _, entry in limits))
    doubtful = bool(shift or (called and len(called.rows)))
    return Figure(panels, legend, notes, _headline(scene), verdicts=verdict, doubtful=doubtful, legend_position="top")


VIEW = View(
    "outliers",
    mark("Outliers"),
    "check",
    outliers_figure,
    mark("Rows that are extreme, or that the model does not fit."),
    bar=(COMPONENTS, ROBUST),
    more=(Colours, PointLabels, Markers, ALPHA),
    advice="shown",
    follows_selection=True,
    needs=("projection", "numbers"),
)
