"""Exports are judged by renderers other than Qt's, which hides Qt's own faults."""

import io
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image, ImageFilter
from support import analysis_of, factors, lab_frame

import pcaviewer
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.figures.parts.panels import circle
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Axis, Figure, Line, Panel, Raster
from pcaviewer.render import fonts
from pcaviewer.render.paper.page import PaperPage

AWKWARD = {"nitrate": "conc <LOD (mg) & <b>", "pH": "気温（℃）", "redox": "<script>x\x01"}


def sheet(view="biplot", data=None, **page):
    frame = lab_frame().rename(columns=AWKWARD) if data is None else data
    return PaperPage(VIEWS[view].build(Scene(analysis_of(frame))), Page(dpi=100, **page))


def rendered(own, kind):
    width = round(own.page.width_mm / 25.4 * 100)
    if kind == "pdf":
        return pypdfium2.PdfDocument(own.pdf())[0].render(scale=100 / 72).to_pil().convert("RGB")
    data = (
        own.png() if kind == "png" else bytes(resvg_py.svg_to_bytes(svg_string=own.svg().decode(), width=width, dpi=96))
    )
    return Image.open(io.BytesIO(data)).convert("RGB")


@pytest.mark.parametrize("kind", ["svg", "pdf"])
@pytest.mark.parametrize("view", ["biplot", "axes", "scree"])
def test_vector_files_look_like_the_png(view, kind):
    expected = rendered(sheet(view), "png")
    images = [
        image.resize(expected.size).filter(ImageFilter.GaussianBlur(3))
        for image in (expected, rendered(sheet(view), kind))
    ]
    assert np.abs(np.subtract(*(np.asarray(image, float) for image in images))).mean() < 1.5


@pytest.mark.parametrize("kind", ["svg", "pdf", "png"])
@pytest.mark.parametrize("size", [(180, 70), (60, 150)])
def test_a_circle_stays_round_on_any_page(kind, size):
    panel = Panel(Axis(-1.1, 1.1), Axis(-1.1, 1.1), [Line(*circle(), "#ff0000", 3)], equal=True)
    pixels = np.asarray(rendered(PaperPage(Figure([panel]), Page(size[0], False, size[1], dpi=100)), kind)).astype(int)
    down, across = np.nonzero(pixels[..., 0] - pixels[..., 1] > 128)
    assert np.ptp(across) == pytest.approx(np.ptp(down), abs=2)


def test_users_text_stays_text():
    root = ElementTree.fromstring(sheet().svg())
    texts = [own.text for own in root.iter("{http://www.w3.org/2000/svg}text")]
    assert (root.get("width"), root.get("height")) == ("180mm", "130mm")
    assert {"conc <LOD (mg) & <b>", "気温（℃）", "<script>x "} <= set(texts)
    assert {f"S{i:02d}" for i in range(1, 31)} <= set(texts)
    page = pypdfium2.PdfDocument(sheet().pdf())[0]
    assert page.get_size() == pytest.approx((180 / 25.4 * 72, 130 / 25.4 * 72), abs=1)
    assert "conc <LOD (mg) & <b>" in " ".join(page.get_textpage().get_text_bounded().split())


def test_japanese_in_a_pdf_can_be_copied():
    if fonts.japanese_family() is None:
        pytest.skip("needs a Japanese font")
    page = pypdfium2.PdfDocument(sheet(title="水質の方法 12 行").pdf())[0]
    assert "水質の方法12行" in page.get_textpage().get_text_bounded().replace(" ", "")


def test_a_dense_cloud_is_one_image_under_vector_axes():
    text = sheet("scores", factors(30_000)).svg().decode()
    assert text.count("<image") == 1
    assert "PC1 (" in text
    assert len(text) < 1_500_000


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_each_image_of_a_vector_file_has_its_own_pixels(kind):
    colours = [(200, 30, 90, 255), (0, 0, 255, 128), (80, 80, 80, 255)]
    panels = []
    for at, colour in enumerate(colours):
        pixels = np.full((30, 40, 4), colour, np.uint8)
        pixels[:10, :20] = 0, 160, 0, 255
        panels.append(Panel(Axis(0, 40), Axis(0, 30), [Raster(pixels)], cell=(at / 3, 0, (at + 1) / 3, 1)))
    own = PaperPage(Figure(panels), Page(height_mm=70, dpi=100))
    expected = rendered(own, "png")
    found = np.asarray(rendered(own, kind).resize(expected.size), int)
    assert np.quantile(np.abs(found - np.asarray(expected)).max(axis=2), 0.85) <= 2
    for colour in ((200, 30, 90), (127, 127, 255), (80, 80, 80), (0, 160, 0)):
        assert (np.abs(found - colour).max(axis=2) <= 2).mean() > 0.02


def test_a_pdf_says_where_each_of_its_objects_starts():
    """Renderers mend a wrong table silently, but a publisher's checks do not."""
    data = sheet("scores", factors(30_000)).pdf()
    table = data[int(data.split(b"startxref")[-1].split()[0]) :].split(b"trailer")[0].splitlines()
    assert table[0] == b"xref" and len(table) > 20 and b"/Width 1\n" not in data
    for number, line in enumerate(table[3:], 1):
        assert data.startswith(b"%d 0 obj" % number, int(line[:10]))


def test_greyscale_has_no_colour():
    assert np.ptp(np.asarray(rendered(sheet(greyscale=True), "png")), axis=2).max() == 0


def test_missing_fonts_are_reported(monkeypatch):
    monkeypatch.setattr(fonts, "japanese_family", lambda: None)
    own = sheet(font="No Such Font")
    own.svg()
    assert [notice.code for notice in own.notices] == ["font-missing", "no-japanese-font"]


def test_the_report_is_self_contained_and_escaped(tmp_path):
    lab_frame().rename(columns=AWKWARD).to_csv(tmp_path / "a&b.csv", index=False)
    result = pcaviewer.fit(tmp_path / "a&b.csv", exclude_rows=[2])
    for name in ("r.html", "r.pdf"):
        result.save("report", tmp_path / name)
    html = (tmp_path / "r.html").read_text("utf-8")
    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert "http" not in html.replace("http-equiv", "")
    pdf = " ".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(tmp_path / "r.pdf"))
    for words in ("Methods", "You excluded 1 row", "Recommended", "Figure 1.", "eigenvalue", "--omit=S02"):
        assert words in html
        assert words in " ".join(pdf.split())
