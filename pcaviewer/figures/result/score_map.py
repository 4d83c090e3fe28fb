"""Scores where their rows lie: each by itself, and three as one colour picture."""

from collections.abc import Sequence

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Numbers, sample_positions
from pcaviewer.base.language import mark, tr, tr_n
from pcaviewer.base.records import replace
from pcaviewer.engine.data.places import Lattice, Places, coordinates_of, layout_of
from pcaviewer.engine.data.wavelengths import FEWEST, Wavelengths
from pcaviewer.engine.fit.needs import meets
from pcaviewer.figures.parts.curves import spectral_panel
from pcaviewer.figures.parts.palette import diverging, rgb
from pcaviewer.figures.parts.panels import at, message_panel, number, row_title, spanning
from pcaviewer.figures.scene import Plane, Scene
from pcaviewer.figures.spec import Axis, Colouring, ColourScale, Describe, Figure, Line, Panel, Points, Raster, ScaleBar
from pcaviewer.figures.view import View

_LONGEST_SIDE, _MOST_AVERAGED, _STEPS = 1500, 2000, 129
_CLIPPED_PERCENT = 1
_SCALE = diverging(np.linspace(-1, 1, _STEPS))
_CHANNELS = (mark("red {axis}"), mark("green {axis}"), mark("blue {axis}"))


def _drawn(scene: Scene) -> tuple[Lattice | Places, Ints, list[str]]:
    """The layout, with only those rows that are drawn; their positions among the fitted rows; and notes on the rest."""
    analysis, notes = scene.analysis, list[str]()
    layout, fitted = layout_of(analysis.table), analysis.preparation.rows
    if isinstance(layout, Places):
        placed = np.isfinite(layout.x[fitted]) & np.isfinite(layout.y[fitted])
        if lost := int((~placed).sum()):
            notes.append(tr_n("{n} row has no position.", "{n} rows have no position.", lost))
        return layout, np.flatnonzero(placed), notes
    if (step := -(-max(layout.rows.shape) // _LONGEST_SIDE)) > 1:
        notes.append(tr("One pixel in {n} is drawn, across and down.", n=step))
    cells = layout.rows[::step, ::step]
    # The last entry answers for the −1 of a pixel with no row.
    is_fitted, is_drawn = np.zeros((2, analysis.table.n_rows + 1), dtype=bool)
    is_fitted[fitted] = is_drawn[cells] = True
    return replace(layout, rows=np.where(is_fitted[cells], cells, -1)), np.flatnonzero(is_drawn[fitted]), notes


def _map_panel(layout: Lattice | Places, rows: Ints, colours: Numbers, tip: Describe, title: str) -> Panel:
    """`colours` has R, G and B for each of the `rows`, which ascend. `tip` takes a row of the table."""
    drawn: list[Raster | Points]
    if isinstance(layout, Lattice):
        of_row = np.zeros((int(rows[-1]) + 2, 4), dtype=np.uint8)
        of_row[rows, :3], of_row[rows, 3] = colours, 255
        left, right, bottom, top = layout.extent
        drawn = [Raster(of_row[layout.rows], extent=layout.extent, rows=layout.rows, tip=tip)]
    else:
        x, y = layout.x[rows], layout.y[rows]
        pad = 0.04 * max(np.ptp(x), np.ptp(y)) or 1.0
        left, right, bottom, top = x.min() - pad, x.max() + pad, y.min() - pad, y.max() + pad
        # Rounded, since each colour is painted by itself.
        shades, codes = np.unique(colours // 8 * 8 + 4, axis=0, return_inverse=True)
        size = float(np.clip(130 / np.sqrt(len(x)), 6, 11))
        rims = Points(x, y, Colouring(np.zeros(len(x), dtype=np.intp), ["muted"]), rows, size=size + 2)
        drawn = [rims, Points(x, y, Colouring(codes.ravel(), shades), rows, lambda i: tip(int(rows[i])), size)]
    below = 0.14 * max(top - bottom, (right - left) / 2)
    marks = [*drawn, ScaleBar(left, bottom, right - left, layout.unit)]
    return Panel(Axis(left, right), Axis(bottom - below, top), marks, title, " ", equal=True, bare=True)


def _shares(scores: Floats) -> Floats:
    low, high = np.percentile(scores, [_CLIPPED_PERCENT / 2, 100 - _CLIPPED_PERCENT / 2])
    return np.asarray(np.clip((scores - low) / ((high - low) or 1.0), 0, 1))


def _spectrum_panel(scene: Scene) -> Panel:
    analysis, preparation = scene.analysis, scene.analysis.preparation

    def mean_of(positions: Ints) -> Floats:
        values = preparation.as_measured(positions[sample_positions(len(positions), _MOST_AVERAGED)]).matrix.take()
        return np.asarray(np.nansum(values, axis=0) / np.maximum(np.isfinite(values).sum(axis=0), 1))

    variables = preparation.screened.variables
    axis = analysis.wavelengths_of(preparation.screened) or Wavelengths(np.arange(1.0, len(variables) + 1), "")
    chosen = np.arange(0) if scene.selection is None else np.flatnonzero(scene.selection[preparation.rows])
    lines = [Line(axis.positions, mean_of(np.arange(len(preparation.rows))), "muted" if len(chosen) else "ink")]
    title, below = tr("Mean spectrum"), tr("Click a pixel to see its spectrum") if scene.interactive else " "
    if len(chosen):
        lines.append(Line(axis.positions, mean_of(chosen), "accent", 1.7))
        one = _place_title(scene, int(preparation.rows[chosen[0]]))
        title = one if len(chosen) == 1 else tr("Mean of the {n} selected", n=f"{len(chosen):,}")
        below = tr("Grey: the mean spectrum")
    panel = replace(spectral_panel(axis, lines, title, unit=preparation.unit_of(preparation.screened)), subtitle=below)
    numbered = replace(panel, x=spanning(axis.positions, title=tr("Variable"), margin=0.005), spectral=False)
    return panel if analysis.wavelengths else numbered


def _place_title(scene: Scene, row: int) -> str:
    pair = [(one.title, one.numbers) for one in coordinates_of(scene.analysis.table) or ()]
    places = [f"{name} = {numbers[row]:.8g}" for name, numbers in pair if numbers is not None]
    return ", ".join(places) or row_title(scene.analysis, row)


def _has_spectra(scene: Scene, layout: Lattice | Places) -> bool:
    """A cube's bands are a spectrum even where the file names no wavelengths."""
    analysis = scene.analysis
    many = isinstance(layout, Lattice) and len(analysis.model.variables) >= FEWEST and analysis.roles.label is None
    return (many or analysis.wavelengths is not None) and meets(analysis, ("plain variables",))


def _cells(count: int) -> Sequence[tuple[float, float, float, float]]:
    """Two lines, of which the upper is the fuller."""
    upper = (count + 1) // 2 if count > 2 else count
    lines = [(upper, 0.0, 0.47 if count > upper else 1.0), (count - upper, 0.47, 1.0)]
    return [(i / n, top, (i + 1) / n, bottom) for n, top, bottom in lines for i in range(n)]


def map_figure(scene: Scene) -> Figure:
    analysis, (layout, positions, notes) = scene.analysis, _drawn(scene)
    if not len(positions):
        return Figure([message_panel(notes[0])])
    components = [j for j in scene.components(2) if j < scene.ordination.n_axes]
    whole = len(positions) == analysis.model.n_rows
    scores = scene.scores(analysis.fitted if whole else analysis.fitted.of_positions(positions), components)
    rows, names = analysis.preparation.rows[positions], [scene.ordination.name(j) for j in components]

    def tip(row: int) -> str:
        values = (f"{name}: {number(each[rows.searchsorted(row)])}" for name, each in zip(names, scores, strict=True))
        label = [] if analysis.roles.label is None else [row_title(analysis, row)]
        return "\n".join([*label, _place_title(scene, row), *values])

    panels, levels = list[Panel](), np.array([rgb(colour) for colour in _SCALE], dtype=np.uint8)
    for component, each in zip(components, scores, strict=True):
        top = float(np.percentile(np.abs(each), 100 - _CLIPPED_PERCENT)) or 1.0
        steps = np.rint((np.clip(each / top, -1, 1) + 1) / 2 * (_STEPS - 1)).astype(np.intp)
        panel = _map_panel(layout, rows, levels[steps], tip, scene.axis_title(component))
        panels.append(replace(panel, scale=ColourScale(number(top, 2), _SCALE[::4])))
    if len(components) > 1:
        mixed = np.zeros((len(rows), 3), dtype=np.uint8)
        mixed[:, : len(scores)] = np.rint(255 * np.column_stack([_shares(each) for each in scores]))
        key = ", ".join(tr(channel, axis=name) for channel, name in zip(_CHANNELS, names, strict=False))
        panels.append(replace(_map_panel(layout, rows, mixed, tip, tr("Together")), subtitle=key))
    notes.append(tr("The most extreme 1 % of scores share the colours at the ends of the scale."))
    if _has_spectra(scene, layout):
        panels.append(_spectrum_panel(scene))
        if analysis.model.n_rows > _MOST_AVERAGED:
            notes.append(tr("A mean spectrum is of at most {n} random rows.", n=f"{_MOST_AVERAGED:,}"))
    return Figure([at(panel, *cell) for panel, cell in zip(panels, _cells(len(panels)), strict=True)], notes=notes)


VIEW = View(
    "map",
    mark("Map"),
    "result",
    map_figure,
    mark("Scores at the places of their rows."),
    bar=(Plane,),
    follows_selection=True,
    needs=("scores", "places"),
)
