"""Measurements in the real window, at 1280 × 720. `run.py` starts them."""

import json
import os
import sys
import tempfile
import time
import weakref
from itertools import pairwise
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import numpy as np
import psutil
import pyqtgraph as pg
import pytest
from pauses import MachinePauses
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parents[1]))
from driver import LEFT, User, running_application

from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.process import prepare_for_work

MIDDLE = Qt.MouseButton.MiddleButton
GESTURE_ROUNDS = 15


def watched(act, done):
    """Seconds until `done`; the longest time that the event loop stood still; the same less the machine's pauses."""
    loop, ticks, timer = QEventLoop(), [time.perf_counter()], QTimer(interval=1)

    def tick():
        ticks.append(time.perf_counter())
        if done():
            # One more turn, for the painting.
            QApplication.processEvents()
            ticks.append(time.perf_counter())
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    act()
    loop.exec()
    timer.stop()
    stalls = sorted((end - start, start, end) for start, end in pairwise(ticks))[-50:]
    own = max(length - machine.within(start, end) for length, start, end in stalls)
    return ticks[-1] - ticks[0], stalls[-1][0], own


def until_drawn(user, act):
    window = user.window

    def drawn():
        working = any(lane.jobs for lane in (*window.lanes, *window.session.lanes[:-1], window.session.selection.lane))
        return not working and window.updatesEnabled() and not user.plot.painted.waiting

    return watched(act, drawn)


def until_pictured(user, act):
    """Seconds to the first picture of what `act` brings about, provisional or not, and to the exact one."""
    stage, start, first = user.workspace.stage, time.perf_counter(), []

    def look():
        if not first and stage.cover.isVisible() and user.window.updatesEnabled():
            stage.cover.repaint()
            first.append(time.perf_counter() - start)

    timer = QTimer(interval=1, timeout=look)
    timer.start()
    exact = until_drawn(user, act)[0]
    timer.stop()
    return min([*first, exact]), exact


def first_pictures(user, path):
    def exclude():
        user.session.selection.select_rows(np.arange(0, 50_000, 500))
        user.window.editor.exclude_selected()

    found = {}
    for name, act in {
        "drop": lambda: user.drop(path, wait=False),
        "scaling": lambda: user.edit(scale="none"),
        "excluded rows": exclude,
        "a step": lambda: user.edit(transforms=["sqrt"]),
    }.items():
        found[name] = until_pictured(user, act)
        user.wait()
    return found


def frame(act, count=9):
    """The median time of an action and the painting that it causes."""
    times = []
    for index in range(count):
        start = time.perf_counter()
        act(index)
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    return median(times)


def peer_pan(points):
    widget = pg.PlotWidget()
    brushes = np.array([pg.mkBrush(colour) for colour in "rgbcm"], dtype=object)
    widget.addItem(pg.ScatterPlotItem(points.x, points.y, brush=brushes[points.colouring.codes], pen=None, size=4))
    widget.resize(860, 470)
    widget.show()
    QApplication.processEvents()
    return frame(lambda _: (widget.getViewBox().translateBy(x=0.1), widget.viewport().repaint()), 5)


def gestures(user):
    """A step of the wheel and of a drag, in the slower of Overview and Scores, and the redrawing at rest."""
    found = []
    for view in ("overview", "scores"):
        user.show(view)
        user.wait(checks=True)
        surface, centre = user.plot.viewport(), user.spot(0, 0)
        wheel = frame(lambda i, at=centre: user.wheel(at, (-1) ** i, wait=False), 40)
        QTest.mousePress(surface, MIDDLE, pos=centre)
        drag = frame(lambda i, at=centre: user.move(at + QPoint(5 + i, i), MIDDLE), 40)
        QTest.mouseRelease(surface, MIDDLE, pos=centre)
        found.append((wheel, drag, *until_drawn(user, lambda: None)))
        user.plot.reset_zoom()
        user.wait()
    wheel, drag, *redraw = np.max(found, axis=0)
    return {"wheel": wheel, "drag": drag, "redraw": redraw}


def gestures_in_turn(user, other_path):
    """In this window and in one with the other table, since the machine's speed drifts more than the two differ."""
    windows, rounds = user.application.windows, []
    user.application.new_window().resize(1280, 720)
    user.drop(other_path)
    for _ in range(2 * GESTURE_ROUNDS):
        # The user works in the last window.
        windows.reverse()
        user.window.raise_()
        rounds.append(gestures(user))
    user.window.close()
    user.wait()
    return rounds[::2], rounds[1::2]


def lasso(user):
    centre = user.spot(0, 0)
    circle = [centre + QPoint(round(110 * np.cos(own)), round(110 * np.sin(own))) for own in np.linspace(0, 6.2, 100)]
    QTest.mousePress(user.plot.viewport(), LEFT, pos=circle[0])
    for point in circle:
        user.move(point, LEFT)
    return until_drawn(user, lambda: QTest.mouseRelease(user.plot.viewport(), LEFT, pos=circle[-1]))


def cancel(user, path):
    loading, free = user.session.loading, []
    user.drop(path, wait=False)
    watched(lambda: None, lambda: not loading.jobs or loading.jobs[0].share > 0.4)
    return watched(
        lambda: (user.window.editor.cancel(), loading.submit(lambda _: None, free.append, print)), lambda: free
    )[0]


def vast(user, path, tall_path):
    """As on a computer with 2 GB free. Seconds and longest stall of each action."""
    patch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2e9))
    cancelled = cancel(user, path)
    found, moves = work_on_disk(user, path, tall_path)
    table = weakref.ref(user.session.analysis.source)
    watched(user.application.new_window, lambda: "workspace" in vars(user.window))
    start = time.perf_counter()
    found["close"] = watched(lambda: user.application.windows[0].close(), lambda: time.perf_counter() > start + 8)
    assert table() is None, "The table outlived its window, so freeing it was not measured."
    return {"actions": found, "gestures": moves, "cancel": cancelled}


def work_on_disk(user, path, tall_path):
    window = user.window
    found = {"first plot": until_drawn(user, lambda: user.drop(path, wait=False))}
    assert user.session.analysis.source.on_disk
    found["checks"] = watched(lambda: None, lambda: not window.bench.scheduler.busy)
    user.will_answer("Discard")
    moves = gestures_in_turn(user, tall_path)
    found["redraw"] = np.max([own["redraw"] for own in moves[0]], axis=0).tolist()
    found["lasso"] = lasso(user)
    tables = user.workspace.tables.view
    for name, act in {
        "select all": window.select_all,
        "select none": user.session.selection.clear,
        "scroll": tables.scrollToBottom,
        "sort": lambda: tables.horizontalHeader().sectionClicked.emit(1),
        "select all in the sorted table": lambda: QTest.keyClick(tables, "a", Qt.KeyboardModifier.ControlModifier),
        "switch scaling": lambda: user.edit(scale="none"),
        "select one": lambda: user.session.selection.select_rows(np.array([5])),
        "exclude": window.editor.exclude_selected,
    }.items():
        found[name] = until_drawn(user, act)
        user.wait(checks=True)
    return found, moves


def tall(user, path):
    found, session = {}, user.session
    found["load"], found["stall while loading"], _ = until_drawn(user, lambda: user.drop(path, wait=False))
    user.wait(checks=True)
    found["switch"] = median(
        until_drawn(user, lambda own=own: user.edit(scale=own))[0] for own in ("none", "standard") * 2
    )
    found |= (moves := gestures(user)) | {"redraw": moves["redraw"][0]}
    plot, centre = user.plot, user.spot(0, 0)
    found["hover"] = frame(lambda i: user.move(centre + QPoint(7 * i, 0)))
    found["lasso"] = median(lasso(user)[0] for _ in range(5))
    found["select all"] = until_drawn(user, user.window.select_all)[0]
    session.selection.clear()
    header = user.workspace.tables.view.horizontalHeader()
    found["sort"] = median(until_drawn(user, lambda j=j: header.sectionClicked.emit(j))[0] for j in (1, 2, 3))
    stalls = []
    for name in ("figure.svg", "figure.pdf", "figure.png", "scores.csv", "work.pcav"):
        target, exporter = Path(tempfile.mkdtemp()) / name, user.window.exporter
        user.will_pick(target)
        acts = {".csv": lambda own=exporter: own.save_table("scores"), ".pcav": exporter.save_project}
        stalls.append(until_drawn(user, acts.get(target.suffix, lambda own=exporter: own.save_figure(".svg")))[1])
        target.unlink()
    found["stall while exporting"] = max(stalls)
    found["cancel"] = cancel(user, path)
    found["peer_pan"] = peer_pan(plot.figure.panels[0].marks[0])
    return found


def views(user, path):
    user.drop(path)
    user.wait(checks=True)
    names = [name for name, view in VIEWS.items() if view.applies(user.session.analysis)]
    return {name: until_drawn(user, lambda name=name: user.window.editor.show_view(name)) for name in reversed(names)}


def first_plot(user, path):
    seconds = until_drawn(user, lambda: user.drop(path, wait=False))[0]
    user.wait(checks=True)
    return seconds


def rounds(user):
    sizes = []
    user.will_answer("Discard")
    for _ in range(200):
        user.application.new_window()
        user.drop(SAMPLES["wine"].path)
        user.choose("scale", "Centre only")
        user.window.close()
        user.wait()
        sizes.append(int(os.popen(f"ps -o rss= -p {os.getpid()}").read()) / 1000)
    return sizes[19], sizes[99], sizes[-1]


if __name__ == "__main__":
    qt, patch, machine = QApplication([]), pytest.MonkeyPatch(), MachinePauses()
    running = running_application(qt, Path(tempfile.mkdtemp()), patch)
    user = User(next(running), None, patch)
    prepare_for_work().join()
    QTest.qWait(300)
    user.wait()
    print(json.dumps(globals()[sys.argv[1]](user, *sys.argv[2:])), flush=True)
    next(running, None)
