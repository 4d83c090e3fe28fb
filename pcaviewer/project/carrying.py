"""Carrying the user's choices over to a table that was read anew, or to another key column."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import Text, listing, mark, say
from pcaviewer.base.notices import Notice, Place, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.design_columns import PARTS
from pcaviewer.engine.data.keys import keys_of, row_list
from pcaviewer.engine.data.matching import Match
from pcaviewer.engine.data.roles import NamedRows, Roles, key_column, with_role
from pcaviewer.engine.data.table import Role, Table
from pcaviewer.figures.parts.cloud import ROW_LABEL_KINDS, PointLabels
from pcaviewer.project.document import Document

Translate = Callable[[Sequence[str]], list[str | None]]
"""Gives each old key's new one, or None if nothing stands for it any more."""


def with_roles(document: Document, roles: dict[str, Role]) -> Document:
    """Another label column gives the rows other keys."""
    table, old_key = document.table, document.recipe.key
    key = key_column(table, roles)
    document = document.put(replace(document.recipe, roles=roles, key=key))

    def translate(keys: Sequence[str]) -> list[str | None]:
        return _keys_or_none(table, key, keys_of(table, old_key).row_of_each(keys))

    return document if key == old_key else with_keys_translated(document, translate)


def carried(document: Document, table: Table) -> Document:
    """The new table's receipt gains what has changed, and which choices could not follow."""
    old, recipe = document.table, document.recipe
    comparable = table.plan.arrangement == old.plan.arrangement
    roles = _carried_roles(document, table) if comparable or not set(old.positions).isdisjoint(table.positions) else {}
    key, match, lost = key_column(table, roles), Match.of(old, table, recipe.key), set[int]()

    def translate(keys: Sequence[str]) -> list[str | None]:
        rows = keys_of(old, recipe.key).row_of_each(keys)
        moved = _keys_or_none(table, key, np.where(rows < 0, -1, match.new_row[rows]))
        if key is not None and key == recipe.key:
            # A label is kept while its row is away, unless it would now name another of the old rows.
            taken = np.isin(keys_of(table, key).row_of_each(keys), match.new_row[match.new_row >= 0])
            moved = [
                new if new is not None or clash else same for same, new, clash in zip(keys, moved, taken, strict=True)
            ]
        lost.update(row for row, new in zip(rows.tolist(), moved, strict=True) if new is None and row >= 0)
        return moved

    document = with_keys_translated(
        document.put(
            replace(
                recipe.with_design(
                    {part: "auto" for part in PARTS if getattr(recipe, part) not in ("none", *table.positions)}
                ),
                roles=roles,
                key=key,
                flips=recipe.flips * comparable,
                rotated_flips=recipe.rotated_flips * comparable,
            )
        ),
        translate,
    )
    notices = _differences(match, recipe.key, key) if comparable and table.values is not old.values else []
    if lost:
        text = say(
            "These rows of the earlier data were excluded, named or had their label moved, and cannot be found now: "
            "{rows}. Check whether those choices are still needed.",
            rows=row_list(old, recipe.key, np.array(sorted(lost))),
        )
        notices.append(Notice("rows-lost", text, "warning"))
    document = replace(document, table=table.noting("file", *notices))
    return holding_back_new_variables(document, old.positions) if _read_alike(old, table) else document


def _read_alike(old: Table, new: Table) -> bool:
    return replace(new.reading_again, earlier_decimal=None) == replace(old.reading_again, earlier_decimal=None)


def _carried_roles(document: Document, table: Table) -> dict[str, Role]:
    """Read the same way, a column keeps its role even where the reader would now guess another."""
    old, chosen = document.table, document.recipe.roles
    if _read_alike(old, table):
        played = dict(zip(old.positions, Roles.resolve(old, chosen).of_column, strict=True))
        able = (
            column.name
            for column in table.columns
            if played.get(column.name) != "variable" or column.numbers is not None
        )
        chosen = {name: played[name] for name in able if name in played} | chosen
    labels = [name for name, role in chosen.items() if role == "label" and name in table.positions]
    return with_role(table, chosen, labels, "label")


def holding_back_new_variables(document: Document, before: Collection[str]) -> Document:
    """Columns of numbers that have joined much the same data might be anything, such as the samples' ages."""
    table, roles = document.table, document.recipe.roles
    variables = table.names(Roles.resolve(table, roles).columns("variable"))
    added = [name for name in variables if name not in before and name not in roles]
    if not added or len(variables) - len(added) < max(len(added), 2):
        return document
    text = say("These columns are new, and are not analysed until you say so: {names}.", names=listing(added, 20))
    remedy = Remedy(say("Analyse them"), {"include": added})
    notice = Notice("new-columns-held-back", text, "warning", Place.of_columns(*map(table.find, added)), remedy)
    recipe = replace(document.recipe, roles=roles | dict.fromkeys(added, "unused"))
    return replace(document, table=table.noting("added", notice)).put(recipe)


def _keys_or_none(table: Table, column: str | None, rows: Ints) -> list[str | None]:
    keys = iter(keys_of(table, column).of(rows[rows >= 0]))
    return [next(keys) if row >= 0 else None for row in rows.tolist()]


def row_keys_in(document: Document) -> list[str]:
    """Those of every row that some choice names."""
    recipe, labels = document.recipe, (name.partition(" ") for name in document[PointLabels].label_offsets)
    named = (key for group in recipe.named_groups for key in group.keys)
    return list(dict.fromkeys([*recipe.excluded, *named, *(key for kind, _, key in labels if kind in ROW_LABEL_KINDS)]))


def with_keys_translated(document: Document, translate: Translate) -> Document:
    def kept(keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(sorted({key for key in translate(keys) if key is not None})) if keys else ()

    recipe, offsets = document.recipe, dict[str, tuple[float, float]]()
    for name, offset in document[PointLabels].label_offsets.items():
        kind, _, key = name.partition(" ")
        offsets |= {f"{kind} {new}": offset for new in (kept([key]) if kind in ROW_LABEL_KINDS else [key])}
    groups = tuple(NamedRows(group.name, kept(group.keys)) for group in recipe.named_groups)
    return document.put(
        replace(recipe, excluded=kept(recipe.excluded), named_groups=groups),
        replace(document[PointLabels], label_offsets=offsets),
    )


def _differences(match: Match, old_key: str | None, key: str | None) -> list[Notice]:
    old, new = match.old, match.new
    changed_rows, changed_columns = match.changed()
    notices = []

    def note(code: str, template: str, count: int, which: Text, place: Place | None = None) -> None:
        if count:
            notices.append(Notice(code, say(template, count=f"{count:,}", which=which), place=place))

    for code, template, rows in (
        ("rows-added", mark("Rows added since the data was last read ({count}): {which}."), match.added),
        ("rows-changed", mark("Rows changed since the data was last read ({count}): {which}."), changed_rows),
    ):
        note(code, template, len(rows), row_list(new, key, rows), Place(rows))
    note(
        "rows-gone",
        mark("Rows gone since the data was last read ({count}): {which}."),
        len(match.gone),
        row_list(old, old_key, match.gone),
    )
    for code, template, names in (
        (
            "columns-added",
            mark("Columns added ({count}): {which}."),
            [name for name in new.positions if name not in old.positions],
        ),
        ("columns-changed", mark("Columns with changed cells ({count}): {which}."), changed_columns),
        (
            "columns-gone",
            mark("Columns gone ({count}): {which}."),
            [name for name in old.positions if name not in new.positions],
        ),
    ):
        note(code, template, len(names), listing(names))
    return notices or [Notice("data-unchanged", say("Read again: no row or column has changed."), "info")]
