"""Giving columns their roles and names, and naming their groups."""

from collections.abc import Iterable

from pcaviewer.base.records import replace
from pcaviewer.engine.data.design_columns import Part, named_column
from pcaviewer.engine.data.roles import Roles, with_role
from pcaviewer.engine.data.table import Role
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.project.carrying import with_roles
from pcaviewer.project.document import Document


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


def take_as_categories(document: Document, names: Iterable[str]) -> Document:
    """They become variables, whatever they hold."""
    document = give_role("variable", document, names := list(names))
    table = document.table
    coded = [name for name in names if not table.holds_categories[table.find(name)]]
    return document.put(replace(document.recipe, as_categories=tuple(sorted({*document.recipe.as_categories, *coded}))))


def set_design(part: Part, document: Document, name: str) -> Document:
    """A column of the design is no variable."""
    if name not in ("auto", "none"):
        index = named_column(document.table, part, name)
        if Roles.resolve(document.table, document.recipe.roles).of_column[index] == "variable":
            document = give_role("unused", document, [name])
    return document.put(document.recipe.with_design({part: name}))


def rename_column(document: Document, column: str, name: str) -> Document:
    names = document.recipe.column_names | {column: name}
    return document.put(
        replace(document.recipe, column_names={old: new for old, new in names.items() if new not in ("", old)})
    )


def values_called(document: Document, column: str, name: str) -> list[str]:
    names = document.recipe.group_names.get(column, {})
    return [old for old, new in names.items() if new == name] + [name] * (name not in names)


def rename_group(document: Document, column: str, group: str, name: str) -> Document:
    """`group` is what it is called now."""
    recipe, colours = document.recipe, document[Colours]
    values = values_called(document, column, group)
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
