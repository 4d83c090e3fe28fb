"""Light and dark looks for the widgets, in the colours of the figures."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from pcaviewer.figures.parts.palette import DARK, LIGHT, Theme
from pcaviewer.files.samples import RESOURCES

_LIGHT = Theme(
    LIGHT.colours
    | {
        "panel": "#f5f7f9",
        "line": "#e2e6eb",
        "border": "#c9d0d8",
        "hover": "#eaeef2",
        "tint": "#dfedf9",
        "alert": "#fdeecf",
    }
)
_DARK = Theme(
    DARK.colours
    | {
        "panel": "#22272e",
        "line": "#313842",
        "border": "#454e5a",
        "hover": "#2d343d",
        "tint": "#203a52",
        "alert": "#4a3a17",
    }
)
_ROLES = {
    "panel": ("Window", "AlternateBase"),
    "paper": ("Base", "Button", "ToolTipBase"),
    "ink": ("WindowText", "Text", "ButtonText", "ToolTipText"),
    "muted": ("PlaceholderText",),
    "accent": ("Highlight", "Link", "Accent"),
}

_current = _LIGHT


def current() -> Theme:
    return _current


def apply_theme(application: QApplication, choice: str) -> None:
    """`choice` is light, dark or system."""
    global _current
    dark = choice == "dark" or (choice != "light" and application.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    _current = theme = _DARK if dark else _LIGHT
    palette = QPalette(QColor(theme["panel"]))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(theme[name]))
    palette.setColor(QPalette.ColorRole.HighlightedText, QColor(theme["paper"]))
    for role in _ROLES["ink"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(theme["faint"]))
    application.setPalette(palette)
    values = theme.colours | {"icons": (RESOURCES / "icons").as_posix()}
    application.setStyleSheet(
        re.sub(r"@(\w+)", lambda found: values[found[1]], (RESOURCES / "style.qss").read_text("utf-8"))
    )
