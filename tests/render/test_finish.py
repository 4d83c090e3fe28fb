"""Figures that need no retouching."""

import base64
import re
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support import WINE, analysis_of, factors, lab_frame, questionnaire, scene_of

import pcaviewer
from pcaviewer.base.abridge import abridged
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.figures.spec import Arrows, TextLabels
from pcaviewer.render.paper.page import PaperPage

FLAT = np.random.default_rng(0).normal(size=(80, 3)) * [10, 1, 0.3]


def svg_of(tmp_path, data, view, **options):
    pcaviewer.fit(data, **options).save(view, tmp_path / "figure.svg")
    return (tmp_path / "figure.svg").read_text("utf-8")


def height_mm(svg):
    return float(re.search(r'height="([\d.]+)mm"', svg)[1])


def test_a_flat_cloud_gets_a_flat_page_unless_a_height_is_given(tmp_path):
    assert height_mm(svg_of(tmp_path, FLAT, "scores", scale="none")) < 75
    assert height_mm(svg_of(tmp_path, FLAT, "scores", scale="none", height_mm=100)) == 100
    assert "stretched" in svg_of(tmp_path, FLAT, "scores", scale="none", stretch=True)


def test_a_narrow_page_stacks_the_panels():
    sheet = PaperPage(VIEWS["loadings"].build(scene_of(analysis_of(WINE))), Page(width_mm=85)).fitted()
    upper, lower = (panel.cell for panel in sheet.figure.panels)
    assert upper[2] == lower[2] == 1 and upper[3] == lower[1]


def test_limits_labels_and_the_order_of_groups_can_be_chosen():
    scene = scene_of(analysis_of(lab_frame()), x_min=0.0, label_rows=["S04"], group_order={"site": ["south"]})
    figure = VIEWS["scores"].build(scene)
    labels = next(mark for mark in figure.panels[0].marks if isinstance(mark, TextLabels))
    assert (figure.panels[0].x.low, [labels.text(i) for i in labels.order]) == (0, ["S04"])
    assert [entry.text for entry in figure.legend.entries] == ["south", "coast", "north"]
    assert f"{(scene.drawn.scores([0])[0] < 0).sum()} rows lie beyond" in " ".join(figure.notes)


def test_several_views_are_lettered_and_share_a_legend(tmp_path):
    svg = svg_of(tmp_path, WINE, "plate", plate=["scores", "biplot", "loadings"])
    assert svg.count(">cultivar 1<") == 1 and all(f">{letter}<" in svg for letter in "abc") and "(c) Loadings" in svg


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (
            ["How satisfied are you with pay?", "How satisfied are you with parking?", "age"],
            ["…pay?", "…parking?", "age"],
        ),
        (
            ["給与について、どの程度満足していますか", "勤務時間について、どの程度満足していますか"],
            ["給与…", "勤務時間…"],
        ),
        (["bill length", "bill depth"], ["bill length", "bill depth"]),
    ],
)
def test_long_names_lose_what_they_share(names, short):
    assert abridged(names)[0] == short


def test_long_names_stay_distinguishable_and_keep_their_labels(tmp_path):
    svg = svg_of(tmp_path, questionnaire(), "loadings", width_mm=85)
    assert ">…pay 3?<" in svg and "How satisfied are you with …" in " ".join(re.findall(r">([^<]+)</text>", svg))
    names = [letter * 30 for letter in "あかさたなは"]
    svg = svg_of(tmp_path, pd.DataFrame(factors(), columns=names), "biplot", width_mm=85)
    assert all(name[:4] in svg for name in names)


@pytest.mark.parametrize("dpi", [150, 600])
def test_a_dense_cloud_has_the_resolution_that_was_asked_for(tmp_path, dpi):
    svg = svg_of(tmp_path, factors(20_000), "scores", dpi=dpi)
    width, data = re.search(r'<image [^>]*width="([\d.]+)"[^>]*base64,([^"]+)"', svg).groups()
    inches = float(width) / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1]) * 180 / 25.4
    assert Image.open(BytesIO(base64.b64decode(data))).width / inches == pytest.approx(dpi, rel=0.02)


def test_arrows_stay_readable_in_a_flat_cloud_and_the_largest_group_is_not_pale():
    figure = VIEWS["biplot"].build(scene_of(analysis_of(FLAT, scale="none")))
    arrows = next(mark for mark in figure.panels[0].marks if isinstance(mark, Arrows))
    assert np.hypot(arrows.x, arrows.y).max() > 0.2 * (figure.panels[0].x.high - figure.panels[0].x.low)
    legend = VIEWS["scores"].build(scene_of(analysis_of(lab_frame().assign(site=list("abcdeffffff" * 3)[:30])))).legend
    assert legend.entries[-1].colour == "group0"


def test_the_report_repeats_no_caption_and_is_part_of_everything(tmp_path):
    pcaviewer.fit(lab_frame()).save("all", tmp_path)
    captions = re.findall(r'class="caption">(Figure [^<]*)', (tmp_path / "report.html").read_text("utf-8"))
    sentences = [sentence for caption in captions for sentence in re.split(r"(?<=\.) ", caption)]
    assert len(captions) > 5 and len(sentences) == len(set(sentences))


def test_the_first_variance_bar_has_its_figure_whenever_the_second_does(tmp_path):
    pages = [svg_of(tmp_path, WINE, "scree", width_mm=width) for width in range(120, 200, 10)]
    counts = [(svg.count(">36.2<"), svg.count(">19.2<")) for svg in pages]
    assert (1, 1) in counts and set(counts) <= {(0, 0), (1, 1)}
