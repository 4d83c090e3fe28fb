"""Colouring the points by a column: categories by colour and shape, numbers and dates by a ramp."""

from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct, field

from pcaviewer.base.abridge import short_names
from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import mark, natural, shorten, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.by_group import Grouping
from pcaviewer.engine.data.picture import picture_of
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.engine.data.times import DAY, times_of
from pcaviewer.figures.parts.palette import RAMP_STEPS, SHAPE_COUNT, WEAK_GROUPS, group_colour, ramp_colours
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Colouring, Entry, Legend
from pcaviewer.results.tables import MOST_COMPARED_GROUPS

MOST_CATEGORIES = 24
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]

_DATE_PARTS = {"month": mark("{name} (month)"), "weekday": mark("{name} (weekday)"), "year": mark("{name} (year)")}
_MONTHS = mark("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
_WEEKDAYS = mark("Mon Tue Wed Thu Fri Sat Sun")


class Factor(NamedTuple):
    """A column, or a part of its dates."""

    column: int
    part: str = ""


def column_choices(scene: Scene) -> dict[str, str]:
    analysis, columns, choices = scene.analysis, scene.analysis.table.columns, {"": tr("none")}
    for j in (j for role in ("group", "unused", "label") for j in analysis.roles.columns(role)):
        column = columns[j]
        choices[column.name] = column.title
        if j in analysis.date_columns and column.text is not None:
            choices |= {f"{column.name}:{part}": tr(text, name=column.title) for part, text in _DATE_PARTS.items()}
    return choices | {columns[j].name: columns[j].title for j in analysis.roles.columns("variable")}


def factor_named(scene: Scene, name: str | None) -> Factor | None:
    positions = scene.analysis.table.positions
    if name in positions and name is not None:
        return Factor(positions[name])
    column, _, part = (name or "").rpartition(":")
    return (
        Factor(positions[column], part)
        if part in _DATE_PARTS and positions.get(column) in scene.analysis.date_columns
        else None
    )


def name_of(scene: Scene, factor: Factor | None) -> str:
    return (
        ""
        if factor is None
        else scene.analysis.table.columns[factor.column].name + f":{factor.part}" * bool(factor.part)
    )


def title_of(scene: Scene, factor: Factor) -> str:
    title = shorten(scene.analysis.table.columns[factor.column].title, 28)
    return tr(_DATE_PARTS[factor.part], name=title) if factor.part else title


def _choices(scene: Scene) -> dict[str | None, str]:
    pixels: dict[str | None, str] = {None: tr("pixel colour")} if scene.analysis.table.grid else {}
    return pixels | column_choices(scene)


def colour_name(scene: Scene) -> str | None:
    factor = colour_factor(scene)
    return (
        None
        if factor is None and scene.analysis.table.grid and scene[Colours].colour_by is None
        else name_of(scene, factor)
    )


_COLOUR_BY = Option(mark("Colour"), mark("Colour the points by a column"), _choices, in_effect=colour_name)
_GROUP_COLOURS = Option(mark("Colours of groups"), mark("For each column, the colour of each group as #rrggbb."))
_GROUP_ORDER = Option(mark("Order of groups"), mark("For each column, its groups from first to last."))


class Colours(Struct, frozen=True):
    colour_by: Annotated[str | None, _COLOUR_BY] = None
    """`None` takes the clusters or the first group column, and "" is one colour for all."""
    group_colours: Annotated[dict[str, dict[str, Colour]], _GROUP_COLOURS] = field(default_factory=dict)
    group_order: Annotated[dict[str, tuple[str, ...]], _GROUP_ORDER] = field(default_factory=dict)


def plain(count: int, colour: str, shape: int = 0) -> Colouring:
    return Colouring(np.zeros(count, dtype=np.int8), [colour], [shape])


def colour_factor(scene: Scene) -> Factor | None:
    name, analysis = scene[Colours].colour_by, scene.analysis
    usual = analysis.cluster_column or next(iter(analysis.roles.columns("group")), None)
    return None if name == "" else factor_named(scene, name) or (None if usual is None else Factor(usual))


def is_categorical(scene: Scene, factor: Factor) -> bool:
    analysis, column = scene.analysis, factor.column
    if factor.part or analysis.roles.of_column[column] == "group":
        return True
    return column not in analysis.date_columns and (
        analysis.roles.of_column[column] == "label" or analysis.table.columns[column].numbers is None
    )


def grouping_column(scene: Scene) -> int | None:
    """The one that colours the points, or else the first group column."""
    analysis, factor = scene.analysis, colour_factor(scene)
    chosen = [factor.column] if factor and not factor.part and is_categorical(scene, factor) else []
    columns = (*chosen, *analysis.roles.columns("group"))
    texts = ((j, analysis.table.columns[j].text) for j in columns)
    return next(
        (
            j
            for j, text in texts
            if text is None or 1 < len(text.levels) <= min(analysis.table.n_rows - 1, MOST_COMPARED_GROUPS)
        ),
        None,
    )


def grouping_by(scene: Scene, column: int) -> Grouping:
    return Grouping(column, scene[Colours].group_order.get(name_of(scene, Factor(column)), ()))


class Categories(Struct, frozen=True, eq=False):
    """Each row of the table has a place among the `names`, or the one past them."""

    names: list[str]
    labels: Labels
    places: Ints
    rest: str
    texts: list[str]
    """The names and `rest`, as a figure writes them."""
    title: str
    largest: int

    def of(self, rows: Ints) -> Ints:
        return self.places[self.labels.codes[rows]]

    def text(self, place: int) -> str:
        return self.texts[place]


def _date_parts(table: Table, factor: Factor) -> Labels:
    """Their levels are in the calendar's order."""
    seconds = times_of(table, factor.column).seconds
    days = (np.nan_to_num(seconds) // DAY).astype(np.int64)
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    if factor.part == "year":
        years, codes = np.unique(months // 12 + 1970, return_inverse=True)
        names = list(map(str, years.tolist()))
    else:
        names, codes = (
            (tr(_MONTHS).split(), months % 12) if factor.part == "month" else (tr(_WEEKDAYS).split(), (days + 3) % 7)
        )
    return Labels(np.where(np.isnan(seconds), len(names), codes), np.array([*names, ""], dtype=object))


def categories(scene: Scene, factor: Factor, most: int = MOST_CATEGORIES) -> Categories:
    """A row keeps its place whichever other rows are excluded."""
    table, wanted = scene.analysis.table, scene.analysis.meets_conditions
    labels = _date_parts(table, factor) if factor.part else table.labels(factor.column)
    counts = np.bincount(labels.codes, minlength=len(labels.levels)) * (labels.levels != "")
    if wanted is not None and np.count_nonzero(counts) > most:
        counts *= np.bincount(labels.codes[wanted], minlength=len(counts)) > 0
    common = sorted(int(code) for code in np.argsort(-counts, kind="stable")[:most] if counts[code])
    # The order of character codes means nothing for kanji, so such names keep the file's order.
    if (
        not factor.part
        and factor.column != scene.analysis.cluster_column
        and all(max(labels.levels[code]) < "\u3000" for code in common)
    ):
        common.sort(key=lambda code: natural(str(labels.levels[code])))
    chosen = scene[Colours].group_order.get(name_of(scene, factor), ())
    common.sort(key=lambda code: chosen.index(labels.levels[code]) if labels.levels[code] in chosen else len(chosen))
    places = np.full(len(labels.levels), len(common), dtype=np.int8)
    places[common] = np.arange(len(common))
    unnamed = tr("(ungrouped)") if table.columns[factor.column].made_as else tr("(empty)")
    names = [str(labels.levels[code]) for code in common]
    rest = tr("(others)") if np.count_nonzero(counts) > len(common) else unnamed
    return Categories(
        names,
        labels,
        places,
        rest,
        short_names([*names, rest], 40),
        title_of(scene, factor),
        int(counts[common].argmax()) if common else 0,
    )


def colour_rows(scene: Scene, rows: Ints) -> tuple[Colouring, Legend]:
    table, factor = scene.analysis.table, colour_factor(scene)
    if factor is None:
        if table.grid is not None and scene[Colours].colour_by is None:
            return _pixel_colours(table, rows), Legend()
        return plain(len(rows), "accent"), Legend()
    if is_categorical(scene, factor):
        return _by_category(scene, factor, rows)
    dated = factor.column in scene.analysis.date_columns
    values = times_of(table, factor.column).seconds if dated else table.numbers(factor.column)
    colouring, legend = _by_number(title_of(scene, factor), values[rows])
    return colouring, replace(legend, dates=dated)


def _pixel_colours(table: Table, rows: Ints) -> Colouring:
    levels = table.values[rows].astype(np.int32) * 32 // (picture_of(table).top_level + 1)
    cube = np.indices((32, 32, 32)).reshape(3, -1).T * 8 + 4
    return Colouring(levels @ np.array([1024, 32, 1], dtype=np.int32), cube.astype(np.uint8))


def _by_category(scene: Scene, factor: Factor, rows: Ints) -> tuple[Colouring, Legend]:
    groups, chosen = categories(scene, factor), scene[Colours].group_colours.get(name_of(scene, factor), {})
    slots = list(range(len(groups.names)))
    if groups.largest % 8 in WEAK_GROUPS:
        slots[0], slots[groups.largest] = groups.largest, 0
    usual = (
        f"month{at}" if factor.part == "month" and len(slots) == 12 else group_colour(slot)
        for at, slot in enumerate(slots)
    )
    colours = [*(chosen.get(name, colour) for name, colour in zip(groups.names, usual, strict=True)), "faint"]
    shapes, codes = [*(at % SHAPE_COUNT for at in range(len(groups.names))), 0], groups.of(rows)
    present = np.flatnonzero(np.bincount(codes, minlength=len(colours))).tolist()
    entries = [Entry(groups.text(at), colours[at], shapes[at], category=[*groups.names, ""][at]) for at in present]
    return Colouring(codes, colours, shapes), Legend(
        title_of(scene, factor), entries, rows_of=lambda i: rows[codes == present[i]]
    )


def _by_number(title: str, values: Floats) -> tuple[Colouring, Legend]:
    known = ~np.isnan(values)
    low, high = (float(values[known].min()), float(values[known].max())) if known.any() else (0.0, 1.0)
    steps = np.minimum((values - low) / (high - low or 1) * RAMP_STEPS, RAMP_STEPS - 1)
    colouring = Colouring(np.where(known, steps, RAMP_STEPS).astype(np.int8), [*ramp_colours(), "faint"])
    return colouring, Legend(title, [] if known.all() else [Entry(tr("(empty)"), "faint")], (low, high))
