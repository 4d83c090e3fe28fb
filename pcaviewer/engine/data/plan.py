"""What the reader took a file to be. The data receipt is this plan, told in words."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from pcaviewer.base.notices import Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions

Use = Literal["data", "part", "sheet", "frame"]
"""The data by itself, one of several files, a sample sheet, or a table that a program handed over."""
Topic = Literal[
    "file", "layout", "totals", "cells", "roles", "annotations", "groups", "shape", "rows", "doubts", "added"
]
Origin = Literal["given", "guessed", "suggested", "declined"]
"""Done at the user's word, done unasked, not done and asked about, or not done at the user's word."""


class Entry(Struct, frozen=True, eq=False):
    """One thing that the reader found, and what came of it."""

    topic: Topic
    notice: Notice
    origin: Origin = "guessed"
    option: str = ""
    """The import option by which the user answers it."""

    @property
    def placeless(self) -> "Entry":
        """For a table that has taken another shape."""
        return replace(self, notice=replace(self.notice, place=None))


class ReadPlan(Struct, frozen=True, eq=False):
    given: ImportOptions = field(default_factory=ImportOptions)
    """What the user said, or an earlier reading of the same data."""
    options: ImportOptions = field(default_factory=ImportOptions)
    """The same, with the reader's guesses filled in."""
    entries: tuple[Entry, ...] = ()
    use: Use = "data"
    limits: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """The detection limits that each column states, ascending."""
    weight: str | None = None
    """The column that the file declares to weigh its rows."""

    @staticmethod
    def of(given: ImportOptions, use: Use = "data") -> "ReadPlan":
        """Before anything is read. A table is neither transposed nor pivoted until that has been done."""
        return ReadPlan(given, replace(given, transpose=False, pivot=None, block=None), (), use)

    def is_guessed(self, option: str) -> bool:
        return getattr(self.given, option) is None and getattr(self.options, option) is not None

    def is_unsure(self, option: str) -> bool:
        """Whether the guess was weak enough to be told."""
        return self.is_guessed(option) and any(entry.option == option for entry in self.entries)

    def with_entries(self, *entries: Entry) -> "ReadPlan":
        return replace(self, entries=(*self.entries, *entries))

    def noting(self, topic: Topic, *notices: Notice) -> "ReadPlan":
        return self.with_entries(*(Entry(topic, notice) for notice in notices))

    def may_act_on(self, topic: Topic) -> bool:
        """Otherwise, whatever the evidence, a finding is only suggested."""
        if self.use == "frame":
            return topic == "roles"
        return not (self.given.as_is and topic in ("shape", "rows"))

    def without_idle_refusals(self, given: ImportOptions) -> ImportOptions:
        """Less any refusal of what the reader would not have done, so a copied command stays short."""
        declined = {entry.option for entry in self.entries if entry.origin == "declined"}
        return replace(
            given,
            transpose=given.transpose or (False if "transpose" in declined else None),
            pivot=given.pivot or (False if "pivot" in declined else None),
            as_is=given.as_is and any(entry.topic in ("shape", "rows", "doubts") for entry in self.entries),
        )

    @property
    def arrangement(self) -> tuple[object, ...]:
        """Two readings of one file have rows of the same kind if this is equal."""
        found = self.options
        return bool(found.transpose), found.pivot or None, found.sheet, found.table or 1
