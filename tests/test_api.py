import numpy as np
import pandas as pd
import pytest
from support import WINE, factors, lab_frame, python

import pcaviewer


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
