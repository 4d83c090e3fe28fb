"""Painting pictures and maps, and the scale bar of a map."""

import math

import numpy as np

from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.spec import Raster, ScaleBar
from pcaviewer.render.canvas import Canvas

_MOST_OUTLINED, _DIMMED_ALPHA, _SHARP_PIXELS = 12, 60, 800


def paint_map(canvas: Canvas, raster: Raster, viewport: Viewport) -> None:
    """A few selected pixels are outlined. Where there are more, the others fade."""
    assert raster.rows is not None and raster.extent is not None
    (left, right, bottom, top), pixels, selection = raster.extent, raster.pixels, canvas.marking.rows
    chosen = (
        np.zeros(raster.rows.shape, dtype=bool) if selection is None else selection[raster.rows] & (raster.rows >= 0)
    )
    if many := chosen.sum() > _MOST_OUTLINED:
        pixels = pixels.copy()
        pixels[..., 3] = np.where(chosen, 255, np.minimum(pixels[..., 3], _DIMMED_ALPHA))
    if canvas.vector:  # Other programs blur the pixels of a small image.
        times = max(_SHARP_PIXELS // max(chosen.shape), 1)
        pixels = pixels.repeat(times, axis=0).repeat(times, axis=1)
    box = viewport.x(left), viewport.y(top), viewport.x(right), viewport.y(bottom)
    width, height = (box[2] - box[0]) / chosen.shape[1], (box[3] - box[1]) / chosen.shape[0]
    canvas.image(box, pixels, smooth=bool(width < 0.5))
    canvas.outline(box, canvas.pen("faint", 0.9))
    for line, column in [] if many else np.argwhere(chosen).tolist():
        x, y = box[0] + (column + 0.5) * width, box[1] + (line + 0.5) * height
        across, down = max(width / 2, 4), max(height / 2, 4)
        for pen in (canvas.pen("paper", 3.4), canvas.pen("ink", 1.4)):
            canvas.outline((x - across, y - down, x + across, y + down), pen)


def paint_scale_bar(canvas: Canvas, bar: ScaleBar, viewport: Viewport) -> None:
    """It stays in sight, and takes a round length for the zoom."""
    most = min(bar.span, viewport.width / viewport.x_unit) / 3
    power = 10.0 ** math.floor(math.log10(most))
    length = max((step * power for step in (2, 5) if step * power <= most), default=power)
    text = f"{length:,.10g} {bar.unit}".strip()
    left, y = max(viewport.x(bar.x), viewport.box[0] + 1), min(viewport.y(bar.y) + 11, viewport.box[3] - 7)
    right = left + length * viewport.x_unit
    canvas.fill((left - 2, y - 7, right + 8 + canvas.fonts.width(text, 11), y + 7), canvas.colour("paper", 0.85))
    canvas.fill((left, y - 1.5, right, y + 1.5), canvas.colour("ink"))
    canvas.text(right + 5, y, text, 11)
