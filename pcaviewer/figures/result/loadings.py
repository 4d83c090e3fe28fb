"""The correlation circle, sorted bars for one axis, and after a rotation the whole pattern."""

import numpy as np

from pcaviewer.base.language import listing, mark, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.rotation import simple_order
from pcaviewer.figures.parts.category_map import strengths_panel
from pcaviewer.figures.parts.judging import VerdictDetail, judged
from pcaviewer.figures.parts.other_columns import Supplementary
from pcaviewer.figures.parts.panels import (
    MOST_BARS,
    MOST_HEAT_MAP_VARIABLES,
    at,
    heat_map,
    two_places,
)
from pcaviewer.figures.parts.variables import (
    Bars,
    LoadingValues,
    circle_panel,
    curves_panel,
    interval_notes,
    sorted_bars,
)
from pcaviewer.figures.scene import Plane, Rotated, Scene
from pcaviewer.figures.spec import Figure, Legend, Panel
from pcaviewer.figures.view import COMPONENTS, View
from pcaviewer.results.axes_in_words import axis_in_words

_MOST_AXES = 12


def _pattern_panel(scene: Scene) -> tuple[Panel, list[str]]:
    analysis, ordination = scene.analysis, scene.ordination
    axes = range(min(ordination.n_rotated, _MOST_AXES))
    pattern = ordination.loadings[:, axes]
    strongest = scene.strongest(np.abs(pattern).max(axis=1), MOST_HEAT_MAP_VARIABLES)
    shown = strongest[simple_order(pattern[strongest])]
    top = 1.0 if analysis.recipe.scale == "standard" else float(np.abs(pattern).max())
    names, columns = [scene.variable_labels[j] for j in shown], [ordination.title(j) for j in axes]
    panel = heat_map(pattern[shown], names, columns, tr("Rotated loadings"), top, analysis.variable_columns[shown])
    pairs = [
        f"{ordination.name(i)}–{ordination.name(j)} {two_places(ordination.correlation(i, j))}"
        for j in axes
        for i in range(j)
    ]
    notes = [
        tr("Variables are sorted by the rotated component that they load on most."),
        *scene.strongest_note(len(shown)),
    ]
    return panel, notes + [tr("The components correlate: {pairs}.", pairs=listing(pairs, 15))] * ordination.is_oblique


def pattern_figure(scene: Scene) -> Figure:
    scene = replace(scene, settings=scene.settings.put(Rotated(False)))
    panel, notes = _pattern_panel(scene)
    return judged(Figure([panel], notes=notes), scene, [0])


def loadings_figure(scene: Scene) -> Figure:
    analysis, component = scene.analysis, min(scene[Bars].bar_component, scene.ordination.n_axes) - 1
    bars, legend = (
        sorted_bars(scene, component, MOST_BARS, tr("What drives {axis}", axis=scene.axis_title(component))),
        Legend(),
    )
    if analysis.wavelengths is not None:
        (panel, legend), notes = (
            curves_panel(scene, scene.components()),
            scene.strongest_note(MOST_BARS),
        )
    elif scene.ordination.n_rotated:
        panel, notes = _pattern_panel(scene)
    elif analysis.has_categories:
        panel, notes = strengths_panel(scene), scene.strongest_note(MOST_BARS)
    else:
        panel, notes = circle_panel(scene, MOST_BARS)
        if scene[LoadingValues].loading_kind == "correlations":
            notes.insert(0, tr("An arrow past the dotted circle has more than half of its variance in this plane."))
    figure = Figure(
        [at(panel, 0, 0, 0.55, 1), at(bars, 0.55, 0, 1, 1)],
        legend,
        [*notes, *interval_notes(scene, component)],
        axis_in_words(scene.shown, component, scene.advice) if scene.interactive else "",
        legend_position="top",
    )
    return judged(figure, scene, [*scene.components(), component])


PATTERN_VIEW = View(
    "varimax",
    mark("Rotated loadings"),
    "result",
    pattern_figure,
    mark("The loadings, rotated to be easier to read."),
    bar=(COMPONENTS,),
    listed=lambda _: False,
    advice="shown",
    in_report=lambda _: False,
    needs=("rotation", "loadings"),
)
VIEW = View(
    "loadings",
    mark("Loadings"),
    "result",
    loadings_figure,
    mark("Which variables drive each axis."),
    bar=(Plane, Bars),
    more=(LoadingValues, Supplementary, Rotated, VerdictDetail),
    advice="shown",
    needs=("correlations",),
    names_variables=True,
)
