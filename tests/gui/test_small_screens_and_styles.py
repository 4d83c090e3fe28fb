from PySide6.QtCore import QPoint, Qt
from support import PENGUINS, WINE, lab_frame

from pcaviewer.figures.page import Page
from pcaviewer.figures.parts.markers import Markers
from pcaviewer.gui.views.dialogs.explorer import ExplorerDialog
from pcaviewer.gui.views.dialogs.export import ExportDialog


def test_the_window_fits_a_laptop_at_150_percent_and_its_tables_can_be_enlarged(user):
    user.window.resize(910, 450)
    user.wait()
    assert user.window.height() == 450
    user.drop(WINE)
    assert (user.window.width(), user.window.height()) == (910, 450)
    user.window.resize(1280, 720)
    user.wait()
    user.click("enlarge_tables")
    assert user.workspace.tables.height() > 600
    user.click("enlarge_tables")
    assert user.workspace.table_dock.height() < 200


def test_a_sort_stays_on_its_column_when_columns_are_added(user):
    user.drop(WINE)
    tables = user.workspace.tables
    tables.tabs.setCurrentIndex([tables.tabs.tabText(at) for at in range(tables.tabs.count())].index("Scores"))
    user.edit(components=2)
    user.wait()
    header = tables.view.horizontalHeader()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(4) + 20, 5))
    user.edit(components=4)
    user.wait()
    assert tables.model.headerData(6, Qt.Orientation.Horizontal) == "▲ Q"


def test_a_variable_that_was_left_out_is_not_ticked(user, tmp_path):
    lab_frame().assign(depth=2.5).to_csv(tmp_path / "lab.csv", index=False)
    user.drop(tmp_path / "lab.csv")
    model = user.workspace.columns.model
    states = [model.data(model.index(at, 0), Qt.ItemDataRole.CheckStateRole) for at in (5, 6)]
    assert states == [Qt.CheckState.Checked, Qt.CheckState.Unchecked]


def test_a_style_is_kept_for_the_next_analysis(user):
    user.drop(WINE)
    user.edit(marker_size=1.5, title="Wine")
    user.click("export")
    dialog = user.window.findChild(ExportDialog)
    user.click(dialog.keep_style)
    user.choose("size", "Single column (85 mm)")
    dialog.reject()
    user.drop(PENGUINS)
    document = user.session.document
    assert (document[Markers].marker_size, document[Page].width_mm, document[Page].title) == (1.5, 85, "")


def test_the_interactive_page_holds_the_columns_that_were_ticked(user, tmp_path):
    user.drop(PENGUINS)
    user.window.commands["export_explorer"].trigger()
    dialog = user.window.findChild(ExplorerDialog)
    (island,) = dialog.columns.findItems("island", Qt.MatchFlag.MatchExactly)
    dialog.columns.setCurrentItem(island)
    user.qtbot.keyClick(dialog.columns, Qt.Key.Key_Space)
    user.will_pick(tmp_path / "page.html")
    user.click(dialog.save)
    user.wait()
    page = (tmp_path / "page.html").read_text("utf-8")
    assert ("Gentoo" in page, "Biscoe" in page) == (True, False)
