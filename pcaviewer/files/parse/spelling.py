"""What one cell says: a number as people write it, a gap, or a word."""

import math
import re
from functools import cached_property
from typing import Literal

from msgspec import Struct

from pcaviewer.engine.data.source import CONVENTIONS, ImportOptions, Mark
from pcaviewer.files.parse.answers import plain_answer, scores_of

Kind = Literal["number", "gap", "below", "word"]


# Not NFKC, which would turn 10² into 102.
_TO_ASCII = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "−–—‐‑―ー"), ord("-"))
    | dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), ord(" "))
    | dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
    | {ord("’"): ord("'")}
)
_GAP = re.compile(
    r"|[-?.*…/x×_:]+|\(\)|#.*[!?]|#n/a|#nv|#{2,}|err:\d+|[-+]?(inf|infinity|∞|nan)|<na>|\\n"
    r"|n\.?[/ ]?[adq]\.?|null|none|nil|missing|not? (available|measured|data)"
    r"|欠[測損]値?|未測定|不明|なし|該当なし",
    re.IGNORECASE,
)
_STATED_LIMIT = re.compile(r"([0-9][0-9.,]*) ?未満")
_NON_DETECT = re.compile(
    r"\(?tr(ace|\.)?\)?|微量|痕跡"
    r"|b[lq][lq]|not? detected|b\.?d\.?l\.?|b?lo[dq]|below (the )?(detection( limit)?|lo[dq])"
    r"|[不未]検出|検出せず|(定量|検出)(下限|限界)(値?未満|以下)",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"\d{4}([-/.]\d\d?){2}([ T].*)?|\d\d?[-/.]\d\d?[-/.]\d{2}(\d\d)?([ T].*)?|\d{4}[-/]\d\d?"
    r"|\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
    r"|\d{4}[- ]?[qh][1-4]|\d{4}年度?|\D{0,2}\d+年\d\d?月(\d\d?日.*)?|\d\d?月\d\d?日"
    r"|(\d\d?[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[- ](\d\d?,? )?\d{2,4}",
    re.IGNORECASE,
)
BRACKETED, DASH, FLAG = re.compile(r"\(.+\)"), re.compile(r"-{1,2}"), re.compile(r"[)\]#]|[bcdefnpruz]{1,2}")
MAGNITUDES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9, "T": 1e12, "千": 1e3, "万": 1e4, "億": 1e8, "兆": 1e12}
_NOT_A_UNIT = re.compile(r"[組群班代期区号番月]|年生|[A-Z]\d+|st|nd|rd|th")


class Cell(Struct, frozen=True, gc=False):
    kind: Kind
    value: float = math.nan
    unit: str = ""


def _number_pattern(mark: Mark) -> re.Pattern[str]:
    point, other = re.escape(mark), re.escape("," if mark == "." else ".")
    whole = rf"[1-9][0-9]{{0,2}}(?:[{other} '][0-9]{{3}})+|[1-9][0-9]?(?:{other}[0-9]{{2}})+{other}[0-9]{{3}}|[0-9]+"
    return re.compile(
        rf"(?P<sign>[-+▲△]?) ?(?P<currency>[$€£¥￥\\]?) ?(?P<late_sign>-?)"
        rf"(?P<digits>(?:{whole})(?:{point}[0-9]*)?|{point}[0-9]+)(?:(?:[eE]|[dD](?=[-+]))(?P<power>[-+]?[0-9]+))?(?P<last_sign>-?)"
        rf" ?(?P<unit>(?:[^\W\d_²³¹]|[%‰°℃℉㎎㎏㎜㎝㎞㎡$€£*†/])[^\s,;]{{0,11}}|[)\]#])?"
    )


_PLAIN = {mark: re.compile(rf"-?[0-9]+(?:[{mark}][0-9]+)?") for mark in ".,"}
_NUMBERS: dict[Mark, re.Pattern[str]] = {".": _number_pattern("."), ",": _number_pattern(",")}


def tidy(text: str) -> str:
    return (text if text.isascii() else text.translate(_TO_ASCII)).strip()


def is_date(text: str) -> bool:
    return _DATE.fullmatch(tidy(text)) is not None


class Spelling(Struct, frozen=True, dict=True):
    """The rules of one file."""

    decimal: Mark = "."
    missing_codes: tuple[str, ...] = ()
    halve_limits: bool = False
    scales: tuple[str, ...] = ()
    non_detects: tuple[str, ...] = ()
    estimates: bool = False
    dash_is_zero: bool = False
    magnitudes: bool = False
    flags: bool = False

    @staticmethod
    def of(options: ImportOptions) -> "Spelling":
        halve = options.below_limit != "missing"
        conventions = (bool(getattr(options, name)) for name in CONVENTIONS)
        return Spelling(
            options.decimal or ".", options.missing_codes, halve, options.answers, options.non_detects, *conventions
        )

    def read(self, text: str) -> Cell:
        if not self.missing_codes and _PLAIN[self.decimal].fullmatch(text):
            return Cell("number", float(text.replace(",", ".")))
        if self.scales and (score := self.scores.get(plain_answer(text))) is not None:
            return Cell("number", score)
        text = tidy(text)
        if text in self._codes:
            return Cell("gap")
        if (limit := self.limit_in(text)) is not None:
            return Cell("below", limit / 2) if self.halve_limits else Cell("gap")
        if self.dash_is_zero and DASH.fullmatch(text):
            return Cell("number", 0.0)
        if _GAP.fullmatch(text) or text[0] in ">≥≧":
            return Cell("gap")
        if text[0] == "(" and text[-1] == ")":
            return self._number(("" if self.estimates else "-") + text[1:-1])
        # Spreadsheets protect digits from conversion as ="12" or '12.
        return self._number(text[2:-1] if text.startswith('="') else text.removeprefix("'"))

    def limit_in(self, text: str) -> float | None:
        """For a tidy cell that says “below the limit”. NaN if it does not say which."""
        if text.startswith(("<", "≤", "≦")) and text.lower() != "<na>":
            return self._number(text.lstrip("<≤≦= ")).value
        if stated := _STATED_LIMIT.fullmatch(text):
            return self._number(stated[1]).value
        return math.nan if _NON_DETECT.fullmatch(text) or text in map(tidy, self.non_detects) else None

    def _number(self, text: str) -> Cell:
        found = _NUMBERS[self.decimal].fullmatch(text)
        if found is None or (found["unit"] and (_DATE.fullmatch(text) or _NOT_A_UNIT.fullmatch(found["unit"]))):
            return Cell("word")
        whole, _, fraction = found["digits"].partition(self.decimal)
        value = float(f"{''.join(filter(str.isdigit, whole))}.{fraction}e{found['power'] or 0}")
        negative = found["sign"] not in "+" or found["late_sign"] or found["last_sign"]
        unit = (found["unit"] or "").rstrip("*†")
        if self.magnitudes and unit in MAGNITUDES:
            value, unit = value * MAGNITUDES[unit], ""
        unit = "" if self.flags and FLAG.fullmatch(unit) else unit
        return Cell("number", -value if negative else value, found["currency"] + unit)

    @cached_property
    def scores(self) -> dict[str, float]:
        return scores_of(self.scales)

    @cached_property
    def _codes(self) -> frozenset[str]:
        return frozenset(map(tidy, self.missing_codes))

    @property
    def missing_numbers(self) -> list[float]:
        """The codes that are numbers: -200 also stands for -200.0."""
        cells = (rules._number(code) for code in self._codes for rules in (self, Spelling()))
        return sorted({cell.value for cell in cells if cell.kind == "number" and not cell.unit})
