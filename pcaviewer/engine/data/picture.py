"""A colour picture, for the code that decodes, draws, augments or stores pixels. All other code sees a table."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Numbers
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments
from pcaviewer.engine.data.pixel_grid import PixelGrid
from pcaviewer.engine.data.table import Table

PREVIEW_PIXELS = 640


class Picture(Struct, frozen=True, eq=False, dict=True):
    """An upright image. `pixels` is height × width × 3, in the file's own 8 or 16 bits."""

    pixels: Numbers
    alpha: Numbers | None = None
    colour_profile: bytes | None = None

    @property
    def top_level(self) -> int:
        return int(np.iinfo(self.pixels.dtype).max)

    @cached_property
    def grid(self) -> PixelGrid:
        return PixelGrid(self.pixels.shape[0], self.pixels.shape[1], self.alpha, self.colour_profile)

    def visible_pixels(self) -> Numbers:
        """One row of R, G, B for each pixel that is not fully transparent."""
        rows = self.pixels.reshape(-1, 3)
        return rows if self.grid.occupied is None else rows[self.grid.occupied.ravel()]

    @cached_property
    def moments(self) -> Moments:
        return Moments.of(Matrix(self.visible_pixels()), with_cross=True)

    @cached_property
    def reduced(self) -> "Picture":
        """Every so many pixels, for previews."""
        step = -(-max(self.pixels.shape) // PREVIEW_PIXELS)
        return Picture(self.pixels[::step, ::step].copy(), None if self.alpha is None else self.alpha[::step, ::step])


_PICTURES: WeakKeyDictionary[Table, Picture] = WeakKeyDictionary()


def picture_of(table: Table) -> Picture:
    """Its rows, put back at their positions. Kept with the table, since its moments take a pass over all pixels."""
    grid = table.grid
    assert grid is not None
    if table not in _PICTURES:
        if grid.occupied is None:
            pixels = table.values.reshape(grid.height, grid.width, 3)
        else:
            pixels = np.zeros((grid.height, grid.width, 3), table.values.dtype)
            pixels[grid.occupied] = table.values
        _PICTURES[table] = Picture(pixels, grid.alpha, grid.colour_profile)
    return _PICTURES[table]
