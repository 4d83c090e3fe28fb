from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPolygonF

from pcaviewer.figures.geometry.density import Binned
from pcaviewer.figures.geometry.picking import inside
from pcaviewer.figures.geometry.placing import Wish, place
from pcaviewer.figures.geometry.viewport import Viewport, scale_ticks

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(1, 60), st.floats(5, 200))
def test_labels_never_overlap_or_leave_the_plot(seed, count, spread):
    random = np.random.default_rng(seed)
    x, y = (random.normal(middle, spread, count).clip(0, 2 * middle) for middle in (200, 150))
    wishes = [Wish(*spot, random.uniform(10, 120), 12) for spot in zip(x, y, strict=True)]
    boxes = [own.box for own in place(wishes, (0, 0, 400, 300), (x, y, np.ones(count)), np.empty((4, 0)))]
    assert boxes
    assert all(left >= 0 and right <= 400 and top >= 0 and bottom <= 300 for left, top, right, bottom in boxes)
    assert not any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(boxes, 2))


@given(seeds, st.integers(3, 30))
def test_the_lasso_agrees_with_qt(seed, corners):
    random = np.random.default_rng(seed)
    points, outline = random.random((2, 200)), random.random((2, corners))
    polygon = QPolygonF([QPointF(*corner) for corner in outline.T])
    assert inside(*points, *outline).tolist() == [
        polygon.containsPoint(QPointF(*point), Qt.FillRule.OddEvenFill) for point in points.T
    ]


@pytest.mark.parametrize(("low", "high"), [(-3, 5), (1e9, 1e9 + 3), (-2e-12, 3e-12), (0, 4e15), (0.001, 0.0014)])
def test_ticks_are_distinct_and_say_their_value(low, high):
    ticks = scale_ticks(low, high, (high - low) / 6)
    assert len({text for _, text in ticks}) == len(ticks) > 1
    assert [float(text.replace("−", "-")) for _, text in ticks] == pytest.approx(
        [value for value, _ in ticks], rel=1e-12, abs=0
    )


def test_a_dense_cloud_shows_density_and_lone_points():
    x, y = np.random.default_rng(0).standard_normal((2, 100_000))
    x[7], y[7], x[8] = 9, 9, 1e6
    binned = Binned.of(x, y, Viewport((0, 0, 400, 400), (-10, 10, -10, 10)), 2)
    assert binned.counts.sum() == 99_999
    assert 7 in binned.lone_points()
    assert binned.points_near(Viewport((0, 0, 400, 400), (-10, 10, -10, 10)), 382, 18, 8).tolist() == [7]
    opacity = binned.image(np.zeros(len(x), int), np.array([[1, 2, 3]], np.uint8), 1, 0.4)[..., 3]
    assert opacity[100, 100] > opacity[100, 125] > opacity[100, 190] == 0
