"""The keywords that act on a table's columns, rows and axes, where the others simply set an option."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Count, Option
from pcaviewer.engine.data.roles import NamedRows, with_named_groups, with_role
from pcaviewer.engine.data.table import Role
from pcaviewer.engine.prepare.catalogue import parse_step, step_forms
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.project.document import Document

_MOST_NUMBERED_ROWS = 10_000_000


@dataclass(frozen=True)
class Verb:
    """`read` gives the value that `apply` would need to reach a document. Rows and axes count from 1."""

    name: str
    hint: Any
    option: Option
    apply: Callable[[Document, Any], Document]
    read: Callable[[Document], Any]


def give_role(role: Role, document: Document, names: Iterable[str]) -> Document:
    """The first column that becomes a group also colours the points."""
    names, recipe = list(names), document.recipe
    table = with_named_groups(document.table, recipe.named_groups)
    document = document.put(replace(recipe, roles=with_role(table, recipe.roles, names, role)))
    return document.put(replace(document[Colours], colour_by=names[0])) if role == "group" and names else document


def _given_role(role: Role, document: Document) -> tuple[str, ...]:
    roles = document.recipe.roles
    return tuple(column.name for column in document.table.columns if roles.get(column.name) == role != column.role)


def exclude_rows(document: Document, rows: Iterable[int]) -> Document:
    return document.put(replace(document.recipe, excluded=tuple(sorted({*document.recipe.excluded, *rows}))))


def restore_rows(document: Document, rows: Iterable[int]) -> Document:
    """With no rows named, all of them."""
    restored = set(rows) or set(document.recipe.excluded)
    return document.put(
        replace(document.recipe, excluded=tuple(row for row in document.recipe.excluded if row not in restored))
    )


def name_rows(document: Document, name: str, rows: Iterable[int]) -> Document:
    recipe = document.recipe
    return document.put(replace(recipe, named_groups=(*recipe.named_groups, NamedRows(name, tuple(rows)))))


def _name_groups(document: Document, groups: dict[str, tuple[int, ...]]) -> Document:
    for name, numbers in groups.items():
        document = name_rows(document, name, (number - 1 for number in numbers))
    return document


def _named_groups(document: Document) -> dict[str, tuple[int, ...]]:
    if not document.recipe.named_groups:
        return {}
    names = with_named_groups(document.table, document.recipe.named_groups).labels(-1)
    return {
        name: tuple(((names.codes == code).nonzero()[0] + 1).tolist()) for code, name in enumerate(names.levels) if name
    }


def flip(document: Document, components: Iterable[int]) -> Document:
    return document.put(replace(document.recipe, flips=tuple(sorted(set(document.recipe.flips) ^ set(components)))))


def _set_steps(document: Document, texts: tuple[str, ...]) -> Document:
    return document.put(replace(document.recipe, steps=tuple(parse_step(text) for text in texts if text != "none")))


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


VERBS = (
    Verb(
        "named_groups",
        dict[str, tuple[Count, ...]],
        Option(mark("Named selections"), mark("For each name, the numbers of its rows.")),
        _name_groups,
        _named_groups,
    ),
    _role_verb("exclude", "unused", mark("A column to leave out")),
    _role_verb("include", "variable", mark("A column to analyse that would be left out")),
    _role_verb("group", "group", mark("A column to use as groups")),
    Verb(
        "label",
        str,
        Option(mark("The column that labels the points")),
        lambda document, name: give_role("label", document, [name]),
        lambda document: next(iter(_given_role("label", document)), None),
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
        lambda document, numbers: exclude_rows(document, (number - 1 for number in numbers)),
        lambda document: tuple(row + 1 for row in document.recipe.excluded),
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
        "flip",
        tuple[Count, ...],
        Option(mark("A component whose sign to reverse")),
        lambda document, numbers: flip(document, (number - 1 for number in numbers)),
        lambda document: tuple(component + 1 for component in document.recipe.flips),
    ),
)
