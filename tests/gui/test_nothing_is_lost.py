import os
import sys
import threading
from collections import Counter

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QKeySequence
from support import PENGUINS, WINE, python

import pcaviewer
from pcaviewer.gui.controllers.opener import local_paths
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.recovery import claim_abandoned_work
from pcaviewer.project.stored.archive import open_project


@pytest.fixture
def hold():
    """Keeps a lane busy until the returned event is set."""
    gate = threading.Event()

    def held(lane):
        lane._executor.submit(gate.wait, 60)
        return gate

    yield held
    gate.set()


@pytest.fixture
def edited(user):
    user.drop(WINE)
    user.choose("scale", "Range")
    return user.window


def test_work_done_while_a_file_loads_is_kept(user, hold):
    user.drop(WINE)
    first, gate = user.window, hold(user.session.loading)
    user.drop(PENGUINS, wait=False)
    first.session.selection.select_rows(slice(3))
    first.commands["exclude"].trigger()
    gate.set()
    user.wait()
    assert [window.session.analysis.model.n_rows for window in user.application.windows] == [175, 342]


def test_a_load_outlasts_a_change_of_language(user, hold, tmp_path):
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    gate = hold(user.session.loading)
    user.drop(tmp_path / "bad.csv", wait=False)
    user.application.choose_language("ja")
    user.qtbot.wait(20)
    gate.set()
    user.wait()
    assert "bad.csv" in user.complaint


def test_a_project_that_changed_on_disk_is_replaced_only_on_request(user, tmp_path):
    path = tmp_path / "p.pcav"
    pcaviewer.fit(WINE).save("project", path)
    user.drop(path)
    user.choose("scale", "Range")
    user.window.commands["save"].trigger()
    user.press("Ctrl+S")
    assert not user.complaint
    pcaviewer.fit(WINE, scale="pareto").save("project", path)
    user.press("Ctrl+S")
    assert ("changed on disk" in user.complaint, open_project(path).analysis.recipe.scale) == (True, "pareto")
    user.click(user.window.banner.buttons[1])
    assert open_project(path).analysis.recipe.scale == "range"


def test_closing_again_or_dropping_during_the_closing_save(user, edited, hold, tmp_path):
    gate = hold(edited.session.writing)
    user.will_answer("Save")
    user.will_pick(tmp_path / "p.pcav")
    assert not edited.close()
    assert not edited.close()
    user.drop(PENGUINS, wait=False)
    assert user.window is not edited, "a closing window cancels whatever it is reading"
    gate.set()
    user.qtbot.waitUntil(lambda: edited not in user.application.windows)
    user.wait()
    assert open_project(tmp_path / "p.pcav").analysis.recipe.scale == "range"
    assert user.session.analysis.model.n_rows == 342


def test_a_window_stays_to_say_that_its_export_failed(user, edited, hold, tmp_path):
    gate = hold(edited.session.writing)
    (tmp_path / "file").touch()
    user.will_pick(tmp_path / "file" / "r.html")
    edited.commands["export_report"].trigger()
    user.will_answer("Discard")
    edited.close()
    gate.set()
    user.wait()
    user.qtbot.wait(60)
    assert (user.window, "cannot be written" in user.complaint) == (edited, True)


def test_a_recovery_copy_is_offered_by_one_instance_and_litter_is_cleared(tmp_path, application):
    folder = tmp_path / "state" / "recovery"
    pcaviewer.fit(WINE).save("project", folder / "crashed.pcav")
    crash = "import os, sys; from PySide6.QtCore import QLockFile as L; l = L(sys.argv[1]); l.lock(); os._exit(0)"
    python("-c", crash, folder / "gone.lock")
    (folder / ".gone.0a0a.part").touch()
    first = claim_abandoned_work()
    assert ([copy.path.name for copy in first], claim_abandoned_work()) == (["crashed.pcav"], [])
    assert {path.name for path in folder.iterdir()} == {"crashed.pcav", "crashed.lock"}
    first[0].discard()
    assert not list(folder.iterdir())


def test_a_failed_recovery_copy_is_said(user, edited, tmp_path):
    (tmp_path / "state").touch()
    user.qtbot.waitUntil(lambda: "No recovery copy" in user.complaint, timeout=20_000)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_file_whose_name_is_not_utf8_is_dropped_saved_and_reopened(user, tmp_path):
    path = tmp_path / os.fsdecode("測定.csv".encode("cp932"))
    path.write_bytes(WINE.read_bytes())
    user.drop(path)
    user.will_pick(tmp_path / "p.pcav")
    user.press("Ctrl+S")
    assert path in open_project(tmp_path / "p.pcav").document.data_files
    user.will_pick(tmp_path / "r.html")
    user.press("Ctrl+R")
    assert (user.complaint, (tmp_path / "r.html").exists()) == ("", True)


@pytest.mark.parametrize(
    ("address", "path"),
    [("file:///a%20b/c.csv", "/a b/c.csv"), ("file:///C:/a.csv", "C:/a.csv"), ("file://host/s/a", "//host/s/a")],
)
def test_dropped_addresses_become_paths(address, path):
    data = QMimeData()
    data.setUrls([QUrl(address)])
    assert [own.as_posix() for own in local_paths(data)] == [path]


def test_copying_a_table_that_is_not_filled_yet(user, hold):
    gate = hold(user.workspace.tables.lane)
    user.drop(WINE, wait=False)
    user.qtbot.waitUntil(lambda: user.session.fit is not None)
    user.workspace.tables.copy()
    assert user.window.strip.message.text() == "The table is not ready yet."
    gate.set()


# What each platform binds to the standard keys, from Qt's documentation of QKeySequence.
STANDARD_KEYS = {
    "Open": "Ctrl+O",
    "New": "Ctrl+N",
    "Save": "Ctrl+S",
    "Find": "Ctrl+F",
    "SelectAll": "Ctrl+A",
    "Copy": "Ctrl+C",
    "Paste": "Ctrl+V",
    "Undo": "Ctrl+Z",
    "Delete": "Del",
    "HelpContents": "F1",
}
X11_KEYS = {"Copy": "F16 Ctrl+Ins", "Paste": "F18 Shift+Ins", "Undo": "F14", "Delete": "Ctrl+D"}
FURTHER_KEYS = {
    "Windows": {"Copy": "Ctrl+Ins", "Paste": "Shift+Ins", "Undo": "Alt+Backspace"},
    "macOS": {"Delete": "Meta+D", "HelpContents": "Ctrl+?", "Paste": "Meta+Y"},
    "X11": X11_KEYS,
}


@pytest.mark.parametrize("platform", FURTHER_KEYS)
def test_no_two_commands_share_a_shortcut(platform):
    from pcaviewer.gui.commands import COMMANDS

    def spelled(key):
        return (
            [key]
            if isinstance(key, str)
            else f"{STANDARD_KEYS[key.name]} {FURTHER_KEYS[platform].get(key.name, '')}".split()
        )

    keys = Counter(
        QKeySequence(text).toString() for command in COMMANDS for key in command.keys for text in spelled(key)
    )
    assert [key for key, count in keys.items() if count > 1] == []


def test_a_busy_disk_holds_up_no_setting_and_loses_none(user, tmp_path):
    path = tmp_path / "wine.csv"
    path.write_bytes(WINE.read_bytes())
    gate = threading.Event()
    settings._SETTINGS._writer.submit(gate.wait, 60)
    user.drop(path)
    user.window.close()
    assert not user.application.windows and settings.recent_files() == [path] and settings.blob("geometry").size()
    assert not settings._store().allKeys()
    gate.set()
    settings.await_writes()
    assert set(settings._store().allKeys()) == {"recent", "geometry", "layout"} and settings.recent_files() == [path]
