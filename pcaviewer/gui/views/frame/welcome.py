"""The empty window: a place to drop a file, the samples, and recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QPushButton, QScrollArea, QWidget

from pcaviewer.base.language import shorten, tr
from pcaviewer.files.samples import SAMPLES, Sample
from pcaviewer.gui.views.widgets.basics import button, column, holder, icon, label, row, with_properties


def _centred(made: QLabel) -> QLabel:
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


class Welcome(QWidget):
    def __init__(self, actions: dict[str, QAction], recent: list[Path], open_path: Callable[[Path], None]) -> None:
        super().__init__()
        with_properties(self, objectName="welcome")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._open = open_path
        logo = _centred(QLabel())
        logo.setPixmap(icon("app").pixmap(64, 64))
        buttons = row(
            None,
            button(tr("Open a file…"), actions["open"].trigger, "primary"),
            button(tr("Paste a table"), actions["paste"].trigger),
            None,
            spacing=8,
        )
        hint = label(
            tr("CSV, Excel, Parquet or an image. One row for each sample, one column for each variable."),
            "muted",
            wrap=True,
        )
        self._zone = holder(
            column(
                logo,
                _centred(label(tr("Drop a data file here"), "title")),
                _centred(hint),
                buttons,
                margins=(20, 22),
                spacing=12,
            ),
            "dropzone",
        )
        cards = QGridLayout()
        for index, (name, sample) in enumerate(SAMPLES.items()):
            cards.addWidget(self._card(name, sample), *divmod(index, 3))
            cards.setColumnStretch(index % 3, 1)
        parts: list[QWidget | QLayout] = [self._zone, column(label(tr("Or try a sample"), "muted"), cards)]
        if recent:
            links = with_properties(QGridLayout(), verticalSpacing=0)
            for index, path in enumerate(recent[:6]):
                link = button(shorten(path.name, 28), partial(open_path, path), "link", str(path))
                links.addWidget(link, *divmod(index, 3))
            for index in range(3):
                links.setColumnStretch(index, 1)
            parts.append(column(label(tr("Recent files"), "muted"), links))
        middle = holder(column(*parts, spacing=20))
        middle.setMaximumWidth(760)
        across = row(None, middle, None)
        across.setStretch(1, 100)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(holder(column(None, across, None, margins=(16,)), "welcome"))
        self.setLayout(column(scroll))

    def _card(self, name: str, sample: Sample) -> QPushButton:
        card = button("", lambda: self._open(sample.path), "card")
        card.setObjectName(f"sample_{name}")
        card.setAccessibleName(tr(sample.title))
        card.setLayout(
            column(label(tr(sample.title), "strong"), label(tr(sample.summary), "muted"), margins=(12, 9), spacing=1)
        )
        card.setMinimumHeight(58)
        return card

    def set_hovered(self, hovered: bool) -> None:
        self._zone.setProperty("hovered", hovered)
        self._zone.style().polish(self._zone)
