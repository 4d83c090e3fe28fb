"""The controller for what goes out: figures, tables, reports, projects and the clipboard."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from pcaviewer.base.language import say, tr, tr_n
from pcaviewer.base.notices import ChangedOnDisk, Notice, Progress
from pcaviewer.engine.data.source import stamp_of
from pcaviewer.engine.data.table import Table
from pcaviewer.figures.geometry.viewport import Ranges
from pcaviewer.figures.page import Page
from pcaviewer.files.atomic import check_targets
from pcaviewer.files.samples import RESOURCES
from pcaviewer.files.writing import TABLE_SUFFIXES, clipboard_text, html_table, write_table
from pcaviewer.gui.controllers.clipboard import drawn_for_clipboard
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.session import ProjectFile, Session, sourceless_tables
from pcaviewer.outputs.saving import FIGURE_SUFFIXES, save
from pcaviewer.outputs.sheets import sheet_of
from pcaviewer.outputs.work import Work
from pcaviewer.project.keywords import keywords_of
from pcaviewer.project.reproduce import as_command, as_python, is_as_read
from pcaviewer.results.frame import Frame
from pcaviewer.results.tables import selection_frame

if TYPE_CHECKING:
    from pcaviewer.outputs.augmenting import AugmentJob

_MOST_STYLED_CELLS = 20_000


class ExportingWindow(Protocol):
    def dialog_parent(self) -> QWidget: ...
    def tell(self, text: str) -> None: ...
    def zoom(self) -> dict[str, dict[int, Ranges]]: ...


class Exporter:
    window: ExportingWindow

    def __init__(self, session: Session) -> None:
        self._session = session

    def work(self) -> Work:
        return Work(self._session.project(), self._session.advice, self.window.zoom())

    def _start(self, name: str) -> Path:
        source = self._session.document.table.source.path
        usual = source.parent if source is not None and RESOURCES not in source.parents else Path.home()
        return Path(settings.text("export_folder") or usual) / f"{Path(self._session.document.table.name).stem}{name}"

    def _ask_path(self, title: str, name: str, suffixes: tuple[str, ...]) -> Path | None:
        parent = self.window.dialog_parent()
        kinds = {f"{suffix[1:].upper()} (*{suffix})": suffix for suffix in suffixes}
        chosen, kind = QFileDialog.getSaveFileName(parent, title, f"{self._start(name)}{suffixes[0]}", ";;".join(kinds))
        if not chosen:
            return None
        path = Path(chosen)
        if path.suffix.lower() not in suffixes:
            path = path.with_name(path.name + kinds.get(kind, suffixes[0]))
            # The dialog asked about the name without its suffix.
            if path.exists() and not self._may_replace(path):
                return None
        settings.remember("export_folder", str(path.parent))
        return path

    def _may_replace(self, path: Path) -> bool:
        question = tr("“{name}” exists already. Replace it?", name=path.name).replace("<", "‹")
        return (
            QMessageBox.question(self.window.dialog_parent(), "pcaviewer", question) == QMessageBox.StandardButton.Yes
        )

    def _write(
        self, path: Path, work: Callable[[Progress], list[Notice]], then: Callable[[], None] | None = None
    ) -> None:
        session = self._session

        def done(notices: list[Notice]) -> None:
            session.announced.emit(tr("Saved {name}.", name=path))
            if warnings := [notice for notice in notices if notice.level != "info"]:
                session.failed.emit(warnings)
            if then is not None:
                then()

        def refused(error: BaseException) -> None:
            session.write_failed.emit()
            session.failed.emit(error)

        session.writing.submit(work, done, refused, tr("Writing {name}…", name=path.name))

    def _save(self, what: str, path: Path | None) -> bool:
        if path is None or self._session.fit is None:
            return False
        work = self.work()
        self._write(path, lambda progress: save(work, [(what, path)], progress))
        return True

    def save_figure(self, suffix: str) -> bool:
        view, suffixes = self._session.view, (suffix, *(other for other in FIGURE_SUFFIXES if other != suffix))
        return self._save(view, self._ask_path(tr("Save the figure"), f"-{view}", suffixes))

    def save_report(self) -> None:
        self._save("report", self._ask_path(tr("Save the report"), "-report", (".html", ".pdf")))

    def save_explorer(self) -> None:
        self._save("explorer", self._ask_path(tr("Interactive page"), "-explorer", (".html",)))

    def save_workbook(self) -> None:
        self._save("workbook", self._ask_path(tr("Save all tables"), "-tables", (".xlsx",)))

    def save_all(self) -> None:
        """Into a new folder, so that nothing is replaced without asking."""
        start = self._start("-pca")
        chosen = QFileDialog.getExistingDirectory(self.window.dialog_parent(), tr("Export all"), str(start.parent))
        if chosen:
            names = (Path(chosen) / (start.name + f"-{number}" * (number > 1)) for number in range(1, 10_000))
            self._save("all", next(name for name in names if not name.exists()))

    def save_table(self, name: str) -> None:
        self._save(name, self._ask_path(tr("Save the table"), f"-{name}", TABLE_SUFFIXES))

    def save_selection(self) -> None:
        project, path = self._session.project(), self._ask_path(tr("Save the table"), "-selection", TABLE_SUFFIXES)

        def work(progress: Progress) -> list[Notice]:
            assert path is not None and project.selection is not None
            check_targets([path], project.document.data_files)
            write_table(
                selection_frame(project.counted(progress).analysis, np.flatnonzero(project.selection)), path, progress
            )
            return []

        if path is not None:
            self._write(path, work)

    def save_variants(self, job: "AugmentJob") -> None:
        from pcaviewer.outputs.augmenting import augment_files

        def work(progress: Progress) -> list[Notice]:
            return [notice for notice in augment_files(job, progress).notices if notice.level == "warning"]

        self._write(job.folder, work)

    def save_project(self, ask: bool = False, replace_changes: bool = False) -> bool:
        """Returns whether a save has started."""
        session, known = self._session, None if ask else self._session.project_file
        path = known.path if known else self._ask_path(tr("Save the project"), "", (".pcav",))
        if path is None or session.fit is None:
            return False
        work, file, history = self.work(), known or ProjectFile(path, None), session.history
        whole: set[Table] = set()

        def write(progress: Progress) -> list[Notice]:
            if known and not replace_changes and stamp_of(path) not in (file.stamp, None):
                text = say(
                    "“{name}” has changed on disk since this window opened or saved it, so it was not saved.",
                    name=path.name,
                )
                raise ChangedOnDisk(text)
            whole.update(sourceless_tables(work.project.document))
            notices = save(work, [("project", path)], progress)
            file.stamp = stamp_of(path)
            return notices

        def saved() -> None:
            # Unless another file has been opened here since.
            if session.history is history:
                session.saved, session.project_file, session.saved_whole = work.project.document, file, whole
                session.changed.emit()
            settings.add_recent_file(path)

        self._write(path, write, saved)
        return True

    def copy_figure(self) -> None:
        session, work, view = self._session, self.work(), self._session.view

        def draw(progress: Progress) -> Callable[[], None]:
            return drawn_for_clipboard(sheet_of(work, view, work.project.document[Page], progress))

        def done(copy: Callable[[], None]) -> None:
            copy()
            session.announced.emit(tr("Copied the figure."))

        session.writing.submit(draw, done, session.failed.emit, tr("Copying…"))

    def copy_lines(self, lines: Callable[[], list[list[str]]], frame: Frame) -> None:
        """As text, and where it is small also as HTML, which word processors paste as a table."""

        def work(_: Progress) -> tuple[str, str, int]:
            cells = lines()
            return (
                clipboard_text(cells),
                html_table(cells, frame) if len(cells) * len(frame.names) < _MOST_STYLED_CELLS else "",
                len(cells) - 1,
            )

        def done(copied: tuple[str, str, int]) -> None:
            data = QMimeData()
            data.setText(copied[0])
            if copied[1]:
                data.setHtml(copied[1])
            QApplication.clipboard().setMimeData(data)
            self._session.announced.emit(tr_n("Copied {n} line.", "Copied {n} lines.", copied[2]))

        self._session.writing.submit(work, done, self._session.failed.emit, tr("Copying…"))

    def _project_on_show(self) -> Path | None:
        """The project file, if opening it now would give what the window shows."""
        session, file = self._session, self._session.project_file
        if file is None or session.modified or stamp_of(file.path) != file.stamp:
            return None
        return file.path if sourceless_tables(session.document) <= session.saved_whole else None

    def copy_recipe(self, python: bool) -> None:
        """From the data file, or from the saved project where the data was pasted or its file has gone or changed."""
        session, project = self._session, self._session.project()
        source = project.document.table.source
        if is_as_read(source):
            paths, given = list(source.paths), keywords_of(project.document, project.analysis)
        elif (saved := self._project_on_show()) is not None:
            paths, given = [saved], {}
        else:
            self.window.tell(
                tr("Pasted data has no file for a command to read. Save the project first.")
                if source.path is None
                else tr(
                    "Nothing was copied: “{name}” may have changed or gone since it was read, so a command could give "
                    "other numbers. Save the project or reload the data, then copy again.",
                    name=source.name,
                )
            )
            return
        QApplication.clipboard().setText((as_python if python else as_command)(list(map(str, paths)), given))
        session.announced.emit(tr("Copied."))
