"""Undo and redo: a list of whole documents."""

from msgspec import Struct

from pcaviewer.engine.fit.alignment import Directions
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.project.document import Document

_MOST_EARLIER_CELLS = 50_000_000


class HistoryEntry(Struct, eq=False):
    document: Document
    gesture: str | None = None
    """Consecutive edits of one gesture, such as a drag, are one entry."""
    was_shown: bool = False
    """Once it has been, the directions of its axes are settled."""
    directions: Directions | None = None
    """Those directions, for a table so large that coming back here begins with a preview."""


class History:
    def __init__(self, document: Document) -> None:
        self._entries, self._index = [HistoryEntry(document)], 0

    @property
    def current(self) -> HistoryEntry:
        return self._entries[self._index]

    @property
    def can_undo(self) -> bool:
        return self._index > 0

    @property
    def can_redo(self) -> bool:
        return self._index < len(self._entries) - 1

    def push(self, document: Document, gesture: str | None = None) -> None:
        merges = gesture is not None and gesture == self.current.gesture and not self.can_redo
        brings_table = document.tables != self.current.document.tables
        self._index += not merges
        self._entries[self._index :] = [HistoryEntry(document, gesture)]
        if brings_table:
            self._forget_large_tables()

    def _forget_large_tables(self) -> None:
        """Documents hold their tables, so with large ones undo reaches back only so far. The last edit always stays."""
        kept = {table for entry in self._entries[-2:] for table in entry.document.tables}
        earlier = set()
        for index in reversed(range(self._index)):
            earlier.update(set(self._entries[index].document.tables) - kept)
            if sum(table.values.size for table in earlier) > _MOST_EARLIER_CELLS:
                del self._entries[: index + 1]
                self._index = len(self._entries) - 1
                return

    def end_gesture(self) -> None:
        self.current.gesture = None

    def move(self, steps: int) -> None:
        self._index = min(max(self._index + steps, 0), len(self._entries) - 1)
        self.end_gesture()

    def amend(self, asked: Recipe, fitted: Recipe) -> None:
        """Record the flips that a refit added, in the entry that asked for it and in those since."""
        for entry in reversed(self._entries[: self._index + 1]):
            if entry.document.recipe != asked or (entry.was_shown and entry is not self.current):
                break
            entry.document, entry.was_shown = entry.document.put(fitted), True

    def return_to(self, good: HistoryEntry) -> None:
        """Back to the last entry that worked. Edits that were refused are forgotten."""
        if good in self._entries:
            index = self._entries.index(good)
            if index < self._index and not self.can_redo:
                del self._entries[index + 1 :]
            self._index = index
        else:
            self._entries[self._index :] = [good]
        self.end_gesture()
