"""Conditions on columns, such as `rock=granite` and `depth>=10`, and the rows that meet them."""

import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from pcaviewer.base.arrays import Mask
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.times import is_dated, seconds_in, times_of

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_RELATION = re.compile("!=|>=|<=|==?|>|<")


class Condition(NamedTuple):
    column: str
    relation: str
    value: str

    @staticmethod
    def parsed(text: str, table: Table) -> "Condition":
        """Names and values may hold the signs too, so the table's columns say where the text divides."""
        readings = [
            Condition(text[: sign.start()].strip(), sign[0].replace("==", "="), text[sign.end() :].strip())
            for sign in _RELATION.finditer(text)
        ]
        if not readings:
            raise InputError(say("“{text}” is not a condition. Write it as rock=granite or depth>=10.", text=text))
        return next((reading for reading in readings if reading.column in table.positions), readings[0])

    @property
    def text(self) -> str:
        # A value that starts with = must not run into the sign.
        return f"{self.column}{self.relation}{' ' * self.value.startswith('=')}{self.value}"

    def holds(self, table: Table) -> Mask:
        index, compare = table.find(self.column), RELATIONS[self.relation]
        column, ordering = table.columns[index], self.relation not in ("=", "!=")
        if ordering and is_dated(column) and not np.isnan(moment := seconds_in(self.value)):
            return np.asarray(compare(times_of(table, index).seconds, moment))
        if column.numbers is not None and (ordering or column.text is None):
            with suppress(ValueError):
                return np.asarray(compare(column.numbers, float(self.value)))
        if ordering:
            raise InputError(say("{text} needs numbers or dates on both sides.", text=self.text))
        labels = table.labels(index)
        return np.asarray(compare(labels.levels, self.value), dtype=bool)[labels.codes]


def rows_meeting(table: Table, texts: Sequence[str]) -> Mask:
    """All must hold, except that several `=` on one column are alternatives."""
    alternatives: dict[object, Mask] = {}
    for text in texts:
        condition = Condition.parsed(text, table)
        if not (holds := condition.holds(table)).any():
            values = table.labels(table.find(condition.column)).levels
            raise InputError(
                say(
                    "No row meets {text}. {name} holds {values}.",
                    text=text,
                    name=condition.column,
                    values=listing(values[:8].tolist(), total=len(values)),
                )
            )
        key = condition.column if condition.relation == "=" else condition
        alternatives[key] = holds | alternatives.get(key, False)
    met = np.logical_and.reduce([np.ones(table.n_rows, dtype=bool), *alternatives.values()])
    if not met.any():
        raise InputError(say("No row meets all of {conditions}.", conditions=listing(texts)))
    return np.asarray(met)
