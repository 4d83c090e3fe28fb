"""The rotated loadings, as a heat map."""

import numpy as np

from pcaviewer.base.arrays import largest
from pcaviewer.base.language import mark, tr
from pcaviewer.engine.fit.rotation import simple_order
from pcaviewer.figures.parts.panels import (
    MOST_HEAT_MAP_VARIABLES,
    heat_map,
    strongest_note,
)
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.figures.view import COMPONENTS, View
from pcaviewer.results.findings import rule_counts


def varimax_figure(scene: Scene) -> Figure:
    analysis, basis = scene.analysis, scene.analysis.rotated
    assert basis is not None
    rotated = basis.loadings
    strongest = largest(np.abs(rotated).max(axis=1), MOST_HEAT_MAP_VARIABLES)
    shown = strongest[simple_order(rotated[strongest])]
    columns = [f"{basis.name(j)} ({100 * share:.0f} %)" for j, share in enumerate(basis.shares[:12])]
    top = 1.0 if analysis.recipe.scale == "standard" else float(np.abs(rotated).max())
    names = [analysis.model.variables[j] for j in shown]
    panel = heat_map(
        rotated[shown, :12], names, columns, tr("Loadings after varimax"), top, analysis.preparation.variables[shown]
    )
    notes = [
        tr("Variables are sorted by the rotated component that they load on most."),
        *strongest_note(len(shown), len(rotated)),
    ]
    real = rule_counts(analysis, scene.advice)["parallel"]
    warning = tr(
        "{k} components are rotated, but parallel analysis finds {real}. Rotating too many splits real factors.",
        k=analysis.model.k,
        real=real,
    )
    return Figure([panel], notes=notes, warnings=[warning] if real and max(real, 2) < analysis.model.k else [])


VIEW = View(
    "varimax",
    mark("Varimax"),
    "result",
    varimax_figure,
    mark("The loadings, rotated to be easier to read."),
    bar=(COMPONENTS,),
    applies=lambda analysis: analysis.recipe.rotate != "none",
    advice="shown",
)
