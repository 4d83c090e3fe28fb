"""What sets a selection apart, and which unanalysed columns go with each component."""

import numpy as np

from pcaviewer.base.arrays import largest
from pcaviewer.base.language import mark, shorten, tr, tr_n
from pcaviewer.engine.checks.explain import associations, contrast
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.parts.panels import at, bar_panel, heat_map, message_panel, number, strongest_note
from pcaviewer.figures.parts.plane import plain_plane
from pcaviewer.figures.scene import Plane, Scene
from pcaviewer.figures.spec import Figure, Panel
from pcaviewer.figures.view import View, is_picture

_MOST_DIFFERENCES, _MOST_COLUMNS, _MOST_COMPONENTS = 15, 10, 8


def _contrast_panel(scene: Scene) -> tuple[Panel, list[str]]:
    found = None if scene.selection is None else contrast(scene.analysis, scene.selection)
    if found is None:
        hint = tr("Drag around some points, or click a legend entry, to see what sets them apart.")
        return message_panel(hint if scene.interactive else ""), []
    shown = largest(np.abs(found.difference), _MOST_DIFFERENCES)
    panel = bar_panel(
        [scene.analysis.model.variables[j] for j in shown],
        found.difference[shown],
        tr("Difference from the rest (standard deviations)"),
        tr_n("What sets {n} selected row apart", "What sets {n} selected rows apart", found.count),
        scene.analysis.preparation.variables[shown],
        [f"{number(found.inside[j])} | {number(found.outside[j])}" for j in shown],
    )
    note = tr("Beside each bar: the mean of the selection | the mean of the rest, in original units.")
    return panel, [note, *strongest_note(len(shown), len(found.difference))]


def explain_figure(scene: Scene) -> Figure:
    analysis, scores = scene.analysis, plain_plane(scene)
    differences, notes = _contrast_panel(scene)
    found = associations(analysis)
    if not len(found.columns):
        return Figure(
            [at(scores.panels[0], 0, 0, 0.48, 1), at(differences, 0.48, 0, 1, 1)],
            scores.legend,
            notes,
            legend_position="top",
        )
    shown = largest(np.abs(found.values).max(axis=1), _MOST_COLUMNS)
    names = [f"{shorten(analysis.table.columns[found.columns[i]].name, 22)} ({found.measures[i]})" for i in shown]
    components = scene.basis.names(analysis.model.k)[:_MOST_COMPONENTS]
    table = heat_map(
        found.values[shown, : len(components)], names, components, tr("Other columns"), 1.0, found.columns[shown]
    )
    split = 1 - min(0.17 + 0.05 * len(shown), 0.55)
    notes.append(
        tr("r is a correlation; η² is the share of a component’s variance that lies between a column’s groups.")
    )
    panels = [at(scores.panels[0], 0, 0, 0.48, 1), at(differences, 0.48, 0, 1, split), at(table, 0.48, split, 1, 1)]
    return Figure(panels, scores.legend, notes, legend_position="top")


VIEW = View(
    "explain",
    mark("Explain"),
    "understand",
    explain_figure,
    mark("What sets a selection apart, and what else goes with each axis."),
    bar=(Plane, Colours),
    more=(PointLabels,),
    applies=lambda analysis: not is_picture(analysis),
    follows_selection=True,
    in_report=lambda scene: scene.selection is not None,
)
