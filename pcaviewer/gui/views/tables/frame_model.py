"""A frame as a Qt table. Order and selection are arrays here, since Qt's own take seconds on a million rows."""

from typing import Any

import numpy as np
from msgspec import Struct, field
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor, QFont

from pcaviewer.base.arrays import Ints, Mask
from pcaviewer.base.language import shorten
from pcaviewer.base.notices import Place
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.gui.model.selection import Selection
from pcaviewer.gui.views.widgets import theme
from pcaviewer.gui.views.widgets.basics import ROOT, Index, plain_tip
from pcaviewer.results.frame import Cells, Frame
from pcaviewer.results.glossary import cell_text, heading

_MOST_IN_CELL = 24
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


def sort_order(cells: Cells, descending: bool) -> Ints:
    """Gaps come last either way."""
    if not isinstance(cells, Labels):
        return np.argsort(
            -cells.astype(float) if descending else cells, kind="stable" if len(cells) < 100_000 else None
        )
    ranks = np.empty(len(cells.levels), dtype=np.int32)
    ranks[np.argsort(cells.levels.astype(np.dtypes.StringDType()))] = np.arange(len(ranks))[:: -1 if descending else 1]
    ranks[cells.levels == ""] = len(ranks)
    return np.argsort(ranks.astype(np.uint16 if len(ranks) < 65_000 else np.int32)[cells.codes], kind="stable")


class Shown(Struct, frozen=True, eq=False):
    """`order` lists the frame's lines from the top. Only the data has `table`, and marks for what was not used."""

    frame: Frame = field(default_factory=lambda: Frame([], []))
    order: Ints | None = None
    table: Table | None = None
    fitted: Mask | None = None
    analysed: frozenset[int] = frozenset()
    place: Place | None = None
    marked: Ints | None = None
    """The cells of `place`, sorted, each as column × rows + row."""
    sorting: tuple[str, bool] | None = None
    """A column's name, and whether it descends."""

    def __len__(self) -> int:
        return len(self.frame if self.order is None else self.order)

    def text(self, line: int, column: int) -> str:
        cells = self.frame.columns[column]
        if self.table is None or isinstance(cells, Labels):
            return cell_text(self.frame, line, column)
        return f"{value:.10g}" if (value := float(cells[line])) == value else self.table.cell_text(line, column)

    def as_shown(self, lines: Ints) -> list[list[str]]:
        """With the headings first."""
        columns = range(len(self.frame.names))
        return [
            [heading(self.frame, j)[0] for j in columns],
            *([self.text(line, j) for j in columns] for line in lines.tolist()),
        ]

    def lines(self, span: slice) -> Ints:
        return np.arange(*span.indices(len(self))) if self.order is None else self.order[span]


class FrameModel(QAbstractTableModel):
    def __init__(self, selection: Selection | None, parent: QObject) -> None:
        super().__init__(parent)
        self._selection = selection
        self.shown = Shown()
        self.live = False
        """Whether the frame is of the table that the selection is of."""

    def show(self, shown: Shown) -> None:
        self.beginResetModel()
        self.shown, self.live = shown, self._selection is not None
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.shown.frame.names)

    def _line(self, at: int) -> int:
        return at if self.shown.order is None else int(self.shown.order[at])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        frame = self.shown.frame
        if orientation == Qt.Orientation.Vertical:
            if role != Qt.ItemDataRole.DisplayRole or section >= len(self.shown):
                return _RIGHT if role == Qt.ItemDataRole.TextAlignmentRole else None
            return str((self._line(section) if frame.rows is None else frame.rows[self._line(section)]) + 1)
        if section >= len(frame.names):
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _LEFT if isinstance(frame.columns[section], Labels) else _RIGHT
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        title, tip = heading(frame, section)
        if self.shown.sorting is not None and self.shown.sorting[0] == frame.names[section]:
            title = f"{'▼' if self.shown.sorting[1] else '▲'} {title}"
        return title if role == Qt.ItemDataRole.DisplayRole else plain_tip(tip)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._text(self._line(index.row()), index.column())
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _LEFT if isinstance(self.shown.frame.columns[index.column()], Labels) else _RIGHT
        if role == Qt.ItemDataRole.ToolTipRole:
            text = self._text(self._line(index.row()), index.column())
            return plain_tip(shorten(text, 1000)) if len(text) > _MOST_IN_CELL else None
        if role == Qt.ItemDataRole.FontRole and self.shown.frame.is_bold(self._line(index.row()), index.column()):
            font = QFont()
            font.setBold(True)
            return font
        if role == Qt.ItemDataRole.BackgroundRole:
            colour = self._background(self._line(index.row()), index.column())
        elif role == Qt.ItemDataRole.ForegroundRole:
            colour = self._foreground(self._line(index.row()), index.column())
        else:
            return None
        return colour and QColor(theme.current()[colour])

    def _is_gap(self, line: int, column: int) -> bool:
        cells = self.shown.frame.columns[column]
        return self.shown.table is not None and not isinstance(cells, Labels) and bool(cells[line] != cells[line])

    def _text(self, line: int, column: int) -> str:
        return self.shown.text(line, column) or ("—" if self._is_gap(line, column) else "")

    def _background(self, line: int, column: int) -> str | None:
        shown, selection = self.shown, self._selection
        if shown.place is not None and self._in_place(shown.place, line, column):
            return "alert"
        if selection is not None and self.live:
            rows, variables = shown.frame.rows, shown.frame.variables
            by_row = rows is not None and selection.rows is not None and selection.rows[rows[line]]
            variable = column if shown.table is not None else None if variables is None else int(variables[line])
            if by_row or variable in selection.variables:
                return "tint"
        return "alert" if shown.place is None and self._is_gap(line, column) else None

    def _in_place(self, place: Place, line: int, column: int) -> bool:
        if self.shown.marked is None:
            return place.columns is None or column in place.columns
        key, marked = column * len(self.shown.frame) + line, self.shown.marked
        return bool(marked[min(int(np.searchsorted(marked, key)), len(marked) - 1)] == key)

    def _foreground(self, line: int, column: int) -> str | None:
        if self._is_gap(line, column):
            return "warning"
        fitted = self.shown.fitted
        return "muted" if fitted is not None and not (fitted[line] and column in self.shown.analysed) else None
