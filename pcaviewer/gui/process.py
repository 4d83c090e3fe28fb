"""The process around the windows: its log, its event loop, and the files that the system sends it."""

import gc
import importlib
import logging
import os
import sys
import threading
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QEvent, QLibraryInfo, QMessageLogContext, QObject, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from pcaviewer.base.version import VERSION
from pcaviewer.files.leftovers import clean_up_on
from pcaviewer.gui.application import Application
from pcaviewer.gui.failed_start import no_display, why_platform_failed
from pcaviewer.gui.model import settings
from pcaviewer.gui.views.widgets.basics import with_properties

_LOADED_AHEAD = ("pcaviewer.files.combine.several", "scipy.special")


class FileOpenFilter(QObject):
    """macOS names the files to open in events, not in arguments. They arrive only once the loop runs."""

    def __init__(self, application: Application) -> None:
        super().__init__(application)
        self._application = application

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._application.open_paths([Path(event.file())])
        return isinstance(event, QFileOpenEvent)


def _start_log() -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    try:
        settings.data_folder().mkdir(parents=True, exist_ok=True)
        handlers.append(
            RotatingFileHandler(
                settings.data_folder() / "pcaviewer.log", maxBytes=500_000, backupCount=1, encoding="utf-8", delay=True
            )
        )
    except OSError as error:
        print(f"pcaviewer: no log file: {error}", file=sys.stderr)
    logging.basicConfig(handlers=handlers, format="%(asctime)s %(name)s: %(message)s")


def _explain_failed_start(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    """Qt would abort with a core dump where it finds no display, or lacks a library."""
    print(message, file=sys.stderr)
    if kind == QtMsgType.QtFatalMsg:
        plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
        print(why_platform_failed(plugin) if sys.platform == "linux" else no_display(), file=sys.stderr, flush=True)
        os._exit(1)


def _load_ahead() -> None:
    """While the user looks for a file, so that the first one opens at once."""
    for name in _LOADED_AHEAD:
        importlib.import_module(name)


def prepare_for_work() -> threading.Thread:
    # A worker that runs Python then gives way to the GUI thread 25 times sooner.
    sys.setswitchinterval(0.0002)
    importlib.import_module("pcaviewer.gui.views.workspace")
    # What exists by now lives as long as the process; sparing it keeps each collection short.
    gc.freeze()
    thread = threading.Thread(target=_load_ahead, name="pcaviewer-imports")
    thread.start()
    return thread


def run(paths: list[Path], language: str | None) -> int:
    _start_log()
    # Python handles a signal when it next runs on this thread, which each window's watcher does every second.
    clean_up_on("SIGINT")
    qInstallMessageHandler(_explain_failed_start)
    qt = with_properties(
        QApplication(["pcaviewer"]),
        applicationName="pcaviewer",
        applicationVersion=VERSION,
        desktopFileName="pcaviewer",
    )
    qInstallMessageHandler(None)
    application = Application(qt, language)
    sys.excepthook = application.report_unexpected
    if sys.platform == "darwin":
        qt.installEventFilter(FileOpenFilter(application))
    application.new_window()

    def once_shown() -> None:
        prepare_for_work()
        application.open_paths(paths)
        application.offer_recovery()

    QTimer.singleShot(30, once_shown)
    status = qt.exec()
    settings.await_writes()
    qt.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return status
