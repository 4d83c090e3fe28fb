"""Measurements in the real window, at 1280 × 720. `run.py` starts them."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QEventLoop, QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parents[1]))
from driver import LEFT, User, running_application

from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.process import prepare_for_work


def watched(act, done):
    """Seconds until `done`, and the longest time in between that the event loop stood still."""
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
    return ticks[-1] - ticks[0], float(np.diff(ticks).max())


def until_drawn(user, act):
    window = user.window

    def drawn():
        working = any(lane.jobs for lane in (*window.lanes, *window.session.lanes[:-1]))
        return not working and user.plot.updatesEnabled()

    return watched(act, drawn)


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


def tall(user, path):
    found, session = {}, user.session
    found["load"], found["stall while loading"] = until_drawn(user, lambda: user.drop(path, wait=False))
    user.wait(checks=True)
    found["switch"] = median(
        until_drawn(user, lambda own=own: user.edit(scale=own))[0] for own in ("none", "standard") * 2
    )
    user.show("scores")
    user.wait(checks=True)
    plot, centre = user.plot, user.spot(0, 0)
    found["pan"] = frame(lambda i: plot.pan(0, 5, (-1) ** i))
    found["zoom"] = frame(lambda i: plot.magnify(0, 1.1 ** (-1) ** i))
    found["hover"] = frame(lambda i: user.move(centre + QPoint(7 * i, 0)))
    circle = [
        centre + QPoint(round(110 * np.cos(angle)), round(110 * np.sin(angle))) for angle in np.linspace(0, 6.2, 100)
    ]

    def lasso():
        QTest.mousePress(plot.viewport(), LEFT, pos=circle[0])
        for point in circle:
            user.move(point, LEFT)
        return frame(lambda _: QTest.mouseRelease(plot.viewport(), LEFT, pos=circle[-1]), 1)

    found["lasso"] = median(lasso() for _ in range(5))
    found["select all"] = frame(lambda _: user.window.select_all())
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
    user.drop(path, wait=False)
    watched(lambda: None, lambda: session.loading.jobs[0].share > 0.4)
    free = []
    found["cancel"] = watched(
        lambda: (user.window.editor.cancel(), session.loading.submit(lambda _: None, free.append, print)), lambda: free
    )[0]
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
    qt, patch = QApplication([]), pytest.MonkeyPatch()
    running = running_application(qt, Path(tempfile.mkdtemp()), patch)
    user = User(next(running), None, patch)
    prepare_for_work().join()
    QTest.qWait(300)
    user.wait()
    print(json.dumps(globals()[sys.argv[1]](user, *sys.argv[2:])), flush=True)
    next(running, None)
