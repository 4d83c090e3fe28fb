"""The views of a picture: its colour PCA, and augmented variants."""

from dataclasses import replace

import numpy as np

from pcaviewer.base.arrays import Floats, Numbers
from pcaviewer.base.document import Scale
from pcaviewer.base.language import tr, tr_n
from pcaviewer.engine.data.table import Picture
from pcaviewer.engine.fit.colour_shift import ColourAxes, draw_strengths, shifted
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.panels import at, bar_panel, from_zero, heat_map, number
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Boxes, Entry, Figure, Legend, Line, Mark, Panel, Points, Raster

CHANNEL_COLOURS = {"R": "#d9342b", "G": "#2a9d4a", "B": "#2f6fe0"}
VARIANTS = 5


def _picture_panel(picture: Picture, pixels: Numbers, title: str = "") -> Panel:
    alpha = np.full(pixels.shape[:2], picture.top_level) if picture.alpha is None else picture.alpha
    levels = np.clip(np.dstack([pixels, alpha]), 0, picture.top_level) * (255 / picture.top_level)
    raster = Raster(np.rint(levels).astype(np.uint8))
    return Panel(Axis(0, pixels.shape[1]), Axis(0, pixels.shape[0]), [raster], title, equal=True, bare=True, zoom=False)


def _rebuilt(scene: Scene, picture: Picture, k: int) -> Floats:
    model, channels = scene.analysis.model, scene.analysis.cleaned.variables
    pixels = picture.pixels.reshape(-1, 3).astype(np.float64)
    prepared = model.standardise(model.pipeline.apply(pixels[:, channels]))
    pixels[:, channels] = model.rebuild(np.nan_to_num(prepared, posinf=0, neginf=0) @ model.weights[:, :k])
    return pixels.reshape(picture.pixels.shape)


def _histograms(picture: Picture) -> Panel:
    visible, edges = picture.visible_pixels(), np.linspace(0, picture.top_level + 1, 65)
    lines = []
    for channel, colour in enumerate(CHANNEL_COLOURS.values()):
        counts = np.bincount(visible[:, channel] // ((picture.top_level + 1) // 64), minlength=64)
        heights = np.concatenate([[0], np.repeat(100 * counts / len(visible), 2), [0]])
        lines.append(Line(np.repeat(edges, 2), heights, colour, 1.1, fill_opacity=0.2))
    y = from_zero(*(line.y for line in lines))
    return Panel(Axis(0, picture.top_level + 1), y, lines, tr("R, G, B levels (%)"), zoom=False)


def _cumulative_panel(covariance: Floats) -> tuple[Panel, Legend]:
    marks: list[Mark] = []
    entries = [Entry(tr("Centred"), "accent", None), Entry(tr("Standardised"), "second", None, dash="dashed")]
    scales: tuple[Scale, Scale] = ("none", "standard")
    x = np.arange(1.0, 4)
    for scale, entry in zip(scales, entries, strict=True):
        variances = ColourAxes.of(covariance, scale).variances
        running = 100 * np.cumsum(variances) / (variances.sum() or 1.0)
        tips = [f"{entry.text}: {share:.1f} %" for share in running]
        marks += [
            Line(x, running, entry.colour, 1.6, entry.dash),
            Points(x, running, plain(3, entry.colour), tip=tips.__getitem__),
        ]
    axis = Axis(0.7, 3.3, ticks=((1, "PC1"), (2, "PC2"), (3, "PC3")))
    return Panel(axis, Axis(30, 105), marks, tr("Cumulative variance (%)"), zoom=False), Legend(entries=entries)


def image_figure(scene: Scene) -> Figure:
    picture = scene.analysis.table.picture
    assert picture is not None
    small, covariance, names = picture.reduced, picture.moments.covariance, list(CHANNEL_COLOURS)
    deviations = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), 1.0))
    pictures = [_picture_panel(small, small.pixels, tr("Original"))]
    pictures += [
        _picture_panel(small, _rebuilt(scene, small, k), tr_n("From {n} component", "From {n} components", k))
        for k in (1, 2)
    ]
    cumulative, legend = _cumulative_panel(covariance)
    below = [
        _histograms(picture),
        heat_map(covariance, names, names, tr("Covariance matrix"), float(covariance.max())),
        heat_map(covariance / np.outer(deviations, deviations), names, names, tr("Correlation matrix")),
        cumulative,
    ]
    panels = [at(panel, i / 3, 0, (i + 1) / 3, 0.55) for i, panel in enumerate(pictures)]
    panels += [at(panel, i / 4, 0.55, (i + 1) / 4, 1) for i, panel in enumerate(below)]
    return Figure(panels, legend, legend_position="bottom")


def augment_figure(scene: Scene) -> Figure:
    picture, display = scene.analysis.table.picture, scene.display
    assert picture is not None
    small, draws = picture.reduced, draw_strengths(VARIANTS, display.augment_strength, display.augment_seed)
    scales: dict[Scale, str] = {"none": tr("Centred"), "standard": tr("Standardised")}
    moves = {
        scale: ColourAxes.of(picture.moments.covariance, scale).moves(display.augment_form, picture.top_level)
        for scale in scales
    }
    spreads = {scale: display.augment_strength * np.linalg.norm(own, axis=0) for scale, own in moves.items()}
    panels = []
    for row, (scale, title) in enumerate(scales.items()):
        top, width = 0.35 * row, 1 / VARIANTS
        for i, shift in enumerate(draws @ moves[scale]):
            panel = _picture_panel(small, shifted(small.pixels, shift), title if i == 0 else " ")
            amounts = (f"{name} {own:+.0f}".replace("-", "−") for name, own in zip("RGB", shift, strict=True))
            panel = replace(panel, subtitle="   ".join(amounts))
            panels.append(at(panel, i * width, top, (i + 1) * width, top + 0.35))
        bars = bar_panel(
            list(CHANNEL_COLOURS),
            spreads[scale],
            "",
            tr("{scaling}: spread of the shift", scaling=title),
            texts=[f"±{number(value)}" for value in spreads[scale]],
            extent=np.concatenate(list(spreads.values())),
        )
        boxes = bars.marks[0]
        assert isinstance(boxes, Boxes)
        coloured = replace(bars, marks=[replace(boxes, colours=list(CHANNEL_COLOURS.values())), *bars.marks[1:]])
        panels.append(at(coloured, 0.2 + 0.4 * row, 0.7, 0.6 + 0.4 * row, 1))
    panels.append(at(_picture_panel(small, small.pixels, tr("Original")), 0, 0.7, 0.2, 1))
    note = tr(
        "Both rows use the same random draws. Centred, each channel moves in proportion to its own spread; "
        "standardised, all three move equally far."
    )
    return Figure(panels, notes=[note])
