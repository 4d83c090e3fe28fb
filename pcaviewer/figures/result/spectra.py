"""Rows as curves against their wavelengths, before and after preprocessing."""

import numpy as np

from pcaviewer.base.language import listing, mark, tr
from pcaviewer.figures.parts.colouring import Colours, colour_rows
from pcaviewer.figures.parts.panels import at, spanning
from pcaviewer.figures.parts.variables import curves_panel
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure, Line, Panel
from pcaviewer.figures.view import View

_MOST_CURVES, _MOST_VERTICES = 100, 60_000


def spectra_figure(scene: Scene) -> Figure:
    analysis, wavelengths = scene.analysis, scene.analysis.wavelengths
    assert wavelengths is not None
    count = min(_MOST_CURVES, max(_MOST_VERTICES // len(wavelengths.positions), 10))
    colouring, legend = colour_rows(scene, scene.rows)
    order = (
        np.arange(len(scene.rows))
        if scene.selection is None
        else np.argsort(~scene.selection[scene.rows], kind="stable")
    )
    # Up to half of the curves are selected rows, so that a selection always shows.
    order = (
        np.unique(np.concatenate([order[: count // 2], np.arange(min(count - count // 2, len(order)))]))
        if len(order) > count
        else np.sort(order)
    )
    positions = scene.positions[order]
    x = spanning(wavelengths.positions, title=wavelengths.title, margin=0.005)
    steps = str(listing([tr(step.title) for step in analysis.recipe.active_steps]))
    panels = []
    for left, title, subtitle, values in (
        (0.0, tr("As measured"), " " if steps else "", analysis.preparation.as_measured(positions).matrix.take()),
        (0.5, tr("As analysed"), steps, analysis.fitted.prepared(positions)),
    ):
        lines = [
            Line(
                wavelengths.positions,
                curve,
                str(colouring.colours[colouring.codes[i]]),
                0.8,
                opacity=0.55,
                row=int(scene.rows[i]),
            )
            for curve, i in zip(values, order, strict=True)
        ]
        panels.append(at(Panel(x, spanning(values.ravel()), lines, title, subtitle), left, 0, left + 0.5, 0.55))
    loadings, curves = curves_panel(scene, list(range(min(analysis.model.k, 3))))
    notes = (
        [tr("{shown} of the {total} rows are drawn.", shown=len(order), total=f"{len(scene.rows):,}")]
        if len(order) < len(scene.rows)
        else []
    )
    return Figure([*panels, at(loadings, 0, 0.55, 1, 1)], legend.plus(*curves.entries), notes, legend_position="top")


VIEW = View(
    "spectra",
    mark("Spectra"),
    "result",
    spectra_figure,
    mark("Rows and loadings as curves."),
    bar=(Colours,),
    applies=lambda analysis: analysis.wavelengths is not None,
    follows_selection=True,
)
