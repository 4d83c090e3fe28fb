import gc
import threading
import weakref
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from pcaviewer.base import storage
from pcaviewer.gui.model import settings
from pcaviewer.gui.views.plot import plot as plot_module
from pcaviewer.render.layers import Layer

ROWS = 25_000


@pytest.fixture
def dense(tmp_path):
    random = np.random.default_rng(0)
    values = random.standard_normal((ROWS, 2)) @ random.standard_normal((2, 5)) + random.standard_normal((ROWS, 5))
    pd.DataFrame(values.round(3), columns=list("abcde")).to_csv(tmp_path / "dense.csv", index=False)
    return tmp_path / "dense.csv"


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(storage, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))


def ink(plot):
    """Where the first panel's points are, across the screen."""
    image, (left, top, right, bottom) = plot.grab().toImage(), map(round, plot.viewports()[0].box)
    return [
        x for x in range(left, right, 2) for y in range(top, bottom, 2) if image.pixelColor(x, y).saturation() > 100
    ]


def watch_painting(monkeypatch):
    """Each panel that is painted from now on, and whether that is on the GUI thread."""
    painted, paint = [], Layer.of

    def watched(sight, *more):
        painted.append((sight.panel, threading.current_thread() is threading.main_thread()))
        return paint(sight, *more)

    monkeypatch.setattr(Layer, "of", watched)
    return painted


def test_the_many_cells_of_a_heat_map_are_painted_by_a_worker(user, tmp_path, monkeypatch):
    values = np.random.default_rng(0).standard_normal((200, 20))
    pd.DataFrame(values, columns=list("abcdefghijklmnopqrst")).to_csv(tmp_path / "t.csv", index=False)
    user.drop(tmp_path / "t.csv")
    user.wait(checks=True)
    painted = watch_painting(monkeypatch)
    user.show("heatmap")
    assert {on_gui_thread for panel, on_gui_thread in painted if panel is user.plot.figure.panels[0]} == {False}
    assert len(ink(user.plot)) > 1000


def test_a_gesture_moves_the_picture_and_only_its_panel_is_redrawn_at_rest(user, dense, monkeypatch):
    user.drop(dense)
    user.wait(checks=True)
    plot, before, painted = user.plot, ink(user.plot), watch_painting(monkeypatch)
    plot.pan(0, 20, 0)
    moved = ink(plot)
    assert not painted
    assert np.median(moved) - np.median(before) == pytest.approx(20, abs=2)
    user.wheel(user.spot(0, 0), 2, wait=False)
    stretched = ink(plot)
    user.wait()
    assert painted == [(plot.figure.panels[0], False)]
    assert np.std(stretched) > 1.2 * np.std(moved)
    assert np.std(ink(plot)) == pytest.approx(np.std(stretched), rel=0.2)
    assert plot.layer(0).sight.viewport == plot.viewports()[0]


def test_a_table_on_disk_is_selected_in_sorted_and_refitted(user, dense, little_memory):
    user.drop(dense)
    assert user.session.analysis.source.on_disk
    user.show("scores")
    x, y = user.session.analysis.fitted.scores([0, 1])
    corners = [user.spot(*at) for at in ((0, 0), (2, 0), (2, 2), (0, 2))]
    user.drag([*corners, corners[0] + QPoint(0, -1)])
    assert len(user.selected) == pytest.approx(((x > 0) & (x < 2) & (y > 0) & (y < 2)).sum(), rel=0.05)
    count = len(user.selected)
    user.workspace.tables.view.horizontalHeader().sectionClicked.emit(0)
    user.window.commands["exclude"].trigger()
    user.wait()
    assert user.session.analysis.model.n_rows == ROWS - count


def slow_lasso(user, monkeypatch):
    """Its rows are found only once the event is set."""
    release, enclosed = threading.Event(), plot_module.enclosed
    monkeypatch.setattr(plot_module, "enclosed", lambda *given: release.wait(60) and enclosed(*given))
    corners, surface = [user.spot(*at) for at in ((0, 0), (2, 0), (2, 2), (0, 2))], user.plot.viewport()
    QTest.mousePress(surface, LEFT, pos=corners[0])
    for corner in corners:
        user.move(corner, LEFT)
    QTest.mouseRelease(surface, LEFT, pos=corners[-1])
    return release


def test_a_click_is_not_overtaken_by_a_slow_lasso(user, dense, monkeypatch):
    user.drop(dense)
    user.show("scores")
    x, y = user.session.analysis.fitted.scores([0, 1])
    release = slow_lasso(user, monkeypatch)
    QTest.mouseClick(user.plot.viewport(), LEFT, pos=user.spot(x.min(), y[x.argmin()]))
    release.set()
    user.wait()
    assert user.selected == [x.argmin()]


def test_delete_waits_for_a_slow_lasso(user, dense, monkeypatch):
    user.drop(dense)
    user.show("scores")
    x, y = user.session.analysis.fitted.scores([0, 1])
    user.click_plot(user.spot(x.min(), y[x.argmin()]))
    release = slow_lasso(user, monkeypatch)
    QTest.keyClick(user.window, Qt.Key.Key_Delete)
    release.set()
    user.wait()
    excluded = user.session.analysis.excluded_rows
    assert x.argmin() not in excluded
    assert len(excluded) == pytest.approx(((x > 0) & (x < 2) & (y > 0) & (y < 2)).sum(), rel=0.05)


def test_a_recovery_copy_holds_no_table_and_a_changed_source_can_be_reloaded(user, dense, little_memory, tmp_path):
    user.drop(dense)
    user.choose("scale", "Range")
    user.window.bench.recovery.keep_copy()
    user.qtbot.waitUntil(lambda: not user.window.bench.recovery.lane.jobs)
    (copy,) = (settings.data_folder() / "recovery").glob("*.pcav")
    assert copy.stat().st_size < ROWS
    (tmp_path / "work.pcav").write_bytes(copy.read_bytes())
    dense.write_text(dense.read_text() + "1,2,3,4,5\n")
    user.application.new_window()
    user.drop(tmp_path / "work.pcav")
    assert "has changed since it was saved" in user.complaint
    user.accept("Reload")
    assert (user.session.analysis.model.n_rows, user.session.analysis.recipe.scale) == (ROWS + 1, "range")


def test_closing_the_first_window_frees_its_table(user, dense, little_memory, request):
    user.application.new_window()
    gc.freeze()
    request.addfinalizer(gc.unfreeze)
    user.drop(dense)
    user.edit(scale="none")
    user.wait(checks=True)
    user.window.select_all()
    values = weakref.ref(user.session.analysis.source.values)
    user.will_answer("Discard")
    user.window.close()
    user.qtbot.waitUntil(lambda: values() is None)
