"""Files that look alike but mean different things."""

import numpy as np
import pandas as pd
import pytest
from support import factors, said, table_of, variables_of

import pcaviewer
from pcaviewer.base.notices import InputError

VALUES = (factors(8, 3) + 20).round(2)
ROWS = [f"S{i},{a:.2f},{b:.2f},{c:.2f}" for i, (a, b, c) in enumerate(VALUES)]


def line(name, values):
    return ",".join([name, *(f"{value:.2f}" for value in values)])


def read(*lines, **options):
    return table_of("\n".join(lines), **options)


@pytest.mark.parametrize(
    ("head", "names"),
    [
        (["code,A1,A2,A3", "年度,2021,2020,2021", "地域,人口,面積,世帯"], ["人口", "面積", "世帯"]),
        (["Operator,Kim", "Sample,400,410,420"], ["400", "410", "420"]),
        ([",Abs,Abs,Abs", ",400,410,425"], ["400", "410", "425"]),
        (["country,2019,2020,2021"], ["2019", "2020", "2021"]),
        (["compound,0.1,1,100"], ["0.1", "1", "100"]),
        (["feature,101.2,88.1,250.3"], ["101.2", "88.1", "250.3"]),
        (["# id,a,b,c"], ["a", "b", "c"]),
        (["id,a,b,c", "Detection limit,0.1,0.1,0.2"], ["a", "b", "c"]),
        (["id,a,b,c", line("全国", VALUES.sum(axis=0))], ["a", "b", "c"]),
    ],
)
def test_numbers_above_the_data_are_no_sample(head, names):
    pd.testing.assert_frame_equal(variables_of(read(*head, *ROWS)), pd.DataFrame(VALUES, columns=names))


@pytest.mark.parametrize("first", ["SampleA,20.10,20.90,20.70", "Idaho,20.10,20.50,19.70", "S9,19.0,err,21.0"])
def test_a_first_sample_is_no_header(first):
    assert read(first, *ROWS).n_rows == 9


@pytest.mark.parametrize(
    ("tail", "kept"),
    [
        ([line("Mean", VALUES.mean(axis=0)), line("SEM", [0.3, 0.2, 0.4]), line("CV%", [3, 4, 5])], 0),
        ([line("Total (n=8)", VALUES.sum(axis=0))], 0),
        (["", line("", VALUES.mean(axis=0))], 0),
        ([line("SD", VALUES.std(axis=0, ddof=1))], 0),
        ([line("SD", VALUES[0] + 1)], 1),
        ([line("Total", VALUES[0] + 1)], 1),
        ([line("average", VALUES[0] + 1), line("average", VALUES[1] + 1)], 2),
    ],
)
def test_summary_rows_are_told_from_samples_with_such_names(tail, kept):
    assert read("id,a,b,c", *ROWS, *tail).n_rows == 8 + kept


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("UV index", [3, 1, 4, 1, 5, 9, 2, 6], "variable"),
        ("run", [31, 28, 40, 35, 33, 39, 30, 36], "variable"),
        ("age", range(6, 14), "variable"),
        ("math", ["08", 12, 15, 11, 19, 14, 13, 17], "variable"),
        ("sampleid", [31, 28, 40, 35, 33, 39, 30, 36], "unused"),
        ("period", [f"202{i}Q1" for i in range(8)], "unused"),
        ("class", [1, 2] * 4, "group"),
        ("学級", ["1組", "2組"] * 4, "group"),
    ],
)
def test_roles(name, cells, role):
    table = read(f"id,a,b,c,{name}", *(f"{row},{cell}" for row, cell in zip(ROWS, cells, strict=True)))
    assert table.columns[4].role == role


def test_a_lone_unit_counts_only_if_the_number_fits_its_column():
    table = read("mass,length", "950,11", "1.2kg,12", "870,14cm", "910,13")
    np.testing.assert_array_equal(variables_of(table), [[950, 11], [np.nan, 12], [870, 14], [910, 13]])


def test_a_gap_in_aligned_text_never_shifts_values():
    table = read("a    b    c", "1.5  2.5  3.1", "     2.2  3.9", "1.1  2.9  3.3", "1.9  2.0  3.2")
    assert variables_of(table).a.tolist() == [1.5, 1.1, 1.9]
    assert "line 3" in said(table, "short-rows")


def test_commas_as_both_separator_and_decimal_mark_are_refused():
    with pytest.raises(InputError, match="Line 2 has 6 cells"):
        read("a,b,c", "1,5,2,5,3,5", "2,5,1,5,7,5", "4,5,6,5,1,5")


def test_a_decimal_comma_may_first_appear_late():
    assert variables_of(read("a;b", *(f"{i % 7};{i % 5}" for i in range(400)), "1,5;2,5")).a.iloc[-1] == 1.5


def test_numbers_may_name_both_the_rows_and_the_columns_of_a_transposed_table():
    table = read(
        "gene,2019,2020,2021", *(line(str(7000 + 37 * i % 11), row) for i, row in enumerate(VALUES)), transpose=True
    )
    np.testing.assert_array_equal(variables_of(table), VALUES.T)


def test_a_gap_in_a_new_spectrum_is_filled_at_that_spectrum_s_level():
    from pcaviewer.files.samples import SAMPLES

    frame = pd.read_csv(SAMPLES["spectra"].path)
    result = pcaviewer.fit(frame, transforms=["snv", "savgol:11:2:1"], scale="none")
    frame.iloc[:, 60] = np.nan
    with pytest.warns(UserWarning, match="Filled 60 gaps"):
        np.testing.assert_allclose(result.transform(frame).PC1, result.scores.PC1, atol=0.01 * result.scores.PC1.std())
