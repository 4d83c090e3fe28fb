"""A figure on the clipboard, in the forms that other programs on this system can paste."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage

if TYPE_CHECKING:
    from pcaviewer.render.paper.page import PaperPage


def drawn_for_clipboard(sheet: "PaperPage") -> Callable[[], None]:
    """Draws on any thread. Calling the result, on the GUI thread, copies."""
    if sys.platform == "darwin":
        return partial(_copy_on_macos, {"com.adobe.pdf": sheet.pdf(), "public.png": sheet.png()})
    return partial(_copy, sheet.image(), sheet.svg())


def _copy(image: QImage, svg: bytes) -> None:
    data = QMimeData()
    data.setImageData(image)
    data.setData("image/svg+xml", svg)
    QGuiApplication.clipboard().setMimeData(data)


def _copy_on_macos(forms: dict[str, bytes]) -> None:
    """Not through Qt, which files PDF and SVG there under type names of its own that no other program knows."""
    from AppKit import NSPasteboard

    board = NSPasteboard.generalPasteboard()
    board.clearContents()
    for kind, data in forms.items():
        board.setData_forType_(data, kind)
