"""Colour variants of a picture, centred and standardised."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Index, Option, Settings
from pcaviewer.base.records import replace
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.data.picture import picture_of
from pcaviewer.engine.fit.colour_shift import AugmentForm, ColourAxes, draw_strengths, shifted, usual_strength
from pcaviewer.figures.parts.panels import at, bar_panel, number
from pcaviewer.figures.parts.pictures import CHANNEL_COLOURS, picture_panel
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Boxes, Figure
from pcaviewer.figures.view import View

VARIANTS = 5

_STRENGTH = Option(
    mark("Strength"),
    in_effect=lambda scene: strength_of(scene.settings),
    span=lambda _: (0, 10),
    slider_to=1.5,
    decimals=2,
)
_FORMS = {"deviation": mark("√λ (standard deviations)"), "krizhevsky": mark("λ (Krizhevsky et al. 2012)")}


class Variants(Struct, frozen=True):
    augment_strength: Annotated[Annotated[float, Meta(ge=0, le=1000)] | None, _STRENGTH] = None
    """`None` is the usual one for the form."""
    augment_seed: Annotated[Index, Option(mark("Seed"))] = 107
    """One whose five previews move both ways along each axis."""


class ShiftForm(Struct, frozen=True):
    augment_form: Annotated[AugmentForm, Option(mark("Shift by"), choices=_FORMS)] = "deviation"


def strength_of(settings: Settings) -> float:
    chosen = settings[Variants].augment_strength
    return usual_strength(settings[ShiftForm].augment_form) if chosen is None else chosen


def augment_figure(scene: Scene) -> Figure:
    picture, strength = picture_of(scene.analysis.table), strength_of(scene.settings)
    small, draws = picture.reduced, draw_strengths(VARIANTS, strength, scene[Variants].augment_seed)
    scales: dict[Scale, str] = {"none": tr("Centred"), "standard": tr("Standardised")}
    moves = {
        scale: ColourAxes.of(picture.moments.covariance, scale).moves(scene[ShiftForm].augment_form, picture.top_level)
        for scale in scales
    }
    spreads = {scale: strength * np.linalg.norm(move, axis=0) for scale, move in moves.items()}
    panels = []
    for row, (scale, title) in enumerate(scales.items()):
        top, width = 0.35 * row, 1 / VARIANTS
        for i, shift in enumerate(draws @ moves[scale]):
            panel = picture_panel(small, shifted(small.pixels, shift), title if i == 0 else " ")
            amounts = (f"{name} {amount:+.0f}".replace("-", "−") for name, amount in zip("RGB", shift, strict=True))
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
    panels.append(at(picture_panel(small, small.pixels, tr("Original")), 0, 0.7, 0.2, 1))
    note = tr(
        "Both rows use the same random draws. Centred, each channel moves in proportion to its own spread; "
        "standardised, all three move equally far."
    )
    return Figure(panels, notes=[note])


VIEW = View(
    "augment",
    mark("Augment"),
    "result",
    augment_figure,
    mark("Colour variants of the picture."),
    bar=(Variants,),
    more=(ShiftForm,),
    commands=("shuffle", "export_variants"),
    needs=("pixels",),
)
