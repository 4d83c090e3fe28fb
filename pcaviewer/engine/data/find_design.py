"""Finding the subject, the batch and the time of a table. A name is a hint, and the values must agree with it."""

import re
from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.records import replace
from pcaviewer.engine.data.design_columns import (
    DesignColumns,
    Part,
    subject_codes,
    time_values,
    without_replicate_suffix,
)
from pcaviewer.engine.data.memory import has_memory, series_of
from pcaviewer.engine.data.table import Labels, Table

_SUBJECT = re.compile(
    r"(.*[\W_])?(subj(ect)?|patient|participant|respondent|volunteer|donor|person|individual|child|athlete|animal|mouse"
    r"|rat|cow|chick|judge|juge|panell?ist|assessor|taster|rater|sujet|proband)s?([\W_]?(id|no|nr|num|number|code|name))?"
    r"|(被験者|被検者|患者|参加者|回答者|対象者|個体|マウス|ラット|評価者|パネル|パネリスト)(名|番号|id|ｉｄ|no\.?)?",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|(sample|specimen)([\W_]?(id|no|name|number))?)|.*[a-z](ID|Id)|(試料|検体|サンプル)(名|番号|ID)?"
)
_CLASS = re.compile(
    r"class|group|cluster|species|variety|cultivar|genotype|treatment|condition|categor|type|region|product|visit|time",
    re.IGNORECASE,
)
BATCH_NAME = re.compile(
    r"(.*[\W_])?(batch|plate|lane|run|lot)([\W_]?(id|no|nr|num|number|code|name|\d))?|.*(バッチ|ロット|プレート)(名|番号)?",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"(time(stamp)?|date|year|quarter|month|week|day|hour|minute|second)s?( ?[(\[].*|[_.](s|sec|min|h|d))?"
    r"|時刻|時間|経過時間.*|年|年度|月|週|日",
    re.IGNORECASE,
)
_CALENDAR = re.compile(r"date|year|quarter|month|day|年|年度|月|日", re.IGNORECASE)
FEWEST_SUBJECTS, FEWEST_UNNAMED_SUBJECTS = 3, 6
FEWEST_TIMES = 12
"""Fewer are visits or seasons, and say too little of how one time depends on the last."""
_MOST_REPLICATES = 6
_MOSTLY = 0.9
_LEADING, _MOST_CLOCKS = 3, 4
_MOST_CANDIDATES, _JUDGED_ROWS, _JUDGED_VARIABLES = 60, 2000, 200


def find_design(table: Table, variables: Sequence[int], given: Mapping[Part, int | None]) -> DesignColumns:
    """The parts that are `given` are not looked for, and no column plays two. Weights are never guessed."""
    declared = (index for index, column in enumerate(table.columns) if column.type == "weight")
    weights = given.get("weights", next((index for index in declared if index not in variables), None))
    return replace(_find_dependence(table, variables, {**given, "weights": weights}), weights=weights)


def _find_dependence(table: Table, variables: Sequence[int], given: Mapping[Part, int | None]) -> DesignColumns:
    taken = {*variables, *given.values()}
    others = [index for index in range(len(table.columns)) if index not in taken][:_MOST_CANDIDATES]
    batch = given["batch"] if "batch" in given else _batch_among(table, others)
    others = [index for index in others if index != batch]
    # Further on, a variable named “time” is more likely a result that the rows were sorted by.
    calendar = [j for j in variables[_LEADING:_MOST_CANDIDATES] if _CALENDAR.fullmatch(table.columns[j].name)]
    clocks = [index for index in (*others, *variables[:_LEADING], *calendar) if _tells_time(table, index)]
    if "time" in given:
        clocks = [] if given["time"] is None else [given["time"]]
    others += [index for index in variables[:_LEADING] if index not in given.values() and _numbers_runs(table, index)]
    others = [index for index in others if index not in clocks and table.columns[index].type != "date"]
    if "subject" in given:
        subject = given["subject"]
    elif (subject := _subject_among(table, others)) is None:
        subject = _series_among(table, others, clocks)
    if "time" in given:
        return DesignColumns(subject, batch, given["time"])
    series = np.zeros(table.n_rows, dtype=np.intp) if subject is None or not clocks else subject_codes(table, subject)
    found = DesignColumns(subject, batch, _time_among(table, clocks, series))
    measured = [index for index in variables if index not in (subject, *clocks)]
    return found if found.time is None or _rows_remember(table, measured, found) else DesignColumns(subject, batch)


def _rows_remember(table: Table, measured: Sequence[int], columns: DesignColumns) -> bool:
    """Answers to a survey are sorted by their dates too, and are none the less independent."""
    rows = table.every_row[:_JUDGED_ROWS]
    design = columns.design(table, rows)
    if not measured or design.time is None:
        return False
    values = table.matrix(measured[:: len(measured) // _JUDGED_VARIABLES + 1]).take(rows)
    known = np.isfinite(values)
    with np.errstate(all="ignore"):
        values = np.where(known, values, np.where(known, values, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1))
        return has_memory(values, series_of(design))


def _count(codes: Ints) -> int:
    return len(np.unique(codes))


def _batch_among(table: Table, columns: list[int]) -> int | None:
    named = (index for index in columns if BATCH_NAME.fullmatch(table.columns[index].name))
    return next((index for index in named if 2 <= len(table.labels(index).levels) <= table.n_rows / 2), None)


def _tells_time(table: Table, index: int) -> bool:
    column = table.columns[index]
    return column.type == "date" or (column.numbers is not None and bool(_TIME.fullmatch(column.name)))


def _numbers_runs(table: Table, index: int) -> bool:
    """Whether a variable could be an ID: whole numbers, each of which has one unbroken run of rows."""
    first = table.matrix([index]).take(table.every_row[:_JUDGED_ROWS])[:, 0]
    runs = np.count_nonzero(np.diff(first)) + 1
    return bool((first % 1 == 0).all() and FEWEST_UNNAMED_SUBJECTS <= runs == len(np.unique(first)) <= len(first) / 2)


def _subject_among(table: Table, columns: list[int]) -> int | None:
    """By its name first. Where there are samples within patients, the patients are what is independent."""
    found = []
    for index in columns:
        column = table.columns[index]
        is_named = bool(_SUBJECT.fullmatch(column.name))
        is_identifier = _IDENTIFIER.fullmatch(column.name) and not _CLASS.search(column.name)
        if not (is_named or is_identifier or column.role == "label"):
            continue
        if len(table.labels(index).levels) == table.n_rows:
            holds = _marks_replicates(table, index, columns)
        else:
            fewest = FEWEST_SUBJECTS if is_named else FEWEST_UNNAMED_SUBJECTS
            holds = bool(is_named or is_identifier) and (
                fewest <= _count(subject_codes(table, index)) <= _MOSTLY * table.n_rows
            )
        if holds:
            found.append((not is_named, index))
    return min(found)[1] if found else None


def _marks_replicates(table: Table, index: int, columns: list[int]) -> bool:
    """As M01_1 and M01_2 do. The stems of control_1 and treated_1 are groups: they are few, or a column has them."""
    first = table.labels(index).levels[:1000]
    if len(first) < table.n_rows and _count(without_replicate_suffix(Labels.of(first)).codes) > _MOSTLY * len(first):
        return False  # Spares a long table the search.
    stems = subject_codes(table, index)
    count = _count(stems)
    if not max(FEWEST_UNNAMED_SUBJECTS, table.n_rows / _MOST_REPLICATES) <= count <= 0.6 * table.n_rows:
        return False
    groups = (table.labels(other) for other in columns if table.columns[other].role == "group")
    return not any(len(group.levels) == count == _count(stems * count + group.codes) for group in groups)


def _series_among(table: Table, columns: list[int], clocks: list[int]) -> int | None:
    """A column, such as the country, each of whose values has its own run through the same times."""
    for clock in clocks:
        times, ranks = np.unique(time_values(table, clock), return_inverse=True)
        if not 2 <= len(times) <= table.n_rows / 2:
            continue
        for index in columns:
            codes = table.labels(index).codes.astype(np.intp)
            count = _count(codes)
            enough = count >= FEWEST_UNNAMED_SUBJECTS and not _CLASS.search(table.columns[index].name)
            if (
                (enough or len(times) >= FEWEST_TIMES)
                and count * len(times) <= 2 * table.n_rows
                and _count(codes * len(times) + ranks) == table.n_rows
            ):
                return index
    return None


def _time_among(table: Table, clocks: list[int], series: Ints) -> int | None:
    """A year whose rows are put in order by a month will do, since rows of one time keep their order."""
    times = {index: time_values(table, index) for index in clocks[:_MOST_CLOCKS]}
    for index, values in times.items():
        if _runs_one_way(values, series):
            return index
    for coarse, fine in permutations(times, 2):
        both = times[coarse] + times[fine] / (np.ptp(times[fine]) + 1)
        if both[-1] > both[0] and np.ptp(times[coarse]) and _runs_one_way(both, series):
            return coarse
    return None


def _runs_one_way(times: Floats, series: Ints) -> bool:
    """Within each series, with nearly every row at a time of its own. A sorted column of three years does not."""
    order = np.argsort(series, kind="stable")
    steps = np.diff(times[order])[np.diff(series[order]) == 0]
    if len(steps) < (FEWEST_TIMES - 1) * _count(series):
        return False
    return any((way >= 0).mean() >= 0.98 and (way > 0).mean() >= _MOSTLY for way in (steps, -steps))
