"""The empty window: a place to drop a file, the samples, and recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QPushButton, QScrollArea, QWidget

from pcaviewer.base.language import listing, shorten, tr
from pcaviewer.files.formats.registry import names_of_formats
from pcaviewer.files.samples import SAMPLES, Sample
from pcaviewer.gui.views.widgets.basics import button, column, holder, icon, label, row, with_properties

_CARDS = 3


def _centred(made: QLabel) -> QLabel:
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def _grid(links: list[QPushButton], across: int) -> QGridLayout:
    grid = with_properties(QGridLayout(), verticalSpacing=0)
    for index, link in enumerate(links):
        grid.addWidget(link, *divmod(index, across))
    for index in range(across):
        grid.setColumnStretch(index, 1)
    return grid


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
        hint = label(tr("One row for each sample, one column for each variable."), wrap=True)
        kinds = (
            tr("{kind}: {formats}", kind=tr(kind), formats=listing(names, len(names)))
            for kind, names in names_of_formats().items()
        )
        formats = with_properties(label("\n".join(kinds), "muted", wrap=True), objectName="formats")
        self._zone = holder(
            column(
                logo,
                _centred(label(tr("Drop a data file here"), "title")),
                _centred(hint),
                buttons,
                _centred(formats),
                margins=(20, 22),
                spacing=12,
            ),
            "dropzone",
        )
        cards = row(*(self._card(name, SAMPLES[name]) for name in list(SAMPLES)[:_CARDS]))
        others = [self._link(name, SAMPLES[name]) for name in list(SAMPLES)[_CARDS:]]
        parts: list[QWidget | QLayout] = [
            self._zone,
            column(label(tr("Or try a sample"), "muted"), cards, _grid(others, 4)),
        ]
        if recent:
            links = [button(shorten(path.name, 28), partial(open_path, path), "link", str(path)) for path in recent[:6]]
            parts.append(column(label(tr("Recent files"), "muted"), _grid(links, 3)))
        middle = holder(column(*parts, spacing=20))
        middle.setMaximumWidth(760)
        across = row(None, middle, None)
        across.setStretch(1, 100)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(holder(column(None, across, None, margins=(16,)), "welcome"))
        self.setLayout(column(scroll))

    def _link(self, name: str, sample: Sample) -> QPushButton:
        link = button(tr(sample.title), lambda: self._open(sample.path), "link", tr(sample.summary))
        return with_properties(link, objectName=f"sample_{name}")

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
