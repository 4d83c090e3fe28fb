"""The room that a picture of a sample leaves for all the rows."""

import numpy as np
import pytest
from scipy import stats

from pcaviewer.figures.parts.reach import _furthest

SAMPLED = (np.arange(10_000) + 0.5) / 10_000


@pytest.mark.parametrize("kind", [stats.norm(3, 2), stats.lognorm(0.5, -4), stats.lognorm(0.9)])
def test_the_largest_of_a_million_is_foreseen(kind):
    assert _furthest(kind.ppf(SAMPLED), 1e6) == pytest.approx(kind.isf(1e-6), rel=0.02)


def test_a_small_group_far_out_is_not_taken_for_a_long_tail():
    values = np.append(stats.norm.ppf(SAMPLED), stats.norm.ppf(SAMPLED[50::100], 8))
    assert _furthest(values, 1e6) == pytest.approx(12, abs=2.5)


def test_values_of_two_levels_reach_no_further():
    assert _furthest(np.repeat([0.0, 1.0], 500), 1e6) == 1
