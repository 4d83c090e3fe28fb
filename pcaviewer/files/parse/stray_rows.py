"""Lines of the body that are not rows of data: blank ones, notes and repeated headers."""

import numpy as np

from pcaviewer.base.arrays import Ints, Mask, mask_of
from pcaviewer.base.language import Text, listing, say_n, shorten
from pcaviewer.base.notices import Notice
from pcaviewer.files.parse.draft import Draft
from pcaviewer.files.parse.spelling import Spelling

_MOST_KEPT_CELLS = 1_000_000


def line_list(lines: Ints | list[int]) -> Text:
    return listing([int(line) for line in lines[:8]], total=len(lines))


def without_stray_rows(draft: Draft) -> Draft:
    if not draft.table.values.size:
        return draft
    blank, notes = _rows_without_numbers(draft)
    headers = _repeated_headers(draft)
    notes |= headers
    if blank.any():
        text = say_n(
            "Skipped {n} blank line (line {lines}).",
            "Skipped {n} blank lines (lines {lines}).",
            int(blank.sum()),
            lines=line_list(draft.lines[blank]),
        )
        draft = draft.noting("layout", Notice("blank-lines", text, "info"))
    if notes.any():
        text = say_n(
            "Skipped {n} line of text without numbers (line {lines}): “{first}”.",
            "Skipped {n} lines of text without numbers (lines {lines}), starting with “{first}”.",
            int(notes.sum()),
            lines=line_list(draft.lines[notes]),
            first=shorten(" ".join(draft.words(int(notes.argmax()))), 60),
        )
        # A row of words amid the data may head a second table, or be a sample that could not be read.
        amid = (notes & ~headers)[: len(notes) - int((~(blank | notes))[::-1].argmax())].any()
        notice = Notice("note-lines", text, "warning" if amid else "change")
        if notes.sum() * len(draft.table.columns) <= _MOST_KEPT_CELLS:
            draft = draft.setting_aside(np.flatnonzero(notes), "note").noting("layout", notice)
        else:
            draft = draft.noting("file", notice)
    return draft.without_rows(np.flatnonzero(blank | notes)) if (blank | notes).any() else draft


def _repeated_headers(draft: Draft) -> Mask:
    """Rows whose text is the columns' own names, and whose first number is its column's name too, or absent."""
    table = draft.table
    same = np.full(table.n_rows, any(table.names(draft.texts)))
    for index, labels in draft.texts.items():
        same &= (labels.levels == table.columns[index].name)[labels.codes]
    heading = Spelling().read(table.columns[draft.column_of_slot[0]].name.replace(",", ".")).value
    rows = np.flatnonzero(same)
    same[rows] = np.isnan(table.values[rows, 0]) | (table.values[rows, 0] == heading)
    return same


def _rows_without_numbers(draft: Draft) -> tuple[Mask, Mask]:
    """The blank rows, and the rows of words. A sample whose values are all missing is neither."""
    values, odd, n = draft.table.values, draft.odd, draft.table.n_rows
    candidates = np.arange(n)
    for start in range(0, values.shape[1], 2):
        part = values[:, start : start + 2] if start == 0 else values[candidates, start : start + 2]
        candidates = candidates[np.isnan(part).all(axis=1)]
        if not len(candidates):
            break
    numberless = mask_of(candidates, n)
    if not numberless.any() or numberless.all():
        return np.zeros(n, dtype=bool), np.zeros(n, dtype=bool)
    filled = np.bincount(odd.rows, minlength=n)
    for labels in draft.texts.values():
        filled += (labels.levels != "")[labels.codes]
    has_word = np.bincount(odd.rows[odd.of_kind("word")], minlength=n) > 0
    trailing = np.arange(n) > np.flatnonzero(~numberless)[-1]
    blank = numberless & (filled == 0)
    alone = (filled == 1) & (len(draft.texts) != 1)
    return blank, numberless & ~blank & (has_word | trailing | alone)
