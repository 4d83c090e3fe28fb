"""Finishing the SVG and PDF that Qt writes: their images, fonts and Japanese text.

Qt holds the GIL while it compresses an image, which would freeze the window. It is therefore given a stand-in, one
pixel wide and as high as the image's number, and the pixels are put in here.
"""

import base64
import re
import unicodedata
import zlib
from io import BytesIO
from itertools import accumulate, pairwise

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter

from pcaviewer.base.arrays import Numbers
from pcaviewer.figures.page import Page
from pcaviewer.render.fonts import JAPANESE, start_qt

_PDF_STAND_IN = re.compile(rb"(?s)(\d+ 0 obj\s*<<[^>]*?/Subtype /Image\s+)/Width 1\s+/Height (\d+)(.*?)/Length ")


def pdf_writer(buffer: QBuffer, width_mm: float, height_mm: float) -> QPdfWriter:
    start_qt()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("pcaviewer")
    size = QPageSize(QSizeF(width_mm, height_mm), QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch)
    writer.setPageLayout(QPageLayout(size, QPageLayout.Orientation.Portrait, QMarginsF()))
    return writer


def finished_pdf(buffer: QBuffer, images: list[Numbers]) -> bytes:
    """The table at the end of a PDF says where each object starts, so it is written anew."""
    draft = bytes(buffer.data().data())
    table = draft.rindex(b"\nxref\n") + 1
    end = draft[table:]
    starts = sorted(int(start) for start in re.findall(rb"(\d{10}) 00000 n", end))
    parts = [_with_pixels(_with_kanji(draft[start:stop]), images) for start, stop in pairwise([0, *starts, table])]
    *moved, size = accumulate(map(len, parts))
    places = dict(zip(starts, moved, strict=True))
    end = re.sub(rb"\d{10}(?= 00000 n)", lambda start: b"%010d" % places[int(start[0])], end)
    return b"".join([*parts, re.sub(rb"(?<=startxref\n)\d+", b"%d" % size, end)])


def _with_pixels(pdf_object: bytes, images: list[Numbers]) -> bytes:
    """An image's transparency is a grey image of its own."""
    if not (found := _PDF_STAND_IN.match(pdf_object)):
        return pdf_object
    pixels = images[int(found[2]) - 1]
    stream = zlib.compress((pixels[..., 3] if b"/DeviceGray" in found[3] else pixels[..., :3]).copy().data)
    shape = b"/Width %d\n/Height %d" % (pixels.shape[1], pixels.shape[0])
    rest = b"/Length %d\n/Filter /FlateDecode\n>>\nstream\n%b\nendstream\nendobj\n" % (len(stream), stream)
    return found[1] + shape + found[3] + rest


def _with_kanji(pdf_object: bytes) -> bytes:
    """Qt names a kanji by the radical that shares its glyph. The kanji's code is as long, so no length changes."""

    def kanji(code: re.Match[bytes]) -> bytes:
        return b"<%04X>" % ord(unicodedata.normalize("NFKC", chr(int(code[1], 16))))

    def mended(table: re.Match[bytes]) -> bytes:
        return re.sub(rb"<(2F[0-9A-D][0-9A-F])>", kanji, table[0])

    return re.sub(rb"(?s)beginbfrange.*?endbfrange", mended, pdf_object)


def finished_svg(buffer: QBuffer, images: list[Numbers], page: Page) -> bytes:
    """With the exact size, and fonts to fall back on where the file is opened. Qt's empty groups go."""
    from PIL import Image

    text = re.sub(
        r'<svg width="[^"]*" height="[^"]*"',
        f'<svg width="{page.width_mm:g}mm" height="{page.height_mm:g}mm"',
        bytes(buffer.data().data()).decode(),
        count=1,
    )
    text = re.sub(r"<title>.*?</desc>\s*", "", text, count=1, flags=re.DOTALL)
    text = re.sub(r"<g [^<>]*>\s*</g>\s*", "", text)
    text = re.sub(r"<g [^<>]*>", lambda tag: re.sub(r'\s(font-\w+|vector-effect)="[^"]*"', "", tag[0]), text)

    def with_fallbacks(found: re.Match[str]) -> str:
        others = JAPANESE[:4] if found[2] in JAPANESE else ("Arial", "Helvetica")
        return f'{found[1]}"' + "".join(f"'{name}', " for name in dict.fromkeys([found[2], *others])) + 'sans-serif"'

    def with_pixels(found: re.Match[str]) -> str:
        file = BytesIO()
        Image.fromarray(images[Image.open(BytesIO(base64.b64decode(found[2]))).height - 1]).save(file, "PNG")
        return found[1] + base64.b64encode(file.getvalue()).decode()

    text = re.sub(r'(<text [^<>]*font-family=)"([^"]*)"', with_fallbacks, text)
    return re.sub(r'(<image [^<>]*base64,)([^"]*)', with_pixels, text).encode()
