"""A figure as data. Positions are in data units; sizes are in figure units, of which ordinary text is 13 high.

A colour is `#rrggbb`, or a name that the theme resolves (see `palette`).
"""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct, field

from pcaviewer.base.arrays import Floats, Ints, Numbers
from pcaviewer.base.options import Group, Settings
from pcaviewer.base.records import replace

Describe = Callable[[int], str]
"""Text for one item of a mark, made on demand, since a mark may have a million items."""
LegendPosition = Literal["right", "top", "bottom", "none"]
Dash = Literal["solid", "dashed", "dotted"]


class Colouring(Struct, frozen=True, eq=False):
    """Item i has `colours[codes[i]]`, which is a name or a row of R, G, B."""

    codes: Ints
    colours: Sequence[str] | Numbers
    shapes: Sequence[int] = ()
    """For each colour, unless each item has one of its own."""
    point_shapes: Ints | None = None
    point_sizes: Floats | None = None
    """As multiples of the usual size."""

    def take(self, positions: Ints | slice) -> "Colouring":
        shapes = None if self.point_shapes is None else self.point_shapes[positions]
        sizes = None if self.point_sizes is None else self.point_sizes[positions]
        return Colouring(self.codes[positions], self.colours, self.shapes, shapes, sizes)


class Points(Struct, frozen=True, eq=False):
    x: Floats
    y: Floats
    colouring: Colouring
    rows: Ints | None = None
    """The table's rows, for points that can be selected."""
    tip: Describe | None = None
    size: float = 7.0
    opacity: float = 1.0
    hollow: bool = False
    new: bool = False
    variables: Ints | None = None
    """The table's columns, for points that stand for variables."""


class Line(Struct, frozen=True, eq=False):
    """A NaN lifts the pen."""

    x: Floats
    y: Floats
    colour: str = "ink"
    width: float = 1.3
    dash: Dash = "solid"
    opacity: float = 1.0
    fill_opacity: float = 0.0
    row: int | None = None


class Segments(Struct, frozen=True, eq=False):
    """Separate strokes, which darken where they overlap."""

    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    colour: str
    width: float = 1.0
    opacity: float = 1.0


class Arrows(Struct, frozen=True, eq=False):
    x: Floats
    y: Floats
    colour: str = "arrow"
    variables: Ints | None = None
    """The table's columns, for arrows that can be selected."""
    tip: Describe | None = None
    origin: tuple[float, float] = (0.0, 0.0)
    width: float = 1.3
    dash: Dash = "solid"


class Boxes(Struct, frozen=True, eq=False):
    """Bars, and the cells of a heat map."""

    left: Floats
    right: Floats
    bottom: Floats
    top: Floats
    colours: Sequence[str]
    variables: Ints | None = None
    tip: Describe | None = None
    keeps: Ints | None = None
    """The number of components that a click on each box keeps."""
    tiled: bool = False
    """Whether they fill an area, left to right and then downwards, and no seam may show."""


class TextLabels(Struct, frozen=True, eq=False):
    """Names that are placed where they cover nothing. `order` lists the most deserving first."""

    x: Floats
    y: Floats
    text: Describe
    key: Describe
    order: Ints
    colouring: Colouring
    outward: bool = False
    """For the tips of arrows, which are labelled away from the origin."""
    most: int = 20
    all_up_to: int = 60
    clearance: float = 0.0
    """How much further than usual they keep from their points, where those are large."""
    size: float = 11.0
    rows: Ints | None = None
    variables: Ints | None = None


class Texts(Struct, frozen=True, eq=False):
    """Text at fixed places. Where `room`, a width and height in data units, cannot hold it, `otherwise` is shown."""

    x: Floats
    y: Floats
    texts: Sequence[str]
    colours: Sequence[str]
    side: Literal["centre", "above", "right", "left"] = "centre"
    room: tuple[float | None, float | None] = (None, None)
    otherwise: "Texts | None" = None


class Corner(Struct, frozen=True, eq=False):
    """The right angle between two unit vectors. `apparent` takes the angle that it shows, where that is not 90°."""

    origin: tuple[float, float]
    first: Floats
    second: Floats
    apparent: Callable[[float], str]


class Raster(Struct, frozen=True, eq=False):
    """RGBA bytes, with the top row first, one data unit a pixel."""

    pixels: Numbers
    extent: tuple[float, float, float, float] | None = None
    """Left, right, bottom and top, for a map, whose pixels have another size."""
    rows: Ints | None = None
    """For a map: the table's row at each pixel, or −1."""
    tip: Describe | None = None
    """Takes such a row."""


class Thumbnails(Struct, frozen=True, eq=False):
    """Small RGBA pictures on their points. One that would cover an earlier one is passed over."""

    x: Floats
    y: Floats
    pictures: Sequence[Numbers]
    colouring: Colouring
    rows: Ints


class ScaleBar(Struct, frozen=True):
    """Below the corner (`x`, `y`) of a map that is `span` wide."""

    x: float
    y: float
    span: float
    unit: str


Mark = Thumbnails | ScaleBar | Points | Line | Segments | Arrows | Boxes | TextLabels | Texts | Corner | Raster


class Axis(Struct, frozen=True):
    low: float
    high: float
    title: str = ""
    ticks: tuple[tuple[float, str], ...] | None = None
    """Named positions, in place of a scale of numbers."""
    component: int | None = None
    whole_numbers: bool = False
    fixed: bool = False
    """Whether the user set its limits."""
    dates: bool = False
    """Whether its values are seconds since 1970."""
    values: tuple[str, ...] = ()
    """For a vertical axis: a figure for each named position, written down the far side of the plot."""
    upright: bool = False
    """For a horizontal axis: names that cannot lie flat stand upright, where more of them fit than at a slant."""
    descending: bool = False
    """For a horizontal axis of curves: its highest value is at the left."""

    @property
    def named_rows(self) -> bool:
        """Whether it is a list that runs downwards, one unit a line."""
        return self.ticks is not None and 0 < self.high < 1


class ColourScale(Struct, frozen=True):
    """Of a heat map, from −`top` to `top`."""

    top: str
    colours: Sequence[str]
    title: str = ""


class Drag(Struct, frozen=True):
    """A move of the pointer in figure units. `to` is where it ends, in data units; an arrow key has no such place."""

    across: float
    down: float
    to: tuple[float, float] | None = None


class Panel(Struct, frozen=True, eq=False):
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    title: str = ""
    subtitle: str = ""
    equal: bool = False
    """Both axes keep the same length of a unit."""
    aspect: float | None = None
    """The height of its frame over the width, where the frame is not simply to fill its cell."""
    letter: str = ""
    scale: ColourScale | None = None
    bare: bool = False
    outlined: bool = True
    zoom: bool = True
    drag: Callable[[Settings, Drag], Group] | None = None
    """Gives the options after a drag, for a panel that is turned and not selected in."""
    choose: Callable[[Settings, int], Group] | None = None
    """Gives the options after a click on a variable, in place of selecting it."""
    probe: Callable[[float, float], str] | None = None
    spectral: bool = False
    """Whether a drag marks a range of wavelengths."""
    cell: tuple[float, float, float, float] = (0, 0, 1, 1)
    """Left, top, right and bottom, as shares of the figure."""
    message: str = ""
    """Shown in the middle of a panel that has nothing to draw."""


class Entry(Struct, frozen=True):
    text: str
    colour: str
    shape: int | None = 0
    """None draws a stroke."""
    hollow: bool = False
    dash: Dash = "solid"
    category: str | None = None
    size: float = 1.0
    is_heading: bool = False


class Legend(Struct, frozen=True, eq=False):
    title: str = ""
    entries: Sequence[Entry] = ()
    colour_range: tuple[float, float] | None = None
    rows_of: Callable[[int], Ints] | None = None
    """The table's rows that an entry with a category stands for."""
    dates: bool = False

    def plus(self, *entries: Entry) -> "Legend":
        return replace(self, entries=[*self.entries, *entries])


class Figure(Struct, frozen=True, eq=False):
    panels: Sequence[Panel]
    legend: Legend = field(default_factory=Legend)
    notes: Sequence[str] = ()
    """How to read the figure; they go below it and into its caption."""
    lead: str = ""
    """The finding, above the figure."""
    warnings: Sequence[str] = ()
    verdicts: Sequence[str] = ()
    """What the checks say. It is on screen and in the caption, but on an exported figure only on request."""
    doubtful: bool = False
    """Whether a verdict calls for action, and so is amber."""
    legend_position: LegendPosition = "right"
    tall: bool = False
    """Whether it needs a page that is higher than it is wide."""
