"""How a file writes its cells: brackets, dashes, magnitudes and flags. Each is one choice for the whole file."""

import re
from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats, Strings
from pcaviewer.base.language import Text, listing, say, shorten
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.simple import Respell
from pcaviewer.files.parse.collect import OddCells
from pcaviewer.files.parse.draft import Draft
from pcaviewer.files.parse.spelling import BRACKETED, DASH, FLAG, MAGNITUDES, Spelling, tidy

_JUDGED_COLUMNS, _JUDGED_ROWS = 200, 5000
_MONEY = re.compile(r"[$€£¥%]")


def _matching(draft: Draft, pattern: re.Pattern[str]) -> OddCells:
    odd = draft.odd
    return odd.where(np.array([bool(pattern.fullmatch(tidy(text))) for text in odd.spellings], dtype=bool)[odd.codes])


def _suffixes(draft: Draft) -> Strings:
    """What follows the number in each odd cell, whichever way the file is read."""
    plain = Spelling(draft.spelling.decimal)
    return np.array([plain.read(text).unit.lstrip("$€£¥￥") for text in draft.odd.spellings], dtype=object)[
        draft.odd.codes
    ]


def _finding(
    draft: Draft, option: str, cells: OddCells, strong: bool, question: Text, outcome: Text, do: Text, undo: Text
) -> Finding:
    examples = [f"“{shorten(text, 24)}”" for text in cells.spellings[np.unique(cells.codes)[:3]]]
    columns = draft.column_of_slot[cells.slots]
    evidence = say(
        "Cells such as {examples} stand in {names} ({count} in all).",
        examples=listing(examples),
        names=listing(draft.table.names(np.unique(columns)), 5),
        count=f"{len(cells.rows):,}",
    )
    code = option.replace("_", "-")
    return Finding(
        "cells",
        code,
        evidence,
        Respell(option),
        strong,
        outcome=outcome,
        question=question,
        suggestion_code=f"{code}-suspected",
        do=Remedy(do, {option: True}),
        undo=Remedy(undo, {option: False}),
        place=Place.of_columns(*np.unique(columns)),
        option=option,
    )


def _others(draft: Draft, cells: OddCells) -> Iterator[tuple[Floats, Floats]]:
    """For each column with such cells: their numbers, and the column's other numbers."""
    for slot in np.unique(cells.slots)[:_JUDGED_COLUMNS].tolist():
        rows, numbers = cells.rows[cells.slots == slot], draft.table.values[:, slot]
        others = np.delete(numbers[:_JUDGED_ROWS], rows[rows < _JUDGED_ROWS])
        yield numbers[rows], others[~np.isnan(others)]


def brackets(draft: Draft) -> Iterator[Finding]:
    """Accounts put losses in brackets, and statistics their estimates."""
    cells = _matching(draft, BRACKETED)
    cells = cells.where(cells.of_kind("number"))
    if not len(cells.rows):
        return
    columns = list(_others(draft, cells))
    far_from_zero = [len(rest) > 2 and rest.min() > 0.5 * np.ptp(rest) for _, rest in columns]
    in_row = np.bincount(cells.rows)[cells.rows]
    estimates = (
        any((rest < 0).any() for _, rest in columns)
        or np.count_nonzero(draft.table.values[cells.rows, cells.slots] == 0) > 1
        or np.mean(in_row >= max(3, 0.6 * len(draft.table.variables))) > 0.5
    ) or (all(far_from_zero) and len(cells.rows) > 2)
    money = any(map(_MONEY.search, cells.spellings[np.unique(cells.codes)]))
    if not money or draft.given.estimates is not None:
        yield _finding(
            draft,
            "estimates",
            cells,
            bool(estimates),
            say("They were read as negative numbers, as in accounts. Are they estimates?"),
            say("They were read as estimates, without their brackets."),
            say("They are estimates"),
            say("They are negative"),
        )


def dashes(draft: Draft) -> Iterator[Finding]:
    """A table that writes a dash for zero has no 0, though its numbers come close to it."""
    if not len((cells := _matching(draft, DASH)).rows):
        return
    columns = [rest for _, rest in _others(draft, cells) if len(rest)]
    near_zero = [rest for rest in columns if 0 < rest.min() <= max(0.2 * np.median(rest), (rest % 1 == 0).all())]
    plausible = len(cells.rows) > 1 and 2 * len(near_zero) >= len(columns) > 0
    if draft.given.dash_is_zero is None and (not plausible or any((rest == 0).any() for rest in columns)):
        return
    counts = sum(bool(rest.min() == 1 and (rest % 1 == 0).all()) for rest in near_zero)
    yield _finding(
        draft,
        "dash_is_zero",
        cells,
        counts >= 2 and not (draft.table.values[:_JUDGED_ROWS] == 0).any(),
        say("They were read as gaps, but their columns hold no 0. Do they mean zero?"),
        say("They were read as zero."),
        say("They are zero"),
        say("They are gaps"),
    )


def magnitudes(draft: Draft) -> Iterator[Finding]:
    """By itself, M or K may be a unit. Two such letters in one column are powers of ten."""
    suffixes = _suffixes(draft)
    scaled = np.isin(suffixes, list(MAGNITUDES))
    cells, pairs = draft.odd.where(scaled), set(zip(draft.odd.slots[scaled].tolist(), suffixes[scaled], strict=True))
    mixed = len(pairs) > len({slot for slot, _ in pairs}) or any(len(rest) for _, rest in _others(draft, cells))
    if pairs and (mixed or draft.given.magnitudes is not None):
        yield _finding(
            draft,
            "magnitudes",
            cells,
            len(pairs) > len({slot for slot, _ in pairs}) or not {suffix for _, suffix in pairs} & {"K", "M", "B", "T"},
            say("Do their letters stand for thousands, millions and so on?"),
            say("They were multiplied out, as thousands, millions and so on."),
            say("Convert to full numbers"),
            say("The letters are units"),
        )


def flags(draft: Draft) -> Iterator[Finding]:
    """Weather services and statistical offices mark the quality of some values with a sign behind them."""
    suffixes = _suffixes(draft)
    marked = np.array([bool(FLAG.fullmatch(suffix)) for suffix in suffixes], dtype=bool)
    cells, kinds = draft.odd.where(marked), set(suffixes[marked])
    among_bare = any(len(rest) > len(numbers) for numbers, rest in _others(draft, cells))
    if kinds & {")", "]", "#"} or (len(kinds) > 1 and among_bare) or (kinds and draft.given.flags):
        yield _finding(
            draft,
            "flags",
            cells,
            True,
            say("Are the signs behind the numbers quality flags?"),
            say("They were read as numbers, without their quality flags."),
            say("They are flags"),
            say("They are not flags"),
        )
