"""The leading variables in each sample, ordered by their trees, under bars for the groups."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.base.language import listing, mark, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.engine.numerics.ward import ward_merges
from pcaviewer.figures.parts.colouring import (
    MOST_CATEGORIES,
    Colours,
    Factor,
    categories,
    colour_factor,
    colour_rows,
    is_categorical,
    name_of,
    title_of,
)
from pcaviewer.figures.parts.palette import diverging, group_colour
from pcaviewer.figures.parts.panels import row_title, two_places
from pcaviewer.figures.parts.trees import Branches, links
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Boxes, ColourScale, Entry, Figure, Legend, Mark, Panel
from pcaviewer.figures.understand.dendrogram import random_rows_note
from pcaviewer.figures.view import CLUSTERS, COMPONENTS, View

_MOST_SAMPLES, _MOST_NAMED, _MOST_BARS = 400, 120, 3
_DARKEST, _SQUARE = 3.0, 2
# In lines of the map, and as a share of its width.
_TOP_TREE, _GAP, _SIDE_TREE = 3.5, 0.3, 0.09


class HeatMap(Struct, frozen=True):
    heatmap_variables: Annotated[int, Meta(ge=2, le=200), Option(mark("Variables in the heat map"))] = 25
    heatmap_order: Annotated[
        Literal["tree", "group"],
        Option(mark("Samples in the heat map"), choices={"tree": mark("clustered"), "group": mark("by group")}),
    ] = "tree"


def _leading(scene: Scene) -> Ints:
    principal = scene.analysis.model.principal
    pattern = principal.loadings if principal.has("loadings") else principal.correlations
    return scene.strongest((pattern[:, : scene.analysis.model.k] ** 2).sum(axis=1), scene[HeatMap].heatmap_variables)


def _z_scores(scene: Scene, variables: Ints, positions: Ints) -> Floats:
    """Variables × these rows, by the mean and SD of all the fitted rows."""
    problem = scene.analysis.problem
    moments, values = problem.moments, problem.matrix.select_rows(positions).select_columns(variables).take()
    spread = np.sqrt(moments.squares[variables] / moments.variance_divisor())
    return np.asarray((values - moments.mean[variables]) / np.where(spread > 0, spread, 1)).T


def _sample_tree(scene: Scene, positions: Ints) -> Branches:
    """That of the Clusters view, unless there are too many rows to draw."""
    analysis = scene.analysis
    if len(positions) == analysis.model.n_rows:
        return Branches.of(analysis.tree().merges)
    scores = analysis.fitted.of_positions(positions).scores(ordination=analysis.ordination)
    return Branches.of(ward_merges(np.column_stack(scores)))


def _factors(scene: Scene) -> list[Factor]:
    """The one that colours the points elsewhere comes first."""
    if (first := colour_factor(scene)) is None:
        return []
    table = scene.analysis.table
    others = (j for j in scene.analysis.roles.columns("group") if len(table.labels(j).levels) <= MOST_CATEGORIES)
    return list(dict.fromkeys([first, *map(Factor, others)]))


def _group_bars(scene: Scene, factors: list[Factor], rows: Ints, heights: Floats) -> tuple[list[Mark], Legend]:
    marks, entries, legend, used = list[Mark](), list[Entry](), Legend(), 0
    for factor, height in zip(factors, heights, strict=True):
        chosen = replace(scene[Colours], colour_by=(name := name_of(scene, factor)))
        if used:
            # Later bars go on through the palette, so that a colour means one thing.
            usual = {group: group_colour(used + at) for at, group in enumerate(categories(scene, factor).names)}
            chosen = replace(chosen, group_colours={name: usual | chosen.group_colours.get(name, {})})
        colouring, its_legend = colour_rows(replace(scene, settings=scene.settings.put(chosen)), rows)
        if its_legend.colour_range is None:
            entries.append(Entry(its_legend.title, "ink", is_heading=True))
            used += len(colouring.colours) - 1
        else:
            legend = its_legend
        entries += [Entry(entry.text, entry.colour, _SQUARE) for entry in its_legend.entries]
        marks.append(_bar(scene, factor, rows, height, [str(colouring.colours[code]) for code in colouring.codes]))
    return marks, replace(legend, entries=entries)


def _bar(scene: Scene, factor: Factor, rows: Ints, height: float, colours: list[str]) -> Boxes:
    across, level = np.arange(len(rows), dtype=float), np.full(len(rows), height)

    def tip(i: int) -> str:
        row = int(rows[i])
        return f"{row_title(scene.analysis, row)}\n{scene.analysis.table.cell_text(row, factor.column)}"

    return Boxes(across - 0.5, across + 0.5, level - 0.45, level + 0.45, colours, tip=tip, tiled=True)


def _cells(scene: Scene, values: Floats, variables: Ints, rows: Ints, heights: Floats, beside_groups: bool) -> Boxes:
    down, across = (index.ravel() for index in np.indices(values.shape))

    def tip(i: int) -> str:
        name, row = scene.variable_labels[variables[down[i]]], int(rows[across[i]])
        return f"{name} × {row_title(scene.analysis, row)}\nz = {two_places(values.flat[i])}"

    colours, y = diverging(values.ravel() / _DARKEST, beside_groups), heights[down]
    columns = scene.analysis.variable_columns[variables[down]]
    x = across.astype(np.float64)
    return Boxes(x - 0.5, x + 0.5, y - 0.5, y + 0.5, colours, columns, tip, tiled=True)


def _notes(scene: Scene, n_variables: int, n_rows: int, grouped_by: Factor | None) -> list[str]:
    analysis, total = scene.analysis, len(scene.analysis.model.variables)
    notes = [
        tr("Colours are z-scores of the analysed values, within each variable; those past ±3 are drawn as ±3."),
        tr("Variables are clustered by Ward’s method on their z-scores."),
        tr("Samples are clustered by Ward’s method on their {k} scores.", k=analysis.model.k)
        if grouped_by is None
        else tr("Samples are ordered by {name}.", name=title_of(scene, grouped_by)),
    ]
    if analysis.wavelengths is not None:
        notes += scene.strongest_note(n_variables)
    elif n_variables < total:
        text = mark("Of {total} variables, the {shown} that the kept axes hold most of are shown.")
        notes.append(tr(text, shown=n_variables, total=f"{total:,}"))
    notes += [random_rows_note(n_rows, analysis.model.n_rows)] * (n_rows < analysis.model.n_rows)
    return notes + [tr("The {n} rows are too many to name.", n=n_rows)] * (n_rows > _MOST_NAMED)


def heatmap_figure(scene: Scene) -> Figure:
    analysis, every_factor = scene.analysis, _factors(scene)
    positions, variables = sample_positions(analysis.model.n_rows, _MOST_SAMPLES), _leading(scene)
    values, factors = _z_scores(scene, variables, positions), every_factor[:_MOST_BARS]
    samples, side = _sample_tree(scene, positions), Branches.of(ward_merges(values))
    order, rows, n = samples.order, analysis.preparation.rows[positions], len(positions)
    groups = (factor for factor in factors if is_categorical(scene, factor))
    grouped_by = next(groups, None) if scene[HeatMap].heatmap_order == "group" else None
    if grouped_by is not None:
        order = order[np.argsort(categories(scene, grouped_by).of(rows[order]), kind="stable")]
    rows, variables, values = rows[order], variables[side.order], values[side.order][:, order]

    # From the top down: the samples' tree, the bars, and the map.
    tree_height = _TOP_TREE * (grouped_by is None)
    bar_heights = -tree_height - np.arange(len(factors), dtype=float)
    heights = -np.arange(len(variables), dtype=np.float64) - (tree_height + len(factors) + _GAP * bool(factors))
    bars, legend = _group_bars(scene, factors, rows, bar_heights)
    marks = [_cells(scene, values, variables, rows, heights, bool(factors)), *bars]
    beside = n - 0.5 + n * _SIDE_TREE * (0.04 + 0.92 * side.shares)
    marks += links(beside, heights[0] - side.places, ["ink"] * len(beside), 0.8)
    if grouped_by is None:
        marks += links(samples.places, 0.6 - _TOP_TREE + (_TOP_TREE - 0.2) * samples.shares, ["ink"] * (n - 1), 0.8)

    names = [*(title_of(scene, factor) for factor in factors), *(scene.variable_labels[j] for j in variables)]
    lines = tuple((float(y), name) for y, name in zip([*bar_heights, *heights], names, strict=True))
    named = rows.tolist() if n <= _MOST_NAMED else []
    columns = tuple((float(at), scene.row_label(row)) for at, row in enumerate(named))
    panel = Panel(
        Axis(-0.5, n - 0.5 + n * _SIDE_TREE, ticks=columns, upright=True),
        Axis(heights[-1] - 0.5, 0.5, ticks=lines),
        marks,
        subtitle=" ",
        zoom=False,
        scale=ColourScale(f"{_DARKEST:g}", diverging(np.linspace(-1, 1, 41), bool(factors)), tr("z-score")),
        outlined=False,
    )
    notes = _notes(scene, len(variables), n, grouped_by)
    if without := [title_of(scene, factor) for factor in every_factor[_MOST_BARS:]]:
        notes.append(tr("No bar is drawn for {names}.", names=listing(without)))
    return Figure([panel], legend, notes)


VIEW = View(
    "heatmap",
    mark("Heat map"),
    "understand",
    heatmap_figure,
    mark("The leading variables in each sample, both clustered."),
    bar=(CLUSTERS, COMPONENTS, Colours),
    more=(HeatMap,),
    listed=lambda _: False,
    in_report=lambda scene: bool(scene.analysis.roles.columns("group")),
    needs=("scores", "samples", "correlations", "two variables"),
    only_if=lambda analysis: analysis.model.n_rows > 2,
    names_variables=True,
)
