"""The selected rows and variables, shared by the table and every plot."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from pcaviewer.base.arrays import Ints, Mask, mask_of
from pcaviewer.gui.model.jobs import Lane

Combine = Literal["replace", "add", "subtract", "toggle"]
Found = tuple[Ints | None, Ints | None]
"""Rows and variables. The variables count only where no row was found."""
_COMBINED = {"add": np.logical_or, "subtract": np.greater, "toggle": np.logical_xor}


def combine_for(modifiers: Qt.KeyboardModifier, single: bool = False) -> Combine:
    if modifiers & Qt.KeyboardModifier.ShiftModifier:
        return "add"
    if modifiers & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
        return "toggle" if single else "subtract"
    return "replace"


class Selection(QObject):
    """A mask is replaced and never changed, so a worker may read it.

    Choices take effect in the order in which they were made, even where an earlier one is still being worked out.
    """

    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.lane = Lane("select", "all", self)
        self._n_rows = 0
        self.rows: Mask | None = None
        self.variables: frozenset[int] = frozenset()
        self.new_row: int | None = None
        self.chooser: object = None
        """While `changed` is emitted: the view that chose, if it said."""

    @property
    def count(self) -> int:
        return 0 if self.rows is None else int(np.count_nonzero(self.rows))

    def reset(self, n_rows: int, rows: Mask | None = None) -> None:
        self.lane.cancel()
        self._n_rows, self.rows, self.variables, self.new_row = n_rows, rows, frozenset(), None
        self.changed.emit()

    def clear(self) -> None:
        self.reset(self._n_rows)

    def select_rows(self, rows: Ints | slice, combine: Combine = "replace") -> None:
        self.select_mask(mask_of(rows, self._n_rows), combine)

    def select_mask(self, rows: Mask, combine: Combine = "replace") -> None:
        self.in_turn(lambda: self._take(rows, None, combine))

    def select_variables(self, columns: list[int], combine: Combine = "replace") -> None:
        self.in_turn(lambda: self._take(None, columns, combine))

    def select_new_row(self, position: int) -> None:
        def select() -> None:
            self.rows, self.new_row = None, position
            self.changed.emit()

        self.in_turn(select)

    def select_found(self, find: Callable[[], Found], combine: Combine, chooser: object = None) -> None:
        """In the background, since finding and marking millions of rows takes too long for the GUI thread."""
        n_rows = self._n_rows

        def work(_: object) -> tuple[Mask | None, list[int] | None]:
            rows, variables = find()
            columns = None if variables is None or (rows is not None and len(rows)) else variables.tolist()
            return None if rows is None else mask_of(rows, n_rows), columns

        self.lane.submit(work, lambda found: self._take(*found, combine, chooser), self.failed.emit)

    def in_turn(self, act: Callable[[], None]) -> None:
        """Once the choices made so far have taken effect."""
        if self.lane.jobs:
            self.lane.submit(lambda _: None, lambda _: act(), self.failed.emit)
        else:
            act()

    def _take(self, rows: Mask | None, columns: list[int] | None, combine: Combine, chooser: object = None) -> None:
        if rows is not None:
            selected = np.zeros_like(rows) if self.rows is None else self.rows
            mask = rows if combine == "replace" else _COMBINED[combine](selected, rows)
            self.rows = mask if mask.any() else None
        if columns is not None:
            old, new = self.variables, frozenset(columns)
            self.variables = {"replace": new, "add": old | new, "subtract": old - new, "toggle": old ^ new}[combine]
        self.chooser = chooser
        self.changed.emit()
        self.chooser = None
