"""The selected rows and variables, shared by the table and every plot."""

from typing import Literal

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from pcaviewer.base.arrays import Ints, Mask, mask_of

Combine = Literal["replace", "add", "subtract", "toggle"]
_COMBINED = {"add": np.logical_or, "subtract": np.greater, "toggle": np.logical_xor}


def combine_for(modifiers: Qt.KeyboardModifier, single: bool = False) -> Combine:
    if modifiers & Qt.KeyboardModifier.ShiftModifier:
        return "add"
    if modifiers & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
        return "toggle" if single else "subtract"
    return "replace"


class Selection(QObject):
    """A mask is replaced and never changed, so a worker may read it."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._n_rows = 0
        self.rows: Mask | None = None
        self.variables: frozenset[int] = frozenset()
        self.new_row: int | None = None

    @property
    def count(self) -> int:
        return 0 if self.rows is None else int(np.count_nonzero(self.rows))

    def reset(self, n_rows: int, rows: Mask | None = None) -> None:
        self._n_rows, self.rows, self.variables, self.new_row = n_rows, rows, frozenset(), None
        self.changed.emit()

    def clear(self) -> None:
        self.reset(self._n_rows)

    def select_rows(self, rows: Ints | slice, combine: Combine = "replace") -> None:
        self.select_mask(mask_of(rows, self._n_rows), combine)

    def select_mask(self, new: Mask, combine: Combine = "replace") -> None:
        """For a worker's finding: marking millions of scattered rows takes too long for the GUI thread."""
        own = np.zeros_like(new) if self.rows is None else self.rows
        mask = new if combine == "replace" else _COMBINED[combine](own, new)
        self.rows = mask if mask.any() else None
        self.changed.emit()

    def select_new_row(self, position: int) -> None:
        self.rows, self.new_row = None, position
        self.changed.emit()

    def select_variables(self, columns: list[int], combine: Combine = "replace") -> None:
        own, new = self.variables, frozenset(columns)
        self.variables = {"replace": new, "add": own | new, "subtract": own - new, "toggle": own ^ new}[combine]
        self.changed.emit()
