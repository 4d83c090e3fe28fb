"""The report: the same blocks as one HTML file, or as a PDF."""

import base64
from html import escape

from msgspec import Struct
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter

from pcaviewer.base.arrays import Numbers
from pcaviewer.base.language import language
from pcaviewer.base.notices import Notice, Progress
from pcaviewer.figures.parts.palette import LIGHT
from pcaviewer.render.canvas import Canvas
from pcaviewer.render.fonts import Fonts, printable
from pcaviewer.render.paper.page import MM_PER_INCH, PaperPage, font_notices
from pcaviewer.render.paper.vector import finished_pdf, pdf_writer


class Heading(Struct, frozen=True):
    text: str
    level: int = 2


class Paragraph(Struct, frozen=True):
    text: str
    style: str = "body"
    """body, caption or code."""


class Bullets(Struct, frozen=True):
    items: list[str]


class ReportTable(Struct, frozen=True):
    """The first row is the header, and the first column is text."""

    rows: list[list[str]]
    bold: frozenset[tuple[int, int]] = frozenset()
    """Cells, by row and column."""


Block = Heading | Paragraph | Bullets | ReportTable | PaperPage

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body{font:15px/1.55 system-ui,"Hiragino Sans","Yu Gothic","Noto Sans CJK JP",sans-serif;color:#1d2530;background:#fff;
max-width:860px;margin:2em auto;padding:0 1em;overflow-wrap:anywhere}
h2{margin-top:1.8em;border-bottom:1px solid #dde2e8}img{width:100%;margin-top:1em}.caption{color:#5d6875;font-size:13px}
.code{font-family:monospace;background:#f3f5f8;padding:.7em;white-space:pre-wrap}
table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums;margin:1em 0}
td,th{padding:2px 12px;text-align:right;border-bottom:1px solid #edf0f3}td:first-child,th:first-child{text-align:left}
"""


def _text(text: str) -> str:
    return escape(printable(text))


def _cell(table: ReportTable, row: int, column: int) -> str:
    tag, text = "td" if row else "th", _text(table.rows[row][column])
    return f"<{tag}><b>{text}</b></{tag}>" if (row, column) in table.bold else f"<{tag}>{text}</{tag}>"


def _html_of(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h{block.level}>{_text(block.text)}</h{block.level}>"
    if isinstance(block, Paragraph):
        return f'<p class="{block.style}">{_text(block.text)}</p>'
    if isinstance(block, Bullets):
        return "<ul>" + "".join(f"<li>{_text(item)}</li>" for item in block.items) + "</ul>"
    if isinstance(block, ReportTable):
        rows = ("".join(_cell(block, i, j) for j in range(len(row))) for i, row in enumerate(block.rows))
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
    return f'<img alt="" src="data:image/svg+xml;base64,{base64.b64encode(block.svg()).decode()}">'


def _figure_notices(blocks: list[Block]) -> list[Notice]:
    return [notice for block in blocks if isinstance(block, PaperPage) for notice in block.notices]


def html_report(title: str, blocks: list[Block], progress: Progress) -> tuple[bytes, list[Notice]]:
    parts = []
    for index, block in enumerate(blocks):
        progress(index / len(blocks))
        parts.append(_html_of(block))
    head = (
        f'<!DOCTYPE html>\n<html lang="{language()}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{_text(title)}</title><style>{_STYLE}</style></head><body>"
    )
    return "\n".join([head, *parts, "</body></html>\n"]).encode(), _figure_notices(blocks)


class _Pages:
    """Flows blocks down A4 pages. Figures are painted in place, since a text document would turn them into JPEG."""

    _UNITS_PER_MM, _LEFT, _TOP, _WIDTH, _BOTTOM = 4.0, 68.0, 68.0, 704.0, 1120.0

    def __init__(self) -> None:
        self.buffer = QBuffer()
        self.writer = pdf_writer(self.buffer, 210, 297)
        self.fonts = Fonts()
        self.images: list[Numbers] = []
        self.canvas = Canvas(QPainter(self.writer), LIGHT, self.fonts, images=self.images)
        self.canvas.painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        scale = self.writer.resolution() / MM_PER_INCH / self._UNITS_PER_MM
        self.canvas.painter.scale(scale, scale)
        self._y = self._TOP

    def _make_room(self, height: float) -> None:
        if self._y + height > self._BOTTOM:
            self.writer.newPage()
            self._y = self._TOP

    def _paragraph(self, text: str, size: float, colour: str = "ink", bold: bool = False, bullet: bool = False) -> None:
        indent = 16.0 * bullet
        for index, line in enumerate(self.fonts.wrapped(text, size + bold, self._WIDTH - indent)):
            self._make_room(1.5 * size)
            if bullet and not index:
                self.canvas.text(self._LEFT + 3, self._y + 0.75 * size, "•", size)
            self.canvas.text(self._LEFT + indent, self._y + 0.75 * size, line, size, colour, bold=bold)
            self._y += 1.5 * size
        self._y += 3 if bullet else 8

    def _grid(self, table: ReportTable) -> None:
        rows = table.rows
        first = min(max(self.fonts.width(row[0], 11, True) for row in rows) + 16, 200.0)
        width = min((self._WIDTH - first) / max(len(rows[0]) - 1, 1), 110.0)
        for index, row in enumerate(rows):
            self._make_room(17)
            y, bold = self._y + 8, not index
            self.canvas.text(self._LEFT, y, self.fonts.fitting(row[0], 11, first - 6, bold), 11, bold=bold)
            for column, cell in enumerate(row[1:], 1):
                self.canvas.text(
                    self._LEFT + first + column * width,
                    y,
                    self.fonts.fitting(cell, 11, width - 4, bold),
                    11,
                    align="right",
                    bold=bold or (index, column) in table.bold,
                )
            self._y += 17
            self.canvas.line(
                self._LEFT,
                self._y,
                self._LEFT + first + width * (len(row) - 1),
                self._y,
                self.canvas.pen("faint" if bold else "grid", 0.7),
            )
        self._y += 14

    def add(self, block: Block, following: Block | None) -> None:
        if isinstance(block, Heading):
            self._make_room(60 + (self._height(following) if isinstance(following, PaperPage) else 50))
            self._y += 10
            self._paragraph(block.text, {1: 24, 2: 17}.get(block.level, 14), bold=True)
        elif isinstance(block, Paragraph):
            self._paragraph(
                block.text, 13 if block.style == "body" else 11, "muted" if block.style == "caption" else "ink"
            )
        elif isinstance(block, Bullets):
            for item in block.items:
                self._paragraph(item, 13, bullet=True)
        elif isinstance(block, ReportTable):
            self._grid(block)
        else:
            self._make_room(self._height(block))
            self.canvas.painter.save()
            self.canvas.painter.translate(self._LEFT, self._y)
            block.paint(self.canvas.painter, self._WIDTH, self.images)
            self.canvas.painter.restore()
            self._y += self._height(block) - 44

    def _height(self, sheet: PaperPage) -> float:
        """With room for the caption, which should stay on the figure's page."""
        return self._WIDTH * sheet.page.height_mm / sheet.page.width_mm + 48


def pdf_report(title: str, blocks: list[Block], progress: Progress) -> tuple[bytes, list[Notice]]:
    pages = _Pages()
    pages.writer.setTitle(printable(title))
    try:
        for index, (block, following) in enumerate(zip(blocks, [*blocks[1:], None], strict=True)):
            progress(index / len(blocks))
            pages.add(block, following)
    finally:
        pages.canvas.painter.end()
    return finished_pdf(pages.buffer, pages.images), [*font_notices(pages.fonts), *_figure_notices(blocks)]
