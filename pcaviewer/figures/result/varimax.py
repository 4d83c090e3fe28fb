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
from pcaviewer.results.verdicts import count_of, count_sentences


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
    count = None if scene.advice is None else count_of(analysis)
    if count is None or not count.reached_noise or count.to_keep >= analysis.model.k:
        return Figure([panel], notes=notes)
    warning = tr(
        "{k} components are rotated. Rotating more than the real ones splits real factors.", k=analysis.model.k
    )
    return Figure([panel], notes=notes, verdicts=[*count_sentences(analysis), warning], doubtful=True)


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
