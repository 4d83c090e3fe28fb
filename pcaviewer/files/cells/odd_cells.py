"""Settling the cells that are not plain numbers, and giving an account of each."""

import re
from collections.abc import Callable

import numpy as np

from pcaviewer.base.arrays import Ints, Mask
from pcaviewer.base.language import Text, listing, say, say_n, shorten
from pcaviewer.base.notices import Level, Notice, Place, Remedy, no_progress
from pcaviewer.engine.data.dataset import MOST_MARKED_CELLS
from pcaviewer.engine.data.survey import forget_survey, survey_of
from pcaviewer.engine.data.table import number_as_label
from pcaviewer.files.cells.answers import NO_SCALES, plain_answer
from pcaviewer.files.cells.collect import Collected
from pcaviewer.files.cells.kinds import foreign_units
from pcaviewer.files.cells.spelling import Spelling, tidy

_ERROR = re.compile(r"#.*[!?]|#n/a|#nv|err:\d+", re.IGNORECASE)
_DOUBTFUL = re.compile(r"n\.?[/ ]?[dq]\.?", re.IGNORECASE)
_SHOWN_COLUMNS, _SHOWN_SPELLINGS = 10, 4


class CellReport:
    """Turns what cannot be trusted into gaps, in place. `columns[slot]` is the table's column for each slot."""

    def __init__(self, collected: Collected, columns: Ints, names: list[str], spelling: Spelling) -> None:
        self._collected, self._columns, self._names = collected, columns, names
        self._spelling = spelling
        self.notices: list[Notice] = []
        values = collected.values
        if values.size:
            survey = survey_of(values)
            self._plain_gaps(np.flatnonzero(survey.column_gaps))
            self._spelled_cells()
            infinite = np.flatnonzero((survey.low == -np.inf) | (survey.high == np.inf))
            self._numbers_that_are_gaps(spelling.missing_numbers, infinite)

    def _make_gaps(self, rows: Ints, slots: Ints) -> None:
        if len(rows):
            self._collected.values[rows, slots] = np.nan
            forget_survey(self._collected.values)

    def _add(
        self,
        code: str,
        level: Level,
        rows: Ints,
        slots: Ints,
        explain: Callable[[int, Text], Text],
        spelled: Callable[[Mask], list[str]] | None = None,
    ) -> None:
        if not len(rows):
            return
        distinct, counts = np.unique(slots, return_counts=True)
        parts = []
        for slot, count in zip(distinct[:_SHOWN_COLUMNS].tolist(), counts.tolist(), strict=False):
            name = self._names[self._columns[slot]]
            examples = [f"“{shorten(text, 24)}”" for text in spelled(slots == slot)] if spelled else []
            parts.append(f"{name} ({count:,}: {', '.join(examples)})" if examples else f"{name} ({count:,})")
        text = explain(len(rows), listing(parts, _SHOWN_COLUMNS, len(distinct)))
        self.notices.append(Notice(code, text, level, Place(rows, self._columns[slots])))

    def _add_odd(
        self,
        code: str,
        level: Level,
        which: Mask,
        explain: Callable[[int, Text], Text],
        examples: int = _SHOWN_SPELLINGS,
    ) -> None:
        odd = self._collected.odd.where(which)
        self._add(
            code,
            level,
            odd.rows,
            odd.slots,
            explain,
            lambda own: list(odd.spellings[np.unique(odd.codes[own])[:examples]]),
        )

    def _plain_gaps(self, slots: Ints) -> None:
        values, odd = self._collected.values, self._collected.odd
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
        self.notices.append(Notice("gaps", text, "info", Place(*cells) if cells else Place(columns=columns)))

    def _spelled_cells(self) -> None:
        values, odd = self._collected.values, self._collected.odd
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
        numbers &= ~self._scored_answers()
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

    def _non_detects_as_gaps(self) -> None:
        odd, spelling = self._collected.odd, self._spelling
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
            self.notices.append(Notice("limits-as-gaps", text, "warning", remedy=remedy))
        if doubtful := [text for text in gaps if _DOUBTFUL.fullmatch(tidy(text)) and text not in spelling.non_detects]:
            text = say("“{text}” was read as “not determined”, a gap. Does it mean “not detected”?", text=doubtful[0])
            keywords = {"below_limit": "half", "non_detects": [*spelling.non_detects, *doubtful]}
            self.notices.append(
                Notice("doubtful-non-detects", text, "warning", remedy=Remedy(say("Not detected"), keywords))
            )

    def _scored_answers(self) -> Mask:
        odd, scores = self._collected.odd, self._spelling.scores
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
            self.notices.append(Notice("answers-scored", text, "change", Place(columns=columns), remedy))
        return scored

    def _numbers_that_are_gaps(self, codes: list[float], infinite: Ints) -> None:
        values = self._collected.values
        slots = range(values.shape[1]) if codes else infinite.tolist()
        found = []
        for slot in slots:
            no_progress(0)
            found.append(np.flatnonzero(np.isin(values[:, slot], codes) | np.isinf(values[:, slot])))
        if found:
            rows, own_slots = np.concatenate(found), np.repeat(np.array(slots), [len(part) for part in found])
            was = values[rows, own_slots]
            self._make_gaps(rows, own_slots)
            self._add(
                "gap-codes",
                "change",
                rows,
                own_slots,
                _read_as_gaps,
                lambda own: [number_as_label(value) for value in np.unique(was[own]).tolist()],
            )


def _read_as_gaps(n: int, where: Text) -> Text:
    return say_n("Read {n} cell as a gap: {where}.", "Read {n} cells as gaps: {where}.", n, where=where)
