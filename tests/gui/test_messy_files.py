import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton
from support import lab_frame

from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.views.dialogs.import_options import ImportDialog


def test_a_receipt_entry_shows_its_cells_and_import_options_can_be_undone(user, tmp_path):
    frame = lab_frame().astype(object)
    frame.loc[[4, 20], "pH"] = "<5"
    frame.to_csv(tmp_path / "lab.csv", index=False)
    user.drop(tmp_path / "lab.csv")
    assert user.window.findChild(ImportDialog) is None
    user.click(user.window.strip.receipt)
    receipt, model = user.workspace.receipt.list, user.workspace.tables.model
    entry = receipt.findItems("<5", Qt.MatchFlag.MatchContains)[0]
    user.click(receipt.viewport(), receipt.visualItemRect(entry).center())
    assert [
        (model.headerData(i, Qt.Orientation.Vertical), model.data(model.index(i, 3))) for i in range(model.rowCount())
    ] == [("5", "2.5"), ("21", "2.5")]
    user.click(next(one for one in user.workspace.receipt.findChildren(QPushButton) if "Import" in one.text()))
    dialog = user.window.findChild(ImportDialog)
    user.choose("below_limit", "a gap")
    assert dialog.model.data(dialog.model.index(4, 3)) == "<5"
    user.click(dialog.apply)
    assert user.session.analysis.model.n_rows == 28
    (tmp_path / "lab.csv").unlink()
    user.press("Ctrl+Z")
    assert user.session.analysis.model.n_rows == 30


def test_the_options_open_by_themselves_for_a_file_that_cannot_be_read(user, tmp_path):
    (tmp_path / "lab.txt").write_bytes(lab_frame().to_csv(index=False).encode("utf-16-le"))
    user.drop(tmp_path / "lab.txt")
    dialog = user.window.findChild(ImportDialog)
    assert not dialog.apply.isEnabled()
    user.choose(dialog.combos["encoding"], "utf-16-le")
    QTest.keyClicks(user.find("missing_codes"), "-200")
    user.wait()
    user.click(dialog.apply)
    assert (user.session.analysis.model.n_rows, user.session.document.reading.missing_codes) == (30, ("-200",))


def test_a_pasted_table_with_samples_in_columns(user):
    QApplication.clipboard().setText(lab_frame().set_index("sample").T.to_csv(sep="\t"))
    user.press("Ctrl+V")
    user.click(user.window.strip.remedy)
    assert user.session.analysis.model.variables == ("nitrate", "pH", "conductivity", "redox")


def test_a_reference_value_beside_a_spectrum_is_left_out_and_comes_back_in_one_click(user, tmp_path):
    protein = pd.Series(np.sin(np.arange(60)), name="protein")
    pd.read_csv(SAMPLES["spectra"].path).join(protein).to_csv(tmp_path / "nir.csv", index=False)
    user.drop(tmp_path / "nir.csv")
    user.click("usual_steps")
    assert "protein" in user.window.strip.message.text()
    user.show("spectra")
    assert "protein" not in user.session.analysis.model.variables
    user.click(user.window.strip.remedy)
    assert "protein" in user.session.analysis.model.variables


def test_a_remedy_in_the_receipt_removes_its_notice_until_it_is_undone(user, tmp_path):
    lab_frame().replace("S09", "Total").to_csv(tmp_path / "lab.csv", index=False)
    user.drop(tmp_path / "lab.csv")
    user.click(user.window.strip.receipt)
    receipt = user.workspace.receipt

    def entries():
        return receipt.list.findItems("exclude it", Qt.MatchFlag.MatchContains)

    user.click(receipt.list.viewport(), receipt.list.visualItemRect(entries()[0]).center())
    user.click(receipt.remedies[0])
    assert (entries(), user.session.analysis.model.n_rows, user.window.strip.remedy.isVisible()) == ([], 29, False)
    user.press("Ctrl+Z")
    assert len(entries()) == 1


def test_a_click_in_the_file_corrects_a_column_and_can_be_undone(user, tmp_path):
    text = "Run 7\n" + lab_frame().assign(Judge=[1, 2, 3] * 10).to_csv(index=False)
    (tmp_path / "t.csv").write_text(text, newline="")
    user.drop(tmp_path / "t.csv")
    user.press("Ctrl+I")
    dialog = user.window.findChild(ImportDialog)
    grid = dialog.grid
    assert len({grid.item(*cell).background().color().rgba() for cell in [(0, 0), (1, 2), (2, 2), (2, 6)]}) == 4
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.visualItemRect(grid.item(2, 6)).center())
    QTest.mouseClick(
        grid.menu, Qt.MouseButton.LeftButton, pos=grid.menu.actionGeometry(grid.menu.actions()[0]).center()
    )
    user.wait()
    assert grid.item(2, 6).background() == grid.item(2, 2).background()
    user.click(dialog.apply)
    assert "Judge" in user.window.session.fit.analysis.model.variables
    user.press("Ctrl+Z")
    assert "Judge" not in user.window.session.fit.analysis.model.variables


def test_one_click_takes_back_what_the_reader_did(user, tmp_path):
    lab_frame().melt(["sample", "site"]).to_csv(tmp_path / "long.csv", index=False)
    user.drop(tmp_path / "long.csv")
    assert user.window.session.document.table.n_rows == 30
    user.click(user.window.strip.remedy)
    assert user.window.session.document.table.n_rows == 120


def test_the_import_options_offer_the_pivot_that_was_made(user, tmp_path):
    lab_frame().melt(["sample", "site"]).to_csv(tmp_path / "long.csv", index=False)
    user.drop(tmp_path / "long.csv")
    user.press("Ctrl+I")
    pivot = user.window.findChild(ImportDialog).combos["pivot"]
    assert pivot.isVisible() and pivot.values == [None, ("variable", "value"), False]
