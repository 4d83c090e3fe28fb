"""What differs on macOS, as far as another system can show it."""

import sys
from types import SimpleNamespace

import pytest
from PySide6.QtGui import QKeySequence
from support import WINE

from pcaviewer.gui import menus
from pcaviewer.gui.controllers import clipboard


@pytest.fixture
def mac_user(user, monkeypatch):
    for module in (menus, clipboard):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="darwin"))
    user.application.new_window()
    user.drop(WINE)
    return user


def test_backspace_excludes_and_the_control_key_steps_through_views(mac_user):
    mac_user.click_plot(mac_user.spot(*(own[0] for own in mac_user.session.analysis.fitted.scores([0, 1]))))
    mac_user.press("Backspace")
    assert mac_user.session.analysis.model.n_rows == 177
    mac_user.press("Meta+Tab")
    assert mac_user.session.view == "scores"
    assert QKeySequence("Ctrl+Tab") not in mac_user.window.commands["next_view"].shortcuts()


def test_a_copied_figure_is_pdf_and_png_under_the_systems_names(mac_user, monkeypatch):
    held = {"public.utf8-plain-text": b"earlier"}
    board = SimpleNamespace(clearContents=held.clear, setData_forType_=lambda data, kind: held.update({kind: data}))
    kit = SimpleNamespace(NSPasteboard=SimpleNamespace(generalPasteboard=lambda: board))
    monkeypatch.setitem(sys.modules, "AppKit", kit)
    mac_user.press("Ctrl+Shift+C")
    assert {kind: data[1:4] for kind, data in held.items()} == {"com.adobe.pdf": b"PDF", "public.png": b"PNG"}
