import threading

import pandas as pd
import pytest
from driver import CONTROL
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QToolTip
from support import PENGUINS, WINE, factors, lab_frame

from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.controllers import opener
from pcaviewer.gui.views.dialogs.export import ExportDialog
from pcaviewer.project import opening


def title(user):
    return user.plot.figure.panels[0].x.title


@pytest.fixture
def slow_fits(monkeypatch):
    """A centred fit that runs until it is cancelled."""
    real, started = opening.analyse, threading.Event()

    def analyse(table, recipe, progress, *rest, **options):
        while recipe.scale == "none":
            started.set()
            progress(0.5)
            threading.Event().wait(0.005)
        return real(table, recipe, progress, *rest, **options)

    monkeypatch.setattr(opening, "analyse", analyse)
    return started


def test_drop_change_the_scaling_undo_and_export(user, tmp_path):
    user.drop(WINE)
    assert (user.workspace.stage.shown_view, title(user), user.plot.figure.legend.title) == (
        "overview",
        "PC1 (36.2 %)",
        "cultivar",
    )
    user.choose("scale", "Centre only")
    assert title(user) == "PC1 (99.8 %)"
    assert "proline takes over" in user.window.strip.message.text()
    user.press("Ctrl+Z")
    assert (title(user), user.find("scale").currentText()) == ("PC1 (36.2 %)", "Standardise")
    user.show("biplot")
    user.click("export")
    user.will_pick(tmp_path / "figure")
    user.click(user.window.findChild(ExportDialog).save_buttons[".svg"])
    assert all(
        words in (tmp_path / "figure.svg").read_text("utf-8") for words in ("PC1 (36.2 %)", "cultivar 2", "flavanoids")
    )
    user.will_pick(tmp_path / "scores.csv")
    user.find("table_menu").aboutToShow.emit()
    next(action for action in user.find("table_menu").actions() if action.text() == "Scores…").trigger()
    user.wait()
    assert list(pd.read_csv(tmp_path / "scores.csv"))[:2] == ["cultivar", "PC1"]


@pytest.mark.parametrize("view", ["overview", "scores", "biplot", "loadings", "axes"])
def test_units_stay_equal_through_resizing_and_zooming(user, view):
    def pixels_per_unit():
        box = user.plot.boxes[0]
        origin, step = (box.mapViewToScene(point) for point in (QPoint(0, 0).toPointF(), QPoint(1, 1).toPointF()))
        assert step.x() - origin.x() == pytest.approx(origin.y() - step.y(), rel=1e-6)
        assert user.plot.viewports()[0].x_unit == pytest.approx(user.plot.viewports()[0].y_unit, rel=1e-6)
        return step.x() - origin.x()

    user.drop(WINE)
    user.show(view)
    user.wait(checks=True)
    for size in ((1700, 650), (1100, 1000), (1280, 720)):
        user.window.resize(*size)
        user.wait()
        pixels_per_unit()
        panel, shown = user.plot.figure.panels[0], user.plot.viewports()[0].ranges
        drift = min(
            (shown[1] - shown[0]) / (panel.x.high - panel.x.low), (shown[3] - shown[2]) / (panel.y.high - panel.y.low)
        )
        assert drift == pytest.approx(1)
    before = pixels_per_unit()
    user.wheel(user.plot.boxes[0].sceneBoundingRect().center().toPoint(), 3)
    assert pixels_per_unit() > 1.5 * before
    user.window.resize(1500, 700)
    user.wait()
    pixels_per_unit()


def test_a_sample_opens_from_the_empty_window_and_files_drop_anywhere(user):
    user.click("sample_wine")
    user.drop(PENGUINS, on=user.plot)
    assert user.session.analysis.model.n_rows == 342
    user.drop(WINE, SAMPLES["sunset"].path, on=user.workspace.tables.view)
    assert [window.session.document.table.name for window in user.application.windows] == ["wine.csv", "sunset.png"]


def test_flip_hover_and_scree_clicks(user, tmp_path):
    lab_frame().replace("S01", "<b>S01").to_csv(tmp_path / "lab.csv", index=False)
    user.drop(tmp_path / "lab.csv")
    user.show("scores")
    x, y = (own[0] for own in user.session.analysis.fitted.scores([0, 1]))
    user.move(user.spot(x, y))
    assert "&lt;b&gt;S01" in QToolTip.text()
    placed = user.plot.figure_layout.panels[0]
    user.click_plot(QPoint(round((placed.plot[0] + placed.plot[2]) / 2), round(placed.cell[3] - 10)))
    assert user.session.analysis.fitted.scores()[0][0] == pytest.approx(-x)
    user.show("scree")
    user.click_plot(user.spot(3, 50))
    assert user.session.analysis.model.k == user.find("components").value() == 3


def test_columns_can_be_searched_and_left_out(user):
    user.drop(WINE)
    columns = user.workspace.columns
    user.workspace.side.setCurrentWidget(columns)
    QTest.keyClicks(columns.search, "prol")
    user.click(columns.view.viewport(), QPoint(10, 10))
    assert "proline" not in user.session.analysis.model.variables
    user.click(columns.view.viewport(), columns.view.visualRect(columns.model.index(0, 1)).center())
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    assert "proline" in user.session.analysis.model.variables


def test_the_table_sorts_marks_gaps_and_copies(user):
    user.drop(PENGUINS)
    tables = user.workspace.tables
    header, model = tables.view.horizontalHeader(), tables.model
    assert model.data(model.index(3, 2), Qt.ItemDataRole.BackgroundRole) is not None
    for _ in range(2):
        user.click(header.viewport(), QPoint(header.sectionViewportPosition(5) + 20, 8))
    assert [model.data(model.index(row, 5)) for row in (0, 343)] == ["6300", "NA"]
    user.click(tables.view.viewport(), QPoint(30, 8))
    user.click(tables.view.viewport(), QPoint(30, 30), CONTROL)
    tables.view.setFocus()
    user.press("Ctrl+C")
    assert [line.split("\t")[5] for line in QApplication.clipboard().text().splitlines()] == [
        "body_mass_g",
        "6300",
        "6050",
    ]
    user.plot.setFocus()
    user.press("Ctrl+C")
    assert QApplication.clipboard().image().width() == 2126
    QApplication.clipboard().clear()


@pytest.mark.parametrize(
    ("text", "cause"), [("", "empty"), ("a,b\n1,2\n", "only 1 row"), ("a,b\nx,y\nz,w\n", "no numeric column")]
)
def test_bad_input_is_explained_and_the_analysis_stays(user, tmp_path, text, cause):
    user.drop(WINE)
    (tmp_path / "bad.csv").write_text(text)
    user.drop(tmp_path / "bad.csv")
    assert cause in user.complaint
    assert title(user) == "PC1 (36.2 %)"


def test_a_refused_edit_is_taken_back(user, tmp_path):
    lab_frame().to_csv(tmp_path / "lab.csv", index=False)
    user.drop(tmp_path / "lab.csv")
    user.add_step("Logarithms", "Logarithm, base 10")
    assert "redox" in user.complaint
    assert (user.session.document.recipe.steps, user.session.history.can_undo, user.session.history.can_redo) == (
        (),
        False,
        False,
    )


@pytest.mark.parametrize("error", [RuntimeError("surprise"), MemoryError()])
def test_an_unexpected_error_is_shown_and_the_app_lives_on(user, monkeypatch, caplog, error):
    def fail(*_):
        raise error

    user.drop(WINE)
    monkeypatch.setattr(opener, "read_source", fail)
    user.drop(PENGUINS)
    if isinstance(error, MemoryError):
        assert "not enough memory" in user.complaint
    else:
        assert "surprise" in user.window.findChild(QDialog, "unexpected").findChild(QPlainTextEdit).toPlainText()
        assert "surprise" in caplog.text
    user.choose("scale", "Centre only")
    assert title(user) == "PC1 (99.8 %)"


def test_progress_beside_a_selection_leaves_the_plot_where_it_is(user, slow_fits):
    user.drop(WINE)
    user.press("Ctrl+A")
    user.wait(checks=True)
    user.window.resize(user.window.minimumSizeHint().width(), 700)
    user.wait()
    before, strip = user.plot.geometry(), user.window.strip
    user.edit(scale="none")
    user.qtbot.waitUntil(strip.progress.isVisible)
    assert user.plot.geometry() == before and strip.buttons["name_group"].isVisible()
    user.click(strip.cancel)
    assert user.plot.geometry() == before and strip.receipt.isVisible()


def test_cancel_newest_wins_and_closing_during_a_fit(user, slow_fits):
    def start_slow_fit():
        slow_fits.clear()
        user.edit(scale="none")
        user.qtbot.waitUntil(lambda: slow_fits.is_set() and user.window.strip.progress.isVisible())

    user.drop(WINE)
    start_slow_fit()
    user.click(user.window.strip.cancel)
    assert (user.find("scale").currentText(), title(user)) == ("Standardise", "PC1 (36.2 %)")
    start_slow_fit()
    user.edit(scale="range")
    user.wait()
    assert user.session.analysis.recipe.scale == "range"
    start_slow_fit()
    user.will_answer("Discard")
    assert user.window.close()


def test_the_gui_thread_never_reads_fits_or_writes(user, tmp_path, monkeypatch):
    from pcaviewer.outputs import saving

    threads = []
    for module, name in ((opener, "read_source"), (opening, "analyse"), (saving, "save_project")):
        real = getattr(module, name)
        monkeypatch.setattr(
            module,
            name,
            lambda *args, real=real, **more: threads.append(threading.current_thread()) or real(*args, **more),
        )
    user.drop(WINE)
    user.choose("scale", "Pareto")
    user.will_pick(tmp_path / "p.pcav")
    user.press("Ctrl+S")
    assert (len(set(threads) - {threading.main_thread()}), len(threads)) == (3, 4)


def test_the_last_of_many_components_can_be_plotted(user, tmp_path):
    pd.DataFrame(factors(150, 70)).add_prefix("v").to_csv(tmp_path / "many.csv", index=False)
    user.drop(tmp_path / "many.csv")
    user.choose("axes_0", "PC70")
    assert title(user).startswith("PC70 (")


@pytest.mark.parametrize(
    "change", [lambda values: values, lambda values: values * 1e-12, lambda values: values * 1e100]
)
def test_the_wheel_keeps_the_point_under_the_pointer_and_a_drag_moves_it_along(user, tmp_path, change):
    pd.DataFrame(change(factors() * [9, 1, 1, 1, 1, 1])).add_prefix("v").to_csv(tmp_path / "t.csv", index=False)
    user.drop(tmp_path / "t.csv")
    user.choose("scale", "Centre only")
    user.show("scores")
    user.wait(checks=True)
    at = QPoint(300, 200)
    under = user.plot.viewports()[0].data_at(*at.toTuple())
    user.wheel(at, 3)
    user.drag([at, at + QPoint(40, 30)], button=Qt.MouseButton.RightButton)
    assert (user.spot(*under), list(user.plot.zoom)) == (at + QPoint(40, 30), [0])
    assert user.plot.viewports()[0].x_unit == pytest.approx(user.plot.viewports()[0].y_unit)
