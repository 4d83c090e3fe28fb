"""The correlation circle, and sorted bars for one component."""

from pcaviewer.base.language import mark, tr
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
    sorted_bars,
)
from pcaviewer.figures.scene import Plane, Scene
from pcaviewer.figures.spec import Figure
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
    notes = strongest_note(MOST_BARS, len(model.variables))
    if scene.analysis.wavelengths is not None:
        curves, legend = curves_panel(scene, scene.components())
        return Figure([at(curves, 0, 0, 0.57, 1), bars], legend, notes, legend_position="top")
    panel, circle_notes = circle_panel(scene, MOST_BARS)
    if scene[LoadingValues].loading_kind == "correlations":
        circle_notes.insert(0, tr("An arrow past the dotted circle has more than half of its variance in this plane."))
    return Figure([at(panel, 0, 0, 0.57, 1), bars], notes=circle_notes)


VIEW = View(
    "loadings",
    mark("Loadings"),
    "result",
    loadings_figure,
    mark("Which variables drive each axis."),
    bar=(Plane, Bars),
    more=(LoadingValues, Supplementary),
)
