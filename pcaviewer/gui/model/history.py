"""Undo and redo: a list of whole documents."""

from dataclasses import dataclass

from msgspec import structs

from pcaviewer.base.document import Document, Recipe


@dataclass(eq=False)
class Step:
    document: Document
    gesture: str | None = None
    """Consecutive edits of one gesture, such as a drag, are one step."""


class History:
    def __init__(self, document: Document) -> None:
        self._steps, self._index = [Step(document)], 0

    @property
    def step(self) -> Step:
        return self._steps[self._index]

    @property
    def can_undo(self) -> bool:
        return self._index > 0

    @property
    def can_redo(self) -> bool:
        return self._index < len(self._steps) - 1

    def push(self, document: Document, gesture: str | None = None) -> None:
        merges = gesture is not None and gesture == self.step.gesture and not self.can_redo
        self._index += not merges
        self._steps[self._index :] = [Step(document, gesture)]

    def end_gesture(self) -> None:
        self.step.gesture = None

    def move(self, steps: int) -> None:
        self._index = min(max(self._index + steps, 0), len(self._steps) - 1)
        self.end_gesture()

    def amend(self, asked: Recipe, fitted: Recipe) -> None:
        """Record the flips that a refit added, in the step that asked for it and in those since."""
        for step in reversed(self._steps[: self._index + 1]):
            if step.document.recipe != asked:
                break
            step.document = structs.replace(step.document, recipe=fitted)

    def return_to(self, good: Step) -> None:
        """Back to the last step that worked. Edits that were refused are forgotten."""
        if good in self._steps:
            index = self._steps.index(good)
            if index < self._index and not self.can_redo:
                del self._steps[index + 1 :]
            self._index = index
        else:
            self._steps[self._index :] = [good]
        self.end_gesture()
