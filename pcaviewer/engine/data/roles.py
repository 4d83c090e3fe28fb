"""Which part each column plays: the reader's suggestion, overridden by the user."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from pcaviewer.base.language import mark
from pcaviewer.base.records import replace
from pcaviewer.engine.data.keys import counts_the_rows, locate
from pcaviewer.engine.data.table import Column, Labels, Role, Table

NAMED_GROUPS_COLUMN, CLUSTER_COLUMN = "selection", "cluster"


class NamedRows(Struct, frozen=True):
    name: str
    keys: tuple[str, ...]


class Roles(Struct, frozen=True, dict=True):
    of_column: tuple[Role, ...]

    @staticmethod
    def resolve(table: Table, chosen: Mapping[str, Role]) -> "Roles":
        return Roles(tuple(chosen.get(column.name, column.role) for column in table.columns))

    @cached_property
    def _by_role(self) -> dict[Role, list[int]]:
        return {role: [i for i, given in enumerate(self.of_column) if given == role] for role in set(self.of_column)}

    def columns(self, role: Role) -> list[int]:
        return list(self._by_role.get(role, ()))

    @property
    def label(self) -> int | None:
        return next(iter(self.columns("label")), None)


def with_role(table: Table, chosen: Mapping[str, Role], names: Iterable[str], role: Role) -> dict[str, Role]:
    """The user's choices, with these columns in that role. There is one label column, so a new one replaces the old."""
    columns = [table.columns[table.find(name)] for name in names]
    roles = dict(chosen)
    if role == "label" and columns:
        columns = columns[:1]
        roles.update(dict.fromkeys(table.names(Roles.resolve(table, chosen).columns("label")), "unused"))
    roles.update({column.name: role for column in columns})
    suggested = {column.name: column.role for column in table.columns}
    return {name: role for name, role in roles.items() if role != suggested.get(name)}


def key_column(table: Table, chosen: Mapping[str, Role]) -> str | None:
    """The column that tells the rows apart: their label, unless that only counts them."""
    label = Roles.resolve(table, chosen).label
    return None if label is None or counts_the_rows(table, label) else table.columns[label].name


def with_named_groups(table: Table, key: str | None, groups: Sequence[NamedRows]) -> Table:
    """The table with one more group column, holding the names that the user gave to selections."""
    if not groups:
        return table
    levels = list(dict.fromkeys(["", *(group.name for group in groups)]))
    codes = np.zeros(table.n_rows, dtype=np.int32)
    for group in groups:
        codes[locate(table, key, group.keys).rows] = levels.index(group.name)
    return with_group_column(
        table, NAMED_GROUPS_COLUMN, Labels(codes, np.array(levels, dtype=object)), mark("selection")
    )


def with_group_column(table: Table, name: str, groups: Labels, title: str) -> Table:
    while name in table.positions:
        name += "_"
    return replace(table, columns=(*table.columns, Column(name, "group", text=groups, type="category", made_as=title)))


def holds_exported_clusters(table: Table, column: int) -> bool:
    """By the name that exports give them, and by their numbering from 1."""
    if table.columns[column].name.rstrip("_") != CLUSTER_COLUMN:
        return False
    levels = set(table.labels(column).levels) - {""}
    return levels == {str(number + 1) for number in range(len(levels))}


def renamed(table: Table, columns: Mapping[str, str], groups: Mapping[str, Mapping[str, str]]) -> Table:
    """With the user's names for columns, and for the values in them. Values that get one name become one group."""
    if not (names := (columns.keys() | groups.keys()) & table.positions.keys()):
        return table
    changed = list(table.columns)
    for index in map(table.positions.__getitem__, names):
        column = changed[index] = replace(
            changed[index], given_name=columns.get(changed[index].name, changed[index].given_name)
        )
        if values := groups.get(column.name):
            labels = table.labels(index)
            changed[index] = replace(
                column, text=Labels.of(values.get(level, level) for level in labels.levels).take(labels.codes)
            )
    return replace(table, columns=tuple(changed))
