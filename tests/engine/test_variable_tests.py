"""Variables and scores between groups, against scipy and plain least squares."""

import numpy as np
import pytest
from designs.groups import batches, before_and_after, periods, triplicates
from designs.variables import DESIGNS, false_share, fitted, independent, weighted
from scipy import stats
from support import analysis_of, questionnaire

from pcaviewer.engine.checks.by_group import Grouping, most_separating_axis, variable_tests
from pcaviewer.results.by_group import group_scores_frame
from pcaviewer.results.by_group import tests_frame as frame_of_tests
from pcaviewer.results.glossary import for_people


def made(make, effect=1.0):
    frame = make(np.random.default_rng(0), effect)[0]
    return frame, frame.filter(regex=r"^v\d").to_numpy(), (frame.group == "g01").to_numpy()


def found_in(frame, order=(), **recipe):
    analysis = fitted(frame, **recipe)
    return variable_tests(analysis, Grouping(analysis.table.find("group"), order))


def test_two_groups_get_welchs_test_for_every_variable_before_the_widest_are_chosen():
    frame, values, second = made(independent(2, 9, 30))
    tests = found_in(frame, transforms=["top:5"])
    wanted = stats.ttest_ind(values[second], values[~second], equal_var=False)
    np.testing.assert_allclose([tests.found.statistic, tests.found.df2], [wanted.statistic, wanted.df])
    np.testing.assert_allclose(tests.q, stats.false_discovery_control(wanted.pvalue))
    d = stats.ttest_ind(values[second], values[~second]).statistic * np.sqrt(2 / 9)
    np.testing.assert_allclose(tests.found.effect, d * (1 - 3 / 63), rtol=1e-3)


def test_a_small_group_beside_a_large_one_gets_a_cautious_q_but_welchs_p():
    frame, values, second = made(DESIGNS["four against twenty"])
    tests, welch = found_in(frame), stats.ttest_ind(values[second], values[~second], equal_var=False)
    np.testing.assert_allclose(tests.found.p, welch.pvalue)
    np.testing.assert_allclose(tests.q, stats.false_discovery_control(2 * stats.t.sf(abs(welch.statistic), 3)))


def test_subjects_are_paired_or_averaged():
    frame, values, second = made(before_and_after)
    np.testing.assert_allclose(found_in(frame).found.p, stats.ttest_rel(values[second], values[~second]).pvalue)
    frame, values, second = made(triplicates)
    means = values.reshape(24, 3, -1).mean(axis=1)
    wanted = stats.ttest_ind(means[1::2], means[::2], equal_var=False)
    np.testing.assert_allclose(found_in(frame).found.p, wanted.pvalue)


@pytest.mark.parametrize("steps", [[], ["batch:batch"], ["batch:batch:group"]])
def test_a_batch_is_a_covariate_however_it_is_removed(steps):
    frame, values, second = made(batches)
    terms = np.column_stack([second, np.ones(36), frame.batch == "B01"])
    effects, residuals = np.linalg.lstsq(terms, values, rcond=None)[:2]
    t = effects[0] / np.sqrt(residuals / 33 * np.linalg.inv(terms.T @ terms)[0, 0])
    found = found_in(frame, transforms=steps).found
    np.testing.assert_allclose([found.difference, found.p], [effects[0], 2 * stats.t.sf(abs(t), 33)])


def test_weights_reach_the_means():
    frame, values, second = made(weighted)
    means = [np.average(values[side], axis=0, weights=frame.w[side]) for side in (~second, second)]
    np.testing.assert_allclose(found_in(frame, weights="w").found.groups.means, means)


def test_fold_changes_are_in_doublings_against_the_first_group_of_the_file():
    frame, values, second = made(independent(2, 9, 6))
    frame[frame.columns[1:]], frame["group"] = 2**values, np.where(second, "knockout", "wild")
    logs = values[second].mean(axis=0) - values[~second].mean(axis=0)
    np.testing.assert_allclose(found_in(frame, transforms=["log10"]).log2_fold, logs)
    np.testing.assert_allclose(found_in(frame, ("knockout",), transforms=["log2"]).log2_fold, -logs)
    ratios = (2 ** values[second]).mean(axis=0) / (2 ** values[~second]).mean(axis=0)
    np.testing.assert_allclose(found_in(frame).log2_fold, np.log2(ratios))
    assert np.isnan(found_in(frame, transforms=["sqrt"]).log2_fold).all()


def test_rows_in_time_order_and_variables_without_spread_get_no_p():
    assert np.isnan(found_in(made(periods)[0]).q).all()
    frame, _, second = made(independent(2, 9, 6))
    frame["v2"] = 0.1 + 0.2 * second
    assert np.flatnonzero(np.isnan(found_in(frame).q)).tolist() == [2]


def test_tables_put_rotated_axes_and_the_surest_variables_first():
    frame, _, second = made(independent(2, 30, 12), 3)
    analysis, grouping = analysis_of(frame, components=3, rotate="varimax"), Grouping(0)
    scores = group_scores_frame(analysis, grouping)
    cells = dict(zip(scores.names, scores.columns, strict=True))
    assert list(cells["component"].strings()[::2]) == ["RC1", "RC2", "RC3", "PC1", "PC2", "PC3"]
    rotated = np.column_stack(analysis.fitted.scores(range(3), analysis.ordination))
    p = stats.ttest_ind(rotated[second], rotated[~second], equal_var=False).pvalue
    np.testing.assert_allclose([cells["p"][:6:2], cells["sd"][1:6:2]], [p, rotated[second].std(axis=0, ddof=1)])
    assert most_separating_axis(analysis, grouping) == p.argmin()
    shown = for_people(frame_of_tests(analysis, grouping), analysis)
    assert (np.diff(shown.columns[shown.names.index("p")]) >= 0).all()


@pytest.mark.parametrize("design", ["triplicates", "batches removed", "four against twenty"])
def test_the_false_discovery_rate_holds_without_a_true_difference(design):
    outcome = false_share(DESIGNS[design], 0)
    assert sum(outcome(np.random.default_rng(seed)) for seed in range(20)) <= 3


def test_ratings_differ_but_have_no_fold_change():
    frame = questionnaire()
    found = found_in(frame.drop(columns="gender").assign(group=frame.gender.map({1: "g00", 2: "g01"})))
    assert np.isnan(found.log2_fold).all() and (found.q < 0.05).any()
