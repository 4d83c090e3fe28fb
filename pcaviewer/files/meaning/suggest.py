"""The role that each column starts with, and the reason wherever it is not analysed."""

import re
from typing import Literal

import numpy as np

from pcaviewer.base.arrays import Numbers
from pcaviewer.base.language import listing, mark, say
from pcaviewer.base.notices import Level, Notice, Place
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Column, Labels, Role
from pcaviewer.engine.data.times import DATE_NAME, YEAR_NAME
from pcaviewer.files.cells.spelling import Spelling, is_date

Reason = Literal["counter", "identifier", "date", "other-mark", "text", "label", "group", "code"]

MOST_GROUPS = 24
# Capitals are matched apart, since NO is a gas and "acid" or "lipid" no identifier.
_IDENTIFIER = re.compile(
    r"(^|[\W_])((?i:id|code|serial|barcode|zip)|[Nn][or]\.?|NR|#)$|^(?i:id)[\W_]|[a-z](ID|Id|No)$"
    r"|^(?i:index|idx|unnamed: [\d.]+)$"
    r"|^(?i:(sample|subject|patient|participant|respondent|user)[ _]?(id|no|name|number|num)?)$"
    r"|(番号|コード|ＩＤ|№|[^\x00-\x7f]ID)$"
)
_COUNTS_IF_ORDERED = re.compile(r"(row|obs|run|case|n|plot|trial)([ _]?(number|num))?", re.IGNORECASE)
_GROUP_CODE = re.compile(r"label|class|group|cluster|target|species|cultivar|batch|群|グループ|クラス", re.IGNORECASE)

_EXPLANATIONS: dict[Reason, tuple[Level, str]] = {
    "counter": ("change", mark("Not analysed, because it only counts the rows: {names}.")),
    "identifier": ("change", mark("Not analysed, because it is an identifier: {names}.")),
    "date": ("change", mark("Not analysed, because it holds dates or times: {names}.")),
    "other-mark": (
        "warning",
        mark(
            "Not analysed, because its decimal mark differs from the rest of the file: {names}. Use one mark "
            "throughout."
        ),
    ),
    "text": ("change", mark("Not analysed, because it holds text: {names}.")),
    "code": ("change", mark("Not analysed, because its name and its few values mark it as groups: {names}.")),
    "label": ("info", mark("Labels the points: {names}.")),
    "group": ("info", mark("Text with few values, used as groups: {names}.")),
}


def is_identifier(name: str) -> bool:
    return _IDENTIFIER.search(name) is not None


def with_roles(
    columns: list[Column], values: Numbers, unnamed_first: bool, spelling: Spelling
) -> tuple[list[Column], list[Notice]]:
    top = values[:50]
    whole = ((top == np.round(top)) | np.isnan(top)).all(axis=0) & ~np.isnan(top).all(axis=0)
    reasons: dict[int, Reason] = {}
    for index, column in enumerate(columns):
        if column.text is not None:
            reasons[index] = _text_reason(column.text, spelling)
        elif column.numbers is not None and whole[column.slot]:
            reason = _integer_reason(column.name, column.numbers, index == 0 and unnamed_first)
            reasons.update({index: reason} if reason else {})
    if 0 not in reasons and len(columns) > 2 and (unnamed_first or columns[0].name.casefold() in ("sample", "id")):
        reasons[0] = "identifier"
    if len(columns) - len(reasons) < 2:
        # With so few variables, 1, 2, 3 is the x of a worked example.
        reasons = {i: why for i, why in reasons.items() if why != "counter" or _IDENTIFIER.search(columns[i].name)}
    if unnamed_first and reasons.get(0) in ("group", "text", "date"):
        reasons[0] = "label"
    label = _label_among(columns, reasons, unnamed_first)
    reasons = {i: "text" if why == "label" and i != label else why for i, why in reasons.items()}
    if label is not None and reasons[label] == "text":
        reasons[label] = "label"
    columns = list(columns)
    for index, reason in reasons.items():
        role: Role = "label" if index == label else "group" if reason in ("group", "code") else "unused"
        columns[index] = replace(columns[index], role=role)
    notices = []
    for reason, (level, template) in _EXPLANATIONS.items():
        if found := [index for index, own in reasons.items() if own == reason]:
            text = say(template, names=listing([columns[index].name for index in found], 20))
            notices.append(Notice(f"{reason}-columns", text, level, Place.of_columns(*found)))
    return columns, notices


def _label_among(columns: list[Column], reasons: dict[int, Reason], unnamed_first: bool) -> int | None:
    if unnamed_first and reasons.get(0) in ("label", "identifier"):
        return 0
    for wanted in ("label", "identifier", "counter"):
        for index, reason in reasons.items():
            if reason == wanted:
                return index
    if reasons.get(0) == "text" and columns[0].text is not None:
        return 0
    return next((index for index, reason in reasons.items() if reason == "date" and _all_differ(columns[index])), None)


def _all_differ(column: Column) -> bool:
    if column.text is not None:
        return len(column.text.levels) == len(column.text)
    return column.numbers is not None and len(np.unique(column.numbers)) == len(column.numbers)


def _text_reason(labels: Labels, spelling: Spelling) -> Reason:
    levels = [level for level in labels.levels[:200] if level]
    if levels and sum(map(is_date, levels)) >= 0.8 * len(levels):
        return "date"
    other = Spelling("," if spelling.decimal == "." else ".")
    only_other = sum(other.read(level).kind == "number" != spelling.read(level).kind for level in levels)
    if 2 * only_other > len(levels):
        return "other-mark"
    count, n = len(labels.levels), len(labels)
    if 1 < count <= MOST_GROUPS and 3 * count <= 2 * n:
        return "group"
    if all(map(str.isdigit, levels)):
        return "identifier"
    return "label" if count >= 0.9 * n else "text"


def _integer_reason(name: str, numbers: Numbers, unnamed_first: bool) -> Reason | None:
    known = numbers[:5000][~np.isnan(numbers[:5000])]
    named = bool(_IDENTIFIER.search(name) or (_COUNTS_IF_ORDERED.fullmatch(name) and (np.diff(known) > 0).all()))
    if _GROUP_CODE.fullmatch(name) and len(np.unique(known)) <= min(MOST_GROUPS, len(known) / 2):
        return "code"
    if YEAR_NAME.fullmatch(name) and ((known >= 1500) & (known <= 2200)).all():
        return "date"
    if DATE_NAME.fullmatch(name) and known.min() > 20_000:
        return "date"
    counts = bool((np.diff(known) == 1).all())
    if counts and (named or unnamed_first or len(known) >= (8 if known[0] in (0, 1) else 20)):
        return "counter"
    if named or (unnamed_first and len(np.unique(known)) == len(known)):
        return "identifier"
    month, day = known // 100 % 100, known % 100
    dated = (known > 19e6) & (known < 21e6) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    return "date" if len(known) >= 5 and dated.all() else None
