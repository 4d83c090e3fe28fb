import json
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from support import WINE, factors, lab_frame, python

import pcaviewer
from pcaviewer.cli.commands import run


def test_a_frame_keeps_its_index_labels_and_groups():
    frame = lab_frame().set_axis(range(100, 130))
    frame.loc[103, "pH"] = np.nan
    result = pcaviewer.fit(frame, components=2)
    assert list(result.scores) == ["sample", "site", "PC1", "PC2", "T2", "Q"]
    assert result.scores.index.tolist() == frame.dropna().index.tolist()
    pd.testing.assert_frame_equal(result.loadings, result.correlations)
    assert result.variance.cumulative.iloc[-1] == pytest.approx(1)
    assert any("Left out 1 row" in notice for notice in result.notices)


def test_transform_and_inverse_transform(tmp_path):
    frame = lab_frame()
    result = pcaviewer.fit(frame, components=4, transforms=[], flip=[1])
    scores = result.transform(frame.iloc[:, ::-1])
    pd.testing.assert_frame_equal(scores, result.scores[list(scores)], check_index_type=False)
    np.testing.assert_allclose(result.transform(frame.iloc[:, 2:].to_numpy()), scores)
    result.save("scores", tmp_path / "scores.csv")
    for given in (scores, scores.to_numpy(), tmp_path / "scores.csv"):
        np.testing.assert_allclose(result.inverse_transform(given), frame.iloc[:, 2:])


def test_logarithms_are_undone():
    values = np.exp(factors(p=3))
    result = pcaviewer.fit(values, components=3, transforms=["log10"])
    np.testing.assert_allclose(result.inverse_transform(result.scores), values)


def test_filling_a_new_row_is_not_silent():
    with pytest.warns(UserWarning, match="Filled 1 gap"):
        scores = pcaviewer.fit(factors(p=3)).transform([[1, np.nan, 2]])
    assert np.isfinite(scores.to_numpy()).all()


def test_the_caller_s_array_is_neither_changed_nor_kept():
    values = factors()
    values[0, 0] = np.inf
    result = pcaviewer.fit(values)
    assert np.isinf(values[0, 0])
    values[:] = 0
    assert result.scores.PC1.var() == pytest.approx(result.variance.eigenvalue.iloc[0])


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (factors(), {"scale": "z"}),
        (factors(), {"components": 0}),
        (np.ones(4), {}),
        ([["a", "b"]], {}),
        (pd.DataFrame(), {}),
    ],
)
def test_bad_input_raises_input_error(data, options):
    with pytest.raises(pcaviewer.InputError):
        pcaviewer.fit(data, **options)


def test_saving_a_figure_leaves_qt_to_the_caller(tmp_path):
    code = f"""
import sys, pcaviewer
result = pcaviewer.fit({str(WINE)!r})
print(result.save("biplot", {str(tmp_path / "a.svg")!r}), "PySide6" in sys.modules)
try:
    result.save("spectra", "b.svg")
except pcaviewer.InputError as error:
    print("does not apply" in str(error))
from PySide6.QtWidgets import QApplication, QLabel
application = QApplication([])
print(QLabel("mine").grab().width() > 0)
"""
    assert python("-c", code, QT_QPA_PLATFORM="offscreen").stdout.split() == ["[]", "False", "True", "True"]
    assert "flavanoids" in (tmp_path / "a.svg").read_text("utf-8")


def test_the_advice_is_that_of_the_command(capsys):
    run(["fit", str(WINE), "--advice", "--json", "--purpose", "reduce"])
    advice = json.dumps(pcaviewer.fit(WINE, purpose="reduce").advice)
    # Scores that are computed in other batches differ in their last digit.
    read = partial(json.loads, parse_float=lambda text: f"{float(text):.9g}")
    assert read(advice) == read(capsys.readouterr().out)["advice"]


def test_a_plot_is_svg_and_keeps_its_options_when_saved(qapp, tmp_path):
    plot = pcaviewer.fit(lab_frame()).plot("biplot", title="Rivers & <lakes>")
    assert "Rivers & <lakes>" in "".join(ElementTree.fromstring(plot._repr_svg_()).itertext())
    plot.save(tmp_path / "figure.svg")
    assert (tmp_path / "figure.svg").read_text("utf-8") == plot.svg


def test_a_result_shows_as_a_short_summary_in_which_names_stay_text():
    result = pcaviewer.fit(lab_frame().assign(**{"<b>flat</b>": 1.0}), components=2)
    page = ElementTree.fromstring(result._repr_html_())
    assert page.find(".//b") is None
    for text in (repr(result), "".join(page.itertext())):
        assert "<b>flat</b>" in text
        assert f"{100 * result.variance.iloc[1, 2]:.1f} %" in text
    assert len(repr(result).splitlines()) <= 10


@pytest.mark.parametrize(
    ("call", "listed"),
    [
        (lambda: pcaviewer.fit(lab_frame(), scale="std"), "'std'.*'pareto'.*'standard'"),
        (lambda: pcaviewer.fit(lab_frame(), components=0.9), "'variance'.*whole number"),
        (lambda: pcaviewer.fit(lab_frame(), transforms=["log"]), "log10"),
        (lambda: pcaviewer.fit(lab_frame()).plot("scatter"), "scores, biplot"),
        (lambda: pcaviewer.fit(lab_frame()).plot("scores", ellipses=True), "'mean'"),
        (lambda: pcaviewer.fit(lab_frame()).table("score"), "scores, "),
        (lambda: pcaviewer.augment(np.zeros((2, 2, 3)), form="alex"), "krizhevsky"),
    ],
)
def test_a_wrong_value_lists_the_right_ones(call, listed):
    with pytest.raises(pcaviewer.InputError, match=listed):
        call()
