"""A quick calibration. tests/benchmarks/verdicts.py has the full one."""

import calibration
import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from support import analysis_of, factors, said

WEAK_SPOTS = ("skewed ratings", "two behind a size factor")


def test_the_count_is_mostly_right():
    right = [calibration.count_right(name, 6) for name in calibration.SCENARIOS if name not in WEAK_SPOTS]
    assert (np.mean(right) >= 0.92, min(right) >= 0.6) == (True, True)


@pytest.mark.parametrize(("n", "p"), [(200, 12), (30, 9), (30, 240)])
def test_about_alpha_of_clean_new_rows_are_flagged(n, p):
    assert 0.015 <= calibration.new_rows_flagged(n, p, 10) <= 0.08


@pytest.mark.parametrize("kind", ["plain", "triplicates", "series"])
def test_a_new_batch_is_called_shifted_only_if_it_moved_as_a_whole(kind):
    none, whole, few = (calibration.shift_called(kind, 150, 12, 4, 0, *move) for move in ((0, 30), (4, 30), (8, 2)))
    assert (none, whole >= 0.75, few) == (0, True, 0)


def test_a_robust_fit_finds_a_cluster_that_an_ordinary_one_hides():
    (found, false), (ordinary, _) = calibration.cluster_flagged(8, robust=True), calibration.cluster_flagged(8)
    assert (found >= 0.9, false <= 0.08, ordinary < 0.7) == (True, True, True)


def test_unrelated_columns_are_seldom_called_associated():
    assert (calibration.called_associated(0, 40) <= 0.13, calibration.called_associated(2, 5)) == (True, 1)


def test_the_angles_and_intervals_cover_the_truth():
    assert min(calibration.truth_covered(200, 12, 15)[1:]) >= 0.88


def test_the_limits_for_new_rows_against_leaving_each_row_out():
    values = factors(30, 8)
    q = []
    for row in range(30):
        pca = PCA(2).fit(np.delete(values, row, axis=0))
        q.append(((values[row] - pca.inverse_transform(pca.transform(values[[row]]))) ** 2).sum())
    mean, variance = np.mean(q), np.var(q, ddof=1)
    box = variance / (2 * mean) * stats.chi2.ppf(0.975, 2 * mean**2 / variance)
    limits = analysis_of(values, scale="none", components=2).limits_for_new_rows()
    assert limits == pytest.approx((2 * (30**2 - 1) / (30 * 28) * stats.f.ppf(0.975, 2, 28), box))


@pytest.mark.parametrize(("strengths", "words"), [((0.8, 0.7), "iterative PCA (k = 2)"), ((), "column mean")])
def test_gaps_are_filled_with_the_counted_components(strengths, words):
    random = np.random.default_rng(0)
    assert words in said(
        analysis_of(calibration.holes(random, calibration.factors(150, 12, *strengths)(random))), "gaps-filled"
    )
