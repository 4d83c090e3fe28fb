"""The heat map and the dendrogram."""

import numpy as np
import pytest
from scipy import stats
from scipy.cluster import hierarchy
from support import analysis_of, factors, lab_frame, scene_of

from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.figures.parts.trees import Branches
from pcaviewer.render.paper.page import PaperPage


@pytest.mark.parametrize("n", [2, 3, 40])
def test_branches_lie_where_scipy_draws_them(n):
    merges = hierarchy.ward(np.random.default_rng(n).normal(size=(n, 3)))
    ours, theirs = Branches.of(merges), hierarchy.dendrogram(merges, no_plot=True)
    by_height = np.argsort(np.array(theirs["dcoord"])[:, 1])
    assert ours.order.tolist() == theirs["leaves"]
    np.testing.assert_allclose(ours.places, np.array(theirs["icoord"])[by_height] / 10 - 0.5)
    np.testing.assert_allclose(ours.heights, np.array(theirs["dcoord"])[by_height])


@pytest.mark.parametrize("order", ["tree", "group"])
def test_each_cell_and_bar_belongs_to_the_names_beside_it(order):
    frame = lab_frame()
    panel = VIEWS["heatmap"].figure(scene_of(analysis_of(frame), heatmap_order=order)).panels[0]
    samples, (title, *variables) = ([name for _, name in axis.ticks] for axis in (panel.x, panel.y))
    expected, (cells, bar) = frame.set_index("sample").loc[samples], panel.marks[:2]
    shown = [float(cells.tip(i).split("= ")[1].replace("−", "-")) for i in range(len(cells.left))]
    np.testing.assert_allclose(shown, stats.zscore(expected[variables].to_numpy(), ddof=1).T.ravel(), atol=0.0051)
    assert title == "site" and len(set(zip(bar.colours, expected["site"], strict=True))) == len(set(bar.colours)) == 3
    assert expected["site"].is_monotonic_increasing == (order == "group")


def test_a_long_table_is_sampled_and_says_so():
    figure = VIEWS["heatmap"].figure(scene_of(analysis_of(factors(450, 3))))
    assert "A random 400 of the 450 rows are drawn." in figure.notes


def test_the_dendrogram_names_every_row_or_says_how_many():
    frame = lab_frame(47)
    figure = VIEWS["dendrogram"].figure(scene_of(analysis_of(frame)))
    whole, low = (PaperPage(figure, page).fitted().svg().decode() for page in (Page(), Page(height_mm=70)))
    assert all(name in whole for name in frame["sample"]) and "names fit" not in whole
    assert f"Only {sum(name in low for name in frame['sample'])} of 47 names fit" in low
