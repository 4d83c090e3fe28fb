"""Draw every figure of three unlike samples, at 85 and 180 mm, in both languages, into the folder that is given."""

import sys
from io import BytesIO
from itertools import product
from pathlib import Path

from PIL import Image

from pcaviewer.base.language import LANGUAGES, set_language
from pcaviewer.figures.page import Page
from pcaviewer.files.samples import SAMPLES
from pcaviewer.outputs.sheets import sheet_of
from pcaviewer.outputs.work import Work
from pcaviewer.project.opening import analyse_file

ANALYSES = {"wine": {"rotate": "promax", "components": 3}, "counts": {"kind": "counts"}, "spectra": {"kind": "spectra"}}
DPI, GAP, SHEET_WIDTH = 96, 8, 2080


def contact_sheet(work: Work, width_mm: int) -> Image.Image:
    page = Page(width_mm=width_mm, dpi=DPI, point_size=7 if width_mm < 100 else 8)
    pictures = [Image.open(BytesIO(sheet_of(work, name, page).png())) for name in work.views()]
    bottoms, places = [0] * (SHEET_WIDTH // (pictures[0].width + GAP)), []
    for picture in pictures:
        column = bottoms.index(min(bottoms))
        places.append((column * (picture.width + GAP), bottoms[column]))
        bottoms[column] += picture.height + GAP
    sheet = Image.new("RGB", (SHEET_WIDTH, max(bottoms)), "grey")
    for picture, place in zip(pictures, places, strict=True):
        sheet.paste(picture, place)
    return sheet


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, keywords in ANALYSES.items():
        work = Work(analyse_file(SAMPLES[name].path, keywords))
        for code, width_mm in product(LANGUAGES, (85, 180)):
            set_language(code)
            contact_sheet(work, width_mm).save(folder / f"{name}-{width_mm}-{code}.png")
