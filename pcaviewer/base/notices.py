"""What the user is told: notices about what happened to the data, and refusals."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import Text, listing, say

Level = Literal["info", "change", "warning"]

Progress = Callable[[float], None]
"""Takes the share of the work that is done. It raises `Cancelled` to stop the work."""


CHECKPOINT: ContextVar[Callable[[], None]] = ContextVar("checkpoint", default=lambda: None)
"""Set by whoever runs work on a thread of its own, and may want to cancel it."""


def no_progress(_share: float) -> None:
    """For work whose progress nobody shows. It can still be cancelled here."""
    CHECKPOINT.get()()


def part_of(progress: Progress, start: float, stop: float) -> Progress:
    return lambda share: progress(start + share * (stop - start))


class Cancelled(Exception):
    """The user no longer wants this work."""


class InputError(ValueError):
    """The data or the options cannot be used. The message names the cause."""

    def __init__(self, text: Text) -> None:
        super().__init__(str(text))
        self.text = text
        self.notices: tuple[Notice, ...] = ()
        """What had happened to the data before it was refused."""


class ChangedOnDisk(InputError):
    """A save would replace what another window or program has written."""


class Place(Struct, frozen=True, eq=False):
    """Whole rows, whole columns, or, when both are given, one cell for each pair of them."""

    rows: Ints | None = None
    columns: Ints | None = None

    @staticmethod
    def of_columns(*columns: int) -> "Place":
        return Place(columns=np.array(columns, dtype=np.intp))

    @staticmethod
    def of_cells(rows_by_column: Mapping[int, Ints]) -> "Place":
        counts = [len(rows) for rows in rows_by_column.values()]
        return Place(np.concatenate(list(rows_by_column.values())), np.repeat(list(rows_by_column), counts))


class Remedy(Struct, frozen=True, eq=False):
    """An edit that deals with a notice, in the keywords of `fit`. The window shows a button; a command, the flags."""

    title: Text
    keywords: Mapping[str, Any]


class Notice(Struct, frozen=True, eq=False):
    """One entry of the data receipt. A `change` left out, converted or filled something."""

    code: str
    text: Text
    level: Level = "change"
    place: Place | None = None
    remedy: Remedy | None = None
    alternatives: tuple[Remedy, ...] = ()

    @property
    def remedies(self) -> list[Remedy]:
        return [*filter(None, [self.remedy]), *self.alternatives][:3]

    @property
    def message(self) -> str:
        return str(self.text)


def not_a_choice(option: str, value: object, choices: Sequence[object]) -> InputError:
    return InputError(
        say(
            "{option} cannot be {value}. Choose from {choices}.",
            option=option,
            value=repr(value),
            choices=listing(choices, len(choices)),
        )
    )
