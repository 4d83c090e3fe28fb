"""Excluding, naming and filtering rows."""

from collections.abc import Iterable, Sequence

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError
from pcaviewer.base.records import replace
from pcaviewer.engine.data.conditions import Condition
from pcaviewer.engine.data.keys import keys_of, locate
from pcaviewer.engine.data.roles import NamedRows
from pcaviewer.project.column_edits import values_called
from pcaviewer.project.document import Document


def row_keys(document: Document, rows: Sequence[int]) -> list[str]:
    if rows and max(rows) >= (n := document.table.n_rows):
        raise InputError(say("There is no row {row}: the table has {n} rows.", row=max(rows) + 1, n=n))
    return keys_of(document.table, document.recipe.key).of(rows)


def _excluding(document: Document, keys: Iterable[str]) -> Document:
    return document.put(replace(document.recipe, excluded=tuple(sorted(keys))))


def exclude_rows(document: Document, rows: Sequence[int]) -> Document:
    return _excluding(document, {*document.recipe.excluded, *row_keys(document, rows)})


def restore_rows(document: Document, rows: Sequence[int]) -> Document:
    """With no rows named, all of them."""
    return _excluding(document, set(document.recipe.excluded) - set(row_keys(document, rows)) if rows else ())


def omit_rows(document: Document, keys: tuple[str, ...]) -> Document:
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


def name_rows(document: Document, name: str, rows: Sequence[int]) -> Document:
    group = NamedRows(name, tuple(sorted(row_keys(document, rows))))
    return document.put(replace(document.recipe, named_groups=(*document.recipe.named_groups, group)))


def set_conditions(document: Document, texts: Sequence[str]) -> Document:
    return document.put(replace(document.recipe, where=tuple(dict.fromkeys(text for text in texts if text != "none"))))


def only_group(document: Document, column: str, group: str) -> Document:
    """In place of what was asked of that column before."""
    table = document.recipe.with_named_groups(document.table)
    others = [text for text in document.recipe.where if Condition.parsed(text, table).column != column]
    values = set(values_called(document, column, group)) & set(table.labels(table.find(column)).levels)
    return set_conditions(document, [*others, *(Condition(column, "=", value).text for value in sorted(values))])


def only_rows(document: Document, name: str, rows: Sequence[int]) -> Document:
    """For a cluster, which cannot be a condition of the fit that finds it."""
    document = name_rows(document.put(replace(document.recipe, clusters="none")), name, rows)
    return only_group(document, document.recipe.with_named_groups(document.table).columns[-1].name, name)
