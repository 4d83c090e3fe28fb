"""Fonts for figures: real, installed families, so that a file looks the same in other programs."""

import re
import sys
from collections.abc import Sequence
from functools import cache

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QGuiApplication

from pcaviewer.base.abridge import told_apart, without_middle

_LATIN = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans", "Noto Sans")
JAPANESE = ("Hiragino Sans", "Yu Gothic", "Meiryo", "Noto Sans CJK JP", "Noto Sans JP", "IPAexGothic", "IPAPGothic")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_WIDE = "\u3000-\u9fff\uff00-\uffef"
_JAPANESE_TEXT = re.compile(f"[{_WIDE}]")
_WORD = re.compile(
    f"[（「]*(?:[{_WIDE}]|[^ {_WIDE}]{{1,60}}(?: %[.,)]*| [=<≤] [^ {_WIDE}]{{1,12}})?)[、。）」ー：]* *| +"
)
_PART_OF_NAME = re.compile(f"[^ _{_WIDE}]{{1,60}}_+|{_WORD.pattern}")


@cache
def start_qt() -> object:
    """For painting without a window. The cache keeps the application alive."""
    platform = ["-platform", "offscreen"] if sys.platform not in ("win32", "darwin") else []
    return QGuiApplication.instance() or QGuiApplication(["pcaviewer", *platform])


@cache
def families() -> list[str]:
    return QFontDatabase.families()


@cache
def japanese_family() -> str | None:
    able = QFontDatabase.families(QFontDatabase.WritingSystem.Japanese)
    return next((name for name in JAPANESE if name in able), next(iter(able), None))


def printable(text: str) -> str:
    """XML cannot hold control characters."""
    return _UNPRINTABLE.sub(" ", text)


class Fonts:
    """For one thread. Sizes are in figure units."""

    def __init__(self, family: str = "") -> None:
        self.family = next((name for name in (family, *_LATIN) if name in families()), QFont().family())
        self.lacks_japanese = False
        """Whether Japanese text was met that no installed font can show."""
        self._fonts: dict[tuple[str, int, bool], tuple[QFont, QFontMetricsF]] = {}

    def _for(self, text: str, size: float, bold: bool) -> tuple[QFont, QFontMetricsF]:
        family = self.family
        if not text.isascii() and _JAPANESE_TEXT.search(text):
            self.lacks_japanese |= japanese_family() is None
            if QFontDatabase.WritingSystem.Japanese not in QFontDatabase.writingSystems(family):
                family = japanese_family() or family
        key = family, round(size), bold
        if key not in self._fonts:
            font = QFont(family)
            font.setPixelSize(max(round(size), 1))
            font.setBold(bold)
            # Unhinted widths do not depend on the scale, so one layout serves screen and page.
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
            # Glyphs that a font substitutes have no characters in a PDF, so they could not be copied or found.
            for feature in ("locl", "liga"):
                font.setFeature(QFont.Tag(feature), 0)
            self._fonts[key] = font, QFontMetricsF(font)
        return self._fonts[key]

    def font(self, text: str, size: float, bold: bool = False) -> QFont:
        return self._for(text, size, bold)[0]

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return self._for(text, size, bold)[1].horizontalAdvance(printable(text))

    def fitting(self, text: str, size: float, room: float, bold: bool = False) -> str:
        if self.width(text, size, bold) <= room + 0.5:
            return text
        while text and self.width(text + "…", size, bold) > room:
            text = text[:-1]
        return text + "…"

    def name_lines(self, text: str, size: float, room: float, most: int = 1, bold: bool = False) -> list[str]:
        """A name that does not fit on `most` lines loses its middle."""
        text = " ".join(text.split())
        lines = (
            self.wrapped(text, size + bold, room, _PART_OF_NAME)
            if most > 1 and self.width(text, size, bold) > room + 0.5
            else [text]
        )
        if len(lines) > most:
            lines[most - 1 :] = [text[max(text.find(lines[most - 1], len("".join(lines[: most - 1]))), 0) :]]
        return [without_middle(line, lambda part: self.width(part, size, bold) <= room + 0.5) for line in lines]

    def names(
        self, texts: Sequence[str], size: float, rooms: Sequence[float], most: int = 1, bold: bool = False
    ) -> list[list[str]]:
        """The lines of each, such that different names still read differently."""
        cut = told_apart(texts, lambda at, text: "\n".join(self.name_lines(text, size, rooms[at], most, bold)))
        return [text.split("\n") for text in cut]

    def wrapped(self, text: str, size: float, room: float, words: re.Pattern[str] = _WORD) -> list[str]:
        """Breaks at spaces, and between Japanese characters unless punctuation would start the line."""
        lines = [""]
        for word in words.findall(text):
            if lines[-1] and self.width((lines[-1] + word).rstrip(), size) > room:
                lines.append("")
            lines[-1] += word
        return [line.rstrip() for line in lines if line]
