import numpy as np
import pandas as pd
import pytest

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.reading import read_table

ROWS = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 5)) * [1, 2, 3, 4, 5], columns=list("abcde"))
DISTANCES = pd.DataFrame(np.linalg.norm(ROWS.T.values[:, None] - ROWS.T.values, axis=2), list("abcde"), list("abcde"))
MATRICES = {"correlations": ROWS.corr(), "covariances": ROWS.cov(), "distances": DISTANCES}


def read(tmp_path, text, **options):
    (tmp_path / "m.csv").write_text(text, encoding="utf-8")
    return read_table(tmp_path / "m.csv", ImportOptions(**options))


@pytest.mark.parametrize("kind", MATRICES)
@pytest.mark.parametrize("shown", [np.ones((5, 5)), np.tri(5), np.tri(5).T], ids=["whole", "lower", "upper"])
def test_a_matrix_is_known_by_its_values(tmp_path, kind, shown):
    table = read(tmp_path, MATRICES[kind].where(shown > 0).to_csv())
    assert (table.square, table.names(table.variables)) == (kind, list("abcde"))
    np.testing.assert_allclose(table.values, MATRICES[kind])


@pytest.mark.parametrize("kind", ["correlations", "distances"])
@pytest.mark.parametrize("shown", [np.tri(5, k=-1), np.tri(5, k=-1).T], ids=["lower", "upper"])
def test_a_triangle_needs_no_diagonal(tmp_path, kind, shown):
    np.testing.assert_allclose(read(tmp_path, MATRICES[kind].where(shown > 0).to_csv()).values, MATRICES[kind])
    trimmed = MATRICES[kind].where(shown > 0).dropna(how="all").dropna(how="all", axis=1)
    np.testing.assert_allclose(read(tmp_path, trimmed.to_csv()).values, MATRICES[kind])


@pytest.mark.parametrize("diagonal", ["—", "(.85)", "1", ""])
def test_a_table_as_papers_print_it(tmp_path, diagonal):
    text = "Variable,M,SD,1,2,3,4\nAge,31.2,4.1,D,,,\nPay,3.3,1.2,.32**,D,,\nJoy,4.1,0.9,-.15*,.41***,D,\n"
    table = read(tmp_path, (text + "Rest,2.2,0.7,.05,.22*,.30**,D\n").replace(",D", "," + diagonal))
    assert (table.square, table.names(table.variables)) == ("correlations", ["Age", "Pay", "Joy", "Rest"])
    assert table.values[0].tolist() == [1, 0.32, -0.15, 0.05]


def test_other_square_tables_stay_and_a_matrix_can_be_declined(tmp_path):
    assert read(tmp_path, ROWS[:5].to_csv()).square is None
    assert read(tmp_path, ROWS.corr().to_csv(), square="none").square is None
    with pytest.raises(InputError, match="symmetric"):
        read(tmp_path, ROWS.to_csv(), square="distances")


def test_doubtful_matrices_are_asked_about(tmp_path):
    def warnings(frame):
        return [notice for notice in read(tmp_path, frame.to_csv()).notices if notice.level == "warning"]

    slip = ROWS.corr()
    slip.iloc[0, 1] += 0.1
    assert "nearly-square-matrix" in [notice.code for notice in warnings(slip)]
    reliabilities = ROWS.corr().mask(np.eye(5) > 0, 0.8)
    assert warnings(reliabilities)[0].remedy.keywords == {"square": "correlations"}
    np.testing.assert_allclose(read(tmp_path, reliabilities.to_csv(), square="correlations").values, ROWS.corr())


def test_short_lines_and_rows_of_means_below(tmp_path):
    table = read(tmp_path, ",a,b,c,d\na,1\nb,.3,1\nc,.2,.1,1\nd,.4,.3,.2,1\nM,3.1,2.2,4.5,3.3\nSD,.9,1.1,.8,1.2\n")
    assert table.values[0].tolist() == [1, 0.3, 0.2, 0.4]
    assert "M, SD" in table.notices[-1].message
    assert [notice for notice in table.notices if notice.level == "warning"] == []


@pytest.mark.parametrize("kind", ["correlations", "distances"])
@pytest.mark.parametrize("shown", [np.tri(5), np.tri(5).T, np.tri(5, k=-1)], ids=["lower", "upper", "no diagonal"])
@pytest.mark.parametrize(("header", "index"), [(True, True), (True, False), (False, True)])
def test_a_triangle_between_spaces(tmp_path, kind, shown, header, index):
    table = read(tmp_path, MATRICES[kind].where(shown > 0).to_string(na_rep="", header=header, index=index))
    assert (table.square, table.names(table.variables)) == (kind, list("abcde"))
    np.testing.assert_allclose(table.values, MATRICES[kind], atol=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        "1\n.3 1\n.2 .1 1\n.4 .3 .2 1\n",
        "Table 2. Correlations\n\n1 2 3 4\nAge —\nNet pay .3** —\nJoy .2* .1 —\nRest .4 .3 .2 —\n",
        "a b c\nb .3\nc .2 .1\nd .4 .3 .2\n",
        "a b c d\nb .3\nc .2 .1\nd .4 .3 .2\n",
        "name a b c d\na 1\nb .3 1\nc .2 .1 1\nd .4 .3 .2 1\n",
    ],
)
def test_a_triangle_as_it_is_typed(tmp_path, text):
    assert read(tmp_path, text).values[0].tolist() == [1, 0.3, 0.2, 0.4]
