"""Where the rows of a table lie: by a pair of coordinate columns, or as the pixels of a picture."""

import re
from functools import cached_property

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.data.table import Column, Table

PIXELS = "px"
"""The unit of coordinates that count pixels. Their y runs downwards."""
_KM_A_DEGREE = 111.195
_LEAST_FILL, _MOST_JITTER, _FEWEST_PIXELS = 0.25, 0.2, 9


def _named(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


_LONGITUDE, _LATITUDE = _named(r"lon|lng|経度"), _named(r"lat|緯度")
_PAIRS = (
    (_named(r"easting|utm.?e"), _named(r"northing|utm.?n")),
    (_LONGITUDE, _LATITUDE),
    (_named(r"(?<![a-z])x|x$"), _named(r"(?<![a-z])y|y$")),
)
_UNIT = re.compile(r"[ _(\[/](nm|[µμu]m|mm|cm|m|km|px)[)\]]?$")


class Lattice(Struct, frozen=True, eq=False):
    rows: Ints
    """Height × width, from the top: the table's row at each pixel, or −1."""
    extent: tuple[float, float, float, float]
    """Left, right, bottom and top."""
    unit: str


class Places(Struct, frozen=True, eq=False, dict=True):
    """A unit is as long across as upwards. A row with no place has NaN."""

    x: Floats
    y: Floats
    unit: str

    @cached_property
    def lattice(self) -> Lattice | None:
        """If the rows are pixels: evenly spaced, close together, and one to a place."""
        rows = np.flatnonzero(np.isfinite(self.x) & np.isfinite(self.y))
        if len(rows) < _FEWEST_PIXELS:
            return None
        x, y = self.x[rows], self.y[rows]
        if (across := _steps(x)) is None or (down := _steps(-y)) is None:
            return None
        (columns, dx), (lines, dy) = across, down
        height, width = int(lines.max()) + 1, int(columns.max()) + 1
        if not _LEAST_FILL * height * width <= len(rows) <= height * width:
            return None
        cells = np.full((height, width), -1, dtype=np.int32)
        cells[lines, columns] = rows
        extent = x.min() - dx / 2, x.max() + dx / 2, y.min() - dy / 2, y.max() + dy / 2
        return Lattice(cells, extent, self.unit) if (cells >= 0).sum() == len(rows) else None


def _steps(values: Floats) -> tuple[Ints, float] | None:
    """How many steps each value lies from the least, and the step. A stage may miss its places by a little."""
    gaps = np.sort(np.diff(np.unique(values)))
    if not len(gaps):
        return None
    # The gap that the middle of the span lies in: jitter makes many gaps, but short ones.
    usual = gaps[np.searchsorted(np.cumsum(gaps), gaps.sum() / 2)]
    step = float(gaps.sum() / np.rint(gaps / usual).sum())
    counts = (values - values.min()) / step
    return (np.rint(counts).astype(np.intp), step) if np.abs(counts - np.rint(counts)).max() <= _MOST_JITTER else None


def coordinates_of(table: Table) -> tuple[Column, Column] | None:
    """The one that runs across, then the other. Their names say which is which, or else their order."""
    found = [column for column in table.columns if column.type == "coordinate" and column.numbers is not None]
    for pair in _PAIRS:
        x, y = (next((column for column in found if words.search(column.name)), None) for words in pair)
        if x is not None and y is not None and x is not y:
            return x, y
    return (found[0], found[1]) if len(found) >= 2 else None


def has_places(table: Table) -> bool:
    return table.grid is not None or coordinates_of(table) is not None


def places_in(table: Table) -> Places | None:
    """From its columns. Degrees become kilometres, which are true at the middle latitude."""
    if (pair := coordinates_of(table)) is None:
        return None
    x, y = (np.asarray(column.numbers, dtype=np.float64) for column in pair)
    if _LONGITUDE.search(pair[0].name) and _LATITUDE.search(pair[1].name):
        x = min(x, x % 360, key=lambda east: round(np.nanmax(east) - np.nanmin(east), 6))  # Across the date line.
        middle = np.radians(np.nanmin(y) + np.nanmax(y)) / 2
        return Places(x * _KM_A_DEGREE * np.cos(middle), y * _KM_A_DEGREE, "km")
    unit = pair[0].unit or (found[1] if (found := _UNIT.search(pair[0].name)) else "")
    return Places(x, -y if unit == PIXELS else y, "µm" if unit in ("um", "μm") else unit)


def pixel_positions(table: Table, rows: Ints) -> Floats | None:
    """For a design: rows × 2, where the coordinates show the rows to be the pixels of a map."""
    places = places_in(table)
    return np.nan_to_num(np.column_stack([places.x[rows], places.y[rows]])) if places and places.lattice else None


def layout_of(table: Table) -> Lattice | Places:
    """Of a table that `has_places`."""
    if (grid := table.grid) is None:
        places = places_in(table)
        assert places is not None
        return places.lattice or places
    if grid.occupied is None:
        cells = table.every_row.reshape(grid.height, grid.width)
    else:
        cells = np.full((grid.height, grid.width), -1, dtype=np.int32)
        cells[grid.occupied] = table.every_row
    return Lattice(cells, (0, grid.width, -grid.height, 0), PIXELS)
