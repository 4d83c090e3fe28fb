"""Rows of the body that are not data: blank rows, notes, repeated headers and totals."""

import numpy as np

from pcaviewer.base.arrays import Ints, Mask, mask_of
from pcaviewer.base.language import Text, listing, say, say_n, shorten
from pcaviewer.base.notices import Notice, Place, Remedy, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Labels
from pcaviewer.files.cells.collect import Collected
from pcaviewer.files.cells.spelling import Spelling
from pcaviewer.files.meaning.summaries import find_summaries


def line_list(lines: Ints | list[int]) -> Text:
    return listing([int(line) for line in lines[:8]], total=len(lines))


def without_stray_rows(collected: Collected, names: list[str], keep_totals: bool) -> tuple[Collected, list[Notice]]:
    if not collected.values.size:
        return collected, []
    blank, notes = _rows_without_numbers(collected)
    headers = _repeated_headers(collected, names)
    notes |= headers
    totals, doubtful = ([], []) if keep_totals else find_summaries(collected, np.flatnonzero(~(blank | notes)))
    lines, notices = collected.lines, []
    if blank.any():
        text = say_n(
            "Skipped {n} blank line (line {lines}).",
            "Skipped {n} blank lines (lines {lines}).",
            int(blank.sum()),
            lines=line_list(lines[blank]),
        )
        notices.append(Notice("blank-lines", text, "info"))
    if notes.any():
        text = say_n(
            "Skipped {n} line of text without numbers (line {lines}): “{first}”.",
            "Skipped {n} lines of text without numbers (lines {lines}), starting with “{first}”.",
            int(notes.sum()),
            lines=line_list(lines[notes]),
            first=shorten(" ".join(collected.words(int(notes.argmax()))), 60),
        )
        # A row of words amid the data may head a second table, or be a sample that could not be read.
        amid = (notes & ~headers)[: len(notes) - int((~(blank | notes))[::-1].argmax())].any()
        notices.append(Notice("note-lines", text, "warning" if amid else "change"))
    stray = blank | notes
    stray[totals] = True
    for row in doubtful[:3]:
        text = say(
            "“{name}” (line {line}) was kept as a sample, since its values are not totals. If it is not one, exclude "
            "it.",
            name=collected.words(row)[0],
            line=lines[row],
        )
        kept_at = int(np.count_nonzero(~stray[:row]))
        remedy = Remedy(say("Exclude"), {"exclude_rows": [kept_at + 1]})
        notices.append(Notice("doubtful-total", text, "warning", Place(np.array([kept_at])), remedy))
    if totals:
        named = [
            say("“{name}” (line {line})", name=" ".join(collected.words(row)[:1]) or "Σ", line=lines[row])
            for row in totals[:8]
        ]
        text = say_n(
            "Left out {n} summary row: {rows}. The import options can keep it.",
            "Left out {n} summary rows: {rows}. The import options can keep them.",
            len(totals),
            rows=listing(named, total=len(totals)),
        )
        notices.append(Notice("totals", text))
    return (_keep(collected, np.flatnonzero(~stray)) if stray.any() else collected), notices


def _repeated_headers(collected: Collected, names: list[str]) -> Mask:
    """Rows whose text is the columns' own names, and whose first number is its column's name too, or absent."""
    same = np.full(len(collected.lines), any(names[column] for column in collected.text))
    for column, labels in collected.text.items():
        same &= (labels.levels == names[column])[labels.codes]
    for row in np.flatnonzero(same).tolist():
        first = float(collected.values[row, 0])
        same[row] = first != first or first == Spelling().read(names[collected.numeric[0]].replace(",", ".")).value
    return same


def _rows_without_numbers(collected: Collected) -> tuple[Mask, Mask]:
    """The blank rows, and the rows of words. A sample whose values are all missing is neither."""
    values, odd, n = collected.values, collected.odd, len(collected.values)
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
    for labels in collected.text.values():
        filled += (labels.levels != "")[labels.codes]
    has_word = np.bincount(odd.rows[odd.of_kind("word")], minlength=n) > 0
    trailing = np.arange(n) > np.flatnonzero(~numberless)[-1]
    blank = numberless & (filled == 0)
    alone = (filled == 1) & (len(collected.text) != 1)
    return blank, numberless & ~blank & (has_word | trailing | alone)


def _keep(collected: Collected, rows: Ints) -> Collected:
    values, odd, typed = collected.values, collected.odd, collected.typed
    if len(rows) and rows[-1] != len(rows) - 1:
        for column in values.T:
            no_progress(0)
            column[: len(rows)] = column[rows]
    new_row = np.full(len(values), -1, dtype=np.int32)
    new_row[rows] = np.arange(len(rows))
    odd = replace(odd, rows=new_row[odd.rows])
    return Collected(
        values[: len(rows)],
        collected.numeric,
        {column: labels.take(rows).compact() for column, labels in collected.text.items()},
        odd.where(odd.rows >= 0),
        collected.lines[rows],
        None if typed is None else Labels(typed.codes[rows], typed.levels),
    )
