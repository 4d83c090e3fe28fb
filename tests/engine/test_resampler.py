import numpy as np
import pytest
from scipy import signal, stats

from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.resampler import Resampler


@pytest.fixture(params=range(24))
def design(request):
    """Every combination of parts, with unequal subjects, codes that skip, and rows in no order."""
    random, n = np.random.default_rng(request.param), 30 + request.param
    parts = {"subject": 3 * random.integers(9, size=n), "batch": 5 + random.integers(3, size=n)}
    parts["time"] = random.permutation(n) / 7
    return Design(n, **{name: part for bit, (name, part) in enumerate(parts.items()) if request.param >> bit & 1})


def is_constant_within(values, groups):
    return all(len(np.unique(values[groups == group], axis=0)) == 1 for group in set(groups))


def test_permutations_move_rows_only_within_their_subject_and_batch(design):
    orders = Resampler(design).permutations(40)
    assert (np.sort(orders) == np.arange(design.n_rows)).all()
    assert len(np.unique(orders, axis=0)) > 10
    for column in (design.subject, design.batch):
        assert column is None or (column[orders] == column).all()


def test_columns_are_shuffled_each_by_a_permutation_of_its_own(design):
    rows = np.tile(np.arange(design.n_rows, dtype=float)[:, None], 6)
    np.testing.assert_array_equal(Resampler(design).shuffle_columns(rows).T, Resampler(design).permutations(6))


def test_every_allowed_permutation_is_equally_likely():
    orders = Resampler(Design(5, subject=np.array([1, 0, 1, 0, 1]))).permutations(6000)
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 6 * 2
    assert stats.chisquare(counts).pvalue > 0.001


def test_rows_in_time_order_keep_their_successors():
    time = np.random.default_rng(0).permutation(20).astype(float)
    moved = time[Resampler(Design(20, time=time)).permutations(300)][:, np.argsort(time)]
    assert (np.diff(moved) % 20 == 1).all()
    assert len(set(moved[:, 0])) == 20


def test_subjects_are_exchanged_only_with_those_of_the_same_batches():
    design = Design(9, subject=np.array([0, 0, 1, 2, 2, 3, 3, 4, 4]), batch=np.array([0, 0, 0, 1, 1, 0, 1, 1, 0]))
    orders = Resampler(design.between_units).permutations(100)
    assert [set(column) for column in orders.T] == [{0, 1}, {0, 1}, {2}, {3, 4}, {3, 4}]


def test_bootstraps_folds_and_signs_keep_units_whole(design):
    resampler, classes = Resampler(design), design.units % 2
    for drawn in (
        resampler.bootstrap_weights(),
        resampler.folds(3),
        resampler.folds(3, classes),
        *resampler.signs(2, 4),
    ):
        assert len(drawn) == design.n_rows
        assert is_constant_within(drawn, design.units if design.subject is None else design.subject)


def test_a_bootstrap_draws_each_row_once_on_average(design):
    resampler = Resampler(design)
    weights = np.array([resampler.bootstrap_weights() for _ in range(300)])
    np.testing.assert_allclose(weights.mean(axis=0), 1, atol=0.25)
    assert weights.min() == 0


def test_batches_keep_their_size_in_a_bootstrap_and_are_spread_over_folds():
    batch = np.repeat([0, 1, 2], [5, 10, 20])
    resampler = Resampler(Design(35, batch=batch))
    assert np.bincount(batch, resampler.bootstrap_weights()).tolist() == [5, 10, 20]
    assert (stats.contingency.crosstab(resampler.folds(5), batch).count == [1, 2, 4]).all()
    assert (stats.contingency.crosstab(Resampler(Design(35)).folds(5, batch), batch).count == [1, 2, 4]).all()


def test_a_series_is_cut_into_unbroken_stretches():
    time = np.random.default_rng(0).permutation(100).astype(float)
    assert (Design(100, time=time).units == time // 10).all()


def test_taking_rows_takes_every_part():
    column, kept = np.arange(4), np.array([False, True, False, True])
    whole = Design(4, column, column + 1, column + 2.0, column + 3.0, column[:, None] + 4.0)
    for part in (whole.take(kept), whole.take(np.flatnonzero(kept))):
        assert part.n_rows == 2
        assert [part.subject[1], part.batch[1], part.time[1], part.weights[1], part.position[1, 0]] == [3, 4, 5, 6, 7]


def share_rejected(design, draw):
    """Of 200 tables, by a permutation test of the correlation of two columns."""
    random, p = np.random.default_rng(0), []
    for seed in range(200):
        one, other = (column - column.mean() for column in draw(random))
        null = np.abs(one[Resampler(design, seed).permutations(99)] @ other)
        p.append((1 + (null >= abs(one @ other) - 1e-9).sum()) / 100)
    return np.mean(np.array(p) <= 0.05)


BATCH = np.repeat(np.arange(3), 20)


@pytest.mark.parametrize(
    ("design", "draw"),
    [
        (Design(60, batch=BATCH), lambda random: random.normal(size=(2, 60)) + 2 * BATCH),
        (Design(60, time=np.arange(60.0)), lambda random: signal.lfilter([1], [1, -0.8], random.normal(size=(2, 60)))),
    ],
)
def test_false_findings_stay_near_their_level_only_with_the_design(design, draw):
    assert share_rejected(design, draw) < 0.1 < 0.25 < share_rejected(Design(60), draw)


def test_a_paired_difference_is_found_only_within_subjects():
    subject, after = np.repeat(np.arange(12), 2), np.tile([0.0, 1.0], 12)

    def draw(random):
        return 10 * random.normal(size=12)[subject] + 2 * after + random.normal(size=24), after

    assert share_rejected(Design(24), draw) < 0.05 < 0.9 < share_rejected(Design(24, subject=subject), draw)
