"""What sets a selection apart, and which unanalysed columns go with each component."""

import numpy as np

from pcaviewer.base.arrays import largest
from pcaviewer.base.language import mark, tr, tr_n
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.associations import Associations, association_tests, associations
from pcaviewer.engine.checks.contrast import contrast
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.figures.parts.panels import at, bar_panel, heat_map, message_panel, number, two_places
from pcaviewer.figures.parts.plane import plain_plane
from pcaviewer.figures.scene import Plane, Scene
from pcaviewer.figures.spec import Figure, Panel
from pcaviewer.figures.view import View
from pcaviewer.results.significance import notes_on_tests, p_text

_MOST_DIFFERENCES, _MOST_COLUMNS, _MOST_COMPONENTS = 15, 10, 8


def _contrast_panel(scene: Scene) -> tuple[Panel, list[str]]:
    found = None if scene.selection is None else contrast(scene.analysis, scene.selection)
    if found is None:
        hint = tr("Drag around some points, or click a legend entry, to see what sets them apart.")
        return message_panel(hint if scene.interactive else ""), []
    shown = scene.strongest(np.abs(found.difference), _MOST_DIFFERENCES)
    panel = bar_panel(
        [scene.variable_labels[j] for j in shown],
        found.difference[shown],
        tr("Difference as analysed (standard deviations)"),
        tr_n("What sets {n} selected row apart", "What sets {n} selected rows apart", found.count),
        scene.analysis.variable_columns[shown],
        [f"{number(found.inside[j])} | {number(found.outside[j])}" for j in shown],
    )
    note = tr("Beside each bar: the mean of the selection | the mean of the rest, in original units.")
    return panel, [note, *scene.strongest_note(len(shown))]


def _associations_panel(scene: Scene, found: Associations) -> tuple[Panel, list[str]]:
    analysis, tests = scene.analysis, association_tests(scene.shown)
    tested = tests.p
    shown, axes = (
        largest(np.abs(found.values).max(axis=1), _MOST_COLUMNS),
        scene.ordination.names(min(analysis.model.k, _MOST_COMPONENTS)),
    )
    columns, values = found.columns[shown], found.values[shown, : len(axes)]
    names = [f"{name} ({found.measures[i]})" for name, i in zip(analysis.table.titles(columns), shown, strict=True)]
    p = np.array(
        [tested[column][: len(axes)] if column in tested else np.full(len(axes), np.nan) for column in columns.tolist()]
    )
    texts = [
        two_places(value) + "*" * bool(p_value <= SIGNIFICANT)
        for value, p_value in zip(values.ravel(), p.ravel(), strict=True)
    ]

    def detail(i: int) -> str:
        chance = f"{tr('chance level')} {number(found.chance[shown[i // len(axes)]], 2)}"
        column, axis = int(columns[i // len(axes)]), i % len(axes)
        return f"{p_text(tests.of(column, axis))}; {chance}" if tests.covers(column, axis) else chance

    panel = heat_map(values, names, axes, tr("Other columns"), 1.0, columns, texts, detail, beside_groups=True)
    chances = tuple(f"{tr('chance')} {two_places(chance)}" for chance in found.chance[shown])
    notes = [tr("r is a correlation; η² is the share of a component’s variance that lies between a column’s groups.")]
    return replace(panel, y=replace(panel.y, values=chances)), [
        *notes,
        *([tr("* marks p ≤ 0.05.")] if tested else []),
        *notes_on_tests(scene.shown),
    ]


def explain_figure(scene: Scene) -> Figure:
    scores, (differences, notes), found = plain_plane(scene), _contrast_panel(scene), associations(scene.shown)
    panels = [at(scores.panels[0], 0, 0, 0.48, 1), at(differences, 0.48, 0, 1, 1)]
    if len(found.columns):
        table, more = _associations_panel(scene, found)
        split = 1 - min(0.19 + 0.05 * len(found.columns), 0.55)
        panels[1:], notes = [at(differences, 0.48, 0, 1, split), at(table, 0.48, split, 1, 1)], [*notes, *more]
    if scene.selection is None and not scene.interactive:
        panels = [at(panels[0], 0, 0, 0.55, 1), at(panels[2], 0.55, 0, 1, 1)] if len(panels) > 2 else [scores.panels[0]]
    return replace(scores, panels=panels, notes=notes, legend_position="top")


VIEW = View(
    "explain",
    mark("Explain"),
    "understand",
    explain_figure,
    mark("What sets a selection apart, and what else goes with each axis."),
    bar=(Plane, Colours),
    more=(
        PointLabels,
        Markers,
    ),
    advice="shown",
    follows_selection=True,
    in_report=lambda scene: scene.selection is not None,
    needs=("scores", "loadings", "samples"),
    names_variables=True,
)
