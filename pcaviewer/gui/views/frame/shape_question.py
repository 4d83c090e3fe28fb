"""Asking which shape a file has, with a small picture of each. It stands in for the figure until it is answered."""

from functools import partial

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from pcaviewer.base.language import shorten, tr
from pcaviewer.engine.data.table import Table
from pcaviewer.gui.controllers.workbench import Workbench
from pcaviewer.gui.model.jobs import Lane
from pcaviewer.gui.views.widgets import theme
from pcaviewer.gui.views.widgets.basics import ElidedLabel, button, column, label, row, with_properties
from pcaviewer.project.shapes import CORNER_ROWS, Candidate, Corner, candidates, open_question, previewed

_CENTRED = Qt.AlignmentFlag.AlignCenter


class _Picture(QWidget):
    def __init__(self, corner: Corner | None) -> None:
        super().__init__()
        self._corner = corner
        self.setFixedHeight((CORNER_ROWS + 1) * (self.fontMetrics().height() + 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._corner is None or not self._corner.names:
            return
        corner, colours = self._corner, theme.current()
        width, height = self.width() // len(corner.names), self.height() // (CORNER_ROWS + 1)
        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(0.85 * self.fontInfo().pointSizeF())
            painter.setFont(font)
            for i, cells in enumerate([corner.names, *corner.cells]):
                for j, (text, role) in enumerate(zip(cells, corner.roles, strict=True)):
                    box, measured = QRect(j * width, i * height, width - 1, height - 1), i > 0 and role == "variable"
                    painter.fillRect(box, QColor(colours["tint" if measured else "line"]))
                    painter.setPen(QColor(colours["muted" if measured else "ink"]))
                    text = painter.fontMetrics().elidedText(shorten(text), Qt.TextElideMode.ElideRight, width - 7)
                    painter.drawText(box.adjusted(3, 0, -3, 0), Qt.AlignmentFlag.AlignVCenter, text)


class ShapeQuestion(QWidget):
    asking = Signal(bool)

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session, self._opener = bench.session, bench.opener
        self.lane = Lane("shapes", "newest", self)
        self._table: Table | None = None
        self.cards: list[QPushButton] = []
        self._reason, self._row = with_properties(label(kind="muted", wrap=True), alignment=_CENTRED), row(spacing=14)
        heading = with_properties(label(tr("Which of these is your table?"), "title"), alignment=_CENTRED)
        hint = label(tr("Each row should be one sample, and each column something that was measured."), "muted")
        hint.setAlignment(_CENTRED)
        cards = row(None, self._row, None)
        cards.setStretch(1, 100)
        self.setLayout(column(None, heading, self._reason, cards, hint, None, margins=(20,), spacing=14))
        self._session.changed.connect(self.refresh)

    def refresh(self) -> None:
        fit = self._session.fit
        if fit is None or (table := fit.document.table) is self._table:
            return
        # A project that was saved with the question open has been worked on as it is.
        question = open_question(table) if self._session.project_file is None else None
        self._table = table
        self.lane.cancel()
        self.asking.emit(question is not None)
        if question is not None:
            self._reason.setText(shorten(question.notice.message, 300))
            self._show(shapes := candidates(table, question))
            self.lane.submit(
                lambda progress: [previewed(table, shape, progress) for shape in shapes],
                self._show,
                self._session.failed.emit,
            )

    def _show(self, shapes: list[Candidate]) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.cards = list(map(self._card, shapes))
        for card in self.cards:
            self._row.addWidget(card, 1)

    def _card(self, shape: Candidate) -> QPushButton:
        corner, title = shape.corner, ElidedLabel()
        size = tr("{n} samples × {p} variables", n=f"{corner.n_rows:,}", p=f"{corner.n_variables:,}") if corner else ""
        title.setText(str(shape.title))
        card = button("", partial(self._opener.read_again, shape.reading), "card")
        card.setLayout(layout := column(_Picture(corner), label(size, "strong"), title, margins=(12,)))
        for part in card.findChildren(QWidget):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        card.setAccessibleName(f"{shape.title}: {size}")
        card.setFixedHeight(layout.sizeHint().height())
        card.setMaximumWidth(400)
        return card
