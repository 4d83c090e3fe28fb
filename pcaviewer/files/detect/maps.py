"""Maps that were exported as text: a stage's x and y, then a spectrum, or one wavelength and its value."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.places import Places
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import FEWEST, find_wavelengths
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.simple import SetRoles
from pcaviewer.files.parse.assemble import UNNAMED_FIRST
from pcaviewer.files.parse.draft import Draft

_LEADING, _JUDGED_ROWS = 6, 200_000


class _Locate(Struct, frozen=True):
    names: dict[int, str]

    def apply(self, draft: Draft) -> Draft:
        draft = SetRoles(dict.fromkeys(self.names, "unused"), "coordinate").apply(draft)
        table = draft.table
        if table.names(self.names) == list(self.names.values()):
            return draft
        columns = tuple(replace(each, name=self.names.get(j, each.name)) for j, each in enumerate(table.columns))
        entries = tuple(entry for entry in table.plan.entries if not _is_only_about(entry.notice.place, self.names))
        return replace(
            draft.with_table(columns=columns, plan=replace(table.plan, entries=entries)), unnamed_first=False
        )


def _is_only_about(place: Place | None, columns: dict[int, str]) -> bool:
    return place is not None and place.rows is None and place.columns is not None and {*place.columns} <= {*columns}


def stage_positions(draft: Draft) -> Iterator[Finding]:
    table = draft.table
    if draft.all_measured or draft.given.transpose or len(table.variables) < 4:
        return
    named = [j for j in table.variables[:_LEADING] if vocabulary.STAGE.fullmatch(table.columns[j].name)]
    unnamed = table.names(table.variables[:2]) in ([UNNAMED_FIRST, "V2"], ["V1", "V2"])
    pair = table.variables[:2] if unnamed else named
    if len(pair) != 2 or not set(table.names(pair)).isdisjoint(draft.given.measurements):
        return
    others = [j for j in table.variables if j not in pair]
    x, y = (table.numbers(j)[:_JUDGED_ROWS] for j in pair)
    if _is_long(table, pair, others):
        is_map = True
    elif find_wavelengths(table.names(others)):
        is_map = not unnamed or Places(x, y, "").lattice is not None
    else:
        is_map = (not unnamed or len(others) >= FEWEST) and Places(x, y, "").lattice is not None
    if is_map:
        names = ["x", "y"] if unnamed and {"x", "y"}.isdisjoint(table.positions) else table.names(pair)
        yield Finding(
            "annotations",
            "coordinates",
            say("These are coordinates: {names}.", names=listing(names)),
            _Locate(dict(zip(pair, names, strict=True))),
            outcome=say("They are not analysed."),
            do=Remedy(say("Leave out"), {"exclude": table.names(pair)}),
            undo=Remedy(say("Analyse them"), {"include": names}),
            place=Place.of_columns(*pair),
        )


def _is_long(table: Table, pair: list[int], others: list[int]) -> bool:
    """Whether the first place has a whole axis in order, and the second place has the same."""
    if len(others) != 2 or len(table.columns) != 4:
        return False
    x, y, axis = (table.numbers(j) for j in (*pair, others[0]))
    first, second = np.flatnonzero((x == x[0]) & (y == y[0])), int(((x != x[0]) | (y != y[0])).argmax())
    steps = np.diff(axis[first])
    return (
        FEWEST <= len(first) <= table.n_rows / 3
        and bool((steps > 0).all() or (steps < 0).all())
        and np.array_equal(axis[first], axis[(x == x[second]) & (y == y[second])])
    )
