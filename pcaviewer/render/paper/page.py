"""A figure on a page of a given size: as SVG, PDF or pixels."""

import math
from functools import partial

from msgspec import Struct, field
from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from pcaviewer.base.arrays import Numbers
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.base.records import replace
from pcaviewer.figures.geometry.viewport import Ranges, Viewport, home_ranges
from pcaviewer.figures.page import Page
from pcaviewer.figures.parts.palette import GREY, LIGHT
from pcaviewer.figures.spec import Figure
from pcaviewer.render.canvas import Canvas, Marking
from pcaviewer.render.fonts import Fonts, start_qt
from pcaviewer.render.layout import TEXT, FigureLayout, lay_out
from pcaviewer.render.painting import paint_figure
from pcaviewer.render.paper.fitting import NARROWEST_FOR_PANELS, fitted, with_shaped_frames
from pcaviewer.render.paper.vector import finished_pdf, finished_svg, pdf_writer

MM_PER_INCH = 25.4
_TALLEST_MM = 600.0
MOST_PAGE_PIXELS, _MOST_CLOUD_PIXELS = 200_000_000, 60_000_000


class PaperPage(Struct, eq=False):
    """A figure with its page, and any zoom that the user gave its panels."""

    figure: Figure
    page: Page = field(default_factory=Page)
    marking: Marking = field(default_factory=Marking)
    zoom: dict[int, Ranges] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    """Filled in by painting."""

    @property
    def size(self) -> tuple[float, float]:
        """In figure units, which scale so that ordinary text has the page's point size."""
        per_mm = 72 / MM_PER_INCH * TEXT / self.page.point_size
        return self.page.width_mm * per_mm, self.page.height_mm * per_mm

    def _lay_out(self, figure: Figure, height: float, fonts: Fonts) -> FigureLayout:
        # A figure of several panels keeps its legend on top, where it is near all of them.
        page, width = self.page, self.size[0]
        usual = figure.legend_position if width >= NARROWEST_FOR_PANELS or len(figure.legend.entries) > 12 else "top"
        return lay_out(
            figure,
            width,
            height,
            fonts,
            page.title,
            usual if page.legend == "right" else page.legend,
            page.notes,
            page.verdicts,
        )

    def fitted(self) -> "PaperPage":
        start_qt()
        figure, page, width = with_shaped_frames(self.figure, self.zoom), self.page, self.size[0]
        if page.is_fitted:
            figure, height = fitted(figure, width, partial(self._lay_out, fonts=Fonts(page.font)))
            page = replace(page, height_mm=min(math.ceil(height * page.width_mm / width), _TALLEST_MM), fit_height=True)
        elif figure.tall and page.height_mm == Page().height_mm:
            page = replace(page, height_mm=min(1.15 * page.width_mm, _TALLEST_MM))
        return replace(self, figure=figure, page=page)

    def paint(self, painter: QPainter, device_width: float, images: list[Numbers] | None = None) -> None:
        """A vector page gives `images`: see `Canvas`."""
        (width, height), page, figure = self.size, self.page, self.figure
        fonts = Fonts(page.font)
        pixels = device_width if images is None else page.width_mm / MM_PER_INCH * page.dpi
        pixel = max(width / pixels, math.sqrt(width * height / _MOST_CLOUD_PIXELS))
        canvas = Canvas(
            painter,
            GREY if page.greyscale else LIGHT,
            fonts,
            self.marking,
            images,
            dense_cell=1.0,
            pixel=pixel,
            grid=page.grid,
        )
        layout = self._lay_out(figure, height, fonts)
        viewports = [
            Viewport.fitting(placed.plot, self.zoom.get(index, home_ranges(panel)), panel.equal, panel.x.descending)
            for index, (panel, placed) in enumerate(zip(figure.panels, layout.panels, strict=True))
        ]
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.scale(device_width / width, device_width / width)
        canvas.fill((-1, -1, width + 1, height + 1), canvas.colour("paper"))
        paint_figure(canvas, figure, layout, viewports)
        painter.restore()
        self.notices = font_notices(fonts, page.font)
        if layout.names_left_out:
            text = say("Not every name fits on the figure. Use a larger page or smaller text.")
            self.notices.append(Notice("names-left-out", text, "info" if page.notes else "warning"))
        if layout.notes_cut:
            text = say("The notes do not fit on the figure. The caption has them in full.")
            self.notices.append(Notice("notes-cut", text, "warning"))
        if len(figure.panels) > 1 and width < NARROWEST_FOR_PANELS and not page.fit_height:
            text = say("This view has several panels, and is cramped at this size. Use a wider page or smaller text.")
            self.notices.append(Notice("figure-cramped", text, "warning"))

    def image(self, dpi: float | None = None) -> QImage:
        start_qt()
        per_mm = (dpi or self.page.dpi) / MM_PER_INCH
        width, height = round(self.page.width_mm * per_mm), round(self.page.height_mm * per_mm)
        if width * height > MOST_PAGE_PIXELS:
            raise InputError(
                say(
                    "That picture would be {width} × {height} pixels. Lower the dpi or the size.",
                    width=width,
                    height=height,
                )
            )
        image = QImage(width, height, QImage.Format.Format_RGB32)
        if image.isNull():
            raise MemoryError
        image.fill(0xFFFFFFFF)
        with QPainter(image) as painter:
            self.paint(painter, width)
        image.setDotsPerMeterX(round(1000 * per_mm))
        image.setDotsPerMeterY(round(1000 * per_mm))
        return image

    def png(self) -> bytes:
        from io import BytesIO

        from PIL import Image

        # Pillow compresses without holding the GIL, so the window stays alive.
        image, file = self.image(), BytesIO()
        size = image.width(), image.height()
        Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "BGRX").save(
            file, "PNG", dpi=(self.page.dpi,) * 2
        )
        return file.getvalue()

    def svg(self) -> bytes:
        start_qt()
        buffer, images, (width, height) = QBuffer(), list[Numbers](), self.size
        # SVG Tiny, Qt's default, cannot clip.
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(72)
        generator.setSize(QSize(round(width), round(height)))
        generator.setViewBox(QRectF(0, 0, width, height))
        with QPainter(generator) as painter:
            self.paint(painter, width, images)
        return finished_svg(buffer, images, self.page)

    def pdf(self) -> bytes:
        buffer, images = QBuffer(), list[Numbers]()
        writer = pdf_writer(buffer, self.page.width_mm, self.page.height_mm)
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self.paint(painter, self.page.width_mm / MM_PER_INCH * writer.resolution(), images)
        return finished_pdf(buffer, images)


def font_notices(fonts: Fonts, wanted: str = "") -> list[Notice]:
    notices = []
    if wanted and wanted != fonts.family:
        notices.append(
            Notice(
                "font-missing",
                say("The font “{name}” is not installed; {used} was used.", name=wanted, used=fonts.family),
                "warning",
            )
        )
    if fonts.lacks_japanese:
        text = say(
            "No font for Japanese is installed, so Japanese text shows as boxes. Install one, such as Noto Sans CJK JP."
        )
        notices.append(Notice("no-japanese-font", text, "warning"))
    return notices
