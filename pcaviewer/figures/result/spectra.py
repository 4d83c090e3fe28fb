"""Rows as curves against their wavelengths, before and after preprocessing."""

import numpy as np

from pcaviewer.base.language import listing, mark, tr
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.colouring import Colours, colour_rows
from pcaviewer.figures.parts.curves import rows_to_draw, spectra_panel
from pcaviewer.figures.parts.panels import at
from pcaviewer.figures.parts.variables import curves_panel
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.figures.view import View


def spectra_figure(scene: Scene) -> Figure:
    analysis, preparation = scene.analysis, scene.analysis.preparation
    order, notes = rows_to_draw(scene, len(preparation.screened.variables))
    positions, rows = scene.positions[order], scene.rows[order]
    steps = str(listing([tr(step.title) for step in analysis.recipe.active_steps]))
    assert analysis.wavelengths is not None
    measured = preparation.as_measured(positions)
    if (whole := analysis.wavelengths_of(measured)) is None:
        measured, whole = (
            measured.with_variables(np.isin(measured.variables, preparation.variables)),
            analysis.wavelengths,
        )
    before = spectra_panel(
        scene, whole, rows, measured.matrix.take(), tr("As measured"), preparation.unit_of(preparation.screened)
    )
    values = preparation.matrix.take(positions) if steps else analysis.fitted.prepared(positions)
    unit = preparation.unit_of(preparation.data) if steps else ""
    after = spectra_panel(
        scene, analysis.wavelengths, rows, values, tr("After the steps") if steps else tr("As analysed"), unit
    )
    hint = tr("Drag across a range to cut or keep it") if scene.interactive else " " * bool(steps)
    loadings, curves = curves_panel(scene, list(range(min(analysis.model.k, 3))))
    panels = [
        at(replace(before, subtitle=hint), 0, 0, 0.5, 0.55),
        at(replace(after, subtitle=steps or " " * bool(hint)), 0.5, 0, 1, 0.55),
        at(loadings, 0, 0.55, 1, 1),
    ]
    return Figure(panels, colour_rows(scene, rows)[1].plus(*curves.entries), notes, legend_position="top")


VIEW = View(
    "spectra",
    mark("Spectra"),
    "result",
    spectra_figure,
    mark("Rows and loadings as curves."),
    bar=(Colours,),
    follows_selection=True,
    needs=("spectrum", "loadings", "projection", "plain variables"),
)
