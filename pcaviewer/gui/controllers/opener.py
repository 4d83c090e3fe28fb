"""The controller for what comes in: files, projects, pasted tables and new rows."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QFileDialog

from pcaviewer.base.document import ImportOptions
from pcaviewer.base.language import tr
from pcaviewer.base.notices import InputError, Progress, part_of
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.projection import project
from pcaviewer.files.reading import options_may_help
from pcaviewer.files.samples import RESOURCES
from pcaviewer.files.stamp import stamp_of
from pcaviewer.gui.controllers import editor as edits
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.recovery import Copy
from pcaviewer.gui.model.session import Fit, ProjectFile
from pcaviewer.gui.model.source import Source
from pcaviewer.project.keywords import Choices
from pcaviewer.project.opening import analyse_file, analyse_table, read_new_rows, reading_for_new_rows
from pcaviewer.project.stored.archive import Project, is_project

if TYPE_CHECKING:
    from pcaviewer.gui.views.window import MainWindow

_TABLES = "*.csv *.tsv *.txt *.dat *.data *.gz *.xlsx *.xlsm *.xls *.ods *.parquet"
_OTHERS = "*.png *.jpg *.jpeg *.tif *.tiff *.pcav"


def local_paths(data: QMimeData) -> list[Path]:
    """From the bytes of each address, since Qt's own conversion spoils a name that is not UTF-8."""
    addresses = (bytes(url.toEncoded().data()).removeprefix(b"file:") for url in data.urls() if url.isLocalFile())
    # file:///C:/a has no host, and its drive follows a slash; file://server/a names a share.
    local = (re.sub(rb"^//(?=/)(/(?=[A-Za-z]:))?", b"", address) for address in addresses)
    return [Path(os.fsdecode(unquote_to_bytes(address))) for address in local]


class _Unreadable(InputError):
    """The file could not be read as a table, and other import options might mend that."""


class Opener:
    def __init__(self, window: "MainWindow") -> None:
        self._application, self._session = window.application, window.session

    @property
    def _window(self) -> "MainWindow":
        """Looked up each time, since a change of language replaces the window while a file is still being read."""
        return next(window for window in self._application.windows if window.session is self._session)

    def choose_files(self) -> None:
        kinds = f"{tr('Data, images and projects')} ({_TABLES} {_OTHERS});;{tr('All files')} (*)"
        names, _ = QFileDialog.getOpenFileNames(self._window, tr("Open"), settings.recent_folder(), kinds)
        self.open_paths(list(map(Path, names)))

    def open_paths(self, paths: list[Path]) -> None:
        for index, path in enumerate(paths):
            window = self._window.application.new_window() if index else self._free_window()
            window.opener.load(Source(path.absolute()))

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if data is not None and (paths := local_paths(data)):
            self.open_paths(paths)
        elif text := QApplication.clipboard().text():
            self._free_window().opener.load(Source(pasted=text))
        else:
            self._window.banner.tell(tr("The clipboard holds no table. Copy some cells in a spreadsheet first."))

    def _free_window(self) -> "MainWindow":
        """Unsaved work is never replaced: the new file gets a window of its own."""
        return self._window.application.new_window() if self._session.modified or self._window.closing else self._window

    def load(self, source: Source, reading: ImportOptions | None = None, recovered: Copy | None = None) -> None:
        options, path, session = reading or ImportOptions(), source.path, self._session
        saved_project = path is not None and is_project(path)

        def work(progress: Progress) -> tuple[Project, Fit, ProjectFile | None]:
            file = None
            if path is not None and saved_project:
                file = None if recovered else ProjectFile(path, stamp_of(path))
                opened = analyse_file(path, options, Choices(), progress)
            else:
                try:
                    table = source.read(options, part_of(progress, 0, 0.8))
                except InputError as error:
                    raise _Unreadable(error.text) if path is None or options_may_help(path) else error from None
                opened = replace(analyse_table(table, options, Choices(), part_of(progress, 0.8, 1)), source=path)
            return opened, Fit.of(opened.analysis, opened.new_rows), file

        def done(outcome: tuple[Project, Fit, ProjectFile | None]) -> None:
            opened, fit, file = outcome
            # Asked again, since the user may have gone on working while the file was read.
            window = self._free_window()
            window.session.start(opened, fit, Source(opened.source) if saved_project else source, file, not recovered)
            if recovered:
                window.recovery.adopt(recovered)
            elif path is not None and RESOURCES not in path.parents:
                window.session.writing.submit(
                    lambda _: settings.add_recent_file(path), lambda _: None, window.session.failed.emit
                )

        def refused(error: BaseException) -> None:
            if not isinstance(error, InputError):
                session.failed.emit(error)
                return

            def offer() -> None:
                self._show_options(source, options, lambda chosen: self.load(source, chosen))

            offers = {tr("Import options…"): offer} if isinstance(error, _Unreadable) or error.notices else None
            self._window.banner.tell(tr("{name} was not opened. {reason}", name=source.name, reason=error.text), offers)
            if isinstance(error, _Unreadable):
                offer()

        session.loading.submit(work, done, refused, tr("Reading {name}…", name=source.name))

    def edit_import_options(self) -> None:
        self._show_options(
            self._session.source,
            self._session.document.reading,
            lambda chosen: edits.set_reading(self._session, chosen),
        )

    def _show_options(self, source: Source, options: ImportOptions, then: Callable[[ImportOptions], None]) -> None:
        from pcaviewer.gui.views.dialogs.import_options import ImportDialog

        dialog = ImportDialog(source, options, self._window)
        dialog.chosen.connect(then)
        dialog.open()

    def choose_new_rows(self) -> None:
        kinds = f"{tr('Tables')} ({_TABLES});;{tr('All files')} (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, tr("Project new rows"), settings.recent_folder(), kinds)
        session, analysis = self._session, self._session.analysis
        if not name or analysis is None:
            return
        options = reading_for_new_rows(session.document.reading, ImportOptions())

        def work(progress: Progress) -> Table:
            table = read_new_rows(Path(name), options, analysis.model.variables, progress)
            project(analysis.model, table)  # Refuses a file that lacks a variable.
            return table

        session.loading.submit(
            work, session.set_new_rows, session.failed.emit, tr("Reading {name}…", name=Path(name).name)
        )
