"""Drawing rows, and components, as the images that their variables make up."""

from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Numbers, sample_positions
from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.engine.data.image_shape import ImageShape
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.palette import diverging, rgb
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Figure, Mark, Panel, Points, Raster, TextLabels, Thumbnails

_MOST_THUMBNAILS, _THUMBNAIL_PIXELS, _PANEL_PIXELS, _JUDGED_ROWS = 300, 96, 320, 100
_MOST_LABELS = 4
_SIGNED = np.array([rgb(colour) for colour in diverging(np.linspace(-1, 1, 255))])

_THUMBNAILS = Option(mark("Show the images"), applies=lambda scene: scene.analysis.table.image_shape is not None)


class ShownImages(Struct, frozen=True):
    thumbnails: Annotated[bool, _THUMBNAILS] = True


class RowImages(Struct, frozen=True, eq=False):
    analysis: Analysis
    shape: ImageShape
    slots: Ints
    """Of the pixels, in the table's values."""
    levels: tuple[float, float]
    """Black and white, the same for every image."""

    @staticmethod
    def of(analysis: Analysis) -> "RowImages":
        table = analysis.table
        shape, slots = table.image_shape, table.slots(table.pixel_columns)
        assert shape is not None
        assert slots is not None
        some = table.values[sample_positions(table.n_rows, _JUDGED_ROWS)][:, slots]
        return RowImages(analysis, shape, slots, (float(np.nanmin(some)), float(np.nanmax(some))))

    def measured(self, row: int) -> Floats:
        return np.asarray(self.analysis.table.values[row, self.slots], dtype=np.float64)

    def placed(self, values: Floats, elsewhere: Floats | float) -> Floats:
        """The model's variables at their pixels. Others, such as the constant ones, are taken from `elsewhere`."""
        table = self.analysis.table
        whole = np.zeros(len(table.columns))
        whole[table.pixel_columns] = elsewhere
        whole[self.analysis.variable_columns] = values
        return whole[table.pixel_columns]

    def pixels(self, values: Floats, levels: tuple[float, float] | None = None) -> Numbers:
        """Height × width × RGB."""
        low, high = levels or self.levels
        shades = np.rint(255 * np.clip(np.nan_to_num((values - low) / (high - low or 1.0)), 0, 1)).astype(np.uint8)
        shape = self.shape.height, self.shape.width
        return np.broadcast_to(shades.reshape(*shape, -1), (*shape, 3))

    def component_panel(self, scene: Scene, component: int) -> Panel:
        weights = self.placed(scene.ordination.directions[:, component], 0.0)
        top = float(np.abs(weights).max())
        pixels = self.pixels(weights, (-top, top))
        if self.shape.channels == 1:
            pixels = _SIGNED[np.minimum(pixels[..., 0], len(_SIGNED) - 1)]
        return image_panel(pixels, scene.axis_title(component))

    @property
    def key(self) -> str:
        if self.shape.channels == 1:
            return tr("In a component, red pixels grow lighter with the score, and blue ones darker.")
        return tr("In a component, mid-grey is no change; each colour is what a higher score adds.")


def _rgba(pixels: Numbers, side: int) -> Numbers:
    """Small images are enlarged by whole steps, so that their pixels stay sharp."""
    times = max(side // max(pixels.shape[:2]), 1)
    opaque = np.dstack([pixels, np.full(pixels.shape[:2], 255)]).astype(np.uint8)
    return opaque.repeat(times, axis=0).repeat(times, axis=1)


def image_panel(pixels: Numbers, title: str) -> Panel:
    raster = Raster(_rgba(pixels, _PANEL_PIXELS))
    height, width = raster.pixels.shape[:2]
    return Panel(
        Axis(0, width), Axis(0, height), [raster], title, equal=True, aspect=height / width, bare=True, zoom=False
    )


def with_thumbnails(figure: Figure, scene: Scene) -> Figure:
    """On a plane of scores, whose points are in a random order."""
    if scene.analysis.table.image_shape is None or not scene[ShownImages].thumbnails:
        return figure
    images, panel = RowImages.of(scene.analysis), figure.panels[0]
    points = next(mark for mark in panel.marks if isinstance(mark, Points) and mark.rows is scene.rows)
    some, step = slice(_MOST_THUMBNAILS), max(max(images.shape.width, images.shape.height) // _THUMBNAIL_PIXELS, 1)
    pictures = [
        _rgba(images.pixels(images.measured(row))[::step, ::step], _THUMBNAIL_PIXELS) for row in scene.rows[some]
    ]
    thumbnails = Thumbnails(points.x[some], points.y[some], pictures, points.colouring.take(some), scene.rows[some])
    marks = [_sparing(mark, scene[PointLabels]) for mark in panel.marks]
    # Below new and excluded rows, which must not be hidden.
    marks.insert(marks.index(points) + 1, thumbnails)
    return replace(figure, panels=[replace(panel, marks=marks), *figure.panels[1:]])


def _sparing(mark: Mark, chosen: PointLabels) -> Mark:
    """The pictures say more than the files' names, so only the most extreme rows are named unasked."""
    automatic = chosen.label_count is None and not chosen.label_rows
    if automatic and isinstance(mark, TextLabels) and mark.rows is not None:
        return replace(mark, order=mark.order[:_MOST_LABELS])
    return mark
