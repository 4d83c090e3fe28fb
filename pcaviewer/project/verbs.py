"""The keywords that act on a table's columns, rows and axes, where the others simply set an option."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from pcaviewer.base.language import listing, mark, say, tr
from pcaviewer.base.notices import InputError
from pcaviewer.base.options import Count, Option
from pcaviewer.base.records import replace
from pcaviewer.engine.data.conditions import Condition, rows_meeting
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.design_columns import Part, named_column
from pcaviewer.engine.data.keys import keys_of, locate
from pcaviewer.engine.data.roles import NamedRows, Roles, with_role
from pcaviewer.engine.data.table import Role
from pcaviewer.engine.fit.axis_names import AXIS, NamedAxis
from pcaviewer.engine.prepare.catalogue import parse_step, step_forms
from pcaviewer.engine.prepare.cross_table import margin_rows
from pcaviewer.engine.prepare.kinds import KINDS, KindChoice, KindName, foreign_variables
from pcaviewer.engine.prepare.steps.ranges import Range
from pcaviewer.engine.prepare.steps.top import MostVariable
from pcaviewer.engine.prepare.steps.zero_gaps import ZeroGaps
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.project.carrying import with_roles
from pcaviewer.project.document import Document

_MOST_NUMBERED_ROWS, _MOST_SPELLED_KEYS = 10_000_000, 50
_FOUND_FROM_TABLE = mark("A column, or none. With auto, the default, it is found from the table.")


class Verb(Struct, frozen=True):
    """`read` gives the value that `apply` would need to reach a document. Rows and axes count from 1."""

    name: str
    hint: Any
    option: Option
    apply: Callable[[Document, Any], Document]
    read: Callable[[Document], Any]


def give_role(role: Role, document: Document, names: Iterable[str]) -> Document:
    """The first column that becomes a group also colours the points."""
    names, recipe = list(names), document.recipe
    table = recipe.with_named_groups(document.table)
    document = with_roles(document, with_role(table, recipe.roles, names, role))
    if coded := recipe.as_categories:
        document = document.put(
            replace(document.recipe, as_categories=tuple(name for name in coded if name not in names))
        )
    return document.put(replace(document[Colours], colour_by=names[0])) if role == "group" and names else document


def _given_role(role: Role, document: Document) -> tuple[str, ...]:
    roles = document.recipe.roles
    return tuple(
        column.name
        for column in document.recipe.with_named_groups(document.table).columns
        if roles.get(column.name) == role != column.role
    )


def _keys(document: Document, rows: Sequence[int]) -> list[str]:
    if rows and max(rows) >= (n := document.table.n_rows):
        raise InputError(say("There is no row {row}: the table has {n} rows.", row=max(rows) + 1, n=n))
    return keys_of(document.table, document.recipe.key).of(rows)


def _excluding(document: Document, keys: Iterable[str]) -> Document:
    return document.put(replace(document.recipe, excluded=tuple(sorted(keys))))


def exclude_rows(document: Document, rows: Sequence[int]) -> Document:
    return _excluding(document, {*document.recipe.excluded, *_keys(document, rows)})


def restore_rows(document: Document, rows: Sequence[int]) -> Document:
    """With no rows named, all of them."""
    return _excluding(document, set(document.recipe.excluded) - set(_keys(document, rows)) if rows else ())


def _omit(document: Document, keys: tuple[str, ...]) -> Document:
    rows, absent = locate(document.table, document.recipe.key, keys)
    if absent and document.recipe.key is None:
        raise InputError(
            say(
                "The rows have no labels to find {keys} by. Name a label column, or give row numbers.",
                keys=listing(absent),
            )
        )
    if absent:
        raise InputError(
            say("No row has {keys} in the column “{name}”.", keys=listing(absent), name=document.recipe.key)
        )
    return exclude_rows(document, rows.tolist())


def _omitted(document: Document) -> tuple[str, ...]:
    """A few labelled rows are spelled by their keys, which still hold when the file grows."""
    recipe = document.recipe
    rows = recipe.excluded_in(document.table).rows.tolist()
    return tuple(_keys(document, rows)) if recipe.key is not None and 0 < len(rows) <= _MOST_SPELLED_KEYS else ()


def _numbers_excluded(document: Document) -> tuple[int, ...]:
    return () if _omitted(document) else tuple((document.recipe.excluded_in(document.table).rows + 1).tolist())


def name_rows(document: Document, name: str, rows: Sequence[int]) -> Document:
    group = NamedRows(name, tuple(sorted(_keys(document, rows))))
    return document.put(replace(document.recipe, named_groups=(*document.recipe.named_groups, group)))


def _name_groups(document: Document, groups: dict[str, tuple[int, ...]]) -> Document:
    for name, numbers in groups.items():
        document = name_rows(document, name, [number - 1 for number in numbers])
    return document


def _named_groups(document: Document) -> dict[str, tuple[int, ...]]:
    if not document.recipe.named_groups:
        return {}
    names = document.recipe.with_named_groups(document.table).labels(-1)
    return {
        name: tuple(((names.codes == code).nonzero()[0] + 1).tolist()) for code, name in enumerate(names.levels) if name
    }


def flip(document: Document, axes: Iterable[int | str]) -> Document:
    """A number is that of a principal component."""
    recipe, names = document.recipe, {f"PC{axis}" if isinstance(axis, int) else axis for axis in axes}
    principal, rotated = (
        tuple(sorted(set(flips) ^ {int(name[2:]) - 1 for name in names if name.startswith(prefix)}))
        for prefix, flips in (("PC", recipe.flips), ("RC", recipe.rotated_flips))
    )
    return document.put(replace(recipe, flips=principal, rotated_flips=rotated))


def name_axes(document: Document, texts: Iterable[str]) -> Document:
    """A number is that of the axis on show. An empty name removes one."""
    recipe = document.recipe
    named = {entry.axis: entry for entry in recipe.named_axes}
    for text in texts:
        axis, sign, name = (part.strip() for part in text.partition("="))
        axis = ("PC" if recipe.rotate == "none" else "RC") * axis.isdigit() + axis.upper()
        if not sign or not re.match(AXIS, axis):
            raise InputError(say("“{text}” names no axis. Write it as 1=size or RC2=mood.", text=text))
        named[axis] = NamedAxis(axis, name)
    return document.put(replace(recipe, named_axes=tuple(entry for entry in named.values() if entry.name)))


def rename_column(document: Document, column: str, name: str) -> Document:
    names = document.recipe.column_names | {column: name}
    return document.put(
        replace(document.recipe, column_names={old: new for old, new in names.items() if new not in ("", old)})
    )


def _values_called(document: Document, column: str, name: str) -> list[str]:
    names = document.recipe.group_names.get(column, {})
    return [old for old, new in names.items() if new == name] + [name] * (name not in names)


def rename_group(document: Document, column: str, group: str, name: str) -> Document:
    """`group` is what it is called now."""
    recipe, colours = document.recipe, document[Colours]
    values = _values_called(document, column, group)
    values = values[:-1] if len(values) > 1 and values[-1] == group else values
    names = recipe.group_names.get(column, {}) | dict.fromkeys(values, name)
    names = {old: new for old, new in names.items() if new not in ("", old)}
    chosen = {name if old == group else old: colour for old, colour in colours.group_colours.get(column, {}).items()}
    return document.put(
        replace(
            recipe,
            group_names={
                name_of_column: values
                for name_of_column, values in (recipe.group_names | {column: names}).items()
                if values
            },
        ),
        replace(colours, group_colours=colours.group_colours | ({column: chosen} if chosen else {})),
    )


def _set_steps(document: Document, texts: tuple[str, ...]) -> Document:
    return document.put(replace(document.recipe, steps=tuple(parse_step(text) for text in texts if text != "none")))


def _chosen_data(document: Document) -> Dataset:
    table, recipe = document.table, document.recipe
    rows = np.delete(np.arange(table.n_rows), recipe.excluded_in(table).rows)
    rows = rows[rows_meeting(recipe.with_named_groups(table), recipe.where)[rows]]
    return Dataset.of(table, rows, np.array(Roles.resolve(table, recipe.roles).columns("variable"), dtype=np.intp))


def _has_variable_without_zero(data: Dataset) -> bool:
    parts = np.split(data.variables, [100])  # The first few nearly always settle it.
    return any((Dataset.of(data.table, data.rows, part).survey().low > 0).any() for part in parts if len(part))


def _with_columns_of(name: KindName, document: Document) -> Document:
    """The columns that an earlier kind set aside are judged afresh."""
    earlier = [column for column in document.recipe.foreign if document.recipe.roles.get(column) == "unused"]
    document = give_role("variable", document, earlier)
    data = _chosen_data(document)
    foreign = foreign_variables(name, data) if all(data.matrix.shape) else []
    document = give_role("unused", document, foreign)
    return document.put(replace(document.recipe, kind=name, foreign=tuple(foreign)))


def take_as_categories(document: Document, names: Iterable[str]) -> Document:
    """They become variables, whatever they hold."""
    document = give_role("variable", document, names := list(names))
    table = document.table
    coded = [name for name in names if not table.holds_categories[table.find(name)]]
    return document.put(replace(document.recipe, as_categories=tuple(sorted({*document.recipe.as_categories, *coded}))))


def _with_categories(document: Document) -> Document:
    """The column that the user colours by stays supplementary. A table of codes alone is taken as categories."""
    table, roles = document.table, Roles.resolve(document.table, document.recipe.roles)
    groups = [j for j in roles.columns("group") if table.columns[j].name != document[Colours].colour_by]
    types = {j: table.columns[j].type for j in roles.columns("variable")}
    coded = ("yes or no", "rating") if not groups and {*types.values()} <= {"yes or no", "rating"} else ("yes or no",)
    return take_as_categories(document, table.names([*groups, *(j for j in types if types[j] in coded)]))


def apply_kind(document: Document, name: KindChoice) -> Document:
    """Ranges of wavelengths stay in front of the usual steps. Others follow them, but precede `top`."""
    if name == "none":
        return document.put(replace(document.recipe, kind=name))
    document = _with_columns_of(name, document)
    document = _with_categories(document) if name == "categories" else document
    texts = list(KINDS[name].steps)
    if name == "crosstab" and all((data := _chosen_data(document)).matrix.shape):
        document = exclude_rows(document, margin_rows(data).tolist())
        texts += [ZeroGaps.name] * bool(data.survey().column_gaps.any())
    recipe = document.recipe
    if "size-factors" in texts and not _has_variable_without_zero(_chosen_data(document)):
        texts[texts.index("size-factors")] = "total"
    present = {step.name: step for step in recipe.steps}
    usual = [present.get(step.name, step) for step in map(parse_step, texts)]
    steps = sorted(
        [*usual, *(step for step in recipe.steps if step not in usual)],
        key=lambda step: (not isinstance(step, Range), isinstance(step, MostVariable)),
    )
    recipe = replace(recipe, steps=tuple(steps), scale=KINDS[name].scale)
    return document.put(replace(recipe, rotate="promax", components="parallel") if name == "questionnaire" else recipe)


def _declined(document: Document) -> KindChoice | None:
    """What a kind did is spelled by its steps and options, unless it chooses the method.

    With its steps gone, it counts as declined.
    """
    kind = document.recipe.kind
    if kind == "crosstab":
        return kind
    undone = kind in KINDS and KINDS[kind].steps and not document.recipe.active_steps
    return "none" if kind == "none" or undone else None


def set_conditions(document: Document, texts: Sequence[str]) -> Document:
    return document.put(replace(document.recipe, where=tuple(dict.fromkeys(text for text in texts if text != "none"))))


def only_group(document: Document, column: str, group: str) -> Document:
    """In place of what was asked of that column before."""
    table = document.recipe.with_named_groups(document.table)
    others = [text for text in document.recipe.where if Condition.parsed(text, table).column != column]
    values = set(_values_called(document, column, group)) & set(table.labels(table.find(column)).levels)
    return set_conditions(document, [*others, *(Condition(column, "=", value).text for value in sorted(values))])


def only_rows(document: Document, name: str, rows: Sequence[int]) -> Document:
    """For a cluster, which cannot be a condition of the fit that finds it."""
    document = name_rows(document.put(replace(document.recipe, clusters="none")), name, rows)
    return only_group(document, document.recipe.with_named_groups(document.table).columns[-1].name, name)


def _parse_step(text: str) -> list[str]:
    if text != "none":
        parse_step(text)
    return [text]


def _parse_rows(text: str) -> list[int]:
    runs = [[int(end) for end in run.split("-")] for run in text.split(",")]
    valid = all(len(run) <= 2 and 1 <= run[0] <= run[-1] for run in runs)
    if not valid or sum(run[-1] - run[0] for run in runs) > _MOST_NUMBERED_ROWS:
        raise ValueError(tr("give rows from 1, such as 3,7,10-12"))
    return [row for run in runs for row in range(run[0], run[-1] + 1)]


def _spell_rows(rows: tuple[int, ...]) -> str:
    runs = ([row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _role_verb(name: str, role: Role, label: str) -> Verb:
    return Verb(name, tuple[str, ...], Option(label), partial(give_role, role), partial(_given_role, role))


def set_design(part: Part, document: Document, name: str) -> Document:
    """A column of the design is no variable."""
    if name not in ("auto", "none"):
        index = named_column(document.table, part, name)
        if Roles.resolve(document.table, document.recipe.roles).of_column[index] == "variable":
            document = give_role("unused", document, [name])
    return document.put(document.recipe.with_design({part: name}))


def _design_verb(part: Part, label: str, tip: str = _FOUND_FROM_TABLE) -> Verb:
    return Verb(
        part, str, Option(label, tip), partial(set_design, part), lambda document: getattr(document.recipe, part)
    )


VERBS = (
    Verb(
        "named_groups",
        dict[str, tuple[Count, ...]],
        Option(mark("Named selections"), mark("For each name, the numbers of its rows.")),
        _name_groups,
        _named_groups,
    ),
    _role_verb("exclude", "unused", mark("A column to leave out")),
    _role_verb("group", "group", mark("A column to use as groups")),
    Verb(
        "label",
        str,
        Option(mark("The column that labels the points")),
        lambda document, name: give_role("label", document, [name]),
        lambda document: next(iter(_given_role("label", document)), None),
    ),
    _design_verb("subject", mark("The subject that several rows come from")),
    _design_verb("batch", mark("The batch that each row was measured in")),
    _design_verb("time", mark("The time that orders the rows")),
    _design_verb(
        "weights",
        mark("The weight of each row"),
        mark("A column, or none. With auto, the default, one that the file declares is used."),
    ),
    Verb(
        "exclude_rows",
        tuple[Count, ...],
        Option(
            mark("Rows to exclude"),
            mark("Such as 3,7,10-12, as the data table numbers them."),
            parse=_parse_rows,
            spell=_spell_rows,
        ),
        lambda document, numbers: exclude_rows(document, [number - 1 for number in numbers]),
        _numbers_excluded,
    ),
    Verb(
        "omit",
        tuple[str, ...],
        Option(mark("A row to exclude, by its label"), mark("The second row with the label A is “A #2”.")),
        _omit,
        _omitted,
    ),
    Verb(
        "where",
        tuple[str, ...],
        Option(
            mark("A condition that rows must meet"),
            mark("Such as rock=granite, rock!=flint or depth>=10. They replace a project’s; none removes them."),
        ),
        set_conditions,
        lambda document: document.recipe.where,
    ),
    Verb(
        "transforms",
        tuple[str, ...],
        Option(
            mark("A step of the preparation"),
            mark("They replace a project’s steps; none removes them."),
            flag="transform",
            choices={form: form for form in step_forms()},
            parse=_parse_step,
        ),
        _set_steps,
        lambda document: tuple(step.text for step in document.recipe.active_steps),
    ),
    Verb(
        "kind",
        KindChoice,
        Option(
            mark("Apply the usual steps"), mark("Those for this kind of data, with its scaling; none declines them.")
        ),
        apply_kind,
        _declined,
    ),
    # After the kind, so that it can take back a column that the kind set aside.
    _role_verb("include", "variable", mark("A column to analyse that would be left out")),
    Verb(
        "as_categories",
        tuple[str, ...],
        Option(mark("A column whose numbers name categories")),
        take_as_categories,
        lambda document: document.recipe.as_categories,
    ),
    Verb(
        "flip",
        tuple[Count | Annotated[str, Meta(pattern=AXIS)], ...],
        Option(mark("A component whose sign to reverse"), mark("2 is PC2, and RC2 the second rotated one.")),
        flip,
        lambda document: (
            *(j + 1 for j in document.recipe.flips),
            *(f"RC{j + 1}" for j in document.recipe.rotated_flips),
        ),
    ),
)

LAST_VERBS = (
    Verb(
        "name_axis",
        tuple[str, ...],
        Option(mark("A name for an axis"), mark("Such as 1=size. Tables for programs keep PC1.")),
        name_axes,
        lambda document: tuple(f"{present.axis}={present.name}" for present in document.recipe.named_axes),
    ),
)
"""These depend on the options of the analysis."""
