import pytest

from pcaviewer.files.parse.decimal_mark import choose_decimal
from pcaviewer.files.parse.spelling import Cell, Spelling, is_date


@pytest.mark.parametrize(
    ("text", "mark", "value", "unit"),
    [
        ("1,234.5", ".", 1234.5, ""),
        ("1.234,5", ",", 1234.5, ""),
        ("1\u202f234,5", ",", 1234.5, ""),
        ("1'234.5", ".", 1234.5, ""),
        ("１２．５", ".", 12.5, ""),
        ("−3.5", ".", -3.5, ""),
        ("▲3.5", ".", -3.5, ""),
        ("(3.5)", ".", -3.5, ""),
        (" 1.5D+02 ", ".", 150, ""),
        ("12.5 %", ".", 12.5, "%"),
        ("7 mg/L", ".", 7, "mg/L"),
        ("¥1,200", ".", 1200, "¥"),
    ],
)
def test_numbers_as_people_write_them(text, mark, value, unit):
    assert Spelling(mark).read(text) == Cell("number", value, unit)


@pytest.mark.parametrize("text", ["NA", "?", "-", "n.d.", "#DIV/0!", "#N/A", "inf", "<LOD", "<5", ">100", "不検出"])
def test_gaps(text):
    assert Spelling().read(text).kind == "gap"


@pytest.mark.parametrize("text", ["S01", "1,5", "1.2.3", "5-10", "10²", "2026-01-05", "12:30", "0x10 0"])
def test_words_are_never_numbers(text):
    assert Spelling().read(text).kind == "word"


def test_only_values_below_a_limit_are_halved():
    halving = Spelling(halve_limits=True)
    assert (halving.read("< 5").value, halving.read("<LOD").kind, halving.read(">5").kind) == (2.5, "below", "gap")


@pytest.mark.parametrize(
    ("cells", "delimiter", "expected"),
    [
        (["1,234", "0,5"], ";", (",", None)),
        (["1,234", "2.5"], "\t", (".", None)),
        (["1,234", "5,678"], ";", (",", "1,234")),
        (["1,234", "950"], "\t", (".", "1,234")),
        (["1.234", "5.678"], ",", (None, None)),
    ],
)
def test_the_decimal_mark_and_any_doubt_about_it(cells, delimiter, expected):
    assert choose_decimal([cells], delimiter) == expected


def test_dates():
    assert all(map(is_date, ["2026-01-05", "05.01.2026", "2026年1月5日", "5 Jan 2026", "12:30"]))
    assert not any(map(is_date, ["1.5", "north", "S01"]))
