"""Columns of dates and times, as seconds since 1970. A time of day alone lies in the first day."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Strings
from pcaviewer.engine.data.table import Column, Table

DAY = 86_400.0
YEAR_NAME = re.compile(r"year|yr|jahr|année|年|年度|西暦", re.IGNORECASE)
DATE_NAME = re.compile(r"(.*[\W_])?(date|datum|datetime|timestamp)([\W_].*)?|.*(日付|日時|年月日)", re.IGNORECASE)

Order = Literal["day first", "month first"]
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925}
_CLOCK = re.compile(
    r"[ T]*(\d\d?)[:時](\d\d?)(?:[:分](\d\d?(?:\.\d+)?)?秒?)? ?([ap]m)? ?(?:Z|UTC|([-+]\d\d):?(\d\d)?)?$", re.IGNORECASE
)
_YEAR_FIRST = re.compile(
    r"(?:(\d{4})|(令和|平成|昭和|[RHS])(\d\d?|元))(?:年度?|[-/.年](\d\d?)(?:月|[-/.月](\d\d?)日?)?)(?: ?\(.\))?"
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)")
_QUARTER = re.compile(r"(\d{4})[- ]?([qh])([1-4])", re.IGNORECASE)
_WORDED = re.compile(r"(?:(\d\d?)[- ])?([a-z]{3})[a-z]*\.?[- ](?:(\d\d?),? )?(\d{4}|\d\d)", re.IGNORECASE)
_JUDGED, _MOSTLY = 40, 0.8
_EXCEL_1970 = 25_569


class Times(Struct, frozen=True, eq=False):
    seconds: Floats
    assumed: Order | None = None
    """Where nothing in the column says whether 01/02 is in January."""


def _year(digits: str) -> int:
    return int(digits) if len(digits) > 2 else 1900 + int(digits) + 100 * (int(digits) < 69)


def _day_in(text: str, order: Order) -> tuple[int, int, int]:
    if found := _YEAR_FIRST.fullmatch(text):
        return (
            int(found[1] or _ERAS[found[2]] + int(found[3].replace("元", "1"))),
            int(found[4] or 1),
            int(found[5] or 1),
        )
    if found := _YEAR_LAST.fullmatch(text):
        month, day = (found[2], found[1]) if order == "day first" else (found[1], found[2])
        return _year(found[3]), int(month), int(day)
    if found := _QUARTER.fullmatch(text):
        return int(found[1]), 1 + (int(found[3]) - 1) * (3 if found[2] in "qQ" else 6), 1
    if found := _WORDED.fullmatch(text):
        return _year(found[4]), _MONTHS.index(found[2].lower()) + 1, int(found[1] or found[3] or 1)
    raise ValueError(text)


def seconds_in(text: str, order: Order = "day first") -> float:
    """NaN for anything else. Times keep the clock that they were written by."""
    text, clock = unicodedata.normalize("NFKC", text).strip(), 0.0
    if found := _CLOCK.search(text):
        hours = int(found[1]) % 12 + 12 * (found[4].lower() == "pm") if found[4] else int(found[1])
        text, clock = text[: found.start()], 3600 * hours + 60 * int(found[2]) + float(found[3] or 0)
    try:
        return clock + (0.0 if found and not text else datetime(*_day_in(text, order), tzinfo=UTC).timestamp())
    except ValueError:
        return np.nan


def _of_text(levels: Strings) -> Times:
    if re.fullmatch(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?", levels[len(levels) // 2]):
        with suppress(ValueError):
            stamps = np.array(levels.tolist(), dtype="datetime64[ms]")
            return Times(np.where(np.isnat(stamps), np.nan, stamps.astype(np.int64) / 1000))
    by_day = np.array([seconds_in(level) for level in levels])
    if not (sample := next((level for level in levels if _YEAR_LAST.match(level)), "")):
        return Times(by_day)
    by_month = np.array([seconds_in(level, "month first") for level in levels])
    if (gaps := int(np.isnan(by_day).sum() - np.isnan(by_month).sum())) or "." in sample[:6]:
        return Times(by_month if gaps > 0 else by_day)
    # Read rightly, a series moves in small steps.
    day_steps, month_steps = (np.nansum(np.abs(np.diff(reading))) for reading in (by_day, by_month))
    return Times(by_month, "month first") if month_steps < day_steps else Times(by_day, "day first")


def _of_numbers(name: str, numbers: Floats) -> Floats | None:
    known = numbers[~np.isnan(numbers)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    if (YEAR_NAME.fullmatch(name) and 1500 <= low <= high <= 2200) or 19e6 < low <= high < 21e6:
        days, codes = np.unique(
            np.nan_to_num(numbers if low > 19e6 else numbers * 10_000 + 101).astype(int), return_inverse=True
        )
        seconds = np.array([seconds_in(f"{day // 10_000}-{day // 100 % 100}-{day % 100}") for day in days.tolist()])[
            codes
        ]
        return seconds if np.count_nonzero(~np.isnan(seconds)) == len(known) else None
    if DATE_NAME.fullmatch(name) and low > 20_000:
        return (numbers - _EXCEL_1970) * DAY if high < 100_000 else numbers if 1e8 < low <= high < 5e9 else None
    return None


def is_dated(column: Column) -> bool:
    """By its first cells, so quickly."""
    if column.numbers is not None and _of_numbers(column.name, column.numbers[:_JUDGED].astype(np.float64)) is not None:
        return True
    cells = [] if column.text is None else [level for level in column.text.levels[:_JUDGED] if level]
    read = sum(not np.isnan([seconds_in(cell), seconds_in(cell, "month first")]).all() for cell in cells)
    return read > 1 and read >= _MOSTLY * len(cells)


_KNOWN: WeakKeyDictionary[Column, Times] = WeakKeyDictionary()


def times_of(table: Table, index: int) -> Times:
    """Of a column that `is_dated`."""
    column = table.columns[index]
    if column not in _KNOWN:
        seconds = None if column.numbers is None else _of_numbers(column.name, table.numbers(index))
        if seconds is None:
            labels = table.labels(index)
            read = _of_text(labels.levels)
            _KNOWN[column] = Times(read.seconds[labels.codes], read.assumed)
        else:
            _KNOWN[column] = Times(seconds)
    return _KNOWN[column]
