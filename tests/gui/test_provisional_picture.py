import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.base.records import replace
from pcaviewer.engine.data import sample
from pcaviewer.figures.spec import Arrows
from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.controllers import opener
from pcaviewer.project import opening, preview, row_edits

ROWS = 7200


@pytest.fixture
def large(tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "FEWEST_CELLS", 20_000)
    monkeypatch.setattr(sample, "_MOST_ROWS", 900)
    random = np.random.default_rng(0)
    values = random.standard_normal((ROWS, 2)) @ [[3, 3, 2, 2, -3, 1], [0, 1, -2, 2, 1, -2]]
    frame = pd.DataFrame(values + random.standard_normal((ROWS, 6)) + 50, columns=list("abcdef")).round(3)
    frame.loc[ROWS // 2 :, "a"] += 6
    frame.assign(site=np.repeat(["north", "south"], ROWS // 2)).to_csv(tmp_path / "large.csv", index=False)
    return tmp_path / "large.csv"


@pytest.fixture
def hold(user, monkeypatch):
    """Makes a function wait until the event is set."""
    events = []

    def held(module, name, instead=None):
        events.append(event := threading.Event())
        function = instead or getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **more: event.wait(60) and function(*given, **more))
        return event

    yield held
    for event in events:
        event.set()


def provisional(user):
    cover = user.workspace.stage.cover
    user.qtbot.waitUntil(lambda: cover.isVisible() and user.session.preview is not None and not cover.lane.jobs)
    return cover.figure


def arrows(figure):
    (mark,) = (mark for mark in figure.panels[1].marks if isinstance(mark, Arrows))
    return np.array([mark.x, mark.y])[:, np.argsort(mark.variables)]


def ranges(figure):
    return [end for axis in (figure.panels[0].x, figure.panels[0].y) for end in (axis.low, axis.high)]


def offered(user):
    return {name for name, action in user.window.commands.items() if action.isEnabled()}


def test_a_large_file_is_pictured_first_and_the_exact_result_takes_over(user, large, hold, monkeypatch):
    # As where two loadings nearly tie, and the sample settles the sign the other way.
    analyse = preview.analyse
    monkeypatch.setattr(preview, "analyse", lambda table, recipe: analyse(table, replace(recipe, flips=(0,))))
    on_welcome, reading = offered(user), hold(opener, "read_source")
    user.drop(large, wait=False)
    early, cover = provisional(user), user.workspace.stage.cover
    assert [entry.text for entry in early.legend.entries] == ["north", "south"]
    assert len(early.verdicts) == 1
    assert "provisional" in early.verdicts[0]
    assert "0 %" in cover.badge.text()
    QTest.mouseClick(cover.viewport(), Qt.MouseButton.LeftButton)
    assert (user.session.fit, user.session.modified, user.selected, offered(user)) == (None, False, [], on_welcome)
    reading.set()
    user.wait()
    assert not cover.isVisible()
    assert (user.session.analysis.model.n_rows, user.session.document.recipe.flips) == (ROWS, (0,))
    assert not user.session.modified
    assert arrows(user.plot.figure) == pytest.approx(arrows(early), abs=0.1)
    assert ranges(user.plot.figure) == pytest.approx(ranges(early), rel=0.05)
    assert ranges(user.plot.figure)[0] == ranges(early)[0]
    assert user.workspace.rail.isVisible()


def test_cancelling_returns_to_the_welcome_page(user, large, hold):
    reading = hold(opener, "read_source")
    user.drop(large, wait=False)
    provisional(user)
    user.click(user.window.strip.cancel)
    assert user.window.welcome.isVisible()
    assert not user.workspace.side_dock.isVisible()
    reading.set()
    user.drop(SAMPLES["wine"].path)
    assert all(part.isVisible() for part in (user.plot, user.workspace.side, user.workspace.tables))
    assert not user.workspace.stage.cover.isVisible()


def test_a_refusal_restores_what_was_open(user, large, hold):
    def refuse(*_, **__):
        raise InputError(say("The file is empty."))

    on_welcome = offered(user)
    user.drop(SAMPLES["wine"].path)
    document, commands = user.session.document, offered(user)
    fitting = hold(opener, "analyse_table", refuse)
    user.drop(large, wait=False)
    provisional(user)
    assert offered(user) == on_welcome
    assert not user.workspace.tables.isVisible()
    fitting.set()
    user.wait()
    assert "was not opened" in user.complaint
    assert (user.session.document, offered(user)) == (document, commands)
    assert user.workspace.tables.isVisible()
    assert user.plot.isEnabled()


def test_a_change_and_its_undoing_are_pictured_first(user, large, hold):
    user.drop(large)
    user.window.editor.flip(1)
    user.wait()
    for act in (lambda: user.edit(scale="none", transforms=["log10"]), user.window.commands["undo"].trigger):
        before, fitting = user.session.analysis.recipe, hold(opening, "analyse")
        act()
        early = provisional(user)
        assert user.session.project().document.recipe == before
        assert not offered(user) & {"save", "copy_figure", "export_figure"}
        fitting.set()
        user.wait()
        assert user.session.analysis.recipe.scale != before.scale
        assert arrows(user.plot.figure) == pytest.approx(arrows(early), abs=0.1)


def test_excluded_rows_are_pictured_before_their_keys_are_known(user, large, hold):
    user.drop(large)
    finding = hold(row_edits, "row_keys")
    user.session.selection.select_rows(np.arange(ROWS // 2))
    user.window.commands["exclude"].trigger()
    fitted, excluded = (mark for mark in provisional(user).panels[0].marks if getattr(mark, "rows", None) is not None)
    assert fitted.rows.min() > excluded.rows.max()
    assert len(fitted.x) == pytest.approx(450, abs=50)
    finding.set()
    user.wait()
    assert user.session.analysis.model.n_rows == ROWS // 2
