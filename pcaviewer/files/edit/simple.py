"""The edits that leave the table its shape."""

from collections.abc import Mapping
from typing import Protocol

import msgspec
import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Ints
from pcaviewer.base.records import replace
from pcaviewer.engine.data.survey import forget_survey
from pcaviewer.engine.data.table import MOST_GROUPS, ColumnType, Labels, Role
from pcaviewer.files.parse.draft import Draft


class Edit(Protocol):
    def apply(self, draft: Draft) -> Draft: ...


class SetRoles(Struct, frozen=True):
    roles: Mapping[int, Role]
    type: ColumnType | None = None
    """Where the finding knows it better than the values can tell."""

    def apply(self, draft: Draft) -> Draft:
        columns = list(draft.table.columns)
        for index, role in self.roles.items():
            columns[index] = replace(columns[index], role=role, type=self.type)
        return draft.with_table(columns=tuple(columns))


class SetTexts(Struct, frozen=True):
    texts: Mapping[int, Labels]

    def apply(self, draft: Draft) -> Draft:
        columns = list(draft.table.columns)
        for index, labels in self.texts.items():
            role = columns[index].role
            role = "group" if role == "unused" and 1 < len(labels.levels) <= MOST_GROUPS else role
            columns[index] = replace(columns[index], text=labels, role=role)
        return draft.with_table(columns=tuple(columns))


class Respell(Struct, frozen=True):
    """Turns a convention on. Only the odd cells can change, and each of their spellings is read once."""

    option: str

    def apply(self, draft: Draft) -> Draft:
        options = msgspec.structs.replace(draft.plan.options, **{self.option: True})
        draft, odd = draft.with_table(plan=replace(draft.plan, options=options)), draft.odd
        # A number that is a missing code stays a gap.
        readings = [
            cell if cell.kind == "gap" and text[-1:].isdigit() else draft.spelling.read(text)
            for text, cell in zip(odd.spellings, odd.readings, strict=True)
        ]
        draft.table.values[odd.rows, odd.slots] = np.array([cell.value for cell in readings])[odd.codes]
        forget_survey(draft.table.values)
        return replace(draft, odd=replace(odd, readings=readings))


class LeaveOutRows(Struct, frozen=True):
    rows: Ints
    are_totals: bool = False
    """A row called Mean or Total is a variable like any other if the table is then transposed."""

    def apply(self, draft: Draft) -> Draft:
        return (draft.setting_aside(self.rows, "total") if self.are_totals else draft).without_rows(self.rows)
