"""A cloud of too many points for markers, as an image that stays truthful."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask, Numbers
from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.spec import Points

MOST_MARKERS = 5000
_MOST_LONE_MARKERS = 1500
_NEIGHBOURHOOD = 6
_CHUNK = 65_536


class Binned(Struct, frozen=True, eq=False):
    """A grid of cells over the plot, top row first."""

    counts: Ints
    owners: Ints
    """The last point to fall in each cell. The points are shuffled, so it is a fair sample of them."""
    cells: Ints
    """Each point's place in the grid with a border, which takes all that lies outside."""

    @staticmethod
    def of(x: Floats, y: Floats, viewport: Viewport, cell: float) -> "Binned":
        width, height = (max(round(side / cell), 1) for side in (viewport.width, viewport.height))
        x_low, x_high, y_low, y_high = viewport.ranges
        x_scale, y_scale = width / (x_high - x_low), -height / (y_high - y_low)
        cells = np.empty(len(x), dtype=np.int32)
        # In pieces that stay in the processor's cache.
        for start in range(0, len(x), _CHUNK):
            span = slice(start, start + _CHUNK)
            column, row = (x[span] - (x_low - 1 / x_scale)) * x_scale, (y[span] - (y_high - 1 / y_scale)) * y_scale
            indices = np.clip(row, 0, height + 1, out=row).astype(np.int32)
            indices *= width + 2
            indices += np.clip(column, 0, width + 1, out=column).astype(np.int32)
            cells[span] = indices
        return Binned._counted(cells, (height + 2, width + 2), None)

    @staticmethod
    def _counted(cells: Ints, shape: tuple[int, int], chosen: Mask | None) -> "Binned":
        counts, owners = np.zeros(shape, dtype=np.intp), np.zeros(shape, dtype=np.int32)
        for start in range(0, len(cells), _CHUNK):
            span = slice(start, start + _CHUNK)
            targets = cells[span].astype(np.intp)
            points = np.arange(start, start + len(targets), dtype=np.int32)
            if chosen is not None:
                targets, points = targets.compress(chosen[span]), points.compress(chosen[span])
            owners.ravel()[targets] = points
            np.add.at(counts.ravel(), targets, 1)
        return Binned(counts[1:-1, 1:-1], owners[1:-1, 1:-1], cells)

    def only(self, chosen: Mask) -> "Binned":
        """The same grid with only these points in it. They keep their numbers."""
        return Binned._counted(self.cells, (self.counts.shape[0] + 2, self.counts.shape[1] + 2), chosen)

    def spread(self, side: int) -> "Binned":
        """Each point covers a square of cells, so that it shows however fine the grid is."""
        from scipy.ndimage import maximum_filter, uniform_filter

        counts = np.rint(uniform_filter(self.counts.astype(np.float32), side, mode="constant") * side**2).astype(
            np.int32
        )
        return Binned(np.maximum(counts, 0), maximum_filter(self.owners, side), self.cells)

    def points_near(self, viewport: Viewport, x: float, y: float, reach: float) -> Ints:
        """The points that show in the cells around a place."""
        cell = viewport.width / self.counts.shape[1]
        window = tuple(
            slice(max(int((at - reach) / cell), 0), int((at + reach) / cell) + 1)
            for at in (y - viewport.box[1], x - viewport.box[0])
        )
        return self.owners[window][self.counts[window] > 0]

    def lone_points(self) -> Ints:
        """Those with hardly a neighbour: they get a marker, or an outlier would be one faint pixel."""
        rows, columns = (np.arange(0, side, _NEIGHBOURHOOD) for side in self.counts.shape)
        crowd = np.add.reduceat(np.add.reduceat(self.counts, rows, axis=0), columns, axis=1)
        padded = np.pad(crowd, 1)
        around = sum(padded[i : i + len(rows), j : j + len(columns)] for i in range(3) for j in range(3))
        down, across = np.nonzero(self.counts)
        near = np.asarray(around)[down // _NEIGHBOURHOOD, across // _NEIGHBOURHOOD]
        lone = np.flatnonzero(near <= 4)[:_MOST_LONE_MARKERS]
        return self.owners[down[lone], across[lone]]

    def image(self, codes: Ints, colours: Numbers, strength: float, faintest: float) -> Numbers:
        """RGBA bytes. Opacity grows with the logarithm of the count, so density shows."""
        most = max(int(self.counts.max()), 2)
        levels = np.log(np.maximum(np.arange(min(most, 100_000) + 1), 1)) / np.log(most)
        opacity = ((faintest + (1 - faintest) * levels) * 255 * strength).astype(np.uint8)
        opacity[0] = 0
        packed = np.ascontiguousarray(np.pad(colours, ((0, 0), (0, 1)))).view(np.uint32)[:, 0]
        image = packed.take(codes.take(self.owners)).view(np.uint8).reshape(*self.counts.shape, 4)
        image[..., 3] = opacity.take(self.counts, mode="clip")
        return image


Grids = dict[Points, tuple[Viewport, Binned]]
"""Dense clouds as they were last binned, so that hovering and selecting need not go through them again."""


def grid_for(points: Points, viewport: Viewport, cell: float, grids: Grids) -> Binned | None:
    """None for a cloud that is small enough for markers."""
    if len(points.x) <= MOST_MARKERS:
        return None
    if points not in grids or grids[points][0] != viewport:
        grids[points] = viewport, Binned.of(points.x, points.y, viewport, cell * (1.6 if len(points.x) < 50_000 else 1))
    return grids[points][1]
