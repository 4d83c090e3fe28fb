"""The reader's plan, the one transposition, and the columns' types."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import lab_frame, said, table_of, variables_of

import pcaviewer
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.files.formats import text
from pcaviewer.files.reading import read_source, read_table
from pcaviewer.project.stored.archive import open_project

FRAME = lab_frame(12)
ODD = ["", "NA", "<2", "BDL", "-200", "inf", "n.d.", "1,200.5", "7 mg"]


def contents(table):
    return [
        (column.name, column.role, column.type, column.unit, table.labels(index).strings().tolist())
        for index, column in enumerate(table.columns)
    ]


@given(
    st.dictionaries(st.tuples(st.integers(1, 11), st.integers(2, 5)), st.sampled_from(ODD), max_size=3), st.booleans()
)
def test_a_transposed_file_gives_the_table_of_the_upright_one(odd, group_last):
    frame = FRAME.astype(object)
    for (row, column), cell in odd.items():
        frame.iloc[row, column] = cell
    frame = frame[["sample", *frame.columns[2:], "site"]] if group_last else frame
    upright = table_of(frame.to_csv(index=False), missing_codes=("-200",))
    turned = table_of(frame.T.to_csv(header=False), missing_codes=("-200",), transpose=True)
    assert contents(turned) == contents(upright)
    pd.testing.assert_frame_equal(variables_of(turned), variables_of(upright))
    np.testing.assert_equal(dict(turned.non_detects), dict(upright.non_detects))


def test_transposing_reads_the_file_once(tmp_path, monkeypatch):
    FRAME.T.to_csv(tmp_path / "t.csv", header=False)
    calls, read_text = [], text.read_text
    monkeypatch.setattr(text, "read_text", lambda *given: calls.append(1) or read_text(*given))
    assert (read_table(tmp_path / "t.csv", ImportOptions(transpose=True)).n_rows, len(calls)) == (12, 1)


def test_a_list_of_features_keeps_its_row_of_groups():
    lines = [f"ENSG{at:011d},{at * 977 % 89},{','.join(str(10 ** (at % 4) + j) for j in range(4))}" for at in range(20)]
    table = table_of("\n".join(["gene,Length,S1,S2,S3,S4", "arm,,ill,ill,well,well", *lines]))
    assert contents(table)[1][:2] == ("arm", "group") and variables_of(table).shape == (4, 20)


def test_non_detects_follow_their_cells_through_a_pivot():
    long = FRAME.drop(columns="site").melt("sample", var_name="analyte").astype(object)
    long.loc[12, "value"] = "<LOD"
    table = table_of(long.to_csv(index=False))
    assert variables_of(table).pH[0] == FRAME.pH[1:].min() / 2
    assert {column: rows.tolist() for column, rows in table.non_detects.items()} == {table.find("pH"): [0]}


@pytest.mark.parametrize(("pivot", "origin"), [(None, "guessed"), (True, "given"), (False, "declined")])
def test_each_entry_says_who_decided_it(pivot, origin):
    long = FRAME.drop(columns="site").melt("sample").to_csv(index=False)
    assert [entry.origin for entry in table_of(long, pivot=pivot).plan.entries if entry.option == "pivot"] == [origin]


def test_a_column_has_one_type_which_the_project_keeps(tmp_path):
    random = np.random.default_rng(1)
    frame = lab_frame(40).assign(
        owns=random.integers(0, 2, 40),
        likes=random.integers(1, 6, 40),
        seen=random.poisson(30, 40),
        day=pd.date_range("2024-01-01", periods=40).astype(str),
        lat=random.uniform(30, 40, 40),
        lon=random.uniform(130, 140, 40),
    )
    frame.to_csv(tmp_path / "t.csv", index=False)
    pcaviewer.fit(tmp_path / "t.csv").save("project", tmp_path / "p.pcav")
    assert [column.type for column in open_project(tmp_path / "p.pcav").document.table.columns] == [
        *("key", "category", "amount", "amount", "amount", "number"),
        *("yes or no", "rating", "count", "date", "coordinate", "coordinate"),
    ]


@pytest.mark.parametrize("as_file", [True, False])
def test_new_rows_keep_the_missing_codes_of_the_project(tmp_path, as_file):
    FRAME.to_csv(tmp_path / "t.csv", index=False)
    pcaviewer.fit(tmp_path / "t.csv", na=["-200"]).save("project", tmp_path / "p.pcav")
    model, new = pcaviewer.fit(tmp_path / "p.pcav"), FRAME[:3].assign(pH=[-200, 7, 7.1])
    if as_file:
        new.to_csv(tmp_path / "new.csv", index=False)
    with pytest.warns(UserWarning):
        got = model.transform(tmp_path / "new.csv" if as_file else new)
        expected = model.transform(new.replace(-200, np.nan))
    np.testing.assert_allclose(got, expected)


def test_stacked_files_keep_their_warnings_about_columns(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="xlsxwriter") as book:
        FRAME[:6].to_excel(book, index=False)
        book.sheets["Sheet1"].set_column(3, 3, options={"hidden": True})
    FRAME[6:].to_csv(tmp_path / "b.csv", index=False)
    assert "a: " in said(read_source(Source(tmp_path)), "hidden-columns")


def test_new_rows_from_another_country_are_not_read_by_the_fitted_mark(tmp_path):
    pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (9, 2)).round(2), columns=["a", "b"]).to_csv(
        tmp_path / "t.csv", index=False
    )
    (tmp_path / "new.csv").write_text("a;b\n3,135;4,250\n")
    model = pcaviewer.fit(tmp_path / "t.csv")
    with pytest.warns(UserWarning, match="two ways"):
        np.testing.assert_allclose(model.transform(tmp_path / "new.csv"), model.transform([[3.135, 4.25]]))


def test_a_data_frame_keeps_its_total_and_is_warned_of_it():
    numbers = FRAME.set_index("sample").drop(columns="site").abs()
    result = pcaviewer.fit(pd.concat([numbers, numbers.sum().to_frame("Total").T]))
    assert len(result.scores) == 13 and any("summarise the others: Total" in notice for notice in result.notices)
