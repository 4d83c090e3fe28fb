import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from support import lab_frame, said, table_of, variables_of

from pcaviewer.base.notices import InputError

FRAME = lab_frame()
NUMBERS = FRAME.iloc[:, 2:]
HEADER, *ROWS = FRAME.to_csv(index=False).splitlines()
SUMS = ",".join(f"{value:.2f}" for value in NUMBERS.sum())


def text_of(*lines):
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["Analyser 300", "Run: 4 March, method 7", "", HEADER, *ROWS], "title-lines"),
        (["Operator,K,,,,", "Points,30,,,,", ",,,,,", HEADER, *ROWS], "title-lines"),
        (["sep=,", HEADER, *ROWS], "title-lines"),
        (["T1,T2,C1,C2,C3,C4", HEADER, *ROWS], "header-rows"),
        ([",,Chemistry,,Probe,", HEADER, *ROWS], "header-rows"),
        ([HEADER, ",,mg/L,-,uS/cm,mV", *ROWS], "units-row"),
        ([HEADER, "-,-,-,-,-,-", *ROWS], "units-row"),
        ([line + ",," for line in (HEADER, *ROWS)], "blank-columns"),
        ([HEADER, *(row + "," for row in ROWS)], "blank-columns"),
        ([HEADER, *ROWS[:9], "", ",,,,,", *ROWS[9:]], "blank-lines"),
        ([HEADER, *ROWS[:9], HEADER, *ROWS[9:]], "note-lines"),
        ([HEADER, *ROWS, "", "Not corrected, for blanks, drift, or, anything, else, at all"], "note-lines"),
        ([HEADER, *ROWS, "合計,," + SUMS], "totals"),
        ([HEADER, *ROWS, ",," + SUMS], "totals"),
        ([HEADER, *ROWS, "Mean,,1,2,3,4", "SD,,1,2,3,4", "Max,,1,2,3,4"], "totals"),
    ],
)
def test_what_surrounds_a_table_is_skipped_and_reported(lines, code):
    table = table_of(text_of(*lines))
    assert_frame_equal(variables_of(table), NUMBERS)
    assert said(table, code)


def test_a_last_sample_called_max_stays_and_totals_can_be_kept():
    assert table_of(text_of(HEADER, *ROWS, "Max,north,1,2,3,4")).n_rows == 31
    assert table_of(text_of(HEADER, *ROWS, "Total,," + SUMS), keep_totals=True).n_rows == 31


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (NUMBERS.to_csv(index=False, header=False), ["V1", "V2", "V3", "V4"]),
        (NUMBERS.to_string(index=False, header=False), ["V1", "V2", "V3", "V4"]),
        (NUMBERS.add_suffix(" x").to_string(index=False, col_space=18), [f"{name} x" for name in NUMBERS]),
        (NUMBERS.set_axis(range(4), axis=1).to_csv(), ["0", "1", "2", "3"]),
        (NUMBERS.set_axis([400, 402.5, 405, 407.5], axis=1).to_csv(index=False), ["400.0", "402.5", "405.0", "407.5"]),
        (NUMBERS.set_axis(FRAME["sample"]).to_csv(sep=" ", index_label=False), list(NUMBERS)),
        (NUMBERS.set_axis(["a", "b", "a", "a (2)"], axis=1).to_csv(index=False), ["a", "b", "a (3)", "a (2)"]),
        (
            "Spring,,Autumn,\npH,N,pH,N\n" + NUMBERS.to_csv(index=False, header=False),
            ["Spring pH", "Spring N", "Autumn pH", "Autumn N"],
        ),
    ],
)
def test_headers(text, names):
    assert_frame_equal(variables_of(table_of(text)), NUMBERS.set_axis(names, axis=1))


def test_the_user_can_overrule_the_layout():
    text = "junk,1,2\n7,3,9\n1.5,2.5,1\n2.5,1.5,8\n4,4,4\n"
    assert [own.name for own in table_of(text, skip_rows=1, header_rows=1).columns] == ["7", "3", "9"]
    assert table_of(text, skip_rows=1, header_rows=0).n_rows == 4


def test_samples_in_columns_are_suggested_and_transposed():
    text = "A title\n" + FRAME.set_index("sample").T.to_csv()
    assert said(table_of(text), "transpose-suggested")
    assert not said(table_of(text_of(HEADER, *ROWS)), "transpose-suggested")
    table = table_of(text, transpose=True)
    assert_frame_equal(variables_of(table), NUMBERS)
    assert [own.role for own in table.columns[:2]] == ["label", "group"]


@pytest.mark.parametrize("spelling", ["<LOD", "n.d.", "inf", "broken", "7 kg 2"])
def test_a_bad_cell_is_a_gap_with_its_place_and_spelling(spelling):
    frame = FRAME.astype(object)
    frame.loc[4, "pH"] = spelling
    table = table_of(frame.to_csv(index=False), below_limit="missing")
    assert np.flatnonzero(variables_of(table).pH.isna()).tolist() == [4]
    notice = next(own for own in table.notices if spelling in own.message)
    assert (notice.place.rows.tolist(), notice.place.columns.tolist()) == ([4], [3])


def test_missing_codes_match_by_value_and_placeholders_are_pointed_out():
    frame = FRAME.copy()
    frame.loc[2, "pH"] = -999
    assert "-999" in said(table_of(frame.to_csv(index=False)), "missing-codes")
    assert np.isnan(variables_of(table_of(frame.to_csv(index=False), missing_codes=("-999",))).pH[2])


def test_a_different_unit_is_not_read_as_the_usual_one():
    table = table_of("a,b\n1.5 mg,1\n2.5 mg,4\n3 g,2\n4.5 mg,9\n")
    np.testing.assert_array_equal(variables_of(table).a, [1.5, 2.5, np.nan, 4.5])
    assert "3 g" in said(table, "unreadable-cells")


def test_roles_and_labels_as_typed():
    frame = NUMBERS.assign(
        No=range(1, 31), day="2026-01-05", lot_id=np.arange(30) * 7 % 31 + 5000, lipid=np.arange(30) * 7 % 31
    )
    frame = frame.assign(code=[f"{i:03d}" for i in range(30)], region=["NA", "None"] * 15, NO=np.arange(30) * 11 % 31)
    table = table_of(frame.to_csv(index=False))
    assert list(variables_of(table)) == [*NUMBERS, "lipid", "NO"]
    assert all(said(table, code) for code in ("counter-columns", "date-columns", "identifier-columns"))
    assert (table.cell_text(7, table.find("code")), table.cell_text(0, table.find("region"))) == ("007", "NA")


def test_a_short_row_is_reported():
    assert "line 4" in said(table_of(text_of(HEADER, *ROWS[:2], "S03,coast,1,2", *ROWS[3:])), "short-rows")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([HEADER, *ROWS[:5], ROWS[5] + ",9", *ROWS[6:]], "Line 7 has 7 cells"),
        ([HEADER, *ROWS[:5], '"' + ROWS[5], *ROWS[6:]], "Line 7 opens a quote"),
        ([HEADER, '"' + ROWS[0], *ROWS[1:5], '"' + ROWS[5], *ROWS[6:]], "Line 2 opens a quote"),
        ([HEADER, *ROWS[:-1], ROWS[-1].rpartition(",")[0] + ',"5'], "Line 31 opens a quote"),
        ([HEADER, "a\0b"], "Line 2 holds a zero byte"),
        ([HEADER], "no rows"),
        (["", " "], "empty"),
    ],
)
def test_refusals_name_the_cause_and_the_line(lines, cause):
    with pytest.raises(InputError, match=cause):
        table_of(text_of(*lines))
