"""Painting the labels of one panel, all placed together."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.figures.geometry.placing import Box, Wish, place
from pcaviewer.figures.geometry.viewport import Viewport
from pcaviewer.figures.spec import TextLabels
from pcaviewer.render.canvas import Canvas

_MOST_SELECTED = 30
_AREA_OF_A_LABEL = 5000.0


class PaintedLabel(Struct, frozen=True):
    key: Callable[[], str]
    """Asked for only when the label is dragged, since the keys of a large table take time to work out."""
    box: Box
    anchor: tuple[float, float]
    row: int | None
    variable: int | None
    has_leader: bool


def _in_view(labels: TextLabels, viewport: Viewport, order: Ints, most: int) -> Ints:
    """Looks no further down the order than it must."""
    x_low, x_high, y_low, y_high = viewport.ranges
    head = order[:20_000]
    x, y = labels.x[head], labels.y[head]
    found = head[(x >= x_low) & (x <= x_high) & (y >= y_low) & (y <= y_high)]
    if len(found) < most and len(head) < len(order):
        x, y = labels.x, labels.y
        found = order[((x >= x_low) & (x <= x_high) & (y >= y_low) & (y <= y_high)).take(order)]
    return found[:most]


def _chosen(canvas: Canvas, labels: TextLabels, viewport: Viewport) -> list[int]:
    visible = _in_view(labels, viewport, labels.order, labels.all_up_to + 1)
    room = max(int(viewport.width * viewport.height / _AREA_OF_A_LABEL), 5)
    chosen = visible if len(visible) <= labels.all_up_to else visible[: min(labels.most, room)]
    selection = canvas.marking.rows
    if selection is not None and labels.rows is not None and np.count_nonzero(selection) <= _MOST_SELECTED:
        chosen = np.concatenate(
            [_in_view(labels, viewport, np.flatnonzero(selection.take(labels.rows)), _MOST_SELECTED), chosen]
        )
    return list(dict.fromkeys(chosen.tolist()))


def _room(canvas: Canvas, labels: TextLabels, i: int, viewport: Viewport) -> float:
    """The width of a label. An arrow's wraps, if it can, where that keeps it between the tip and the frame."""
    room = min(max(0.42 * viewport.width, 100 if labels.outward else 80), 190)
    if not labels.outward:
        return room
    beyond = abs(viewport.box[2 if labels.x[i] > 0 else 0] - viewport.x(float(labels.x[i])))
    narrow = min(max(beyond, 85), room)
    return room if "…" in "".join(canvas.fonts.name_lines(labels.text(i), labels.size, narrow, 2, True)) else narrow


def _legible(canvas: Canvas, colour: str) -> str:
    """A colour that suits a marker is too pale for small text, so it is mixed with some ink."""
    tint, ink = (np.array(canvas.colour(name).getRgb())[:3] for name in (colour, "ink"))
    return "#" + bytes(np.rint(0.72 * tint + 0.28 * ink).astype(np.uint8)).hex()


def paint_labels(
    canvas: Canvas, groups: list[TextLabels], viewport: Viewport, ink: tuple[Floats, Floats, Floats], shafts: Floats
) -> list[PaintedLabel]:
    items = []
    for labels in groups:
        chosen = _chosen(canvas, labels, viewport)
        rooms = [_room(canvas, labels, i, viewport) for i in chosen]
        names = canvas.fonts.names(list(map(labels.text, chosen)), labels.size, rooms, 2, labels.outward)
        items += [(labels, i, lines) for i, lines in zip(chosen, names, strict=True)]
    offsets = canvas.marking.label_offsets
    wishes = [
        Wish(
            viewport.x(float(labels.x[i])),
            viewport.y(float(labels.y[i])),
            max(canvas.fonts.width(line, labels.size, labels.outward) for line in text),
            (labels.size + 1.5) * len(text),
            (viewport.x(0.0), viewport.y(0.0)) if labels.outward else None,
            offsets.get(labels.key(i)) if offsets else None,
            labels.clearance,
        )
        for labels, i, text in items
    ]
    painted = []
    for placed in place(wishes, viewport.box, ink, shafts):
        (labels, i, text), wish, box = items[placed.index], wishes[placed.index], placed.box
        row, variable = (None if ids is None else int(ids[i]) for ids in (labels.rows, labels.variables))
        colour = str(labels.colouring.colours[labels.colouring.codes[i]])
        colour = "ink" if canvas.theme.greyscale else "muted" if colour == "faint" else _legible(canvas, colour)
        marking = canvas.marking
        if (row is not None and marking.rows is not None and not marking.rows[row]) or (
            variable is not None and marking.variables and variable not in marking.variables
        ):
            colour = "faint"
        if placed.leader is not None:
            share = (2 if labels.outward else 4) / math.hypot(placed.leader[0] - wish.x, placed.leader[1] - wish.y)
            start = wish.x + share * (placed.leader[0] - wish.x), wish.y + share * (placed.leader[1] - wish.y)
            canvas.line(*start, *placed.leader, canvas.pen(colour, 0.6, opacity=0.7))
        if labels.outward or len(ink[0]) > 400:
            canvas.fill((box[0] - 1, box[1], box[2] + 1, box[3]), canvas.colour("paper", 0.6))
        for at, line in enumerate(text):
            canvas.text(
                box[0], box[1] + (at + 0.5) * (labels.size + 1.5), line, labels.size, colour, bold=labels.outward
            )
        painted.append(
            PaintedLabel(partial(labels.key, i), box, (wish.x, wish.y), row, variable, placed.leader is not None)
        )
    return painted
