"""What holds for every figure: of every sample, at several sizes, in both languages."""

from itertools import combinations, cycle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QPainter, QPicture
from support import WINE, analysis_of, factors, scene_of

from pcaviewer.base.abridge import columns_of, short_names
from pcaviewer.base.language import set_language
from pcaviewer.base.records import replace
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.geometry.viewport import Viewport, home_ranges
from pcaviewer.figures.page import Page
from pcaviewer.figures.parts.palette import LIGHT
from pcaviewer.figures.spec import Arrows, TextLabels
from pcaviewer.files.samples import SAMPLES
from pcaviewer.outputs.work import Work
from pcaviewer.project.opening import analyse_file
from pcaviewer.render.canvas import Canvas
from pcaviewer.render.fonts import Fonts
from pcaviewer.render.layout import lay_out
from pcaviewer.render.marks import paint_marks
from pcaviewer.render.painting import framed
from pcaviewer.render.paper.page import PaperPage

SLIDE = Page(width_mm=254, height_mm=143, point_size=12)
PAGES = [Page(width_mm=85, point_size=7), Page(), SLIDE]


@pytest.fixture
def written(qapp, monkeypatch):
    """Every text that is painted."""
    texts = []
    monkeypatch.setattr(Canvas, "text", lambda canvas, x, y, text, *_, **__: texts.append(text))
    yield texts
    set_language("en")


def check_arrow_labels(panel, viewport, labels):
    arrows = [mark for mark in panel.marks if isinstance(mark, Arrows)]
    origin = complex(viewport.x(0.0), viewport.y(0.0))
    tips = np.concatenate([viewport.x(mark.x) + 1j * viewport.y(mark.y) for mark in arrows])
    shafts = origin + np.outer(tips - origin, np.linspace(0, 1, 200))
    for label in labels:
        (left, top, right, bottom), tip = label.box, complex(*label.anchor)
        if label.variable is not None and not label.has_leader:
            assert not (
                (left < shafts.real) & (shafts.real < right) & (top < shafts.imag) & (shafts.imag < bottom)
            ).any()
            assert ((complex(left + right, top + bottom) / 2 - origin) * (tip - origin).conjugate()).real >= 0
            gaps = np.abs(tips.real.clip(left, right) + 1j * tips.imag.clip(top, bottom) - tips)
            assert gaps[np.abs(tips - tip).argmin()] < min(gaps.min() + 0.6, 10)


def check_page(figure, page, written):
    sheet, picture, fonts = PaperPage(figure, page).fitted(), QPicture(), Fonts()
    layout = sheet._lay_out(sheet.figure, sheet.size[1], fonts)
    with QPainter(picture) as painter:
        canvas = Canvas(painter, LIGHT, fonts)
        for panel, placed in zip(sheet.figure.panels, layout.panels, strict=True):
            viewport = Viewport.fitting(placed.plot, home_ranges(panel), panel.equal)
            written.clear()
            with framed(canvas, panel, placed, viewport):
                for title in () if panel.bare else (panel.x.title, panel.y.title):
                    assert title.replace(" ", "") in "".join(written).replace(" ", "")
            marks = [mark for mark in panel.marks if isinstance(mark, Arrows | TextLabels)]
            if any(isinstance(mark, TextLabels) and mark.outward for mark in marks) and not panel.bare:
                labels = paint_marks(canvas, replace(panel, marks=marks), viewport)
                check_arrow_labels(panel, viewport, labels)
                for a, b in combinations([label.box for label in labels], 2):
                    assert not (a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3])


@pytest.mark.parametrize("sample", SAMPLES)
def test_axis_titles_are_whole_and_no_label_misleads(sample, written):
    analysis = analyse_file(SAMPLES[sample].path, {}).analysis
    names = [name for name in ("overview", "biplot", "loadings", "outliers", "trend") if VIEWS[name].applies(analysis)]
    for code, pages in (("en", PAGES[:2]), ("ja", PAGES[2:])):
        set_language(code)
        for name in names:
            figure = VIEWS[name].figure(scene_of(analysis))
            for page in pages:
                check_page(figure, page, written)


@pytest.mark.parametrize("code", ["en", "ja"])
@pytest.mark.parametrize("view", ["groups", "heatmap", "overview", "clusters"])
def test_a_low_figure_keeps_clear_of_its_notes(view, code, written):
    set_language(code)
    figure = VIEWS[view].figure(
        Work(analyse_file(WINE, {})).scene(view) if view == "groups" else scene_of(analysis_of(WINE))
    )
    figure = replace(figure, notes=[*figure.notes, "A long note. " * 60])
    for width, height in (
        (520, 330),
        (700, 290),
        (1000, 260),
        *[(520, 240), (900, 200)] * (view == "groups"),
        (1000, 600),
    ):
        layout = lay_out(figure, width, height, Fonts())
        first_note = min(
            [height, *(line.y - line.size / 2 for line in layout.lines if line.y > layout.panels[0].cell[1])]
        )
        for panel, placed in zip(figure.panels, layout.panels, strict=True):
            assert placed.plot[3] + 20 * (not panel.bare) <= first_note
    assert not layout.notes_cut


@given(
    st.lists(st.text("ab1 あ", min_size=1, max_size=4), min_size=2, max_size=8), st.integers(0, 60), st.integers(0, 60)
)
def test_different_names_are_never_cut_to_the_same_text(parts, before, after):
    names = [f"{'x' * before}<{part.replace(' ', '_')}>{'y' * after}" for part in parts]
    short = short_names(names, 24)
    assert len(set(short)) == len(set(names)) and max(map(columns_of, short)) <= 24


@pytest.mark.parametrize("view", ["scores", "ranking", "dendrogram", "heatmap", "groups"])
@pytest.mark.parametrize("pattern", ["{0}{0}{1}", "{0}{1}{0}"])
def test_long_names_of_rows_and_groups_keep_what_sets_them_apart(view, pattern, written):
    filler = " liver biopsy after twelve weeks of treatment "
    frame = pd.DataFrame(factors(12)).add_prefix("v")
    frame.insert(0, "sample", [pattern.format(filler, f"R{row}").strip() for row in range(10, 22)])
    frame.insert(1, "group", [pattern.format(filler, name).strip() for name, _ in zip(cycle(["G1", "G2"]), range(12))])
    figure = VIEWS[view].figure(scene_of(analysis_of(frame)))
    for page in PAGES[2:]:
        written.clear()
        PaperPage(figure, page).fitted().image(50)
        wanted = ["G1", "G2", *(f"R{row}" for row in range(10, 22) if view != "groups")]
        assert [name for name in wanted if name not in "".join(written)] == []


def test_the_legend_has_no_entry_for_ungrouped_rows_when_every_fitted_row_has_a_cluster():
    legend = VIEWS["scores"].build(scene_of(analysis_of(WINE, clusters=3, excluded=(0, 5)))).legend
    assert [entry.text for entry in legend.entries] == ["1", "2", "3", "excluded"]
