"""From data units to figure units."""

from typing import TypeVar

from msgspec import Struct

from pcaviewer.base.arrays import Floats
from pcaviewer.figures.geometry.placing import Box
from pcaviewer.figures.geometry.ticks import Ticks, date_ticks, scale_ticks
from pcaviewer.figures.spec import Axis, Panel

Ranges = tuple[float, float, float, float]
"""Lowest and highest x, then lowest and highest y."""
Value = TypeVar("Value", float, Floats)


def home_ranges(panel: Panel) -> Ranges:
    return panel.x.low, panel.x.high, panel.y.low, panel.y.high


class Viewport(Struct, frozen=True):
    box: Box
    ranges: Ranges
    descending: bool = False
    """Whether x grows to the left."""

    @staticmethod
    def fitting(box: Box, ranges: Ranges, equal: bool, descending: bool = False) -> "Viewport":
        """With `equal`, one range is widened until a unit is as long on both axes."""
        if not equal:
            return Viewport(box, ranges, descending)
        plain = Viewport(box, ranges)
        unit = min(plain.x_unit, plain.y_unit)
        x, y = (ranges[0] + ranges[1]) / 2, (ranges[2] + ranges[3]) / 2
        half_x, half_y = plain.width / unit / 2, plain.height / unit / 2
        return Viewport(box, (x - half_x, x + half_x, y - half_y, y + half_y))

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    @property
    def x_unit(self) -> float:
        return self.width / (self.ranges[1] - self.ranges[0])

    @property
    def y_unit(self) -> float:
        return self.height / (self.ranges[3] - self.ranges[2])

    def x(self, value: Value) -> Value:
        return (self.ranges[1] - value if self.descending else value - self.ranges[0]) * self.x_unit + self.box[0]

    def y(self, value: Value) -> Value:
        return (self.ranges[3] - value) * self.y_unit + self.box[1]

    def data_at(self, x: float, y: float) -> tuple[float, float]:
        across = self.box[2] - x if self.descending else x - self.box[0]
        return self.ranges[0] + across / self.x_unit, self.ranges[3] - (y - self.box[1]) / self.y_unit

    def contains(self, x: float, y: float) -> bool:
        return self.box[0] <= x <= self.box[2] and self.box[1] <= y <= self.box[3]

    def ticks(self, panel: Panel) -> tuple[Ticks, Ticks]:
        """Equal axes share one step, so their grid is square."""
        x_low, x_high, y_low, y_high = self.ranges
        digits = max((len(text) for _, text in scale_ticks(x_low, x_high, (x_high - x_low) / 4)), default=1)
        x_step = max(min(70.0, self.width / 3.2), 7.0 * digits + 14) / self.x_unit
        y_step = max(min(48.0, self.height / 3.2), 17.0) / self.y_unit
        if panel.equal:
            x_step = y_step = max(y_step, (7.0 * digits + 14) / self.x_unit)
        else:
            x_step /= 1 + (len(scale_ticks(x_low, x_high, x_step)) < 2)
            y_step /= 1 + (len(scale_ticks(y_low, y_high, y_step)) < 2)
        if panel.x.whole_numbers:
            x_step = max((8 + 7 * max(digits, 2)) / self.x_unit, 1.0)
        if panel.x.dates:
            x_step = 76 / self.x_unit
        return _axis_ticks(panel.x, x_low, x_high, x_step), _axis_ticks(panel.y, y_low, y_high, y_step)


def _axis_ticks(axis: Axis, low: float, high: float, least_step: float) -> Ticks:
    return (
        (date_ticks if axis.dates else scale_ticks)(low, high, least_step)
        if axis.ticks is None
        else [tick for tick in axis.ticks if low <= tick[0] <= high]
    )
