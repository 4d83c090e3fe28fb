import shutil

import numpy as np
import pandas as pd
import pytest
from driver import CONTROL, SHIFT
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog
from support import WINE, lab_frame

from pcaviewer.figures.spec import Arrows, Points


@pytest.fixture
def lab(user, tmp_path):
    lab_frame().to_csv(tmp_path / "lab.csv", index=False)
    user.drop(tmp_path / "lab.csv")
    user.show("scores")
    user.wait(checks=True)
    return tmp_path / "lab.csv"


def right_half(user, start=0.0):
    _, right, bottom, top = np.array(user.plot.viewports()[0].ranges) * 0.99
    return [user.spot(*corner) for corner in ((start, bottom), (right, bottom), (right, top), (start, top))]


def middle(box):
    return QPoint(round((box[0] + box[2]) / 2), round((box[1] + box[3]) / 2))


def points(user):
    return [mark for mark in user.plot.figure.panels[0].marks if isinstance(mark, Points)]


def test_lasso_exclude_undo_save_reopen_and_project(user, lab, tmp_path):
    first = user.session.analysis
    scores = first.fitted.scores()[0]
    cut = np.sort(scores)[-5:-3].mean()
    user.drag(right_half(user, cut))
    assert user.selected == np.flatnonzero(scores > cut).tolist()
    chosen = user.selected
    user.click(user.window.strip.buttons["exclude"])
    assert (user.session.analysis.model.n_rows, points(user)[1].hollow, points(user)[1].rows.tolist()) == (
        26,
        True,
        chosen,
    )
    assert (
        np.einsum("ij,ij->j", user.session.analysis.model.principal.weights, first.model.principal.weights)[:2] > 0
    ).all()
    user.press("Ctrl+Z")
    assert user.session.analysis.model.n_rows == 30
    user.press("Ctrl+Shift+Z")

    new = lab_frame(6, seed=9).iloc[:, ::-1]
    new.drop(columns="pH").to_csv(tmp_path / "new.csv", index=False)
    user.will_pick(tmp_path / "new.csv")
    user.press("Ctrl+J")
    assert "lack 1 variable of the analysis: pH" in user.complaint
    new.assign(pH=new.pH.mask(new.index == 0, 14)).to_csv(tmp_path / "new.csv", index=False)
    user.press("Ctrl+J")
    assert "new, past a limit" in [entry.text for entry in user.plot.figure.legend.entries]

    tabs = user.workspace.tables.tabs
    tab = tabs.tabRect([tabs.tabText(at) for at in range(tabs.count())].index("New rows"))
    assert 0 < tab.left() < tab.right() < tabs.width()
    user.show("outliers")
    stars = points(user)[-1]
    user.click_plot(user.spot(stars.x[stars.x.argsort()[-2]], stars.y[stars.x.argsort()[-2]]))
    assert user.plot.figure.panels[1].title.startswith(f"S{stars.x.argsort()[-2] + 1:02d}: T²")
    user.show("scores")

    saved, drawn = user.session.document, [own.x for own in points(user)]
    user.will_pick(tmp_path / "work.pcav")
    user.press("Ctrl+S")
    assert not user.window.isWindowModified()
    lab.unlink()
    (tmp_path / "new.csv").unlink()
    user.application.new_window()
    user.press("Esc")
    user.drop(tmp_path / "work.pcav")
    assert (user.session.document.settings, user.session.view) == (saved.settings, "scores")
    for before, after in zip(drawn, points(user), strict=True):
        np.testing.assert_allclose(after.x, before)


def test_every_way_of_selecting_is_shared(user, lab, tmp_path):
    x, y = user.session.analysis.fitted.scores([0, 1])
    user.click_plot(middle(user.plot.figure_layout.legend.entries[1]))
    assert user.selected == list(range(0, 30, 3))
    user.click("tool_box")
    corners = right_half(user)[::2]
    user.drag(corners, CONTROL)
    assert user.selected == [row for row in range(0, 30, 3) if x[row] < 0]
    user.drag(corners, SHIFT)
    assert user.selected == [row for row in range(30) if row % 3 == 0 or x[row] > 0]
    user.click_plot(user.spot(x[x.argmax()], y[x.argmax()]))
    assert user.selected == [x.argmax()]
    user.show("outliers")
    assert user.plot.figure.panels[1].title.startswith(f"S{x.argmax() + 1:02d}: T²")
    QTest.keyClicks(user.workspace.tables.search, "s1")
    user.wait()
    assert user.selected == list(range(9, 19))
    user.click(user.window.strip.buttons["explain"])
    assert user.plot.figure.panels[1].title == "What sets 10 selected rows apart"
    user.will_pick(tmp_path / "some.csv")
    user.click(user.window.strip.buttons["export_selection"])
    np.testing.assert_allclose(pd.read_csv(tmp_path / "some.csv").PC1, x[9:19])
    user.will_type("teens")
    user.click(user.window.strip.buttons["name_group"])
    assert user.plot.figure.legend.entries[0].text == "teens"


def test_an_arrow_selects_its_variable_in_the_list_and_the_table(user, lab):
    user.show("loadings")
    arrows = next(mark for mark in user.plot.figure.panels[0].marks if isinstance(mark, Arrows))
    user.click_plot(user.spot(arrows.x[0], arrows.y[0]))
    column, model = int(arrows.variables[0]), user.workspace.tables.model
    assert [index.row() for index in user.workspace.columns.view.selectionModel().selectedRows()] == [column]
    assert model.data(model.index(0, column), Qt.ItemDataRole.BackgroundRole) is not None


def test_dragged_labels_and_chosen_colours_last_in_the_project(user, lab, tmp_path):
    label = user.plot.labels[0]
    target = user.spot(0, 0) + QPoint(-200, -120)
    user.drag([middle(label.box), target + QPoint(9, 9), target])
    user.monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#123456"))
    QTest.mouseClick(
        user.plot.viewport(), Qt.MouseButton.RightButton, pos=middle(user.plot.figure_layout.legend.entries[0])
    )
    user.pick("Choose this group")
    user.will_pick(tmp_path / "work.pcav")
    user.press("Ctrl+S")
    user.drop(WINE)
    user.drop(tmp_path / "work.pcav")
    user.wait(checks=True)
    assert (
        middle(next(own.box for own in user.plot.labels if own.key() == label.key())) - target
    ).manhattanLength() <= 2
    assert user.plot.figure.legend.entries[0].colour == "#123456"


def test_unsaved_work_is_never_lost(user, lab, tmp_path):
    user.choose("scale", "Range")
    edited = user.window
    user.drop(WINE)
    assert user.window is not edited
    user.will_answer("Cancel")
    assert not edited.close()
    user.will_answer("Save")
    user.will_pick(tmp_path / "work.pcav")
    edited.close()
    user.qtbot.waitUntil(lambda: edited not in user.application.windows)
    assert (tmp_path / "work.pcav").exists()


def test_work_is_offered_back_after_a_crash_but_not_while_it_is_open(user, lab, tmp_path):
    user.choose("scale", "Range")
    folder = tmp_path / "state" / "recovery"
    user.qtbot.waitUntil(lambda: any(folder.glob("*.pcav")), timeout=20_000)
    user.application.offer_recovery()
    assert not user.complaint
    shutil.copy(next(folder.glob("*.pcav")), folder / "crashed.pcav")
    user.application.new_window()
    user.will_answer("Discard")
    user.application.windows[0].close()
    user.application.offer_recovery()
    user.click(user.window.banner.buttons[0])
    assert (user.session.analysis.recipe.scale, user.session.modified, user.session.document.table.source.path) == (
        "range",
        True,
        lab,
    )
    user.window.close()
    assert not list(folder.glob("*.pcav"))


def test_copy_as_command(user, lab):
    user.choose("scale", "Range")
    user.window.commands["copy_command"].trigger()
    assert "--scale=range" in QApplication.clipboard().text()
