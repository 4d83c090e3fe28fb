"""Laying out and painting the legend."""

from msgspec import Struct, field

from pcaviewer.figures.geometry.placing import Box
from pcaviewer.figures.geometry.ticks import date_ticks, scale_ticks
from pcaviewer.figures.parts.palette import ramp_colours
from pcaviewer.figures.spec import Legend, LegendPosition
from pcaviewer.render.canvas import Canvas
from pcaviewer.render.fonts import Fonts
from pcaviewer.render.markers import paint_marker

_SIZE, _ROW, _SWATCH, _BAR = 12.0, 18.0, 21.0, 130.0


class LegendLayout(Struct, frozen=True, eq=False):
    title: tuple[float, float] | None = None
    entries: list[Box] = field(default_factory=list)
    bar: Box | None = None

    def moved(self, across: float) -> "LegendLayout":
        def shifted(box: Box) -> Box:
            return box[0] + across, box[1], box[2] + across, box[3]

        return LegendLayout(
            self.title and (self.title[0] + across, self.title[1]),
            list(map(shifted, self.entries)),
            self.bar and shifted(self.bar),
        )


def lay_out_legend(legend: Legend, position: LegendPosition, area: Box, fonts: Fonts) -> tuple[LegendLayout, Box]:
    """Also returns the area that is left for the panels."""
    if position == "none" or not (legend.entries or legend.colour_range):
        return LegendLayout(), area
    left, top, right, bottom = area
    widths = [
        _SWATCH * (not entry.is_heading) + fonts.width(entry.text, _SIZE, entry.is_heading) + 10
        for entry in legend.entries
    ]
    title_width = fonts.width(legend.title, _SIZE, True) + 8 if legend.title else 0.0
    if position == "right":
        start = top + 4 + _ROW * bool(legend.title) + (_BAR + 14) * bool(legend.colour_range)
        rows = max(int((bottom - start) / _ROW), 1)
        column = max(widths, default=0.0) - 6
        width = max(
            column * -(-len(widths) // rows), title_width, (66.0 + 16 * legend.dates) * bool(legend.colour_range)
        )
        if width < 0.36 * (right - left):
            x = right - width
            boxes = [(x + i // rows * column, start + i % rows * _ROW) for i in range(len(widths))]
            bar = (x + 2, start - _BAR - 8, x + 14, start - 8) if legend.colour_range else None
            placed = LegendLayout((x, top + 4 + _ROW / 2), [(a, b, a + column, b + _ROW) for a, b in boxes], bar)
            return placed, (left, top, x - 8, bottom)
    x, y, starts = left + title_width + (_BAR + 34) * bool(legend.colour_range), 0.0, []
    for entry_width in widths:
        x, y = (left, y + _ROW) if x + entry_width > right + 10 and x > left else (x, y)
        starts.append((x, y))
        x += entry_width
    height = y + _ROW + (10 if legend.colour_range else 2)
    y = bottom - height if position == "bottom" else top
    bar = (left + title_width + 8, y + 3, left + title_width + 8 + _BAR, y + 13) if legend.colour_range else None
    entries = [(a, y + b, a + entry_width, y + b + _ROW) for (a, b), entry_width in zip(starts, widths, strict=True)]
    rest = (left, top, right, y) if position == "bottom" else (left, top + height, right, bottom)
    return LegendLayout((left, y + _ROW / 2), entries, bar), rest


def paint_legend(canvas: Canvas, legend: Legend, layout: LegendLayout) -> None:
    if layout.title is not None and legend.title:
        canvas.text(*layout.title, legend.title, _SIZE, bold=True)
    for entry, box in zip(legend.entries, layout.entries, strict=False):
        y = (box[1] + box[3]) / 2
        if entry.is_heading:
            canvas.text(box[0], y, entry.text, _SIZE, bold=True)
            continue
        if entry.shape is None:
            canvas.line(box[0], y, box[0] + 16, y, canvas.pen(entry.colour, 1.8, entry.dash))
        else:
            paint_marker(canvas, box[0] + 9, y, entry.colour, entry.shape, entry.hollow, entry.size)
        canvas.text(box[0] + _SWATCH, y, entry.text, _SIZE)
    if layout.bar is not None and legend.colour_range is not None:
        _paint_bar(canvas, layout.bar, *legend.colour_range, legend.dates)


def _paint_bar(canvas: Canvas, bar: Box, low: float, high: float, dates: bool) -> None:
    left, top, right, bottom = bar
    upright, colours = bottom - top > right - left, ramp_colours()
    for step, colour in enumerate(colours):
        # Each step runs to the far end, so that no seams show between them.
        start = _BAR * step / len(colours)
        canvas.fill(
            (left, top, right, bottom - start) if upright else (left + start, top, right, bottom), canvas.colour(colour)
        )
    for value, text in (date_ticks if dates else scale_ticks)(
        low, high, (high - low) / (5 if upright else 2.6 if dates else 3.5)
    ):
        along = _BAR * (value - low) / (high - low)
        if upright:
            canvas.text(right + 5, bottom - along, text, 11, "muted")
        else:
            canvas.text(left + along, bottom + 8, text, 10, "muted", "centre")
