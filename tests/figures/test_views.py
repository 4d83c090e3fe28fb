"""What every view must do, on ordinary and on awkward data."""

from functools import cache

import numpy as np
import pytest
from scipy import stats
from support import PENGUINS, WINE, analysis_of, factors, lab_frame, scene_of

from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import advise, group_to_predict
from pcaviewer.engine.fit.projection import project
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Arrows, Line, Points, Segments
from pcaviewer.files.samples import SAMPLES
from pcaviewer.render.canvas import Marking
from pcaviewer.render.paper.page import PaperPage

DATA = {
    "penguins": lambda: analysis_of(PENGUINS, rotate="varimax", excluded=(0, 1, 3), roles={"year": "unused"}),
    "labelled": lambda: analysis_of(lab_frame(), components=4, scale="pareto"),
    "spectra": lambda: analysis_of(SAMPLES["spectra"].path, transforms=("snv",)),
    "map": lambda: analysis_of(SAMPLES["map"].path, excluded=(0, 40)),
    "picture": lambda: analysis_of(SAMPLES["sunset"].path),
    "images": lambda: analysis_of(SAMPLES["faces"].path / "sad", excluded=(1,), components=3),
    "robust": lambda: analysis_of(lab_frame(), robust=True, excluded=(2,)),
    "findings": lambda: analysis_of(
        lab_frame().assign(day=[f"2024-01-{day:02d}" for day in range(1, 30)] + [""]),
        rotate="promax",
        clusters=3,
        components=3,
    ),
    "one variable": lambda: analysis_of(factors()[:, :1]),
    "rank one": lambda: analysis_of(factors()[:, :1] * [1, 2]),
    "two rows": lambda: analysis_of(factors(2, 3)),
    "tiny": lambda: analysis_of(factors(p=2) * 1e-12, scale="none"),
    "offset": lambda: analysis_of(factors() + 1e9, scale="none"),
    "wide": lambda: analysis_of(factors(8, 300)),
    "leading axes only": lambda: analysis_of(factors(1000, 1300)),
}
EVERYTHING_ON = {
    "axes": (8, 1),
    "ellipses": "mean",
    "hotelling": True,
    "supplementary": True,
    "turn_line": True,
    "scree": "eigenvalues",
    "compare_part": "both",
    "biplot": "correlation",
    "loading_kind": "loadings",
    "bar_component": 50,
    "colour_by": "V1",
    "shape_by": "site",
    "size_by": "pH",
    "ellipses_by": "shape",
    "join": True,
    "shown_axis": 9,
    "as_volcano": True,
    "box_variable": "V2",
    "state_test": True,
}


@cache
def checked(name):
    analysis = DATA[name]()
    return analysis, advise(analysis, group_to_predict(analysis))


def marks_of(figure, kind):
    return [mark for mark in figure.panels[0].marks if isinstance(mark, kind)]


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("busy", [False, True])
def test_every_view_paints(name, busy):
    analysis, advice = checked(name)
    scene = Scene(analysis, advice=advice)
    if busy:
        new_rows = project(analysis.model, analysis.table, np.arange(2))
        scene = Scene(
            analysis,
            scene_of(analysis, **EVERYTHING_ON).settings,
            advice,
            new_rows,
            np.arange(analysis.table.n_rows) % 3 == 0,
            5,
        )
    for view in (view for view in VIEWS.values() if view.applies(analysis)):
        figure = view.build(scene)
        assert all(axis.low < axis.high for panel in figure.panels for axis in (panel.x, panel.y)), view.name
        image = PaperPage(figure, Page(greyscale=busy), Marking(scene.selection)).image(50)
        assert np.frombuffer(image.constBits(), np.uint8).min() < 160, view.name


@pytest.mark.parametrize("name", ["spectra", "labelled", "two rows"])
def test_every_view_is_built_before_the_checks_arrive(name):
    scene = scene_of(checked(name)[0], **EVERYTHING_ON)
    assert all(view.build(scene).panels for view in VIEWS.values() if view.applies(scene.analysis))


@pytest.mark.parametrize("view", ["scores", "biplot", "loadings", "axes", "scores3d"])
def test_units_are_equal_where_angles_matter(view):
    assert VIEWS[view].build(Scene(analysis_of(WINE))).panels[0].equal


@pytest.mark.parametrize("scaling", ["distance", "correlation", "symmetric"])
def test_a_biplot_s_inner_products_rebuild_the_data_up_to_its_stated_factor(scaling):
    analysis = analysis_of(factors(p=2))
    figure = VIEWS["biplot"].build(scene_of(analysis, biplot=scaling))
    points, arrows = marks_of(figure, Points)[0], marks_of(figure, Arrows)[0]
    factor = float(figure.notes[0].rpartition("× ")[2].rstrip("."))
    products = (np.outer(points.x, arrows.x) + np.outer(points.y, arrows.y)) / factor
    np.testing.assert_allclose(products, analysis.fitted.prepared(points.rows)[:, arrows.variables], atol=1e-9)


@pytest.mark.parametrize("kind", ["data", "mean"])
def test_ellipses_have_their_stated_size(kind):
    figure = VIEWS["scores"].build(scene_of(analysis_of(factors()), ellipses=kind, ellipse_level=0.9))
    points, outline = marks_of(figure, Points)[0], marks_of(figure, Line)[0]
    offsets = np.array([outline.x, outline.y])
    distances = np.einsum("in,ij,jn->n", offsets, np.linalg.inv(np.cov(points.x, points.y)), offsets)
    expected = stats.chi2.ppf(0.9, 2) if kind == "data" else 2 * 119 / (120 * 118) * stats.f.ppf(0.9, 2, 118)
    np.testing.assert_allclose(distances, expected)
    assert "90 %" in figure.notes[0]


def test_hotelling_s_ellipse_lies_at_the_limit():
    analysis = analysis_of(factors())
    outline = marks_of(VIEWS["scores"].build(scene_of(analysis, hotelling=True)), Line)[0]
    distances = (
        outline.x**2 / analysis.model.principal.eigenvalues[0] + outline.y**2 / analysis.model.principal.eigenvalues[1]
    )
    np.testing.assert_allclose(distances, 2 * 119 / 118 * stats.f.ppf(0.95, 2, 118))


def test_stability_s_rays_spread_as_far_as_its_number_says():
    analysis = analysis_of(factors(40, 12, noise=2.5))
    figure = VIEWS["stability"].build(Scene(analysis, advice=advise(analysis, None)))
    rays = next(mark for mark in figure.panels[1].marks if isinstance(mark, Segments))
    drawn = np.percentile(np.degrees(np.abs(np.arctan2(rays.y1, rays.x1))), 95)
    assert figure.panels[1].subtitle.startswith(f"PC1 ±{min(1.25 * drawn, 90):.0f}°")
    assert drawn > 45


def test_loadings_have_intervals_only_on_a_plainly_real_axis():
    analysis, advice = checked("penguins")
    figures = [
        VIEWS["loadings"].build(replace(scene_of(analysis, bar_component=number, unrotated=True), advice=advice))
        for number in (1, 3)
    ]
    assert [any(isinstance(mark, Segments) for mark in figure.panels[1].marks) for figure in figures] == [True, False]
    assert figures[1].verdicts[-1].endswith("; PC3 was not checked against noise.")


def test_no_group_is_drawn_last():
    codes = marks_of(VIEWS["scores"].build(Scene(analysis_of(WINE))), Points)[0].colouring.codes
    assert set(codes[-20:]) == {0, 1, 2}


def test_many_variables_show_the_strongest_and_say_so():
    figure = VIEWS["loadings"].build(Scene(checked("wide")[0]))
    assert len(marks_of(figure, Arrows)[0].x) == 24
    assert "24 strongest of 300" in " ".join(figure.notes)
