"""The running application: its windows, language and theme."""

import logging
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, QTimer, QTranslator
from PySide6.QtGui import QFont, QFontInfo
from PySide6.QtWidgets import QApplication, QFileDialog

from pcaviewer.base.language import language, set_language, tr
from pcaviewer.engine.data.source import Source
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.memory import Collector
from pcaviewer.gui.menus import install_commands
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.recovery import Copy, claim_abandoned_work
from pcaviewer.gui.views.widgets.basics import icon
from pcaviewer.gui.views.widgets.theme import apply_theme
from pcaviewer.gui.views.window import MainWindow
from pcaviewer.render.fonts import japanese_family

_FIRST_PAINT_MS = 60


class Application(QObject):
    def __init__(self, qt: QApplication, language_code: str | None = None) -> None:
        super().__init__()
        self._qt = qt
        self.windows: list[MainWindow] = []
        self._offered: list[Copy] = []
        """Held, so that no other instance offers them too."""
        self._translator = QTranslator(self)
        self._usual_font = QFont(qt.font())
        qt.setStyle("Fusion")
        qt.setWindowIcon(icon("app"))
        self._use_language(language_code or settings.text("language") or QLocale.system().uiLanguages()[0])
        self._follow_system_theme()
        qt.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        qt.focusWindowChanged.connect(self._finish_file_dialog)
        self._collector = Collector(self)

    def new_window(self) -> MainWindow:
        window = MainWindow(self, Workbench(), install_commands)
        if self.windows:
            window.move(self.windows[-1].x() + 28, self.windows[-1].y() + 28)
        self.windows.append(window)
        window.show()
        QTimer.singleShot(_FIRST_PAINT_MS, window, lambda: None if window.has_workspace else window.workspace.warm_up())
        return window

    def forget(self, window: MainWindow) -> None:
        self.windows.remove(window)
        self._collector.collect_all_soon()

    def open_paths(self, paths: list[Path]) -> None:
        """For files that the system hands over: each takes an empty window, or a new one."""
        for path in paths:
            self._empty_window().opener.open_paths([path])

    def _empty_window(self) -> MainWindow:
        empty = (window for window in self.windows if window.session.fit is None and not window.session.loading.jobs)
        return next(empty, None) or self.new_window()

    def offer_recovery(self) -> None:
        copies = self._offered = claim_abandoned_work()
        if not copies:
            return

        def restore() -> None:
            for copy in copies:
                self._empty_window().opener.load(Source(copy.path), recovered=copy)

        def discard() -> None:
            for copy in copies:
                copy.discard()

        self.windows[0].banner.tell(
            tr("pcaviewer closed unexpectedly, but your unsaved work was kept."),
            {tr("Restore"): restore, tr("Discard"): discard},
            lasting=True,
        )

    def close_all(self) -> None:
        for window in list(self.windows):
            if not window.close() and not window.closing:
                return

    def choose_theme(self, choice: str) -> None:
        settings.remember("theme", choice)
        self._follow_system_theme()

    def _follow_system_theme(self) -> None:
        apply_theme(self._qt, settings.text("theme", "system"))

    def choose_language(self, code: str) -> None:
        """Each window is built anew around its session, so nothing is lost."""
        settings.remember("language", code)
        self._use_language(code)
        for old in list(self.windows):
            geometry = old.saveGeometry()
            old.retire()
            new = MainWindow(self, old.bench, install_commands)
            new.restoreGeometry(geometry)
            self.windows.append(new)
            new.show()

    def _use_language(self, code: str) -> None:
        set_language(code)
        self._qt.removeTranslator(self._translator)
        if language() != "en" and self._translator.load(
            f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            self._qt.installTranslator(self._translator)
        font = QFont(self._usual_font)
        if sys.platform == "linux" and (family := japanese_family()):
            # Left to itself, fontconfig may pick the Chinese forms of the characters.
            font.setFamilies([family] if language() == "ja" else [QFontInfo(font).family(), family])
        self._qt.setFont(font)

    def _finish_file_dialog(self) -> None:
        """Qt's own catalogue lacks two labels of the file dialog that it shows where the system has none.

        A translator written in Python could supply them, but Qt would call it from its threads and wait for the GIL.
        """
        if language() != "en" and isinstance(dialog := self._qt.activeModalWidget(), QFileDialog):
            dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("&Look in:"))
            dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of &type:"))

    def report_unexpected(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.getLogger(__name__).error("Unexpected error", exc_info=(kind, error, trace))
        if self.windows:
            active = next((window for window in self.windows if window.isActiveWindow()), self.windows[-1])
            active.session.failed.emit(error)
