"""Pivoting a long table, which has a row for each value, to one with a column for each variable."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.data.places import has_places
from pcaviewer.engine.data.table import MOST_GROUPS, Column, Labels, Role, Table, number_as_label
from pcaviewer.files import limits
from pcaviewer.files.formats.arrays import axis_unit_in
from pcaviewer.files.parse.assemble import distinct_names
from pcaviewer.files.parse.draft import Draft


def count_distinct(codes: Ints) -> int:
    return len(np.unique(codes))


def paired(first: Ints, second: Ints) -> Ints:
    """Codes of the pairs, in the order in which they first occur."""
    pairs = first.astype(np.int64) * (int(second.max()) + 1) + second
    _, starts, codes = np.unique(pairs, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(starts))[codes]


def follows(codes: Ints, leader: Ints) -> bool:
    return count_distinct(paired(leader, codes)) == count_distinct(leader)


class Pivot(Struct, frozen=True, eq=False):
    names: int
    values: int
    keys: list[int]
    rows: Ints
    """For each row of the long table, its row in the wide one."""
    width: int
    repeated: Ints
    """The rows whose cell an earlier row has too. Their values are averaged."""

    @property
    def fill(self) -> float:
        return (len(self.rows) - len(self.repeated)) / (int(self.rows.max() + 1) * self.width)

    def apply(self, draft: Draft) -> Draft:
        draft = draft.sketched([self.values])
        table = draft.table
        named, numbers = table.labels(self.names).compact(), table.numbers(self.values)
        options = table.plan.options
        if has_places(table) and table.columns[self.names].slot is not None:  # The spectra of a map.
            axis, codes = np.unique(table.numbers(self.names), return_inverse=True)
            named = Labels(codes, np.array(list(map(number_as_label, axis.tolist())), dtype=object))
            options = replace(options, axis_unit=options.axis_unit or axis_unit_in(table.columns[self.names].name))
        first = np.unique(self.rows, return_index=True)[1]
        width = len(named.levels)
        limits.check_shape(len(first), width)
        cells, known = self.rows.astype(np.int64) * width + named.codes, ~np.isnan(numbers)
        sums, counts = (np.bincount(cells[known], each, len(first) * width) for each in (numbers[known], None))
        means = np.where(counts > 0, sums / np.maximum(counts, 1), np.nan)
        values = np.asfortranarray(means.reshape(len(first), width))

        beside, notices = self._columns_beside(table, first)
        names, renamed = distinct_names([*(column.name for column in beside), *named.levels])
        variables = (Column(name, "variable", values[:, j], slot=j) for j, name in enumerate(names[len(beside) :]))
        # What was said of the old columns no longer holds.
        plan = replace(
            table.plan,
            options=replace(options, pivot=(table.columns[self.names].name, table.columns[self.values].name)),
            entries=tuple(
                entry.placeless for entry in table.plan.entries if entry.notice.place is None or entry.topic == "cells"
            ),
        )
        wide = replace(table, values=values, columns=(*beside, *variables), plan=plan, typed=None)
        odd = draft.odd.where(draft.odd.slots == table.columns[self.values].slot)
        odd = odd.moved(self.rows[odd.rows], named.codes[odd.rows])
        return Draft(wide.noting("shape", *renamed, *notices), draft.lines[first], odd, all_measured=True)

    def _columns_beside(self, table: Table, first: Ints) -> tuple[list[Column], list[Notice]]:
        others = [index for index in range(len(table.columns)) if index not in (self.names, self.values)]
        kept = [index for index in others if follows(table.labels(index).codes, self.rows)]
        texts = {index: table.labels(index).take(first).compact() for index in kept}
        placing = {index for index in kept if table.columns[index].type == "coordinate"}
        unique = [index for index in kept if index not in placing and len(texts[index].levels) == len(first)]
        label = min(unique, key=lambda index: table.columns[index].numbers is not None, default=None)

        def role(index: int) -> Role:
            return "label" if index == label else "group" if 1 < len(texts[index].levels) <= MOST_GROUPS else "unused"

        def shortened(index: int) -> Column:
            column = table.columns[index]
            if index in placing:
                return replace(column, numbers=table.numbers(index)[first], slot=None)
            return Column(column.name, role(index), text=texts[index])

        beside = list(map(shortened, kept))
        if label is None and not placing.issuperset(self.keys):
            joined = Labels.of(map(" ".join, zip(*(texts[key].strings() for key in self.keys), strict=True)))
            beside.insert(0, Column(" + ".join(table.names(self.keys)), "label", text=joined))
        lost = table.names(index for index in others if index not in kept)
        text = say("Left out, because they vary within a row of the pivoted table: {names}.", names=listing(lost))
        return beside, [Notice("annotations", text)] if lost else []
