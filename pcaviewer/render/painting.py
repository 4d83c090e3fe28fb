"""Painting a whole figure: its text, legend, and each panel's frame and marks."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.spec import ColourScale, Figure, Panel
from pcaviewer.render.canvas import Canvas
from pcaviewer.render.fonts import Fonts
from pcaviewer.render.layout import (
    SMALL,
    SUBTITLE_HEIGHT,
    TEXT,
    TITLE_HEIGHT,
    FigureLayout,
    PanelLayout,
    line_spacing,
    names_that_fit,
)
from pcaviewer.render.legend import paint_legend
from pcaviewer.render.marks import paint_marks

_SCALE_WIDTH, _SMALLEST_TITLE = 72.0, 9


def paint_figure(canvas: Canvas, figure: Figure, layout: FigureLayout, viewports: list[Viewport]) -> None:
    paint_surroundings(canvas, figure, layout)
    for panel, placed, viewport in zip(figure.panels, layout.panels, viewports, strict=True):
        with framed(canvas, panel, placed, viewport):
            paint_marks(canvas, panel, viewport)


def paint_surroundings(canvas: Canvas, figure: Figure, layout: FigureLayout) -> None:
    """All that stays when a panel is panned or zoomed."""
    for line in layout.lines:
        canvas.text(line.x, line.y, line.text, line.size, line.colour, bold=line.bold)
    paint_legend(canvas, figure.legend, layout.legend)
    for panel, placed in zip(figure.panels, layout.panels, strict=True):
        _paint_titles(canvas, panel, placed)


@contextmanager
def framed(canvas: Canvas, panel: Panel, placed: PanelLayout, viewport: Viewport) -> Iterator[None]:
    """Axes and grid under what is painted meanwhile, and the outline over it."""
    if not panel.bare:
        _paint_axes(canvas, panel, placed, viewport)
    yield
    if panel.outlined and not panel.bare:
        canvas.outline(viewport.box, canvas.pen("faint", 0.9))


def _paint_titles(canvas: Canvas, panel: Panel, placed: PanelLayout) -> None:
    fonts, (cell_left, top, right, _), plot = canvas.fonts, placed.cell, placed.plot
    for text, size, colour, y in (
        (panel.title, TEXT, "ink", top + 13),
        (panel.subtitle, SMALL, "muted", top + TITLE_HEIGHT + SUBTITLE_HEIGHT / 2),
    ):
        if text.strip():
            bold = size == TEXT
            size = max(min(size, math.floor(size * (right - cell_left) / fonts.width(text, size, bold))), 10)
            left = max(min(plot[0], right - fonts.width(text, size, bold)), cell_left + 20 * bool(panel.letter))
            canvas.text(left, y, fonts.fitting(text, size, right - left, bold), size, colour, bold=bold)
    if panel.letter:
        canvas.text(cell_left, top + 12, panel.letter, 17, bold=True)
    if panel.scale is not None:
        _paint_scale(canvas, panel.scale, max(min(plot[0], right - 130), cell_left), plot[1] - SUBTITLE_HEIGHT / 2 - 3)
    lines = fonts.wrapped(panel.message, TEXT, min(plot[2] - plot[0] - 20, 320))
    for index, line in enumerate(lines):
        canvas.text(
            (plot[0] + plot[2]) / 2,
            (plot[1] + plot[3]) / 2 + 19 * (index - len(lines) / 2),
            line,
            TEXT,
            "muted",
            "centre",
        )


def _paint_scale(canvas: Canvas, scale: ColourScale, left: float, y: float) -> None:
    canvas.text(left, y, f"−{scale.top}", 10, "muted")
    left += canvas.fonts.width(f"−{scale.top}", 10) + 4
    for step, colour in enumerate(scale.colours):
        canvas.fill(
            (left + _SCALE_WIDTH * step / len(scale.colours), y - 4, left + _SCALE_WIDTH, y + 4), canvas.colour(colour)
        )
    canvas.text(left + _SCALE_WIDTH + 4, y, f"+{scale.top}  {scale.title}".rstrip(), 10, "muted")


def _paint_axes(canvas: Canvas, panel: Panel, placed: PanelLayout, viewport: Viewport) -> None:
    (left, top, right, bottom), cell, fonts = viewport.box, placed.cell, canvas.fonts
    x_ticks, y_ticks = viewport.ticks(panel)
    grid, zero = canvas.pen("grid", 0.9), canvas.pen("faint", 0.9)
    x_named, y_named = panel.x.ticks is not None, panel.y.ticks is not None
    for value, _ in (
        () if x_named or panel.x.whole_numbers else (tick for tick in x_ticks if canvas.grid or not tick[0])
    ):
        canvas.line(viewport.x(value), top, viewport.x(value), bottom, grid if value else zero)
    for value, _ in () if y_named else (tick for tick in y_ticks if canvas.grid or not tick[0]):
        canvas.line(left, viewport.y(value), right, viewport.y(value), grid if value else zero)

    x_title_room, y_title_room = 18 * bool(panel.x.title), 18 * bool(panel.y.title)
    (x_ticks, size), y_names = names_that_fit(panel, placed, viewport)
    places, below = [viewport.x(value) for value, _ in x_ticks], cell[3] - x_title_room - bottom
    if placed.slanted:
        rooms = [below - 6 if panel.x.upright else min(below - 10, x - cell[0]) / 0.71 for x in places]
        across, down, degrees = (0.0, 4.0, -90.0) if panel.x.upright else (2.0, 7.0, -45.0)
        for x, (name,) in zip(places, fonts.names([text for _, text in x_ticks], size, rooms), strict=True):
            canvas.text(x + across, bottom + down, name, size, "ink", "right", degrees=degrees)
    else:
        for x, (_, text) in zip(places, x_ticks, strict=True):
            if x + fonts.width(text, size) / 2 <= cell[2] + 8:
                canvas.text(x, bottom + 11, text, size, "ink" if x_named else "muted", "centre")
    spacing, (y_ticks, size) = line_spacing(y_ticks, viewport), y_names
    rooms = [left - 5 - cell[0] - y_title_room if y_named else math.inf] * len(y_ticks)
    names = fonts.names([text for _, text in y_ticks], size, rooms, 1 + (spacing >= 2 * size + 1))
    for (value, _), lines in zip(y_ticks, names, strict=True):
        for at, line in enumerate(lines):
            y = viewport.y(value) + (at - (len(lines) - 1) / 2) * size
            canvas.text(left - 5, y, line, size, "ink" if y_named else "muted", "right")
    values = dict(zip(panel.y.ticks or (), panel.y.values, strict=False))
    for tick in y_ticks if values else ():
        canvas.text(cell[2] - 2, viewport.y(tick[0]), values[tick], size, "muted", "right")

    size = TEXT if min(viewport.width, viewport.height) > 230 else 12.0
    for along, across, line, fitted in _axis_title(fonts, panel.x.title, size, (left + right) / 2, cell[0], cell[2]):
        canvas.text(along, cell[3] - 11 + across, line, fitted, align="centre")
    start = cell[1] + TITLE_HEIGHT * bool(panel.letter)
    for along, across, line, fitted in _axis_title(fonts, panel.y.title, size, (top + bottom) / 2, start, cell[3]):
        canvas.text(cell[0] + 7 + across, along, line, fitted, align="centre", degrees=-90)


def _axis_title(
    fonts: Fonts, title: str, size: float, middle: float, start: float, end: float
) -> Iterator[tuple[float, float, str, float]]:
    """Each line's place along and across the axis, its text and its size. A long title shrinks, and then wraps."""
    if not title.strip():
        return
    size = max(min(size, math.floor(size * (end - start) / fonts.width(title, size))), _SMALLEST_TITLE)
    lines = fonts.name_lines(title, size, end - start, 2)
    half = max(fonts.width(line, size) for line in lines) / 2
    for at, line in enumerate(lines):
        yield min(max(middle, start + half), end - half), (at - (len(lines) - 1) / 2) * (size + 1), line, size
