"""The data before and after one step: as spectra, or as each row's distribution."""

from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Count, Option
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.figures.parts.colouring import Colours, colour_rows
from pcaviewer.figures.parts.curves import rows_to_draw, spectra_panel
from pcaviewer.figures.parts.panels import at, number, spanning
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Boxes, Figure, Mark, Panel, Points, Segments
from pcaviewer.figures.view import View
from pcaviewer.results.describe import chosen_stages

_PERCENTILES = (5, 25, 50, 75, 95)
_MOST_NAMED_ROWS = 40


def _choices(scene: Scene) -> dict[int, str]:
    return {at: f"{at}. {tr(stage.fitted.step.title)}" for at, stage in enumerate(chosen_stages(scene.analysis), 1)}


def _shown(scene: Scene) -> int:
    return max(min(scene[ShownStep].shown_step, len(scene.analysis.recipe.active_steps)), 1)


class ShownStep(Struct, frozen=True):
    shown_step: Annotated[Count, Option(mark("Step"), choices=_choices, in_effect=_shown, labelled=False)] = 1


def _distributions(scene: Scene, rows: Ints, values: Floats, title: str) -> Panel:
    known = [cells[~np.isnan(cells)] for cells in values]
    low, first, median, third, high = np.array(
        [np.percentile(cells if len(cells) else [0.0], _PERCENTILES) for cells in known]
    ).T
    x, colouring = np.arange(len(rows), dtype=float), colour_rows(scene, rows)[0]
    names = [scene.row_label(row) for row in rows.tolist()]
    marks: list[Mark] = [
        Segments(x, low, x, high, "muted"),
        Boxes(x - 0.36, x + 0.36, first, third, [str(colouring.colours[code]) for code in colouring.codes]),
        Segments(x - 0.36, median, x + 0.36, median, "ink", 1.8),
        Points(x, median, colouring, rows, lambda i: f"{names[i]}\n{tr('median')} {number(median[i])}", size=1),
    ]
    ticks = tuple(zip(x.tolist(), names, strict=True)) if len(rows) <= _MOST_NAMED_ROWS else ()
    return Panel(
        Axis(-0.7, len(rows) - 0.3, "" if ticks else tr("Rows"), ticks), spanning(low, high), marks, title, zoom=False
    )


def _panel(scene: Scene, data: Dataset, rows: Ints, title: str) -> Panel:
    values, wavelengths = data.matrix.take(np.searchsorted(data.rows, rows)), scene.analysis.wavelengths_of(data)
    panel = (
        spectra_panel(scene, wavelengths, rows, values, title, scene.analysis.preparation.unit_of(data))
        if wavelengths
        else _distributions(scene, rows, values, title)
    )
    return replace(panel, subtitle=tr("{p} variables", p=f"{len(data.variables):,}"))


def steps_figure(scene: Scene) -> Figure:
    stage = chosen_stages(scene.analysis)[_shown(scene) - 1]
    spectral = scene.analysis.wavelengths_of(stage.before) is not None
    changed = [place.rows for notice in stage.fitted.notices if (place := notice.place) and place.rows is not None]
    order, notes = rows_to_draw(scene, len(stage.before.variables) if spectral else 1, changed)
    rows = np.sort(scene.rows[order])
    colouring, legend = colour_rows(scene, rows)
    rows = rows[np.argsort(colouring.codes, kind="stable")]
    before, after = _panel(scene, stage.before, rows, tr("Before")), _panel(scene, stage.after, rows, tr("After"))
    if spectral and after.spectral:
        after = replace(after, x=before.x)
    else:
        notes.append(tr("Each box is one row: its median and quartiles, with lines from 5 to 95 % of its values."))
    return Figure(
        [at(before, 0, 0, 0.5, 1), at(after, 0.5, 0, 1, 1)],
        legend,
        notes,
        str(stage.fitted.methods) or tr("This step changed nothing."),
        legend_position="top",
    )


VIEW = View(
    "steps",
    mark("Steps"),
    "check",
    steps_figure,
    mark("The data before and after a step."),
    bar=(ShownStep, Colours),
    listed=lambda _: False,
    follows_selection=True,
    in_report=lambda _: False,
    needs=("steps", "plain variables", "projection"),
)
