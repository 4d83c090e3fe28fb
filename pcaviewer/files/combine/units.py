"""Numbers in different units are never mixed, between files any more than within one."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import Notice, Place
from pcaviewer.base.records import replace
from pcaviewer.engine.data.survey import forget_survey
from pcaviewer.engine.data.table import Table

EVERY_COLUMN = ""
"""In place of a name. Spectra that are interpolated get other names, and keep their unit."""


def _plain(unit: str) -> str:
    """People write µg/l, ug/L and (μg/L)."""
    return unicodedata.normalize("NFKC", unit).replace("μ", "u").replace("l", "L").replace(" ", "")


def same_unit(one: str, other: str) -> bool:
    return _plain(one) == _plain(other)


def usual_units(tables: Iterable[Table]) -> dict[str, str]:
    """For each column that states one, the unit of most rows."""
    rows = defaultdict[str, Counter[str]](Counter)
    for table in tables:
        if unit := shared_unit(table):
            rows[EVERY_COLUMN][unit] += table.n_rows
        for column in table.columns:
            if column.unit:
                rows[column.name][column.unit] += table.n_rows
    return {name: counts.most_common(1)[0][0] for name, counts in rows.items()}


def shared_unit(table: Table) -> str:
    """That of all the values, as of a spectrum."""
    units = {table.columns[index].unit for index in table.variables}
    return units.pop() if len(units) == 1 and len(table.variables) > 2 else ""


def in_units(table: Table, units: Mapping[str, str]) -> Table:
    """Empties the columns that state another unit, in a table that has just been read."""
    foreign = {
        index: column
        for index, column in enumerate(table.columns)
        if column.unit and not same_unit(column.unit, units.get(column.name) or units.get(EVERY_COLUMN) or column.unit)
    }
    if not foreign:
        return table
    table.values[:, table.slots(list(foreign))] = np.nan
    forget_survey(table.values)
    where = [
        say(
            "{name} ({unit}, not {usual})",
            name=column.name,
            unit=column.unit,
            usual=units.get(column.name) or units[EVERY_COLUMN],
        )
        for column in foreign.values()
    ]
    text = say(
        "These columns are in another unit than the rest of the data, and became gaps: {where}. Convert them to one "
        "unit.",
        where=listing(where),
    )
    table = replace(
        table, non_detects={index: rows for index, rows in table.non_detects.items() if index not in foreign}
    )
    return table.noting("cells", Notice("other-unit", text, "warning", Place.of_columns(*foreign)))
