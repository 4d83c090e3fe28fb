"""Every table in one workbook."""

import zipfile

import numpy as np
import pandas as pd
from support import lab_frame

import pcaviewer
from pcaviewer.outputs import workbook


def sheets_of(path):
    return pd.read_excel(path, sheet_name=None, engine="calamine")


def test_each_table_has_a_sheet_and_text_stays_text(tmp_path):
    frame, path = lab_frame().replace("S01", "=1+1"), tmp_path / "all.xlsx"
    assert pcaviewer.fit(frame).save("workbook", path) == []
    sheets = sheets_of(path)
    assert sheets["contents"]["sheet"].tolist() == list(sheets)[1:]
    assert sheets["scores"]["sample"][0] == "=1+1"
    np.testing.assert_allclose(sheets["covariances"].iloc[:, 1:], frame.iloc[:, 2:].cov())
    with zipfile.ZipFile(path) as packed:
        assert not any(b"<f>" in packed.read(name) for name in packed.namelist())


def test_a_table_that_is_too_large_is_left_out_with_a_warning(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_SHEET_CELLS", 100)
    (warning,) = pcaviewer.fit(lab_frame()).save("workbook", tmp_path / "all.xlsx")
    sheets = sheets_of(tmp_path / "all.xlsx")
    assert "scores" in warning and "scores" not in sheets and "variance" in sheets
    assert "more than 100 cells" in sheets["contents"].set_index("sheet")["remark"]["scores"]
