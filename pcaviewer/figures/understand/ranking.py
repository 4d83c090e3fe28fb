"""The rows in the order of their scores on one axis, as an index ranks them."""

import numpy as np

from pcaviewer.base.language import mark, tr
from pcaviewer.figures.parts.cloud import sample_points
from pcaviewer.figures.parts.colouring import Colours, colour_rows
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.panels import at, spanning
from pcaviewer.figures.scene import OneAxis, Scene
from pcaviewer.figures.spec import Axis, Figure, Mark, Panel, Segments
from pcaviewer.figures.view import View
from pcaviewer.results.ranks import standing

_MOST_IN_PANEL = 25


def ranking_figure(scene: Scene) -> Figure:
    axis, fitted = scene.one_axis, scene.analysis.fitted
    scores = scene.scores(fitted, [axis])[0]
    ranks, _, t_scores = standing(scores, scene.analysis.row_weights)
    order = np.argsort(ranks, kind="stable")
    shown = order if len(order) <= 2 * _MOST_IN_PANEL else np.append(order[:_MOST_IN_PANEL], order[-_MOST_IN_PANEL:])
    rows, panels = fitted.rows[shown], []
    names = [scene.row_label(row) for row in rows.tolist()]
    x = spanning(scores, [0.0], title=scene.axis_title(axis), component=axis)
    colouring, legend = colour_rows(scene, rows)
    decimals = max(2 - int(np.floor(np.log10(np.abs(scores).max() or 1.0))), 0)
    halves = np.array_split(np.arange(len(rows)), 1 + (len(rows) > _MOST_IN_PANEL))
    for index, part in enumerate(halves):
        values, y = scores[shown[part]], -np.arange(len(part), dtype=float)
        ticks = tuple((-float(i), f"{ranks[shown[place]]}. {names[place]}") for i, place in enumerate(part))
        marks: list[Mark] = [
            Segments(0 * y, y, values, y, "faint", 1.4),
            sample_points(scene, values, y, rows[part], colouring.take(part)),
        ]
        texts = tuple(f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−") for value in values.tolist())
        listed = Axis(0.4 - len(halves[0]), 0.6, ticks=ticks, values=texts)
        panels.append(at(Panel(x, listed, marks, zoom=False), index / len(halves), 0, (index + 1) / len(halves), 1))
    lead = tr(
        "Of {n} rows, {first} ranked highest on {axis} (T-score {high}) and {last} lowest ({low}).",
        n=f"{len(order):,}",
        axis=scene.ordination.title(axis),
        first=names[0],
        last=names[-1],
        high=f"{t_scores.max():.1f}",
        low=f"{t_scores.min():.1f}",
    )
    notes = [tr("The {count} highest and lowest of {n} rows are shown.", count=_MOST_IN_PANEL, n=f"{len(order):,}")] * (
        len(shown) < len(order)
    )
    return judged(Figure(panels, legend, notes, lead, legend_position="top"), scene, [axis])


VIEW = View(
    "ranking",
    mark("Ranking"),
    "understand",
    ranking_figure,
    mark("The rows in the order of their scores on an axis."),
    bar=(OneAxis, Colours),
    listed=lambda analysis: analysis.roles.label is not None,
    advice="shown",
    in_report=lambda scene: scene.analysis.roles.label is not None,
    needs=("scores", "samples"),
)
