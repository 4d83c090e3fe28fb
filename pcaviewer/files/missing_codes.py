"""Numbers such as -999 that stand for “missing”. They are gaps where their column rules them out as values."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.language import Text, listing, say, say_n
from pcaviewer.base.notices import Notice, Place, Remedy, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import Entry
from pcaviewer.engine.data.survey import forget_survey, survey_of
from pcaviewer.engine.data.table import Table, number_as_label

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_CODES = [*_NINES, *(-nines for nines in _NINES), -999.9, -99.9, -98, -88, -77, 77, 88, 97, 98, 997, 998]
_CODES += range(-9, 0)
_HIGHEST_RATING, _FEWEST_VALUES, _MOST_JUDGED = 11, 5, 2000
_FAR, _VERY_FAR = 3, 10


def with_missing_codes(table: Table, fitted: Table | None = None) -> Table:
    """Changes a table that has just been read. New rows are judged by the columns of the `fitted` one."""
    choice = table.plan.given.find_codes
    if not table.values.size or choice is False:
        return table
    certain, doubtful = _coded_cells(table, fitted)
    if not (choice or fitted or table.plan.may_act_on("rows")):
        return _asking(table, doubtful | certain)
    if certain:
        text = say_n(
            "Read {n} cell as a gap, because it holds a code that cannot be a value of its column: {where}.",
            "Read {n} cells as gaps, because they hold codes that cannot be values of their column: {where}.",
            sum(map(len, certain.values())),
            where=_listed(_codes_in(table, certain), table),
        )
        for index, rows in certain.items():
            table.values[rows, table.columns[index].slot] = np.nan
        forget_survey(table.values)
        keep = Remedy(say("Keep them"), {"find_codes": False})
        entry = Entry(
            "cells", Notice("missing-codes", text, "change", Place.of_cells(certain), keep), option="find_codes"
        )
        table = replace(table, plan=table.plan.with_entries(entry))
    return _asking(table, doubtful)


def _coded_cells(table: Table, fitted: Table | None) -> tuple[dict[int, Ints], dict[int, Ints]]:
    """By column: the rows that surely hold a code, and those that may."""
    survey, like = survey_of(table.values), fitted or table
    ends = np.isin(survey.low, _CODES) | np.isin(survey.high, _CODES)
    suspects = [index for index in table.variables if ends[table.columns[index].slot]][:_MOST_JUDGED]
    among_counts = bool(suspects) and _holds_counts(like)
    certain, doubtful = {}, {}
    for index in suspects:
        no_progress(0)
        numbers, usual = table.numbers(index), like.positions.get(table.columns[index].name)
        if usual is not None and like.columns[usual].numbers is not None:
            sure, possible = _judged(numbers, like.numbers(usual), among_counts, bool(fitted))
            certain[index], doubtful[index] = np.flatnonzero(sure), np.flatnonzero(possible & ~sure)
    return _not_empty(certain), _not_empty(doubtful)


def _not_empty(rows: dict[int, Ints]) -> dict[int, Ints]:
    return {index: some for index, some in rows.items() if len(some)}


def _holds_counts(table: Table) -> bool:
    """Where many columns run from 0 into the dozens, a lone 98 in another is merely a large count."""
    survey = survey_of(table.values)
    return bool(((survey.low == 0) & (survey.high > _HIGHEST_RATING) & ~np.isin(survey.high, _CODES)).mean() >= 0.25)


def _judged(numbers: Floats, column: Floats, among_counts: bool, is_settled: bool) -> tuple[Mask, Mask]:
    """Which numbers the column rules out, and which it makes doubtful. A settled column holds no codes itself."""
    known = column[~np.isnan(column)]
    rest = known if is_settled else known[~np.isin(known, _CODES)]
    coded = np.isin(numbers, _CODES)
    if len(rest) < _FEWEST_VALUES or (low := rest.min()) == (high := rest.max()) == 0:
        return coded & False, coded & False
    size = np.abs(numbers) / max(-low, high)
    if low >= 0 and high <= _HIGHEST_RATING and (rest == np.round(rest)).all():
        negatives = np.append(known[(known < 0) & (known > -10)], numbers[(numbers < 0) & (numbers > -10)])
        # -3 to 3 is a scale, and so is one that runs on below 0 without a break.
        two_sided = len(negatives) > 0 and (
            negatives.min() == -high or (low == 0 and np.isin([-1, -2], negatives).all())
        )
        off_scale = coded & ((size > _FAR) | ((numbers < 0) & (not two_sided)))
        adjoins = (numbers == -1) & (low == 0)
        return off_scale & ~adjoins & ((numbers < 0) | (not among_counts)), off_scale & ~(adjoins & (high < 3))
    large = coded & ((numbers <= -77) | (numbers >= 997))
    # Amounts have long tails, which reach 999 now and then, but not twice.
    repeated = np.count_nonzero(large & (numbers > 0)) > 1 or is_settled
    sure = large & (size > np.where((numbers < 0) | repeated, _FAR, _VERY_FAR)) & ((numbers < 0) | (not among_counts))
    below = coded & (numbers <= -7) & (low >= 0) & (numbers < 2 * low - high)
    return sure | (below & large), (coded & (size > _FAR) & ((numbers <= -7) | (numbers >= 999))) | below


def _codes_in(table: Table, cells: dict[int, Ints]) -> dict[int, list[str]]:
    return {
        index: list(map(number_as_label, np.unique(table.numbers(index)[rows]).tolist()))
        for index, rows in cells.items()
    }


def _listed(codes: dict[int, list[str]], table: Table) -> Text:
    return listing([f"{table.columns[index].name} ({', '.join(spelled)})" for index, spelled in codes.items()], 10)


def _asking(table: Table, cells: dict[int, Ints]) -> Table:
    if not cells:
        return table
    codes = _codes_in(table, cells)
    text = say(
        "These values lie far outside the rest of their column: {where}. If they mean “missing”, add them as missing "
        "codes, which then hold in every column.",
        where=_listed(codes, table),
    )
    every = list(dict.fromkeys([*table.plan.given.missing_codes, *(code for some in codes.values() for code in some)]))
    remedy = Remedy(say("Read them as gaps"), {"na": every})
    return table.noting("doubts", Notice("suspect-code", text, "warning", Place.of_cells(cells), remedy))
