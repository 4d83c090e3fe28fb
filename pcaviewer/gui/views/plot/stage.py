"""The middle of the window: the current view's options above its figure, which is built in the background."""

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QWidget

from pcaviewer.base.language import sentences, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Table
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.panels import message_panel
from pcaviewer.figures.spec import Figure
from pcaviewer.gui.controllers.editor import Editor
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.views.plot.cover import Cover
from pcaviewer.gui.views.plot.menus import PlotMenus
from pcaviewer.gui.views.plot.options_bar import OptionsBar
from pcaviewer.gui.views.plot.plot import Plot
from pcaviewer.gui.views.widgets import theme
from pcaviewer.gui.views.widgets.basics import column
from pcaviewer.render.canvas import Marking
from pcaviewer.results.findings import Intent
from pcaviewer.results.paper import Paper

_PLAY_INTERVAL_MS = 450


class Stage(QWidget):
    def __init__(self, editor: Editor, actions: dict[str, QAction]) -> None:
        super().__init__()
        session = editor.session
        self._editor, self._session = editor, session
        self.lane = Lane("draw", "latest", self)
        self.plot = Plot(editor)
        self.cover = Cover(session, self.plot, self.lane)
        self.options = OptionsBar(editor, self.plot, actions)
        self.shown_view: str | None = None
        self._asked: tuple[object, ...] = ()
        self._table: Table | None = None
        self._resample: int | None = None
        self._warned_of_font = False
        self._player = QTimer(self, interval=_PLAY_INTERVAL_MS)
        self._player.timeout.connect(self._next_resample)
        one_place = QGridLayout()
        for figure in (self.plot, self.cover):
            one_place.addWidget(figure, 0, 0)
        layout = column(self.options, one_place, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        PlotMenus(editor, self.plot, actions)
        session.changed.connect(self.refresh)
        session.selection.changed.connect(self.refresh)
        self.refresh()
        self.cover.refresh()

    def refresh(self) -> None:
        session = self._session
        if session.analysis is None:
            return
        if session.playing != self._player.isActive():
            self._player.start() if session.playing else self._player.stop()
            self._resample = 0 if session.playing else None
        view = VIEWS[session.view]
        checking = view.advice != "ignored" and not session.checks_stopped
        scene = replace(session.scene(), resample=self._resample, checking=checking)
        self.plot.stale = self._table is not scene.analysis.source
        self._mark()
        # Dragged labels are placed when painting, so they need no new figure.
        drawn = scene.settings.put(
            replace(scene[PointLabels], label_offsets={}), Intent(), Page(), Paper(), scene.analysis.recipe
        )
        asked = (
            view,
            scene.analysis,
            drawn,
            scene.advice,
            scene.new_rows,
            id(scene.selection),
            scene.new_row,
            self._resample,
            session.checks_stopped,
        )
        if asked == self._asked:
            return
        # The scene is kept so that no later selection can take the same id.
        self._asked, self._scene = asked, scene

        def show(figure: Figure) -> None:
            if session.analysis is None or scene.analysis.source is not session.analysis.source:
                return
            same_view = self.shown_view == view.name
            self.shown_view, self._table, self.plot.stale = view.name, scene.analysis.source, False
            self.plot.show_figure(self.cover.keeping_ranges(figure), same_view)
            self.plot.setAccessibleName(tr(view.title))
            self.plot.setAccessibleDescription(
                sentences([figure.lead, *figure.verdicts, *figure.warnings, *figure.notes])
            )
            self._mark()
            QTimer.singleShot(100, self, self._check_font)

        if view.advice == "needed" and scene.advice is None and session.checks_stopped:
            self.lane.cancel()
            show(Figure([message_panel(tr("The checks were stopped. Run them again from the Edit menu."))]))
        else:
            self.lane.submit(lambda _: view.figure(scene), show, session.failed.emit)

    def _mark(self) -> None:
        selection, offsets = self._session.selection, self._editor[PointLabels].label_offsets
        rows, shown = None if self.plot.stale else selection.rows, self.plot.marking
        if (
            self.plot.theme is not theme.current()
            or shown.rows is not rows
            or (shown.variables, shown.label_offsets) != (selection.variables, offsets)
        ):
            self.plot.set_look(theme.current(), Marking(rows, selection.variables, offsets))

    def _check_font(self) -> None:
        from pcaviewer.render.paper.page import font_notices

        if not self._warned_of_font and (notices := font_notices(self.plot.fonts)):
            self._warned_of_font = True
            self._session.failed.emit(notices)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_player"):
            self._mark()
        super().changeEvent(event)

    def _next_resample(self) -> None:
        self._resample = (self._resample or 0) + 1
        self.refresh()
