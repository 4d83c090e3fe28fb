"""A picture’s colours and their components."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, tr, tr_n
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.data.picture import Picture, picture_of
from pcaviewer.engine.fit.colour_shift import ColourAxes
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.panels import at, from_zero, heat_map
from pcaviewer.figures.parts.pictures import CHANNEL_COLOURS, picture_panel
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Entry, Figure, Legend, Line, Mark, Panel, Points
from pcaviewer.figures.view import View


def _rebuilt(scene: Scene, picture: Picture, k: int) -> Floats:
    model, channels = scene.analysis.model, scene.analysis.preparation.variables
    pixels = picture.pixels.reshape(-1, 3).astype(np.float64)
    data = Dataset(scene.analysis.table, np.arange(len(pixels)), channels, Matrix(pixels[:, channels]), is_fitted=False)
    prepared = model.principal.standardise(model.pipeline.apply(data).matrix.take())
    pixels[:, channels] = model.rebuild(np.nan_to_num(prepared, posinf=0, neginf=0) @ model.principal.weights[:, :k])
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
    entries = [Entry(tr("Centred"), "ink", None), Entry(tr("Standardised"), "muted", None, dash="dashed")]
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
    picture = picture_of(scene.analysis.table)
    small, covariance, names = picture.reduced, picture.moments.covariance, list(CHANNEL_COLOURS)
    deviations = np.sqrt(np.where(covariance.diagonal() > 0, covariance.diagonal(), 1.0))
    pictures = [picture_panel(small, small.pixels, tr("Original"))]
    pictures += [
        picture_panel(small, _rebuilt(scene, small, k), tr_n("From {n} component", "From {n} components", k))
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


VIEW = View(
    "image",
    mark("Image"),
    "result",
    image_figure,
    mark("The picture’s colours and their components."),
    needs=("pixels", "reconstruction"),
)
