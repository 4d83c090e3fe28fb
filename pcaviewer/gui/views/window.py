"""The main window: it holds the parts together, takes drops, and asks before unsaved work is lost."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMessageBox, QStackedWidget, QWidget

from pcaviewer.base.language import sentences, tr
from pcaviewer.base.notices import ChangedOnDisk, InputError
from pcaviewer.engine.data.source import Source
from pcaviewer.engine.data.table import Table
from pcaviewer.figures.geometry.viewport import Ranges
from pcaviewer.gui.controllers.opener import Opener, local_paths
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.memory import empty_with
from pcaviewer.gui.model import settings
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.views.dialogs.information import show_unexpected
from pcaviewer.gui.views.frame.banner import Banner
from pcaviewer.gui.views.frame.strip import StatusStrip
from pcaviewer.gui.views.frame.welcome import Welcome
from pcaviewer.gui.views.widgets.basics import column, holder, resize_within_screen
from pcaviewer.project.document import Document

if TYPE_CHECKING:
    from pcaviewer.gui.views.workspace import Workspace

DEFAULT_SIZE = (1280, 720)
_CLOSE_POLL_MS = 20


class Host(Protocol):
    """The application, as far as a window needs it."""

    windows: list["MainWindow"]

    def new_window(self) -> "MainWindow": ...
    def forget(self, window: "MainWindow") -> None: ...
    def close_all(self) -> None: ...
    def choose_theme(self, choice: str) -> None: ...
    def choose_language(self, code: str) -> None: ...


class MainWindow(QMainWindow):
    def __init__(
        self, application: Host, bench: Workbench, install_commands: Callable[["MainWindow"], dict[str, QAction]]
    ) -> None:
        super().__init__()
        self.application, self.bench = application, bench
        session = self.session = bench.session
        self.editor, self.opener, self.exporter = bench.editor, bench.opener, bench.exporter
        self.opener.window = self.exporter.window = self
        # First, so that the parts which read the actions' state find it fresh.
        self.commands = install_commands(self)
        self._shown_fit = session.fit
        self._fitted = session.fit.document if session.fit else None
        self.closing = False
        """It closes as soon as what is being written is safe, and stays if that fails."""
        self._discarded: Document | None = None
        self._asking = False
        session.writing.changed.connect(self._close_if_written)
        session.write_failed.connect(self._stay_open)
        session.changed.connect(self._refresh)
        session.failed.connect(self.report)
        bench.watcher.file_changed.connect(self._offer_reload)
        self.banner, self.strip = Banner(), StatusStrip(bench, self.commands)
        self.welcome = Welcome(self.commands, settings.recent_files(), lambda path: self.opener.open_paths([path]))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        layout = column(self.banner, self._pages, self.strip, spacing=0)
        layout.setStretch(1, 1)
        self.setCentralWidget(holder(layout))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        resize_within_screen(self, *DEFAULT_SIZE)
        self.restoreGeometry(settings.blob("geometry"))
        self._refresh()

    @cached_property
    def workspace(self) -> "Workspace":
        from pcaviewer.gui.views.workspace import Workspace

        made = Workspace(self, self.bench, self.commands)
        self._pages.addWidget(made.centre)
        return made

    def _reveal_workspace(self) -> None:
        self.workspace.arrange()
        self._pages.removeWidget(self.welcome)
        self.restoreState(settings.blob("layout"))
        # Later, once the list has a current view: taking the focus would otherwise choose its first.
        QTimer.singleShot(0, self, self.workspace.rail.list.setFocus)

    def _return_to_welcome(self) -> None:
        """After a first file has shown its preview, and then been cancelled or refused."""
        self.workspace.hide_docks()
        self._pages.setCurrentIndex(self._pages.addWidget(self.welcome))

    @property
    def has_workspace(self) -> bool:
        return self._pages.indexOf(self.welcome) < 0

    @property
    def lanes(self) -> tuple[Lane, ...]:
        """Those of its own widgets."""
        return self.workspace.lanes if "workspace" in vars(self) else ()

    def dialog_parent(self) -> QWidget:
        modal = QApplication.activeModalWidget()
        return modal if modal is not None and modal.parent() is self else self

    def tell(self, text: str, offers: Mapping[str, Callable[[], object]] | None = None) -> None:
        self.banner.tell(text, offers)

    def open_another(self) -> Opener:
        return self.application.new_window().opener

    def zoom(self) -> dict[str, dict[int, Ranges]]:
        return {self.workspace.stage.shown_view or "": dict(self.workspace.stage.plot.zoom)}

    def show_import_options(self, source: Source, then: Callable[[Table], None]) -> None:
        from pcaviewer.gui.views.dialogs.import_options import ImportDialog

        dialog = ImportDialog(source, self)
        dialog.chosen.connect(then)
        dialog.open()

    def _refresh(self) -> None:
        session = self.session
        if session.fit is not None and session.fit.document is not self._fitted:
            self._fitted = session.fit.document
            self.banner.outdate()
        named = session.fit is not None and not session.opening
        self.setWindowTitle(f"{session.name.replace('[*]', '')}[*] – pcaviewer" if named else "pcaviewer[*]")
        self.setWindowModified(session.modified)
        if (session.fit is not None or session.opening) != self.has_workspace:
            self._return_to_welcome() if self.has_workspace else self._reveal_workspace()

    def _offer_reload(self) -> None:
        text = tr("“{name}” has changed on disk.", name=self.session.document.table.name)
        self.banner.tell(text, {tr("Reload"): self.opener.reload})

    def report(self, problem: object) -> None:
        if isinstance(problem, list):
            self.banner.tell(sentences(notice.message for notice in problem))
        elif isinstance(problem, ChangedOnDisk):
            offers = {
                tr("Save as…"): lambda: self.exporter.save_project(ask=True),
                tr("Replace it"): lambda: self.exporter.save_project(replace_changes=True),
            }
            self.banner.tell(str(problem.text), offers)
        elif isinstance(problem, InputError):
            self.banner.tell(str(problem.text))
        elif isinstance(problem, MemoryError):
            self.banner.tell(
                tr("There is not enough memory for this. Close other programs, or use fewer rows or columns.")
            )
        elif isinstance(problem, BaseException) and self.findChild(QDialog, "unexpected") is None:
            show_unexpected(self, problem)

    def copy(self) -> None:
        tables = self.workspace.tables
        tables.copy() if tables.isAncestorOf(self.focusWidget()) else self.exporter.copy_figure()

    def select_all(self) -> None:
        columns = self.workspace.columns.view
        columns.selectAll() if columns.hasFocus() else self.session.selection.select_rows(slice(None))

    def find_label(self) -> None:
        self.workspace.show_tables()
        self.workspace.tables.search.setFocus()
        self.workspace.tables.search.selectAll()

    def show_receipt(self) -> None:
        workspace = self.workspace
        showing = workspace.receipt.isVisible()
        workspace.side_dock.show()
        workspace.side.setCurrentWidget(workspace.prepare if showing else workspace.receipt)

    def reset_layout(self) -> None:
        self.showNormal()
        resize_within_screen(self, *DEFAULT_SIZE)
        self.workspace.arrange()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.welcome.set_hovered(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.set_hovered(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.set_hovered(False)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.bench.adder.take_drop(local_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if self._asking or self not in self.application.windows:
            return
        self.closing = bool(self.session.writing.jobs) or self._settle_unsaved_work()
        if self.closing and not self.session.writing.jobs:
            event.accept()
            self.retire()
            self.bench.close()

    def _settle_unsaved_work(self) -> bool:
        """Returns whether closing may go on."""
        self.bench.watcher.look_now()
        if not self.session.modified or self.session.document is self._discarded:
            return True
        buttons, self._asking = QMessageBox.StandardButton, True
        try:
            question = tr("Save your work as a project before closing?")
            if self.session.last_copies:
                reason = tr("The data file has changed or gone, so this window holds the last copy of its table.")
                question = sentences([reason, question])
            answer = QMessageBox.question(
                self, "pcaviewer", question, buttons.Save | buttons.Discard | buttons.Cancel, buttons.Save
            )
            self._discarded = self.session.document if answer == buttons.Discard else None
            return answer == buttons.Discard or (answer == buttons.Save and self.exporter.save_project())
        finally:
            self._asking = False

    def _stay_open(self) -> None:
        self.closing, self._discarded = False, None

    def _close_if_written(self) -> None:
        if self.closing and not self.session.writing.jobs:
            QTimer.singleShot(_CLOSE_POLL_MS, self, self._close_unless_in_a_dialog)

    def _close_unless_in_a_dialog(self) -> None:
        """The code that waits for a dialog would return into a deleted window."""
        if QApplication.activeModalWidget() is not None:
            self._close_if_written()
        elif self.closing:
            self.close()

    def retire(self) -> None:
        """Leave the screen, and leave the session as it is."""
        settings.remember("geometry", self.saveGeometry())
        if self.has_workspace:
            self.workspace.show_figure()
            settings.remember("layout", self.saveState())
        self.hide()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        for lane in self.lanes:
            lane.close()
        self.application.forget(self)
        empty_with(self, self)
        self.deleteLater()
