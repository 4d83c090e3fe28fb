"""What k components keep of the original values, and what they lose."""

from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, largest, sample_positions
from pcaviewer.base.language import mark, percent, shorten, tr, tr_n
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.cloud import sample_points
from pcaviewer.figures.parts.colouring import Colours, colour_rows, plain
from pcaviewer.figures.parts.panels import MOST_BARS, MOST_DROP_LINES, at, bar_panel, number, spanning
from pcaviewer.figures.scene import Scene, variable_choices
from pcaviewer.figures.spec import Figure, Line, Mark, Panel, Points, Segments
from pcaviewer.figures.view import COMPONENTS, View


def _variable(scene: Scene) -> str:
    names, chosen = scene.analysis.model.variables, scene[Rebuilt].rebuilt_variable
    return chosen if chosen is not None and chosen in names else names[0]


class Rebuilt(Struct, frozen=True):
    rebuilt_variable: Annotated[str | None, Option(mark("Variable"), choices=variable_choices, in_effect=_variable)] = (
        None
    )


def _compared(scene: Scene, variable: int) -> tuple[Floats, Floats, Floats, Floats]:
    """One variable's original and rebuilt values; and every variable's root mean square error and spread."""
    drawn, model = scene.drawn, scene.analysis.model
    original, rebuilt = np.empty(len(drawn.rows)), np.empty(len(drawn.rows))
    errors, squares = np.zeros(len(model.variables)), np.zeros(len(model.variables))
    sums, centre = np.zeros(len(model.variables)), model.pipeline.undo(model.principal.mean)
    for span, block in drawn.matrix.blocks():
        before, after = model.pipeline.undo(block), drawn.rebuilt(span)
        original[span], rebuilt[span] = before[:, variable], after[:, variable]
        errors += ((before - after) ** 2).sum(axis=0)
        squares += ((before - centre) ** 2).sum(axis=0)
        sums += (before - centre).sum(axis=0)
    n = len(original)
    return original, rebuilt, np.sqrt(errors / n), np.sqrt(np.maximum(squares / n - (sums / n) ** 2, 0))


def _dropping_panel(scene: Scene, points: Points) -> Panel:
    """In prepared units, where the drop is at a right angle."""
    model = scene.analysis.model
    x, y = scene.analysis.fitted.prepared(scene.positions).T
    some, axis = sample_positions(len(x), MOST_DROP_LINES), model.principal.weights[:, 0]
    feet = np.outer(axis, x[some] * axis[0] + y[some] * axis[1])
    line = np.outer(axis, np.array([-3, 3]) * np.hypot(x, y).max())
    marks: list[Mark] = [
        Segments(x[some], y[some], feet[0], feet[1], "muted", 0.7, 0.5),
        replace(points, x=x, y=y),
        Line(line[0], line[1], "ink", 1.5),
        Points(feet[0], feet[1], plain(len(some), "ink"), size=3.5),
    ]
    axes = [spanning(along, title=shorten(name)) for along, name in zip((x, y), scene.variable_labels, strict=True)]
    return Panel(axes[0], axes[1], marks, tr("Keeping only PC1"), tr("in prepared units"), equal=True)


def reconstruction_figure(scene: Scene) -> Figure:
    model = scene.analysis.model
    variable = model.variables.index(_variable(scene))
    original, rebuilt, errors, spreads = _compared(scene, variable)
    colouring, legend = colour_rows(scene, scene.rows)
    points = sample_points(
        scene, scene.shuffled(original), scene.shuffled(rebuilt), scene.rows, colouring, (tr("original"), tr("rebuilt"))
    )
    frame = spanning(original, rebuilt, title=tr("original"))
    diagonal = np.array([frame.low, frame.high]) + np.array([-3, 3]) * (frame.high - frame.low)
    marks: list[Mark] = [Line(diagonal, diagonal, "muted", 1.0, "dashed"), points]
    scatter = Panel(
        frame, replace(frame, title=tr("rebuilt")), marks, shorten(scene.variable_labels[variable]), equal=True
    )
    errors = np.where(errors > 1e-9 * spreads, errors, 0.0)
    lost = 100 * errors / np.where(spreads > 0, spreads, 1.0)
    shown = largest(lost, MOST_BARS)
    bars = bar_panel(
        [scene.variable_labels[j] for j in shown],
        lost[shown],
        tr("Error (% of the standard deviation)"),
        tr("Error of each variable"),
        scene.analysis.variable_columns[shown],
        [f"±{number(value, 2)}" for value in errors[shown]],
        extent=np.array([max(100.0, lost.max())]),
    )
    panels = [at(scatter, 0, 0, 0.52, 1), at(bars, 0.52, 0, 1, 1)]
    if len(model.variables) == 2:
        panels = [
            at(_dropping_panel(scene, points), 0, 0, 0.38, 1),
            at(scatter, 0.38, 0, 0.72, 1),
            at(bars, 0.72, 0, 1, 1),
        ]
    lead = tr_n(
        "{n} component keeps {share} of the variance.",
        "{n} components keep {share} of the variance.",
        model.k,
        share=percent(model.principal.shares[: model.k].sum()),
    )
    notes = [tr("± is the root mean square error in the variable’s own units."), *scene.sampling_notes]
    if not model.pipeline.invertible:
        notes.append(tr("Values are shown after the transforms."))
    if len(shown) < len(lost):
        notes.append(tr("The {shown} worst of {total} variables are shown.", shown=len(shown), total=f"{len(lost):,}"))
    return Figure(panels, legend, notes, lead, legend_position="top")


VIEW = View(
    "reconstruction",
    mark("Reconstruction"),
    "understand",
    reconstruction_figure,
    mark("Original values against those rebuilt from the kept components."),
    bar=(COMPONENTS, Rebuilt),
    more=(Colours,),
    needs=("reconstruction", "plain variables"),
    names_variables=True,
)
