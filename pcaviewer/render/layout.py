"""Dividing a figure's area among its text, legend and panels."""

import math
from itertools import pairwise

from msgspec import Struct

from pcaviewer.base.language import sentences, tr
from pcaviewer.base.records import replace
from pcaviewer.figures.geometry.placing import Box
from pcaviewer.figures.geometry.ticks import Ticks
from pcaviewer.figures.geometry.viewport import Viewport, home_ranges
from pcaviewer.figures.spec import Figure, LegendPosition, Panel
from pcaviewer.render.fonts import Fonts
from pcaviewer.render.legend import LegendLayout, lay_out_legend

TEXT, SMALL = 13.0, 11.0
TITLE_HEIGHT, SUBTITLE_HEIGHT = 21.0, 15.0
_MARGIN, _TALLEST_ROW = 9.0, 30.0
_WIDEST_CELL, _SMALLEST_NAME = 90.0, 8
_LEAST_PLOT, _LEAST_SLANT, _NOTE_SPACING = 30.0, 40.0, 1.35
_LOWEST_WITH_NOTES = 110.0


class TextLine(Struct, frozen=True):
    x: float
    y: float
    text: str
    size: float
    colour: str
    bold: bool = False


class PanelLayout(Struct, frozen=True):
    cell: Box
    plot: Box
    slanted: bool
    """Whether the names under the x axis are too long to lie flat."""


class FigureLayout(Struct, frozen=True, eq=False):
    lines: list[TextLine]
    legend: LegendLayout
    panels: list[PanelLayout]
    panels_height: float
    names_left_out: str = ""
    """Says how many of the names along the axes fit, unless all do."""
    notes_cut: bool = False


def lay_out(
    figure: Figure,
    width: float,
    height: float,
    fonts: Fonts,
    title: str = "",
    legend: LegendPosition | None = None,
    notes: bool = True,
    verdicts: bool = True,
) -> FigureLayout:
    layout = _divided(figure, width, height, fonts, title, legend, notes, verdicts)
    if layout.names_left_out and notes:
        # The note takes room too, so the names are counted again.
        for _ in range(2):
            noted = replace(figure, notes=[*figure.notes, layout.names_left_out])
            layout = _divided(noted, width, height, fonts, title, legend, notes, verdicts)
    return layout


def _divided(
    figure: Figure,
    width: float,
    height: float,
    fonts: Fonts,
    title: str,
    legend: LegendPosition | None,
    notes: bool,
    verdicts: bool,
) -> FigureLayout:
    left, top, right, bottom = _MARGIN, _MARGIN - 3, width - _MARGIN, height - _MARGIN + 4
    lines = []
    above = [(title, 15.0, "ink", True)]
    if notes:
        above += [(figure.lead, TEXT, "ink", False), (sentences(figure.warnings), 12.0, "warning", True)]
    if verdicts:
        above.append((sentences(figure.verdicts), 12.0, "warning" if figure.doubtful else "muted", figure.doubtful))
    for text, size, colour, bold in above:
        for line in fonts.wrapped(text, size + bold, right - left):
            lines.append(TextLine(left, top + 0.7 * size, line, size, colour, bold))
            top += 1.38 * size
    top += 3 if lines else 0
    position = legend or figure.legend_position
    _, rest = lay_out_legend(figure.legend, position, (left, top, right, bottom), fonts)
    needed = max((_least_height(panel) / (panel.cell[3] - panel.cell[1]) for panel in figure.panels), default=0.0)
    said = sentences(figure.notes) if notes else ""
    below, size, notes_cut = _notes_within(said, right - left, rest[3] - rest[1] - needed, fonts)
    if rest[3] - rest[1] < _LOWEST_WITH_NOTES:
        below, notes_cut = [], bool(below)
    for line in reversed(below):
        lines.append(TextLine(left, bottom - 0.7 * size, line, size, "muted"))
        bottom -= _NOTE_SPACING * size
    area = left, top, right, max(bottom, top + 60)
    placed, (left, top, right, bottom) = lay_out_legend(figure.legend, position, area, fonts)
    across, down = right - left + _MARGIN, bottom - top
    cells = [
        (left + a * across, top + b * down, left + c * across - _MARGIN, top + d * down)
        for a, b, c, d in (panel.cell for panel in figure.panels)
    ]
    panels = [_lay_out_panel(panel, cell, fonts) for panel, cell in zip(figure.panels, cells, strict=True)]
    if len(panels) == 1 and right < area[2]:
        placed = placed.moved(panels[0].cell[2] - cells[0][2])
    return FigureLayout(lines, placed, panels, down, _names_left_out(figure, panels), notes_cut)


def _least_height(panel: Panel) -> float:
    """Of a cell that holds the panel's titles, its axis and a plot that can still be read."""
    axis = 0 if panel.bare else 21 + 18 * bool(panel.x.title) + _LEAST_SLANT * bool(panel.x.ticks)
    return _heading_height(panel) + axis + _LEAST_PLOT


def _heading_height(panel: Panel) -> float:
    return 3 + TITLE_HEIGHT * bool(panel.title) + SUBTITLE_HEIGHT * bool(panel.subtitle)


def _notes_within(text: str, width: float, height: float, fonts: Fonts) -> tuple[list[str], float, bool]:
    """Notes shrink, and then end early, to leave the panels room. Gives their lines, size and whether they were cut."""
    for size in (SMALL, SMALL - 1, SMALL - 2):
        lines, most = fonts.wrapped(text, size, width), max(int(height / (_NOTE_SPACING * size)), 1)
        if len(lines) <= most:
            return lines, size, False
    return [*lines[: most - 1], fonts.fitting(lines[most - 1] + " …", size, width)], size, True


def _thinned(ticks: Ticks, spacing: float) -> tuple[Ticks, float]:
    """Names shrink to fit their spacing, and past that only every so many are written."""
    step = max(math.ceil(_SMALLEST_NAME / spacing), 1)
    return ticks[::step], max(min(SMALL, math.floor(spacing)), _SMALLEST_NAME)


def line_spacing(ticks: Ticks, viewport: Viewport) -> float:
    """Between names down the side."""
    gaps = (abs(one[0] - other[0]) * viewport.y_unit for one, other in pairwise(ticks))
    return min(filter(None, gaps), default=viewport.height)


def names_that_fit(panel: Panel, placed: PanelLayout, viewport: Viewport) -> list[tuple[Ticks, float]]:
    """For each axis, the ticks that are written and their size."""
    x, y = viewport.ticks(panel)
    return [
        _thinned(x, (1 if panel.x.upright else 0.72) * viewport.x_unit) if placed.slanted else (x, SMALL),
        (y, SMALL) if panel.y.ticks is None else _thinned(y, line_spacing(y, viewport)),
    ]


def _names_left_out(figure: Figure, panels: list[PanelLayout]) -> str:
    said = []
    for panel, placed in zip(figure.panels, panels, strict=True):
        if panel.bare or not (panel.x.ticks or panel.y.ticks):
            continue
        viewport = Viewport.fitting(placed.plot, home_ranges(panel), panel.equal)
        said += [
            tr("Only {shown} of {total} names fit at this size.", shown=len(shown), total=len(ticks))
            for ticks, (shown, _) in zip(viewport.ticks(panel), names_that_fit(panel, placed, viewport), strict=True)
            if len(shown) < len(ticks)
        ]
    return sentences(list(dict.fromkeys(said)))


def _lay_out_panel(panel: Panel, cell: Box, fonts: Fonts) -> PanelLayout:
    left, top, right, bottom = cell
    top += _heading_height(panel)
    if panel.bare:
        return _shaped(PanelLayout(cell, _at_least((left, top, right, bottom - 3)), False), panel)
    bottom -= 21 + 18 * bool(panel.x.title)
    left += 18 * bool(panel.y.title)
    rough = Viewport.fitting(_at_least((left + 30, top, right, bottom)), home_ranges(panel), panel.equal)
    x_ticks, y_ticks = rough.ticks(panel)
    widest = max((fonts.width(text, SMALL) for _, text in y_ticks), default=0.0)
    left += 7 + min(max(widest, 22.0 if panel.zoom else 0.0), 0.45 * (right - left), 240)
    right -= 5 + max((fonts.width(text, SMALL) + 2 for text in panel.y.values), default=0.0)
    longest = max((fonts.width(text, SMALL) for _, text in x_ticks), default=0.0)
    slanted = panel.x.ticks is not None and longest + 4 > (right - left) / max(len(x_ticks), 1)
    if slanted:
        # Upright names that stand close are written smaller.
        small = _thinned(x_ticks, (right - left) / (panel.x.high - panel.x.low))[1] / SMALL
        bottom -= min(
            small * longest - 9 if panel.x.upright else 0.72 * longest - 4, max(0.25 * (bottom - top), _LEAST_SLANT), 90
        )
    return _shaped(PanelLayout(cell, _at_least((left, top, right, bottom)), slanted), panel)


def _shaped(placed: PanelLayout, panel: Panel) -> PanelLayout:
    """The frame shrinks to its shape, and its titles move with it. It stays at the top of its cell."""
    width, height = placed.plot[2] - placed.plot[0], placed.plot[3] - placed.plot[1]
    if panel.aspect is not None:
        across, down = max(width - height / panel.aspect, 0) / 2, max(height - width * panel.aspect, 0)
    elif panel.y.named_rows:
        across = max(width - _WIDEST_CELL * (panel.x.high - panel.x.low), 0) / 2 if panel.scale else 0.0
        down = max(height - _TALLEST_ROW * (panel.y.high - panel.y.low), 0)
    else:
        return placed
    cell, plot = ((box[0] + across, box[1], box[2] - across, box[3] - down) for box in (placed.cell, placed.plot))
    return PanelLayout(cell, plot, placed.slanted)


def _at_least(box: Box) -> Box:
    return box[0], box[1], max(box[2], box[0] + 12), max(box[3], box[1] + 12)
