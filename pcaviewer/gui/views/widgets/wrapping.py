"""A row of controls that goes on in a further line where the window is narrow."""

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

_GAP, _PADDING = 9, 6


class WrappingRow(QWidget):
    """`corner` stays at the right end of the first line."""

    def __init__(self, corner: QWidget, line_height: int) -> None:
        super().__init__()
        self._corner, self._line_height = corner, line_height
        self.parts: list[QWidget] = []
        corner.setParent(self)
        self._arrange()

    def fill(self, parts: list[QWidget]) -> None:
        for old in set(self.parts) - set(parts):
            old.setParent(None)
            old.deleteLater()
        self.parts = parts
        for part in parts:
            part.setParent(self)
            part.show()
        self._arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._arrange()
        return super().event(event)

    def _put(self, part: QWidget, left: int, line: int) -> None:
        size = part.sizeHint()
        top = _PADDING + line * (self._line_height + _PADDING) + (self._line_height - size.height()) // 2
        part.setGeometry(left, top, size.width(), size.height())

    def _arrange(self) -> None:
        end = self.width() - self._corner.sizeHint().width()
        self._put(self._corner, end, 0)
        left = line = 0
        for part in (part for part in self.parts if not part.isHidden()):
            width = part.sizeHint().width()
            if left + width > end:
                left, line, end = 0, line + 1, self.width()
            self._put(part, left, line)
            left += width + _GAP
        self.setFixedHeight(_PADDING + (line + 1) * (self._line_height + _PADDING))
