"""Missing codes that a column rules out, and columns with several detection limits."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import lab_frame, said, table_of, variables_of

import pcaviewer

FRAME = lab_frame(40)
RANDOM = np.random.default_rng(2)
RATINGS = pd.DataFrame(RANDOM.integers(1, 6, (40, 4)), columns=list("abcd"))


def with_cell(frame, column, value):
    return frame.assign(**{column: frame[column].mask(frame.index == 5, value)})


def gaps(frame, **options):
    return variables_of(table_of(frame.to_csv(index=False), **options)).isna().sum().sum()


@pytest.mark.parametrize(
    ("frame", "column", "code"),
    [
        (FRAME, "pH", -999),
        (FRAME, "redox", 9999),
        (FRAME, "conductivity", -999),
        *((RATINGS, "b", code) for code in (99, 98, -1, -9)),
    ],
)
def test_a_code_that_its_column_rules_out_is_a_reported_gap(frame, column, code):
    coded = with_cell(frame, column, code)
    assert (gaps(coded), gaps(coded, find_codes=False), gaps(coded, as_is=True)) == (1, 0, 0)
    assert f"{column} ({code})" in said(table_of(coded.to_csv(index=False)), "missing-codes")


@pytest.mark.parametrize(
    "frame",
    [
        with_cell(FRAME, "conductivity", 9999),
        with_cell(FRAME, "nitrate", 99),
        with_cell(FRAME, "redox", -9),
        RATINGS - 3,
        RATINGS - 2,
    ],
)
def test_a_number_that_its_column_could_hold_stays(frame):
    assert gaps(frame) == 0


@given(st.integers(0, 1000))
def test_sparse_counts_lose_no_cell(seed):
    random = np.random.default_rng(seed)
    counts = random.negative_binomial(0.2, 0.2 / (0.2 + random.lognormal(1.5, 1.5, 40)), (20, 40))
    assert gaps(pd.DataFrame(counts).add_prefix("species "), transpose=False) == 0


def test_new_rows_are_judged_by_the_fitted_columns(tmp_path):
    FRAME.to_csv(tmp_path / "t.csv", index=False)
    model = pcaviewer.fit(tmp_path / "t.csv")
    with pytest.warns(UserWarning):
        got, expected = (model.transform(FRAME[:2].assign(pH=[cell, 7])) for cell in (-999, np.nan))
    np.testing.assert_allclose(got, expected)


LIMITS = "id,a,b\nr,<2,20\ns,3,<5\nt,<8,4\nu,9,50\nv,BDL,31\nw,12,17\n"


def test_values_below_the_highest_of_several_limits_take_half_of_it():
    table = table_of(LIMITS)
    np.testing.assert_array_equal(variables_of(table).T, [[4, 4, 4, 9, 4, 12], [20, 2.5, 4, 50, 31, 17]])
    assert "a (3: <8)" in said(table, "several-limits") and table.non_detects[1].tolist() == [0, 1, 2, 4]
    assert variables_of(table_of(LIMITS, below_limit="each")).a.tolist() == [1, 3, 4, 9, 1.5, 12]


def test_new_rows_take_the_common_limit_of_the_project(tmp_path):
    (tmp_path / "t.csv").write_text(LIMITS)
    pcaviewer.fit(tmp_path / "t.csv").save("project", tmp_path / "p.pcav")
    model = pcaviewer.fit(tmp_path / "p.pcav")
    with pytest.warns(UserWarning, match="several detection limits"):
        projected = model.transform(pd.DataFrame({"a": [6.5], "b": [20]}))
    assert projected.iloc[0, 0] == pytest.approx(model.scores["PC1"][0])


@pytest.mark.parametrize("memory", [None, 0])
def test_a_column_that_was_added_later_joins_no_analysis_unasked(tmp_path, memory):
    FRAME.to_csv(tmp_path / "t.csv", index=False)
    pcaviewer.fit(tmp_path / "t.csv", memory=memory).save("project", tmp_path / "p.pcav")
    FRAME.assign(age=RANDOM.uniform(20, 70, 40).round(1)).to_csv(tmp_path / "t.csv", index=False)
    again = pcaviewer.fit(tmp_path / "p.pcav", reload=True)
    assert "age" not in again.weights.index and any("are new" in notice for notice in again.notices)
    assert "age" in pcaviewer.fit(tmp_path / "p.pcav", reload=True, include=["age"]).weights.index
