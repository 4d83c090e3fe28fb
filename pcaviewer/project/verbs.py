"""The keywords that act on a table's columns, rows and axes, where the others simply set an option."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Annotated, Any

from msgspec import Meta, Struct

from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Count, Option
from pcaviewer.base.records import replace
from pcaviewer.engine.data.design_columns import Part
from pcaviewer.engine.data.table import Role
from pcaviewer.engine.fit.axis_names import AXIS
from pcaviewer.engine.prepare.catalogue import parse_step, step_forms
from pcaviewer.engine.prepare.kinds import KINDS, KindChoice
from pcaviewer.project.axis_edits import flip, name_axes
from pcaviewer.project.column_edits import give_role, set_design, take_as_categories
from pcaviewer.project.document import Document
from pcaviewer.project.row_edits import exclude_rows, name_rows, omit_rows, row_keys, set_conditions
from pcaviewer.project.usual_steps import apply_kind

_MOST_NUMBERED_ROWS, _MOST_SPELLED_KEYS = 10_000_000, 50
_FOUND_FROM_TABLE = mark("A column, or none. With auto, the default, it is found from the table.")


class Verb(Struct, frozen=True):
    """`read` gives the value that `apply` would need to reach a document. Rows and axes count from 1."""

    name: str
    hint: Any
    option: Option
    apply: Callable[[Document, Any], Document]
    read: Callable[[Document], Any]


def _given_role(role: Role, document: Document) -> tuple[str, ...]:
    roles = document.recipe.roles
    return tuple(
        column.name
        for column in document.recipe.with_named_groups(document.table).columns
        if roles.get(column.name) == role != column.role
    )


def _omitted(document: Document) -> tuple[str, ...]:
    """A few labelled rows are spelled by their keys, which still hold when the file grows."""
    recipe = document.recipe
    rows = recipe.excluded_in(document.table).rows.tolist()
    return tuple(row_keys(document, rows)) if recipe.key is not None and 0 < len(rows) <= _MOST_SPELLED_KEYS else ()


def _numbers_excluded(document: Document) -> tuple[int, ...]:
    return () if _omitted(document) else tuple((document.recipe.excluded_in(document.table).rows + 1).tolist())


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


def _set_steps(document: Document, texts: tuple[str, ...]) -> Document:
    return document.put(replace(document.recipe, steps=tuple(parse_step(text) for text in texts if text != "none")))


def _declined(document: Document) -> KindChoice | None:
    """What a kind did is spelled by its steps and options, unless it chooses the method.

    With its steps gone, it counts as declined.
    """
    kind = document.recipe.kind
    if kind == "crosstab":
        return kind
    undone = kind in KINDS and KINDS[kind].steps and not document.recipe.active_steps
    return "none" if kind == "none" or undone else None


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
        omit_rows,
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
