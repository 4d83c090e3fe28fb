"""The top of a file, coloured by how it was read. A click on a cell offers to read its row or column otherwise."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QLabel, QMenu, QTableWidget, QTableWidgetItem, QWidget

from pcaviewer.base.language import mark, tr
from pcaviewer.engine.data.sketch import Part, Sketch
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.gui.views.widgets.basics import holder, label, row

# Translucent, so that they suit a light theme and a dark one.
_LOOKS: dict[Part, tuple[str, QColor]] = {
    "block": (mark("Measurements"), QColor(0, 114, 178, 55)),
    "annotation": (mark("Annotations"), QColor(230, 159, 0, 65)),
    "header": (mark("Header"), QColor(0, 158, 115, 95)),
    "skipped": (mark("Skipped"), QColor(128, 128, 128, 60)),
}


def legend() -> QWidget:
    parts: list[QWidget] = []
    for title, colour in _LOOKS.values():
        swatch = QPixmap(14, 14)
        swatch.fill(colour)
        parts += [QLabel(pixmap=swatch), label(tr(title))]
    return holder(row(*parts, None, label(tr("Click a cell to correct it."))))


class FileGrid(QTableWidget):
    corrected = Signal(dict)
    """With the import options to change."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The file"))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.horizontalHeader().setDefaultSectionSize(88)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.menu = QMenu(self)
        self._shown: tuple[Sketch, ImportOptions] | None = None
        self.cellClicked.connect(self._offer)
        self.cellActivated.connect(self._offer)

    def show_sketch(self, sketch: Sketch, options: ImportOptions) -> None:
        self._shown, width = (sketch, options), max(map(len, sketch.cells), default=0)
        self.setRowCount(len(sketch.cells))
        self.setColumnCount(width)
        self.setVerticalHeaderLabels([str(line) for line in sketch.lines])
        for i, cells in enumerate(sketch.cells):
            for j in range(width):
                item = QTableWidgetItem(cells[j][:200] if j < len(cells) else "")
                item.setBackground(_LOOKS[sketch.part(i, j)][1])
                self.setItem(i, j, item)

    def _offer(self, i: int, j: int) -> None:
        if self._shown is None:
            return
        self.menu.clear()
        for title, changes in _corrections(*self._shown, i, j).items():
            self.menu.addAction(title).triggered.connect(lambda _=False, chosen=changes: self.corrected.emit(chosen))
        self.menu.popup(self.viewport().mapToGlobal(self.visualRect(self.model().index(i, j)).bottomLeft()))


def _corrections(sketch: Sketch, options: ImportOptions, i: int, j: int) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    if (name := sketch.name(j)) is not None:
        measured = name in sketch.measured
        joins, leaves = ("annotations", "measurements") if measured else ("measurements", "annotations")
        found[tr("This column is an annotation") if measured else tr("This column holds measurements")] = {
            joins: (*getattr(options, joins), name),
            leaves: tuple(other for other in getattr(options, leaves) if other != name),
        }
    found[tr("This row is the header")] = {"skip_rows": i, "header_rows": 1}
    top = next((row for row in range(i) if sketch.lines[row] in sketch.header), i)
    above = sum(any(cells) for cells in sketch.cells[top:i])
    found[tr("The data starts at this row")] = {"skip_rows": top, "header_rows": above}
    return found
