"""Colours. Groups take the Okabe–Ito colours, which people with any common colour blindness tell apart."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Numbers

SHAPE_COUNT = 7
STAR = SHAPE_COUNT
RAMP_STEPS = 64
_GROUP_COUNT = 8
_RAMP = ("#440154", "#443983", "#31688e", "#21918c", "#35b779", "#90d743", "#e8dd1f")
# Around the year, so that December meets January.
_MONTHS = ("#3b4cc0", "#1fa0b8", "#3aa64a", "#d8b400", "#e0452b", "#a53a9c", "#3b4cc0")
_APART = ("#6b4a1b", "#d2bd94", "#f7f7f7", "#b2abd2", "#542788")
WEAK_GROUPS = (4, 5, 7)
"""The colours that are palest on white."""
_DIVERGING = ("#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b")


def group_colour(index: int) -> str:
    return f"group{index % _GROUP_COUNT}"


def rgb(colour: str) -> tuple[int, int, int]:
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def _blend(stops: Sequence[str], shares: Floats) -> list[str]:
    levels = np.array([rgb(stop) for stop in stops], dtype=float)
    mixed = np.column_stack([np.interp(shares, np.linspace(0, 1, len(stops)), channel) for channel in levels.T])
    return ["#{:02x}{:02x}{:02x}".format(*row) for row in np.rint(mixed).astype(int).tolist()]


def ramp_colours() -> list[str]:
    return [f"ramp{step}" for step in range(RAMP_STEPS)]


def diverging(values: Floats, beside_groups: bool = False) -> list[str]:
    """From −1 to 1. Beside groups, it keeps clear of their colours."""
    return _blend(_APART if beside_groups else _DIVERGING, (np.nan_to_num(values) + 1) / 2)


class Theme(Struct, frozen=True, eq=False):
    colours: dict[str, str]
    greyscale: bool = False

    def __getitem__(self, name: str) -> str:
        colour = self.colours.get(name, name)
        if self.greyscale:
            level = round(float(np.dot(rgb(colour), (0.299, 0.587, 0.114))))
            return "#" + f"{level:02x}" * 3
        return colour

    def table(self, colours: Sequence[str] | Numbers) -> Numbers:
        """One row of R, G, B bytes for each colour."""
        if not isinstance(colours, np.ndarray):
            return np.array([rgb(self[name]) for name in colours], dtype=np.uint8).reshape(-1, 3)
        return (
            np.repeat(colours @ [[0.299], [0.587], [0.114]], 3, axis=-1).astype(np.uint8) if self.greyscale else colours
        )


def _theme(names: dict[str, str], groups: str, ramp: Sequence[str], greyscale: bool = False) -> Theme:
    colours = names | {group_colour(index): colour for index, colour in enumerate(groups.split())}
    colours |= {f"month{at}": colour for at, colour in enumerate(_blend(_MONTHS, np.arange(12) / 12))}
    return Theme(
        colours | dict(zip(ramp_colours(), _blend(ramp, np.linspace(0, 1, RAMP_STEPS)), strict=True)), greyscale
    )


_ON_WHITE = {
    "paper": "#ffffff",
    "ink": "#1d2530",
    "muted": "#5d6875",
    "faint": "#b9c1cb",
    "grid": "#edf0f3",
    "arrow": "#3a4553",
    "bar": "#66758a",
    "accent": "#0b6bb3",
    "second": "#d55e00",
    "warning": "#9a5b00",
}
_ON_DARK = {
    "paper": "#1b1f25",
    "ink": "#e8ecf1",
    "muted": "#a0abb8",
    "faint": "#566170",
    "grid": "#272d35",
    "arrow": "#c9d2dd",
    "bar": "#93a1b5",
    "accent": "#5aaef0",
    "second": "#ff8f4d",
    "warning": "#f0b95a",
}
LIGHT = _theme(_ON_WHITE, "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #222222 #a89c00", _RAMP)
DARK = _theme(_ON_DARK, "#56b4e9 #ff8442 #1fc79a #e597c2 #f5b92e #5b8def #eeeeee #f0e442", ("#7a4fb0", *_RAMP[2:]))
GREY = _theme(
    _ON_WHITE | {"accent": "#404040", "second": "#909090"},
    "#111111 #a0a0a0 #585858 #c0c0c0 #303030 #808080 #000000 #b0b0b0",
    ("#d0d0d0", "#000000"),
    greyscale=True,
)
