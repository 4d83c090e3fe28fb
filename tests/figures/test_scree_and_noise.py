"""The scree's scale, and the draws of noise in the Axes view."""

import numpy as np
import pytest
from scipy import stats
from support import WINE, analysis_of

from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.understand.axes import noise_covariances


def test_the_first_bar_fills_the_scree_and_the_running_total_stands_apart():
    bars, _, cumulative = VIEWS["scree"].build(Scene(analysis_of(WINE))).panels
    heights = bars.marks[0].top
    assert heights[0] > 0.85 * bars.y.high
    np.testing.assert_allclose(cumulative.marks[0].y, np.cumsum(heights))


@pytest.mark.parametrize("n", [3, 40])
def test_noise_has_the_covariances_of_rows_that_are_really_drawn(n):
    deviations = np.array([0.25, 2.0])
    real = np.array([np.cov(rows.T) for rows in np.random.default_rng(1).normal(size=(1000, n, 2)) * deviations])
    drawn = noise_covariances(deviations, n, 1000)
    assert all(stats.ks_2samp(drawn[:, i, j], real[:, i, j]).pvalue > 0.001 for i, j in ((0, 0), (0, 1), (1, 1)))
    np.testing.assert_array_equal(noise_covariances(deviations, n, 10), drawn[:10])
