"""Driving the window as a user does: with mouse, keyboard and drops."""

import gc
import threading
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QMenu, QMessageBox, QWidget

from pcaviewer.gui.application import Application
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.project.keywords import applied

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def running_application(qt, folder, monkeypatch):
    """With settings of its own. It fails the test if a thread or a window outlives it."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / "settings"))
    monkeypatch.setattr(settings, "data_folder", lambda: folder / "state")
    application = Application(qt, "en")
    yield application
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Discard)
    application.close_all()
    settings.await_writes()
    application.deleteLater()
    qt.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("pcaviewer-")]
    assert not [widget for widget in qt.topLevelWidgets() if widget.isVisible()]


class User:
    def __init__(self, application, qtbot, monkeypatch):
        self.application, self.qtbot, self.monkeypatch = application, qtbot, monkeypatch
        application.new_window().resize(1280, 720)

    @property
    def window(self):
        return self.application.windows[-1]

    @property
    def session(self):
        return self.window.session

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def plot(self):
        return self.workspace.stage.plot

    @property
    def selected(self):
        rows = self.session.selection.rows
        return [] if rows is None else np.flatnonzero(rows).tolist()

    @property
    def complaint(self):
        return self.window.banner.message.text() if self.window.banner.isVisible() else ""

    def wait(self, checks=False):
        """Until the work is done and painted. The slow checks are only waited for on request."""

        def busy(window):
            lanes = [*window.findChildren(Lane), *window.session.lanes[:-1], window.session.selection.lane]
            stage = window.has_workspace and window.workspace.stage
            held = not window.updatesEnabled() or (stage and (stage.plot.painted.waiting or stage.cover.isVisible()))
            return held or any(lane.jobs for lane in lanes) or (checks and window.bench.scheduler.busy)

        deadline, quiet = time.monotonic() + 90, 0
        while quiet < 3:
            assert time.monotonic() < deadline, "the window never came to rest"
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            quiet = 0 if any(map(busy, self.application.windows)) else quiet + 1
            time.sleep(0.003)

    def drop(self, *paths, on=None, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromEncoded(Path(path).absolute().as_uri().encode()) for path in paths])
        where = QPoint(400, 300) if on is None else on.mapTo(self.window, on.rect().center())
        handle = self.window.windowHandle()
        QApplication.sendEvent(handle, QDragEnterEvent(where, Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        QApplication.sendEvent(handle, QDropEvent(QPointF(where), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        if wait:
            self.wait()

    def edit(self, **keywords):
        self.window.editor.edit(applied(self.session.document, keywords))

    def find(self, name):
        if not (found := self.window.findChildren(QWidget, name)):
            # The controls of Options are made when it is first opened.
            (more := self.window.findChild(QWidget, "more_options")).click()
            more.findChild(QWidget, "popup").close()
            found = self.window.findChildren(QWidget, name)
        return next((widget for widget in found if widget.isVisible()), found[-1])

    def click(self, widget, at=None, modifiers=PLAIN):
        widget = self.find(widget) if isinstance(widget, str) else widget
        QTest.mouseClick(widget, LEFT, modifiers, at or QPoint(8, widget.height() // 2))
        self.wait()

    def choose(self, combo, text):
        combo = self.find(combo) if isinstance(combo, str) else combo
        steps = combo.findText(text) - combo.currentIndex()
        assert combo.findText(text) >= 0
        combo.showPopup()
        for _ in range(abs(steps)):
            QTest.keyClick(combo.view(), Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self.wait()

    def press(self, keys):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
        self.wait()

    def show(self, view):
        rail = self.workspace.rail
        if rail.items[view].isHidden():
            self.window.editor.show_view(view)
            self.wait()
        else:
            self.click(rail.list.viewport(), rail.list.visualItemRect(rail.items[view]).center())
        assert self.workspace.stage.shown_view == view

    def pick(self, *titles, menu=None):
        """An entry of the menu that is open, by way of its submenus."""
        menu = menu or QApplication.activePopupWidget()
        for title in titles:
            action = next(action for action in menu.actions() if action.text().startswith(title))
            QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
            # Not action.menu(), after which PySide 6.8 deletes the menu with the action's wrapper.
            if menu := next((own for own in menu.findChildren(QMenu) if own.title() == action.text()), None):
                menu.popup(QPoint(60, 60))
        while (left_open := QApplication.activePopupWidget()) is not None:
            left_open.close()
        self.wait()

    def add_step(self, *titles):
        menu = self.workspace.prepare.steps.menu
        menu.popup(QPoint(50, 50))
        self.pick(*titles, menu=menu)

    def accept(self, offer):
        self.click(next(button for button in self.window.banner.buttons if button.text() == offer))

    def legend_menu(self, text):
        at = [entry.text for entry in self.plot.figure.legend.entries].index(text)
        left, top, _, bottom = self.plot.figure_layout.legend.entries[at]
        self.drag([QPoint(round(left + 9), round((top + bottom) / 2))], button=Qt.MouseButton.RightButton)

    def will_pick(self, path):
        """The answer to the next file dialog."""
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        self.monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        self.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))

    def will_type(self, text):
        self.monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (text, True))

    def will_answer(self, button):
        self.monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton[button])

    def spot(self, x, y, panel=0):
        viewport = self.plot.viewports()[panel]
        return QPoint(round(viewport.x(float(x))), round(viewport.y(float(y))))

    def click_plot(self, at, modifiers=PLAIN):
        self.click(self.plot.viewport(), at, modifiers)

    def move(self, to, buttons=Qt.MouseButton.NoButton, modifiers=PLAIN):
        surface = self.plot.viewport()
        event = QMouseEvent(
            QEvent.Type.MouseMove, to, surface.mapToGlobal(to), Qt.MouseButton.NoButton, buttons, modifiers
        )
        QApplication.sendEvent(surface, event)

    def drag(self, path, modifiers=PLAIN, button=LEFT):
        QTest.mousePress(self.plot.viewport(), button, modifiers, path[0])
        for point in path[1:]:
            self.move(point, button, modifiers)
        QTest.mouseRelease(self.plot.viewport(), button, modifiers, path[-1])
        self.wait()

    def wheel(self, at, notches, wait=True):
        surface, phase = self.plot.viewport(), Qt.ScrollPhase.NoScrollPhase
        turn = QPoint(0, 120 * notches)
        QApplication.sendEvent(
            surface,
            QWheelEvent(at, surface.mapToGlobal(at), QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, phase, False),
        )
        if wait:
            self.wait()
