from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFileOpenEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton
from support import PENGUINS, WINE

from pcaviewer.gui.process import FileOpenFilter
from pcaviewer.gui.views.dialogs.export import ExportDialog


def test_the_layout_and_recent_files_are_remembered_and_reset(user, tmp_path):
    (tmp_path / "mine.csv").write_bytes(WINE.read_bytes())
    user.drop(tmp_path / "mine.csv")
    user.press("Ctrl+T")
    user.window.close()
    user.application.new_window()
    user.click(next(own for own in user.window.welcome.findChildren(QPushButton) if own.text() == "mine.csv"))
    assert (user.session.document.table.name, user.workspace.table_dock.isVisible()) == ("mine.csv", False)
    user.window.commands["reset_layout"].trigger()
    user.wait()
    assert (user.workspace.table_dock.isVisible(), user.workspace.tables.model.rowCount()) == (True, 178)


def test_the_keyboard_alone_changes_views_selects_and_excludes(user):
    user.drop(WINE)
    user.press("Ctrl+PgDown")
    assert user.session.view == "scores"
    reached = []
    for _ in range(60):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.append(QApplication.focusWidget())
    assert {
        user.plot,
        user.workspace.tables.view,
        user.find("scale"),
        user.find("export"),
        user.find("colour_by"),
    } <= set(reached)
    user.workspace.tables.view.setFocus()
    for keys in ("Down", "Shift+Down", "Del"):
        user.press(keys)
    assert user.session.analysis.model.n_rows == 176


def test_the_theme_reaches_the_plot(user):
    user.drop(WINE)
    for theme, dark in (("dark", True), ("light", False)):
        user.window.findChild(QAction, f"choose_{theme}").trigger()
        user.wait()
        assert (user.plot.grab().toImage().pixelColor(2, 2).lightness() < 100) == dark


def test_the_export_preview_and_caption_follow_the_choices(user):
    user.drop(PENGUINS)
    user.show("biplot")
    user.edit(ellipses="mean")
    user.click("export")
    dialog = user.window.findChild(ExportDialog)
    user.choose("size", "Slide (16:9)")
    picture = dialog.preview.pixmap()
    assert abs(picture.width() / picture.height() - 254 / 143) < 0.01
    for words in ("n = 342", "p = 4", "unit variance", "PC1 68.8 %", "Distance biplot", "confidence regions"):
        assert words in dialog.caption.toPlainText()


def test_files_that_the_system_sends_take_an_empty_window_or_a_new_one(user):
    events = FileOpenFilter(user.application)
    assert all(events.eventFilter(QApplication.instance(), QFileOpenEvent(str(path))) for path in (WINE, PENGUINS))
    user.wait()
    assert [window.session.document.table.name for window in user.application.windows] == ["wine.csv", "penguins.csv"]
