"""The size and style of exported figures."""

from typing import Annotated

from msgspec import Meta, Struct

from pcaviewer.base.language import mark
from pcaviewer.base.options import Option
from pcaviewer.figures.spec import LegendPosition

_LEGENDS = {"right": mark("Automatic"), "top": mark("Top"), "bottom": mark("Bottom"), "none": mark("none")}
_GREYSCALE = Option(mark("Greyscale"), mark("Groups differ by shape and shade, for print without colour."))
_NOTES = Option(mark("Notes and warnings on the figure"), mark("The caption has them either way."))
_FIT_HEIGHT = Option(mark("Fit the height to the figure"), in_effect=lambda scene: scene[Page].is_fitted)
_HEIGHT = Option(mark("Height"), decimals=1, unit="mm", applies=lambda scene: not scene[Page].is_fitted)


class Page(Struct, frozen=True):
    width_mm: Annotated[float, Meta(ge=40, le=600), Option(mark("Width"), decimals=1, unit="mm")] = 180.0
    fit_height: Annotated[bool | None, _FIT_HEIGHT] = None
    """`None` fits it unless a height was given."""
    height_mm: Annotated[float, Meta(ge=30, le=600), _HEIGHT] = 130.0
    dpi: Annotated[int, Meta(ge=50, le=1200), Option(mark("Resolution"), unit="dpi")] = 300
    font: Annotated[str, Option(mark("Font"))] = ""
    point_size: Annotated[float, Meta(ge=4, le=36), Option(mark("Text size"), decimals=1, unit="pt")] = 8.0
    title: Annotated[str, Option(mark("Title"))] = ""
    legend: Annotated[LegendPosition, Option(mark("Legend"), choices=_LEGENDS)] = "right"
    greyscale: Annotated[bool, _GREYSCALE] = False
    grid: Annotated[bool, Option(mark("Grid"))] = True
    notes: Annotated[bool, _NOTES] = True
    verdicts: Annotated[bool, Option(mark("Verdicts on the figure"), mark("The caption has them either way."))] = False

    @property
    def is_fitted(self) -> bool:
        return self.height_mm == Page().height_mm if self.fit_height is None else self.fit_height
