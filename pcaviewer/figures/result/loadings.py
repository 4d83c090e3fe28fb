"""The correlation circle, and sorted bars for one component."""

from pcaviewer.base.language import mark, tr
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.panels import (
    MOST_BARS,
    at,
    strongest_note,
)
from pcaviewer.figures.parts.variables import (
    Bars,
    LoadingValues,
    Supplementary,
    circle_panel,
    curves_panel,
    interval_notes,
    sorted_bars,
)
from pcaviewer.figures.scene import Plane, Scene
from pcaviewer.figures.spec import Figure, Legend
from pcaviewer.figures.view import View


def loadings_figure(scene: Scene) -> Figure:
    model = scene.analysis.model
    component = min(scene[Bars].bar_component, scene.basis.n_axes) - 1
    bars = at(
        sorted_bars(scene, component, MOST_BARS, tr("What drives {axis}", axis=scene.axis_title(component))),
        0.57,
        0,
        1,
        1,
    )
    if scene.analysis.wavelengths is not None:
        panel, legend = curves_panel(scene, scene.components())
        notes = strongest_note(MOST_BARS, len(model.variables))
    else:
        (panel, notes), legend = circle_panel(scene, MOST_BARS), Legend()
        if scene[LoadingValues].loading_kind == "correlations":
            notes.insert(0, tr("An arrow past the dotted circle has more than half of its variance in this plane."))
    figure = Figure(
        [at(panel, 0, 0, 0.57, 1), bars], legend, [*notes, *interval_notes(scene, component)], legend_position="top"
    )
    return judged(figure, scene, [*scene.components(), component])


VIEW = View(
    "loadings",
    mark("Loadings"),
    "result",
    loadings_figure,
    mark("Which variables drive each axis."),
    bar=(Plane, Bars),
    more=(LoadingValues, Supplementary),
    advice="shown",
)
