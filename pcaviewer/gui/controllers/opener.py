"""The controller for what comes in: files, folders, projects and pasted tables."""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from pcaviewer.base.language import tr
from pcaviewer.base.notices import InputError, Progress, Remedy, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions, Source, is_image, stamp_of
from pcaviewer.engine.data.table import Table
from pcaviewer.files.formats.registry import options_may_help
from pcaviewer.files.reading import read_source
from pcaviewer.files.samples import RESOURCES
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.model import settings, style
from pcaviewer.gui.model.recovery import Copy, Recovery
from pcaviewer.gui.model.scheduler import Scheduler
from pcaviewer.gui.model.session import ProjectFile
from pcaviewer.project.carrying import carried
from pcaviewer.project.keywords import applied, reading_with
from pcaviewer.project.opening import Reread, analyse_file, analyse_table, refitted
from pcaviewer.project.preview import Preview, preview_of_file
from pcaviewer.project.project import Project
from pcaviewer.project.stored.archive import is_project
from pcaviewer.project.stored.reference import SourceLost

_TABLES = (
    "*.csv *.tsv *.txt *.dat *.data *.gz *.xlsx *.xlsm *.xls *.ods *.parquet "
    "*.tab *.gct *.zip *.sav *.zsav *.dta *.mat *.npy *.npz *.hdr *.jdx *.dx "
    "*.rds *.rda *.RData *.sas7bdat *.xpt *.spc *.spa *.spg *.wdf *.0 *.1 *.2 *.3 *.00*"
)
_OTHERS = "*.png *.jpg *.jpeg *.tif *.tiff *.bmp *.pgm *.ppm *.pcav"
_MOST_PICTURES_APART = 2


def may_be_table(path: Path) -> bool:
    return f"*{path.suffix.lower()}" not in _OTHERS.split()


def local_paths(data: QMimeData) -> list[Path]:
    """From the bytes of each address, since Qt's own conversion spoils a name that is not UTF-8."""
    addresses = (bytes(url.toEncoded().data()).removeprefix(b"file:") for url in data.urls() if url.isLocalFile())
    # file:///C:/a has no host, and its drive follows a slash; file://server/a names a share.
    local = (re.sub(rb"^//(?=/)(/(?=[A-Za-z]:))?", b"", address) for address in addresses)
    return [Path(os.fsdecode(unquote_to_bytes(address))) for address in local]


class _Unreadable(InputError):
    """The file could not be read as a table, and other import options might mend that."""


class OpeningWindow(Protocol):
    closing: bool

    def dialog_parent(self) -> QWidget: ...
    def tell(self, text: str, offers: Mapping[str, Callable[[], object]] | None = None) -> None: ...
    def show_import_options(self, source: Source, then: Callable[[Table], None]) -> None: ...
    def open_another(self) -> "Opener": ...


class Opener:
    window: OpeningWindow

    def __init__(self, editor: Editor, scheduler: Scheduler, recovery: Recovery) -> None:
        self._editor, self._session, self._scheduler, self._recovery = editor, editor.session, scheduler, recovery

    def choose_files(self) -> None:
        kinds = f"{tr('Data, images and projects')} ({_TABLES} {_OTHERS});;{tr('All files')} (*)"
        names, _ = QFileDialog.getOpenFileNames(
            self.window.dialog_parent(), tr("Open"), settings.recent_folder(), kinds
        )
        self.open_paths(list(map(Path, names)))

    def open_paths(self, paths: list[Path]) -> None:
        """Tables make one table together, and so do many images. A project, or one of a few images, gets a window."""
        paths = [path.absolute() for path in paths]
        many = sum(map(is_image, paths)) > _MOST_PICTURES_APART
        tables = [path for path in paths if may_be_table(path) or (many and is_image(path))]
        for index, together in enumerate([tables] * bool(tables) + [[path] for path in paths if path not in tables]):
            (self.window.open_another() if index else self._free()).load(Source.of(together, ImportOptions()))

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

    def load(
        self,
        source: Source,
        table: Table | None = None,
        recovered: Copy | None = None,
        other_data: Reread | None = None,
    ) -> None:
        """`table` is the source, if it has been read already. `other_data` is for a project whose own is lost."""
        path, looks = source.path, style.kept()

        def preview() -> Preview | None:
            return None if table or path is None or is_project(path) else preview_of_file(source, looks)

        def work(progress: Progress, early: Preview | None) -> tuple[Project, ProjectFile | None]:
            if path is not None and is_project(path):
                file = None if recovered else ProjectFile(path, stamp_of(path))
                return analyse_file(path, {}, progress, other_data).precomputed(), file
            try:
                read = table or read_source(source, part_of(progress, 0, 0.8))
            except InputError as error:
                raise (
                    _Unreadable(error.text) if path is None or path.is_dir() or options_may_help(path) else error
                ) from None
            fit = analyse_table(read, looks, part_of(progress, 0.8, 1), defer_count=True)
            return (early.followed_by(fit) if early else fit).precomputed(), None

        def done(outcome: tuple[Project, ProjectFile | None]) -> None:
            # Asked again, since the user may have gone on working while the file was read.
            opener = self._free()
            opener._scheduler.start(*outcome, saved=not recovered and not other_data)
            if recovered:
                opener._recovery.adopt(recovered)
            elif path is not None and RESOURCES not in path.parents and not source.more:
                settings.add_recent_file(path)

        def offer_options() -> None:
            self.window.show_import_options(source, lambda chosen: self.load(chosen.source, chosen))

        def offer_other_data() -> None:
            if paths := self.choose_tables(tr("Replace the data")):
                self.load(
                    source,
                    None,
                    recovered,
                    lambda earlier, progress: read_source(Source.of(paths, earlier.options), progress),
                )

        def refused(error: BaseException) -> None:
            if not isinstance(error, InputError):
                self._session.failed.emit(error)
                return
            offers = {tr("Import options…"): offer_options} if isinstance(error, _Unreadable) or error.notices else {}
            if isinstance(error, SourceLost):
                offers = (
                    {} if error.missing else {tr("Reload"): partial(self.load, source, None, recovered, read_source)}
                )
                offers[tr("Replace the data…")] = offer_other_data
            self.window.tell(tr("{name} was not opened. {reason}", name=source.name, reason=error.text), offers)
            if isinstance(error, _Unreadable):
                offer_options()

        self._session.loading.submit_with_preview(preview, work, done, refused, tr("Reading {name}…", name=source.name))

    def apply_remedy(self, remedy: Remedy) -> None:
        document = self._session.document
        if (reading := reading_with(document.reading, remedy.keywords)) != document.reading:
            self.read_again(reading)
        else:
            self._editor.edit_in_background(lambda current: applied(current, remedy.keywords))

    def edit_import_options(self) -> None:
        self.window.show_import_options(
            self._session.document.table.source, lambda table: self.replace_table(table.source, lambda _: table)
        )

    def read_again(self, reading: ImportOptions) -> None:
        self.replace_table(replace(self._session.document.table.source, options=reading))

    def reload(self) -> None:
        self.read_again(self._session.document.table.reading_again)

    def choose_other_data(self) -> None:
        if paths := self.choose_tables(tr("Replace the data")):
            self.replace_table(Source.of(paths, self._session.document.table.reading_again))

    def replace_table(self, source: Source, read: Callable[[Progress], Table] | None = None) -> None:
        """The same choices on another table, as one edit. It is read from the source, unless `read` gives it."""
        session, shown, document = self._session, self._session.fit, self._session.document
        if shown is None:
            return

        def work(progress: Progress) -> Project:
            table = (read or partial(read_source, source))(part_of(progress, 0, 0.7))
            return refitted(shown, carried(document, table), part_of(progress, 0.7, 1), align=True).precomputed()

        def done(fit: Project) -> None:
            if session.document != document:
                self.replace_table(source, lambda _: fit.document.table)
            else:
                session.history.push(fit.document)
                self._scheduler.show(fit)

        session.loading.submit(work, done, session.failed.emit, tr("Reading {name}…", name=source.name))

    def choose_tables(self, title: str) -> list[Path]:
        kinds = f"{tr('Tables')} ({_TABLES});;{tr('All files')} (*)"
        names, _ = QFileDialog.getOpenFileNames(self.window.dialog_parent(), title, settings.recent_folder(), kinds)
        return list(map(Path, names))

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self.window.dialog_parent(), tr("Open a folder"), settings.recent_folder()
        ):
            self.open_paths([Path(name)])
