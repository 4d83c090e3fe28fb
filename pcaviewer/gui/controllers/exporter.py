"""The controller for what goes out: figures, tables, reports, projects and the clipboard."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from pcaviewer.base.language import say, tr
from pcaviewer.base.notices import ChangedOnDisk, Notice, Progress
from pcaviewer.files.atomic import check_targets
from pcaviewer.files.samples import RESOURCES
from pcaviewer.files.stamp import stamp_of
from pcaviewer.files.writing import TABLE_SUFFIXES, write_table
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.session import ProjectFile
from pcaviewer.gui.views.tables.dock import frame_of
from pcaviewer.outputs.saving import FIGURE_SUFFIXES, save, sheet_of
from pcaviewer.outputs.work import Work
from pcaviewer.project.reproduce import as_command, as_python
from pcaviewer.results.tables import Frame, selection_frame

if TYPE_CHECKING:
    from pcaviewer.gui.views.window import MainWindow


class Exporter:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session = window, window.session

    def work(self) -> Work:
        stage = self._window.workspace.stage
        return Work(self._session.project(), self._session.advice, {stage.shown_view or "": dict(stage.plot.zoom)})

    def _start(self, name: str) -> Path:
        source = self._session.source.path
        usual = source.parent if source is not None and RESOURCES not in source.parents else Path.home()
        return Path(settings.text("export_folder") or usual) / f"{Path(self._session.source.name).stem}{name}"

    def _ask_path(self, title: str, name: str, suffixes: tuple[str, ...]) -> Path | None:
        parent = QApplication.activeModalWidget() or self._window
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
        return QMessageBox.question(self._window, "pcaviewer", question) == QMessageBox.StandardButton.Yes

    def _write(
        self, path: Path, work: Callable[[Progress], list[Notice]], then: Callable[[], None] | None = None
    ) -> None:
        self._session.write(tr("Writing {name}…", name=path.name), work, tr("Saved {name}.", name=path), then)

    def _save(self, what: str, path: Path | None) -> bool:
        if path is None or self._session.fit is None:
            return False
        work = self.work()
        self._write(path, lambda progress: save(work, [(what, path)], progress))
        return True

    def show_dialog(self) -> None:
        from pcaviewer.gui.views.dialogs.export import ExportDialog

        window = self._window
        ExportDialog(self._session, self.work, window.commands, self.save_figure, window.table_menu, window).open()

    def save_figure(self, suffix: str) -> bool:
        view, suffixes = self._session.view, (suffix, *(own for own in FIGURE_SUFFIXES if own != suffix))
        return self._save(view, self._ask_path(tr("Save the figure"), f"-{view}", suffixes))

    def save_report(self) -> None:
        self._save("report", self._ask_path(tr("Save the report"), "-report", (".html", ".pdf")))

    def save_all(self) -> None:
        """Into a new folder, so that nothing is replaced without asking."""
        start = self._start("-pca")
        chosen = QFileDialog.getExistingDirectory(
            QApplication.activeModalWidget() or self._window, tr("Export all"), str(start.parent)
        )
        if chosen:
            names = (Path(chosen) / (start.name + f"-{number}" * (number > 1)) for number in range(1, 10_000))
            self._save("all", next(name for name in names if not name.exists()))

    def _save_frame(self, name: str, build: Callable[[], Frame]) -> None:
        project, path = self._session.project(), self._ask_path(tr("Save the table"), f"-{name}", TABLE_SUFFIXES)

        def work(progress: Progress) -> list[Notice]:
            assert path is not None
            check_targets([path], project.data_files)
            write_table(build(), path, progress)
            return []

        if path is not None:
            self._write(path, work)

    def save_table(self, name: str) -> None:
        if (fit := self._session.fit) is not None:
            self._save_frame(name, lambda: frame_of(name, fit))

    def save_selection(self) -> None:
        analysis, rows = self._session.analysis, self._session.selection.rows
        if analysis is not None and rows is not None:
            self._save_frame("selection", lambda: selection_frame(analysis, np.flatnonzero(rows)))

    def save_project(self, ask: bool = False, replace_changes: bool = False) -> bool:
        """Returns whether a save has started."""
        session, known = self._session, None if ask else self._session.project_file
        path = known.path if known else self._ask_path(tr("Save the project"), "", (".pcav",))
        if path is None or session.fit is None:
            return False
        work, file = self.work(), known or ProjectFile(path, None)

        def write(progress: Progress) -> list[Notice]:
            if known and not replace_changes and stamp_of(path) not in (file.stamp, None):
                text = say(
                    "“{name}” has changed on disk since this window opened or saved it, so it was not saved.",
                    name=path.name,
                )
                raise ChangedOnDisk(text)
            notices = save(work, [("project", path)], progress)
            file.stamp = stamp_of(path)
            return notices

        def saved() -> None:
            session.mark_saved(work.project, file)
            settings.add_recent_file(path)

        self._write(path, write, saved)
        return True

    def copy_figure(self) -> None:
        session, work, view = self._session, self.work(), self._session.view

        def draw(progress: Progress) -> tuple[QImage, bytes]:
            sheet = sheet_of(work, view, work.project.document.page, progress)
            return sheet.image(), sheet.svg()

        def done(drawn: tuple[QImage, bytes]) -> None:
            data = QMimeData()
            data.setImageData(drawn[0])
            data.setData("image/svg+xml", drawn[1])
            QApplication.clipboard().setMimeData(data)
            session.announced.emit(tr("Copied the figure."))

        session.writing.submit(draw, done, session.failed.emit, tr("Copying…"))

    def copy_recipe(self, python: bool) -> None:
        """From the data file, or from the saved project where the data was pasted or its file has gone."""
        session, project = self._session, self._session.project()
        if project.source is not None and (session.project_path is None or session.modified or project.source.exists()):
            path, analysis = project.source, project.analysis
        elif session.project_path is not None and not session.modified:
            path, analysis = session.project_path, None
        else:
            self._window.banner.tell(tr("Pasted data has no file for a command to read. Save the project first."))
            return
        QApplication.clipboard().setText(
            (as_python if python else as_command)(str(path), analysis, project.document.reading)
        )
        session.announced.emit(tr("Copied."))
