import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from pcaviewer.base.notices import Cancelled, InputError
from pcaviewer.engine.data.table import Labels
from pcaviewer.files.writing import clipboard_text, html_table, shown_lines, write_table
from pcaviewer.results.frame import Frame

TEXTS = ["=1+1", "007", "気温", "-5", 'a,"b"']
VALUES = np.array([1 / 3, -1e-300, np.nan, 2.0, 1e20])
FRAME = Frame(["@name", "value"], [Labels.of(TEXTS), VALUES])


def test_csv_has_a_byte_order_mark_full_precision_and_no_formulas(tmp_path):
    write_table(FRAME, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    back = pd.read_csv(tmp_path / "t.csv", dtype={"'@name": str})
    assert back["'@name"].tolist() == ["'=1+1", *TEXTS[1:]]
    np.testing.assert_allclose(back.value, VALUES, rtol=1e-15)


def test_workbooks_and_parquet_keep_text_as_typed(tmp_path):
    write_table(FRAME, tmp_path / "t.xlsx")
    sheet = CalamineWorkbook.from_path(tmp_path / "t.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert [row[0] for row in sheet.to_python()] == ["@name", *TEXTS]
    write_table(FRAME, tmp_path / "t.parquet")
    assert pd.read_parquet(tmp_path / "t.parquet")["@name"].tolist() == TEXTS


def test_clipboard_text_is_tab_separated():
    assert clipboard_text(shown_lines(FRAME)).splitlines()[:2] == ["'@name\tvalue", "'=1+1\t0.3333"]
    assert ">&#x27;=1+1</td>" in html_table(shown_lines(FRAME), FRAME)


def test_a_stopped_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def cancel(_):
        raise Cancelled

    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(Cancelled):
        write_table(FRAME, tmp_path / "t.csv", cancel)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.csv", "old")]
    with pytest.raises(InputError, match="cannot be written"):
        write_table(FRAME, tmp_path / "t.csv" / "below.csv")
