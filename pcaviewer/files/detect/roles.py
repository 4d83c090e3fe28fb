"""The role that each column starts with, and the reason wherever it is not analysed."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from pcaviewer.base.arrays import Numbers
from pcaviewer.base.language import listing, mark, say
from pcaviewer.base.notices import Level, Place
from pcaviewer.engine.data.table import MOST_GROUPS, Column, Labels, Role
from pcaviewer.engine.data.times import DATE_NAME, YEAR_NAME
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.simple import SetRoles
from pcaviewer.files.parse.draft import Draft
from pcaviewer.files.parse.spelling import Spelling, is_date

Reason = Literal["counter", "identifier", "date", "other-mark", "text", "label", "group", "code"]

_MOST_LEVELS, _LONGEST_NAME = 200, 40
_EXPLANATIONS: dict[Reason, tuple[Level, str]] = {
    "counter": ("change", mark("Not analysed, because it only numbers the rows: {names}.")),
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
    "label": ("info", mark("Used to label the points: {names}.")),
    "group": ("info", mark("Text with few values, used as groups: {names}.")),
}


def column_roles(draft: Draft) -> Iterator[Finding]:
    table, reasons = draft.table, _reasons(draft)
    label = next((index for index, column in enumerate(table.columns) if column.role == "label"), None)
    if label is None:
        label = _label_among(table.columns, reasons, draft.unnamed_first)
    reasons = {index: "text" if why == "label" and index != label else why for index, why in reasons.items()}
    if label in reasons and reasons[label] == "text":
        reasons[label] = "label"
    for reason, (level, template) in _EXPLANATIONS.items():
        if found := [index for index, why in reasons.items() if why == reason]:
            role: Role = "group" if reason in ("group", "code") else "unused"
            yield Finding(
                "roles",
                f"{reason}-columns",
                say(template, names=listing(table.names(found), 20)),
                SetRoles(
                    {index: "label" if index == label else role for index in found},
                    "key" if reason in ("counter", "identifier") else None,
                ),
                level=level,
                place=Place.of_columns(*found),
            )


def _reasons(draft: Draft) -> dict[int, Reason]:
    """Why each column is no variable. A column that came with a role keeps it."""
    columns, values, unnamed_first = draft.table.columns, draft.table.values, draft.unnamed_first
    if draft.all_measured:
        texts = draft.texts.items()
        return {index: _text_reason(text, draft.spelling) for index, text in texts if columns[index].role == "unused"}
    top = values[:50]
    whole = ((top == np.round(top)) | np.isnan(top)).all(axis=0) & ~np.isnan(top).all(axis=0)
    reasons: dict[int, Reason] = {}
    for index, column in enumerate(columns):
        if column.type == "coordinate":
            continue
        if column.text is not None:
            reasons[index] = _text_reason(column.text, draft.spelling)
        elif column.numbers is not None and whole[column.slot]:
            reason = _integer_reason(column.name, column.numbers, index == 0 and unnamed_first)
            reasons.update({index: reason} if reason else {})
    if (
        0 not in reasons
        and columns[0].type != "coordinate"
        and len(columns) > 2
        and (unnamed_first or vocabulary.FIRST_COLUMN_OF_NAMES.fullmatch(columns[0].name))
    ):
        reasons[0] = "identifier"
    only_categories = len(columns) == len(reasons) and list(reasons.values()).count("group") >= 2
    if len(columns) - len(reasons) < 2 and not only_categories:
        # With so few variables, 1, 2, 3 is the x of a worked example.
        reasons = {
            i: why for i, why in reasons.items() if why != "counter" or vocabulary.IDENTIFIER.search(columns[i].name)
        }
    if unnamed_first and reasons.get(0) in ("group", "text", "date") and not _is_constant(columns[0]):
        reasons[0] = "label"
    return reasons


def _label_among(columns: tuple[Column, ...], reasons: dict[int, Reason], unnamed_first: bool) -> int | None:
    if unnamed_first and reasons.get(0) in ("label", "identifier"):
        return 0
    for wanted in ("label", "identifier", "counter"):
        for index, reason in reasons.items():
            if reason == wanted and not _is_constant(columns[index]):
                named = reasons.get(index + 1) == "label" and _names_what_is_coded(columns[index], columns[index + 1])
                return index + named
    if reasons.get(0) == "text" and columns[0].text is not None and not _is_constant(columns[0]):
        return 0
    return next((index for index, reason in reasons.items() if reason == "date" and _all_differ(columns[index])), None)


def _is_constant(column: Column) -> bool:
    if column.text is not None:
        return len(column.text.levels) == 1 < len(column.text)
    return column.numbers is not None and len(column.numbers) > 1 and bool(np.ptp(column.numbers) == 0)


def _names_what_is_coded(codes: Column, names: Column) -> bool:
    """R13100 beside 東京都: a reader of the figure knows the name."""

    def with_digits(column: Column) -> float:
        return (
            float(np.mean([any(map(str.isdigit, level)) for level in column.text.levels[:200]])) if column.text else 1.0
        )

    short = names.text is not None and max(map(len, names.text.levels[:200])) <= _LONGEST_NAME
    coded = bool(vocabulary.CODE.fullmatch(codes.name)) or with_digits(codes) > 0.8
    return short and coded and with_digits(names) < 0.2 and not vocabulary.SAMPLE_HEADING.fullmatch(codes.name)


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
    if count > 1 and (3 * count <= 2 * n if count <= MOST_GROUPS else 3 * count <= min(n, 3 * _MOST_LEVELS)):
        return "group"
    if all(map(str.isdigit, levels)):
        return "identifier"
    return "label" if count >= 0.9 * n else "text"


def _integer_reason(name: str, numbers: Numbers, unnamed_first: bool) -> Reason | None:
    known = numbers[:5000][~np.isnan(numbers[:5000])]
    named = bool(
        vocabulary.IDENTIFIER.search(name)
        or (vocabulary.COUNTER_IF_ORDERED.fullmatch(name) and (np.diff(known) > 0).all())
    )
    if vocabulary.GROUP.fullmatch(name) and len(np.unique(known)) <= min(MOST_GROUPS, len(known) / 2):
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
