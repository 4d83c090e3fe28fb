"""The rows and the columns of a cross table on one map."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Option, captions
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.feature_points import MOST_POINTS, map_figure, ranked_points
from pcaviewer.figures.parts.other_columns import Supplementary, arrows_among
from pcaviewer.figures.parts.plane import plane_cloud
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Entry, Figure, Mark, Points, TextLabels

_MOST_SUPPLEMENTARY = 20
_SCALING = Option(
    mark("Scaled to show"),
    choices={
        "symmetric": mark("both (symmetric map)"),
        "rows": mark("distances between rows"),
        "columns": mark("distances between columns"),
    },
    captions={
        "symmetric": mark(
            "Symmetric map: rows and columns are in principal coordinates. Between a row and a column, read the "
            "direction from the centre, not the distance."
        ),
        "rows": mark(
            "Rows are in principal and columns in standard coordinates: each row lies at the mean of its columns."
        ),
        "columns": mark(
            "Columns are in principal and rows in standard coordinates: each column lies at the mean of its rows."
        ),
    },
    applies=lambda scene: scene.analysis.is_cross_table,
)


class MapScaling(Struct, frozen=True):
    map_scaling: Annotated[Literal["symmetric", "rows", "columns"], _SCALING] = "symmetric"


def cross_table_map(scene: Scene) -> Figure:
    analysis, ordination, components = scene.analysis, scene.ordination, scene.components()
    deviations = np.sqrt([ordination.score_variances[j] if j < ordination.n_axes else 1.0 for j in components])
    scaling, ones = scene[MapScaling].map_scaling, np.ones(2)
    for_rows, for_columns = (deviations if scaling == other else ones for other in ("columns", "rows"))
    shown, places = ranked_points(scene, components, for_columns)
    shown, places = shown[:MOST_POINTS], places[:MOST_POINTS]
    counts = _unused_counts(scene) if scene[Supplementary].supplementary else []
    others = _supplementary_columns(scene, counts, deviations * for_columns)
    rows, notes = plane_cloud(scene, for_rows), [*captions(scene[MapScaling]), *scene.strongest_note(MOST_POINTS)]
    names, sets = [analysis.variable_titles[j] for j in shown], [tr("columns")] * len(shown)
    measured = arrows_among(scene, rows, for_rows, counts)
    figure = map_figure(
        scene,
        rows,
        shown,
        places,
        names,
        sets,
        notes,
        for_rows,
        [*others, *measured.marks],
        rows_recede=False,
    )
    entries = [Entry(tr("supplementary columns"), "muted", 1, hollow=True)] * bool(others)
    return measured.told_in(replace(figure, legend=figure.legend.plus(*entries)))


def _unused_counts(scene: Scene) -> list[int]:
    """The cross table's own columns, as against those of a sample sheet, which have no slot."""
    analysis, columns = scene.analysis, scene.analysis.table.columns
    unused = (j for j in analysis.roles.columns("unused") if columns[j].name not in analysis.recipe.foreign)
    return [j for j in unused if columns[j].slot is not None][:_MOST_SUPPLEMENTARY]


def _supplementary_columns(scene: Scene, numeric: list[int], divisors: Floats) -> list[Mark]:
    """Each unused column of counts, placed by its profile over the fitted rows."""
    analysis, table = scene.analysis, scene.analysis.table
    counts = {j: np.nan_to_num(table.numbers(j)[analysis.fitted.rows]) for j in numeric}
    profiles = {j: column / column.sum() for j, column in counts.items() if column.min() >= 0 and column.any()}
    if not profiles:
        return []
    x, y = (
        np.array(scene.scores(analysis.fitted, scene.components()))
        @ np.array([*profiles.values()]).T
        / divisors[:, None]
    )
    names, ink = table.titles(profiles), replace(plain(len(x), "muted"), shapes=[1])
    return [
        Points(x, y, ink, tip=names.__getitem__, size=10, hollow=True),
        TextLabels(x, y, names.__getitem__, lambda i: f"column {names[i]}", np.arange(len(x)), ink),
    ]
