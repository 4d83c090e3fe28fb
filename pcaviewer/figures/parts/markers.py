"""The points' shapes and sizes, which may follow columns of their own."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.colouring import (
    categories,
    colour_factor,
    colour_rows,
    column_choices,
    factor_named,
    name_of,
    title_of,
)
from pcaviewer.figures.parts.palette import SHAPE_COUNT
from pcaviewer.figures.parts.panels import number
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Colouring, Entry, Legend

_SMALLEST, _LARGEST, _SIZE_STEPS = 0.55, 2.0, 16
_OTHER_SHAPE = SHAPE_COUNT - 1


def _numeric_columns(scene: Scene) -> dict[str, str]:
    return {"": tr("none")} | {
        column.name: column.title for column in scene.analysis.table.columns if column.numbers is not None
    }


def _size_name(scene: Scene) -> str:
    table, name = scene.analysis.table, scene[Markers].size_by
    return name if name in table.positions and table.columns[table.positions[name]].numbers is not None else ""


_SHAPE_BY = Option(
    mark("Shape by"),
    choices=column_choices,
    in_effect=lambda scene: name_of(scene, factor_named(scene, scene[Markers].shape_by)),
)
_SIZE_BY = Option(mark("Size by"), choices=_numeric_columns, in_effect=_size_name)
_SIZE = Option(mark("Marker size"), span=lambda _: (0.2, 4), unit="%")
_OPACITY = Option(mark("Opacity"), span=lambda _: (0.05, 1), unit="%")
_SHOW_EXCLUDED = Option(mark("Show excluded rows"), applies=lambda scene: scene.analysis.excluded is not None)


class Markers(Struct, frozen=True):
    shape_by: Annotated[str, _SHAPE_BY] = ""
    """Without one, shapes follow the colours."""
    size_by: Annotated[str, _SIZE_BY] = ""
    marker_size: Annotated[float, Meta(ge=0.1, le=10), _SIZE] = 1.0
    opacity: Annotated[float, Meta(ge=0.01, le=1), _OPACITY] = 1.0
    """These two are multiples of what suits the number of points."""
    show_excluded: Annotated[bool, _SHOW_EXCLUDED] = True


def looks_of(scene: Scene, rows: Ints) -> tuple[Colouring, Legend]:
    colouring, legend = colour_rows(scene, rows)
    if (factor := factor_named(scene, scene[Markers].shape_by)) is not None and factor != colour_factor(scene):
        groups = categories(scene, factor, SHAPE_COUNT)
        if len(groups.names) == SHAPE_COUNT and (groups.of(rows) == SHAPE_COUNT).any():
            groups = categories(scene, factor, _OTHER_SHAPE)
        places, ink = groups.of(rows), "muted" if legend.title else "accent"
        shapes = [*range(len(groups.names)), _OTHER_SHAPE]
        entries = [Entry(groups.text(at), ink, shapes[at]) for at in np.unique(places).tolist()]
        legend = replace(legend, entries=[replace(entry, shape=0) for entry in legend.entries])
        legend = legend.plus(Entry(title_of(scene, factor), ink, is_heading=True), *entries)
        colouring = replace(colouring, point_shapes=np.array(shapes, dtype=np.int8)[places])
    return _sized(scene, rows, colouring, legend) if _size_name(scene) else (colouring, legend)


def _sized(scene: Scene, rows: Ints, colouring: Colouring, legend: Legend) -> tuple[Colouring, Legend]:
    """A marker's area grows evenly from the least value to the greatest. A gap gets the smallest."""
    table = scene.analysis.table
    values = table.numbers(table.find(_size_name(scene)))[rows]
    if np.isnan(values).all():
        return colouring, legend
    low, high = np.nanmin(values), np.nanmax(values)
    sizes = np.sqrt(np.linspace(_SMALLEST**2, _LARGEST**2, _SIZE_STEPS + 1))
    steps = np.rint(np.nan_to_num((values - low) / (high - low or 1)) * _SIZE_STEPS).astype(np.intp)
    entries = [
        Entry(number(low + (high - low) * at / _SIZE_STEPS), "muted", size=0.9 * sizes[at])
        for at in (0, _SIZE_STEPS // 2, _SIZE_STEPS)
    ]
    heading = Entry(table.columns[table.find(_size_name(scene))].title, "muted", is_heading=True)
    return replace(colouring, point_sizes=sizes[steps]), legend.plus(heading, *entries)
