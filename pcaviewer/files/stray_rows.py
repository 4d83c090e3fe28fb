"""Rows of the body that are not data: blank rows, notes, repeated headers and totals."""

import re
from dataclasses import replace

import numpy as np

from pcaviewer.core.arrays import Floats, Ints, Mask
from pcaviewer.core.language import Text, listing, say, say_n, shorten
from pcaviewer.core.notices import Notice
from pcaviewer.core.table import Labels
from pcaviewer.files.collect import Collected
from pcaviewer.files.spelling import tidy

_TOTAL = re.compile(
    r"((grand|sub)[- ]?)?totals?|sum|summe|gesamt|somme|итого|[合総小总] *[計计]|計|総 *数", re.IGNORECASE
)
_STATISTIC = re.compile(
    r"mean|average|avg\.?|median|s\.?[de]\.?|st(d|dev|d\.? dev)\.?|standard deviation|variance|count"
    r"|mittelwert|moyenne|平均値?|中央値|標準偏差|分散|最[大小]値?",
    re.IGNORECASE,
)
_EXTREME = re.compile(r"(min|max)(imum|\.)?|n", re.IGNORECASE)
_LAST_ROWS = 12


def line_list(lines: Ints | list[int]) -> Text:
    return listing([int(line) for line in lines[:8]], total=len(lines))


def without_stray_rows(collected: Collected, keep_totals: bool) -> tuple[Collected, list[Notice]]:
    if not collected.values.size:
        return collected, []
    blank, notes = _rows_without_numbers(collected)
    totals = [] if keep_totals else _totals(collected, np.flatnonzero(~(blank | notes)))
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
            first=shorten(" ".join(_words(collected, int(notes.argmax()))), 60),
        )
        notices.append(Notice("note-lines", text))
    if totals:
        named = [
            say("“{name}” (line {line})", name=" ".join(_words(collected, row)[:1]) or "Σ", line=lines[row])
            for row in totals[:8]
        ]
        text = say_n(
            "Left out {n} summary row: {rows}. The import options can keep it.",
            "Left out {n} summary rows: {rows}. The import options can keep them.",
            len(totals),
            rows=listing(named, total=len(totals)),
        )
        notices.append(Notice("totals", text))
    stray = blank | notes
    stray[totals] = True
    return (_keep(collected, np.flatnonzero(~stray)) if stray.any() else collected), notices


def _rows_without_numbers(collected: Collected) -> tuple[Mask, Mask]:
    """The blank rows, and the rows of words. A sample whose values are all missing is neither."""
    values, odd, n = collected.values, collected.odd, len(collected.values)
    candidates = np.arange(n)
    for start in range(0, values.shape[1], 2):
        part = values[:, start : start + 2] if start == 0 else values[candidates, start : start + 2]
        candidates = candidates[np.isnan(part).all(axis=1)]
        if not len(candidates):
            break
    numberless = np.zeros(n, dtype=bool)
    numberless[candidates] = True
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


def _words(collected: Collected, row: int) -> list[str]:
    odd = collected.odd.where(collected.odd.rows == row)
    odd = odd.where(odd.of_kind("word"))
    cells = {column: labels[row] for column, labels in collected.text.items()}
    cells.update(zip(collected.numeric[odd.slots].tolist(), odd.spellings[odd.codes], strict=True))
    return [cells[column] for column in sorted(cells) if cells[column]]


def _totals(collected: Collected, rows: Ints) -> list[int]:
    """Statistics at the end, rows called "total" anywhere, and a last row that is the sum of the others."""
    last = rows[-_LAST_ROWS:].tolist()[:0:-1]
    names = [tidy(" ".join(_words(collected, row)[:1])).rstrip(":") for row in last]
    summaries = [bool(_TOTAL.fullmatch(name) or _STATISTIC.fullmatch(name)) for name in names]
    run = next((i for i, name in enumerate(names) if not (summaries[i] or _EXTREME.fullmatch(name))), len(names))
    # Alone, "Max" is more likely a person, and a name that also stands higher up is a group, such as SD or SE.
    lone = run and not any(summaries[:run]) and run < 2
    found = set() if lone or set(names[:run]) & set(names[run:]) else set(last[:run])
    for labels in list(collected.text.values())[:2]:
        if len(labels.levels) <= 20_000:
            named = np.flatnonzero(
                np.array([bool(_TOTAL.fullmatch(tidy(level))) for level in labels.levels])[labels.codes]
            )
            found.update(named.tolist() if 3 * len(named) < len(rows) else [])
    if not found and len(rows) > 4 and _is_sum(collected.values, rows):
        found.add(int(rows[-1]))
    return sorted(found)


def _is_sum(values: Floats, rows: Ints) -> bool:
    last = values[rows[-1]]
    known = np.flatnonzero(~np.isnan(last))[:20].tolist()
    # In a centred table every row is minus the sum of the others, so only a positive match counts.
    matches = (abs(np.nansum(values[: rows[-1], j]) - last[j]) <= 1e-4 * abs(last[j]) for j in known)
    return len(known) > 1 and bool(np.abs(last[known]).max() > 1) and all(matches)


def _keep(collected: Collected, rows: Ints) -> Collected:
    values, odd, typed = collected.values, collected.odd, collected.typed
    if len(rows) and rows[-1] != len(rows) - 1:
        for column in values.T:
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
