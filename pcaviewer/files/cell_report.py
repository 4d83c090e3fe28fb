"""Settling the cells that are not plain numbers, and giving an account of each."""

import re
from collections.abc import Callable
from itertools import takewhile

import numpy as np

from pcaviewer.base.arrays import Ints, Mask, grouped
from pcaviewer.base.language import Text, listing, say, say_n, shorten
from pcaviewer.base.notices import Level, Notice, Place, Remedy, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import MOST_MARKED_CELLS
from pcaviewer.engine.data.plan import Entry
from pcaviewer.engine.data.source import CONVENTIONS
from pcaviewer.engine.data.survey import forget_survey, survey_of
from pcaviewer.engine.data.table import Table
from pcaviewer.files.non_detects import AS_GAPS
from pcaviewer.files.parse.answers import NO_SCALES, plain_answer
from pcaviewer.files.parse.draft import Draft
from pcaviewer.files.parse.spelling import Spelling, tidy
from pcaviewer.files.parse.text_columns import foreign_units, units_of_cells

_ERROR = re.compile(r"#.*[!?]|#n/a|#nv|err:\d+", re.IGNORECASE)
_DOUBTFUL = re.compile(r"n\.?[/ ]?[dq]\.?", re.IGNORECASE)
_SHOWN_COLUMNS, _SHOWN_SPELLINGS = 10, 4


def settled(draft: Draft) -> Table:
    """The table with each column's unit, its non-detects, and an account of its odd cells, now that they stay put."""
    draft = draft.sketched(draft.table.variables)
    table, odd = draft.table, draft.odd
    columns = list(table.columns)
    for slot, unit in units_of_cells(odd, table.values).items():
        columns[draft.column_of_slot[slot]] = replace(columns[draft.column_of_slot[slot]], unit=unit)
    below = odd.where(odd.of_kind("below"))
    earlier = sum(1 for _ in takewhile(lambda entry: entry.topic in ("file", "layout", "totals"), table.plan.entries))
    entries = (*table.plan.entries[:earlier], *_CellReport(draft).entries, *table.plan.entries[earlier:])
    return replace(
        table,
        columns=tuple(columns),
        plan=replace(table.plan, entries=entries),
        non_detects=grouped(below.rows, draft.column_of_slot[below.slots]),
    )


class _CellReport:
    """Turns what cannot be trusted into gaps, in place."""

    def __init__(self, draft: Draft) -> None:
        self._values, self._odd, self._spelling = draft.table.values, draft.odd, draft.spelling
        self._columns, self._names = draft.column_of_slot, list(draft.table.positions)
        self.entries: list[Entry] = []
        if self._values.size:
            self._plain_gaps(np.flatnonzero(survey_of(self._values).column_gaps))
            self._spelled_cells()

    def _tell(self, notice: Notice, option: str = "") -> None:
        self.entries.append(Entry("cells", notice, option=option))

    def _make_gaps(self, rows: Ints, slots: Ints) -> None:
        if len(rows):
            self._values[rows, slots] = np.nan
            forget_survey(self._values)

    def _add_odd(
        self,
        code: str,
        level: Level,
        which: Mask,
        explain: Callable[[int, Text], Text],
        examples: int = _SHOWN_SPELLINGS,
        remedy: Remedy | None = None,
    ) -> None:
        if not which.any():
            return
        odd = self._odd.where(which)
        distinct, counts = np.unique(odd.slots, return_counts=True)
        parts = []
        for slot, count in zip(distinct[:_SHOWN_COLUMNS].tolist(), counts.tolist(), strict=False):
            spellings = odd.spellings[np.unique(odd.codes[odd.slots == slot])[:examples]]
            quoted = ", ".join(f"“{shorten(text, 24)}”" for text in spellings)
            parts.append(f"{self._names[self._columns[slot]]} ({count:,}: {quoted})")
        text = explain(len(odd.rows), listing(parts, _SHOWN_COLUMNS, len(distinct)))
        self._tell(Notice(code, text, level, Place(odd.rows, self._columns[odd.slots]), remedy))

    def _plain_gaps(self, slots: Ints) -> None:
        values, odd = self._values, self._odd
        counts, rows = dict[int, int](), list[Ints]()
        order = np.argsort(odd.slots, kind="stable")
        ends, total = np.searchsorted(odd.slots[order], np.arange(values.shape[1] + 1)), 0
        for slot in slots[self._columns[slots] >= 0].tolist():
            no_progress(0)
            gaps = np.isnan(values[:, slot])
            gaps[odd.rows[order[ends[slot] : ends[slot + 1]]]] = False
            if count := int(np.count_nonzero(gaps)):
                counts[slot], total = count, total + count
                rows += [np.flatnonzero(gaps)] if total <= MOST_MARKED_CELLS else []
        if not total:
            return
        columns = self._columns[list(counts)]
        parts = [
            f"{self._names[j]} ({count:,})" for j, count in zip(columns[:_SHOWN_COLUMNS], counts.values(), strict=False)
        ]
        where = listing(parts, _SHOWN_COLUMNS, len(counts))
        text = say_n("{n} cell is empty or NA: {where}.", "{n} cells are empty or NA: {where}.", total, where=where)
        cells = (
            (np.concatenate(rows), np.repeat(columns, list(counts.values()))) if total <= MOST_MARKED_CELLS else None
        )
        self._tell(Notice("gaps", text, "info", Place(*cells) if cells else Place(columns=columns)))

    def _spelled_cells(self) -> None:
        values, odd = self._values, self._odd
        foreign = foreign_units(odd, values)
        self._make_gaps(odd.rows[foreign], odd.slots[foreign])
        numbers, has_unit = odd.of_kind("number") & ~foreign, (odd.units.levels != "")[odd.units.codes]
        errors = np.array([bool(_ERROR.fullmatch(text)) for text in odd.spellings], dtype=bool)[odd.codes]
        self._add_odd("gap-codes", "change", odd.of_kind("gap") & ~errors, _read_as_gaps)
        self._add_odd(
            "error-cells",
            "change",
            errors,
            lambda n, where: say_n(
                "{n} cell holds a spreadsheet’s error, and became a gap: {where}.",
                "{n} cells hold a spreadsheet’s errors, and became gaps: {where}.",
                n,
                where=where,
            ),
        )
        numbers &= ~self._scored_answers() & ~self._told_with_a_convention()
        self._non_detects_as_gaps()
        self._add_odd(
            "unreadable-cells",
            "warning",
            odd.of_kind("word") | foreign,
            lambda n, where: say_n(
                "{n} cell is not a number like the rest of its column, and became a gap: {where}.",
                "{n} cells are not numbers like the rest of their column, and became gaps: {where}.",
                n,
                where=where,
            ),
        )
        self._add_odd(
            "below-limit",
            "change",
            odd.of_kind("below") & ~np.isnan(values[odd.rows, odd.slots]),
            lambda n, where: say_n(
                "Set {n} cell below a limit to half that limit: {where}.",
                "Set {n} cells below a limit to half that limit: {where}.",
                n,
                where=where,
            ),
            remedy=AS_GAPS,
        )
        self._add_odd(
            "units-removed",
            "change",
            numbers & has_unit,
            lambda n, where: say_n(
                "Read {n} number without its unit or sign: {where}.",
                "Read {n} numbers without their unit or sign: {where}.",
                n,
                where=where,
            ),
            examples=1,
        )
        self._add_odd(
            "numbers-converted",
            "change",
            numbers & ~has_unit,
            lambda n, where: say_n(
                "Converted {n} number written with separators, spaces or special characters: {where}.",
                "Converted {n} numbers written with separators, spaces or special characters: {where}.",
                n,
                where=where,
            ),
            examples=1,
        )

    def _told_with_a_convention(self) -> Mask:
        plain, odd = Spelling(self._spelling.decimal), self._odd
        if not any(getattr(self._spelling, name) for name in CONVENTIONS):
            return np.zeros(len(odd.rows), dtype=bool)
        return np.array(
            [plain.read(text) != cell for text, cell in zip(odd.spellings, odd.readings, strict=True)], dtype=bool
        )[odd.codes]

    def _non_detects_as_gaps(self) -> None:
        odd, spelling = self._odd, self._spelling
        gaps = [
            text
            for text in odd.spellings[np.unique(odd.codes[odd.of_kind("gap")])]
            if text not in spelling.missing_codes
        ]
        if any(spelling.limit_in(tidy(text)) is not None for text in gaps):
            text = say(
                "Values below a limit are low, not missing, so treating them as gaps biases the result. They can be "
                "read as half the limit."
            )
            remedy = Remedy(say("Use half the limit"), {"below_limit": "half"})
            self._tell(Notice("limits-as-gaps", text, "warning", remedy=remedy), "below_limit")
        if doubtful := [text for text in gaps if _DOUBTFUL.fullmatch(tidy(text)) and text not in spelling.non_detects]:
            text = say("“{text}” was read as “not determined”, a gap. Does it mean “not detected”?", text=doubtful[0])
            keywords = {"below_limit": "half", "non_detects": [*spelling.non_detects, *doubtful]}
            self._tell(Notice("doubtful-non-detects", text, "warning", remedy=Remedy(say("Not detected"), keywords)))

    def _scored_answers(self) -> Mask:
        odd, scores = self._odd, self._spelling.scores
        answers = {text: scores[plain] for text in odd.spellings if (plain := plain_answer(text)) in scores}
        scored = np.array([text in answers for text in odd.spellings], dtype=bool)[odd.codes]
        if scored.any():
            columns = self._columns[np.unique(odd.slots[scored])]
            text = say(
                "Answers in words were scored ({scores}): {names}.",
                scores=listing(
                    [f"{text} = {answers[text]:g}" for text in sorted(answers, key=answers.__getitem__)], 15
                ),
                names=listing([self._names[index] for index in columns]),
            )
            remedy = Remedy(say("Keep the words"), {"answers": [NO_SCALES]})
            self._tell(Notice("answers-scored", text, "change", Place(columns=columns), remedy))
        return scored


def _read_as_gaps(n: int, where: Text) -> Text:
    return say_n("Read {n} cell as a gap: {where}.", "Read {n} cells as gaps: {where}.", n, where=where)
