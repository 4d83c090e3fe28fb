"""The controller for what comes in: files, projects, pasted tables and new rows."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.notices import InputError, Progress, Remedy, part_of
from pcaviewer.engine.data.source import ImportOptions, Source, stamp_of
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.projection import project
from pcaviewer.files.reading import options_may_help, read_source
from pcaviewer.files.samples import RESOURCES
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.recovery import Copy, Recovery
from pcaviewer.gui.model.scheduler import Scheduler
from pcaviewer.gui.model.session import ProjectFile
from pcaviewer.project.carrying import carried
from pcaviewer.project.keywords import applied, reading_with
from pcaviewer.project.opening import analyse_file, analyse_table, read_new_rows, reading_for_new_rows, refitted
from pcaviewer.project.project import Project
from pcaviewer.project.stored.archive import is_project

_TABLES = (
    "*.csv *.tsv *.txt *.dat *.data *.gz *.xlsx *.xlsm *.xls *.ods *.parquet "
    "*.tab *.gct *.zip *.sav *.zsav *.dta *.mat *.jdx *.dx"
)
_OTHERS = "*.png *.jpg *.jpeg *.tif *.tiff *.pcav"


def local_paths(data: QMimeData) -> list[Path]:
    """From the bytes of each address, since Qt's own conversion spoils a name that is not UTF-8."""
    addresses = (bytes(url.toEncoded().data()).removeprefix(b"file:") for url in data.urls() if url.isLocalFile())
    # file:///C:/a has no host, and its drive follows a slash; file://server/a names a share.
    local = (re.sub(rb"^//(?=/)(/(?=[A-Za-z]:))?", b"", address) for address in addresses)
    return [Path(os.fsdecode(unquote_to_bytes(address))) for address in local]


class _Unreadable(InputError):
    """The file could not be read as a table, and other import options might mend that."""


class Window(Protocol):
    closing: bool

    def dialog_parent(self) -> QWidget: ...
    def tell(self, text: str, offers: Mapping[str, Callable[[], object]] | None = None) -> None: ...
    def show_import_options(self, source: Source, then: Callable[[Table], None]) -> None: ...
    def open_another(self) -> "Opener": ...


class Opener:
    window: Window

    def __init__(self, editor: Editor, scheduler: Scheduler, recovery: Recovery) -> None:
        self._editor, self._session, self._scheduler, self._recovery = editor, editor.session, scheduler, recovery

    def choose_files(self) -> None:
        kinds = f"{tr('Data, images and projects')} ({_TABLES} {_OTHERS});;{tr('All files')} (*)"
        names, _ = QFileDialog.getOpenFileNames(
            self.window.dialog_parent(), tr("Open"), settings.recent_folder(), kinds
        )
        self.open_paths(list(map(Path, names)))

    def open_paths(self, paths: list[Path]) -> None:
        for index, path in enumerate(paths):
            (self.window.open_another() if index else self._free()).load(Source(path.absolute()))

    def paste(self) -> None:
        data = QApplication.clipboard().mimeData()
        if data is not None and (paths := local_paths(data)):
            self.open_paths(paths)
        elif text := QApplication.clipboard().text():
            self._free().load(Source(pasted=text))
        else:
            self.window.tell(tr("The clipboard holds no table. Copy some cells in a spreadsheet first."))

    def _free(self) -> "Opener":
        """Unsaved work is never replaced: the new file gets a window of its own."""
        return self.window.open_another() if self._session.modified or self.window.closing else self

    def load(self, source: Source, table: Table | None = None, recovered: Copy | None = None) -> None:
        """`table` is the source, if it has been read already."""
        path = source.path

        def work(progress: Progress) -> tuple[Project, ProjectFile | None]:
            if path is not None and is_project(path):
                file = None if recovered else ProjectFile(path, stamp_of(path))
                return analyse_file(path, {}, progress).worked_out(), file
            try:
                read = table or read_source(source, part_of(progress, 0, 0.8))
            except InputError as error:
                raise _Unreadable(error.text) if path is None or options_may_help(path) else error from None
            return analyse_table(read, {"components": "real"}, part_of(progress, 0.8, 1), hurry=True).worked_out(), None

        def done(outcome: tuple[Project, ProjectFile | None]) -> None:
            # Asked again, since the user may have gone on working while the file was read.
            opener = self._free()
            opener._scheduler.start(*outcome, saved=not recovered)
            if recovered:
                opener._recovery.adopt(recovered)
            elif path is not None and RESOURCES not in path.parents:
                session = opener._session
                session.writing.submit(lambda _: settings.add_recent_file(path), lambda _: None, session.failed.emit)

        def offer_options() -> None:
            self.window.show_import_options(source, lambda chosen: self.load(chosen.source, chosen))

        def refused(error: BaseException) -> None:
            if not isinstance(error, InputError):
                self._session.failed.emit(error)
                return
            offers = {tr("Import options…"): offer_options} if isinstance(error, _Unreadable) or error.notices else None
            self.window.tell(tr("{name} was not opened. {reason}", name=source.name, reason=error.text), offers)
            if isinstance(error, _Unreadable):
                offer_options()

        self._session.loading.submit(work, done, refused, tr("Reading {name}…", name=source.name))

    def apply_remedy(self, remedy: Remedy) -> None:
        document = self._session.document
        if (reading := reading_with(document.reading, remedy.keywords)) != document.reading:
            self.read_again(reading)
        else:
            self._editor.edit_in_background(lambda current: applied(current, remedy.keywords))

    def edit_import_options(self) -> None:
        self.window.show_import_options(
            self._session.document.table.source, lambda table: self._replace_table(table.source, table)
        )

    def read_again(self, reading: ImportOptions) -> None:
        self._replace_table(replace(self._session.document.table.source, options=reading))

    def reload(self) -> None:
        self.read_again(self._session.document.table.reading_again)

    def choose_other_data(self) -> None:
        if (path := self._choose_table(tr("Replace the data"))) is not None:
            self._replace_table(Source(path, self._session.document.table.reading_again))

    def _replace_table(self, source: Source, table: Table | None = None) -> None:
        """The same choices on another table, as one edit."""
        session, shown, document = self._session, self._session.fit, self._session.document
        if shown is None:
            return

        def work(progress: Progress) -> Project:
            read = table or read_source(source, part_of(progress, 0, 0.7))
            return refitted(shown, carried(document, read), part_of(progress, 0.7, 1), align=True).worked_out()

        def done(fit: Project) -> None:
            if session.document != document:
                self._replace_table(source, fit.document.table)
            else:
                session.history.push(fit.document)
                self._scheduler.show(fit)

        session.loading.submit(work, done, session.failed.emit, tr("Reading {name}…", name=source.name))

    def _choose_table(self, title: str) -> Path | None:
        kinds = f"{tr('Tables')} ({_TABLES});;{tr('All files')} (*)"
        name, _ = QFileDialog.getOpenFileName(self.window.dialog_parent(), title, settings.recent_folder(), kinds)
        return Path(name) if name else None

    def choose_new_rows(self) -> None:
        path, session, analysis = self._choose_table(tr("Project new rows")), self._session, self._session.analysis
        if path is None or analysis is None:
            return
        options = reading_for_new_rows(session.document.table.reading_again, ImportOptions())

        def work(progress: Progress) -> Table:
            table = read_new_rows(path, options, analysis.model.variables, progress)
            project(analysis.model, table)  # Refuses a file that lacks a variable.
            return table

        def done(table: Table) -> None:
            self._editor.edit(replace(session.document, new_rows=table))

        session.loading.submit(work, done, session.failed.emit, tr("Reading {name}…", name=path.name))
