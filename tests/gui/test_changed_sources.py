"""The data file changes or goes while its window is open."""

import stat
import sys
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from PySide6.QtWidgets import QApplication, QMessageBox
from support import lab_frame

from pcaviewer.base import storage
from pcaviewer.gui.model import settings
from pcaviewer.project.stored.archive import open_project


@pytest.fixture
def data(tmp_path):
    lab_frame().drop(columns="sample").to_csv(path := tmp_path / "data.csv", index=False)
    return path


def drop_first_row(path):
    header, _, *rows = path.read_text().splitlines(keepends=True)
    path.write_text("".join([header, *rows]))


def copied(user, command):
    QApplication.clipboard().setText("before")
    user.window.commands[command].trigger()
    return QApplication.clipboard().text()


def save_as(user, path):
    user.will_pick(path)
    user.press("Ctrl+S")


def test_what_is_copied_gives_the_numbers_on_show_or_is_refused(user, data, tmp_path):
    user.drop(data)
    user.edit(exclude_rows=[3])
    user.wait()
    drop_first_row(data)
    assert (copied(user, "copy_command"), copied(user, "copy_python")) == ("before", "before")
    assert "Nothing was copied" in user.complaint
    save_as(user, project := tmp_path / "p.pcav")
    exec(copied(user, "copy_python"), names := {})
    names["result"].save("project", tmp_path / "again.pcav")
    np.testing.assert_allclose(
        open_project(tmp_path / "again.pcav").analysis.model.principal.shares,
        user.session.analysis.model.principal.shares,
    )
    project.write_bytes(b"something else")
    assert copied(user, "copy_command") == "before"


@pytest.mark.parametrize("referred_to", [False, True])
@pytest.mark.parametrize("lose", [lambda path: path.unlink(), drop_first_row], ids=["deleted", "changed"])
def test_closing_asks_before_the_last_copy_of_a_table_goes(user, data, tmp_path, monkeypatch, lose, referred_to):
    monkeypatch.setattr(storage, "_ALWAYS_FITS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1))
        user.drop(data)
    window, project, asked = user.window, tmp_path / "p.pcav", []
    assert user.session.document.table.on_disk
    if referred_to:
        save_as(user, project)
    assert not user.session.modified
    lose(data)
    monkeypatch.setattr(QMessageBox, "question", lambda *own: asked.append(own[2]) or QMessageBox.StandardButton.Save)
    user.will_pick(project)
    window.close()
    user.qtbot.waitUntil(lambda: not user.application.windows, timeout=30_000)
    assert ["last copy" in question for question in asked] == [True]
    assert open_project(project).analysis.model.n_rows == 30


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_recovery_copies_are_private(user, data):
    (folder := settings.data_folder() / "recovery").mkdir(0o755, parents=True)
    user.drop(data)
    user.choose("scale", "Range")
    user.window.bench.recovery.keep_copy()
    user.qtbot.waitUntil(lambda: not user.window.bench.recovery.lane.jobs)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.glob("*.pcav"))] == [0o700, 0o600]


def test_after_a_reload_what_is_copied_names_the_same_row(user, data):
    user.drop(data)
    user.edit(exclude_rows=[3])
    user.wait()
    drop_first_row(data)
    user.window.opener.reload()
    user.wait()
    assert "--exclude-rows=2" in copied(user, "copy_command")
