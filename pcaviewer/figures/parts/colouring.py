"""Colouring the points by a column: categories by colour and shape, numbers by a ramp, pixels by their own colour."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from msgspec import Meta

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.language import mark, natural, shorten, tr
from pcaviewer.base.options import Option
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.figures.parts.palette import RAMP_STEPS, SHAPE_COUNT, group_colour, ramp_colours
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Colouring, Entry, Legend

MOST_CATEGORIES = 24

Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]


def _choices(scene: Scene) -> dict[str | None, str]:
    analysis = scene.analysis
    names = analysis.table.names(
        j for role in ("group", "unused", "label", "variable") for j in analysis.roles.columns(role)
    )
    pixels: dict[str | None, str] = {None: tr("pixel colour")} if analysis.table.picture else {}
    return pixels | {"": tr("none")} | {name: name for name in names}


def colour_name(scene: Scene) -> str | None:
    column, table = colour_column(scene), scene.analysis.table
    if column is not None:
        return table.columns[column].name
    return None if table.picture and scene[Colours].colour_by is None else ""


_COLOUR_BY = Option(mark("Colour"), mark("Colour the points by a column"), _choices, in_effect=colour_name)
_GROUP_COLOURS = Option(mark("Colours of groups"), mark("For each column, the colour of each group as #rrggbb."))


@dataclass(frozen=True)
class Colours:
    colour_by: Annotated[str | None, _COLOUR_BY] = None
    """A column's name; `None` takes the first group column, and "" is one colour for all."""
    group_colours: Annotated[dict[str, dict[str, Colour]], _GROUP_COLOURS] = field(default_factory=dict)


def plain(count: int, colour: str, shape: int = 0) -> Colouring:
    return Colouring(np.zeros(count, dtype=np.int8), [colour], [shape])


def colour_column(scene: Scene) -> int | None:
    name, analysis = scene[Colours].colour_by, scene.analysis
    if name == "":
        return None
    if name is not None and name in analysis.table.positions:
        return analysis.table.positions[name]
    return next(iter(analysis.roles.columns("group")), None)


def is_categorical(scene: Scene, column: int) -> bool:
    return (
        scene.analysis.roles.of_column[column] in ("group", "label")
        or scene.analysis.table.columns[column].numbers is None
    )


def colour_rows(scene: Scene, rows: Ints) -> tuple[Colouring, Legend]:
    """A row keeps its colour whichever other rows are excluded."""
    table, column = scene.analysis.table, colour_column(scene)
    if column is None:
        if table.picture is not None and scene[Colours].colour_by is None:
            return _own_colours(table, rows), Legend()
        return plain(len(rows), "accent"), Legend()
    name = table.columns[column].name
    if is_categorical(scene, column):
        return _by_category(
            name,
            table.labels(column),
            rows,
            scene[Colours].group_colours.get(name, {}),
            scene.analysis.meets_conditions,
        )
    return _by_number(name, table.numbers(column)[rows])


def _own_colours(table: Table, rows: Ints) -> Colouring:
    assert table.picture is not None
    levels = table.values[rows].astype(np.int32) * 32 // (table.picture.top_level + 1)
    cube = np.indices((32, 32, 32)).reshape(3, -1).T * 8 + 4
    return Colouring(levels @ np.array([1024, 32, 1], dtype=np.int32), cube.astype(np.uint8))


def _by_category(
    name: str, labels: Labels, rows: Ints, chosen: dict[str, str], wanted: Mask | None
) -> tuple[Colouring, Legend]:
    counts = np.bincount(labels.codes, minlength=len(labels.levels)) * (labels.levels != "")
    if wanted is not None and np.count_nonzero(counts) > MOST_CATEGORIES:
        counts *= np.bincount(labels.codes[wanted], minlength=len(counts)) > 0
    common = [int(code) for code in np.argsort(-counts, kind="stable")[:MOST_CATEGORIES] if counts[code]]
    # The order of character codes means nothing for kanji, so such names keep the file's order.
    alphabetic = all(max(str(labels.levels[code])) < "\u3000" for code in common)
    common.sort(key=(lambda code: natural(str(labels.levels[code]))) if alphabetic else None)
    slot = np.full(len(labels.levels), len(common), dtype=np.int8)
    slot[common] = np.arange(len(common))
    names = [str(labels.levels[code]) for code in common]
    colours = [*(chosen.get(own, group_colour(index)) for index, own in enumerate(names)), "faint"]
    shapes = [*(index % SHAPE_COUNT for index in range(len(names))), 0]
    codes = slot[labels.codes[rows]]
    present = np.flatnonzero(np.bincount(codes, minlength=len(colours))).tolist()
    rest = tr("(others)") if np.count_nonzero(counts) > len(common) else tr("(empty)")
    entries = [
        Entry(shorten(names[i] if i < len(names) else rest, 28), colours[i], shapes[i], category=[*names, ""][i])
        for i in present
    ]
    return Colouring(codes, colours, shapes), Legend(
        shorten(name, 28), entries, rows_of=lambda i: rows[codes == present[i]]
    )


def _by_number(name: str, values: Floats) -> tuple[Colouring, Legend]:
    known = ~np.isnan(values)
    low, high = (float(values[known].min()), float(values[known].max())) if known.any() else (0.0, 1.0)
    steps = np.minimum((values - low) / (high - low or 1) * RAMP_STEPS, RAMP_STEPS - 1)
    colouring = Colouring(np.where(known, steps, RAMP_STEPS).astype(np.int8), [*ramp_colours(), "faint"])
    return colouring, Legend(shorten(name, 28), [] if known.all() else [Entry(tr("(empty)"), "faint")], (low, high))
