"""Tests of groups and trends: their numbers against references, and what they make of each design."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from calibration import generators
from designs import groups as designs
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from support import WINE, analysis_of, scene_of

import pcaviewer
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import advise
from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.checks.comparison import comparison_of
from pcaviewer.engine.checks.permutation import adjusted_p, evidence, holm
from pcaviewer.engine.checks.statistics import EachFeature, LeastSquares
from pcaviewer.engine.checks.whole_table import Points, group_tests, permanova
from pcaviewer.engine.data.design import Design
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.results.as_json import analysis_json
from pcaviewer.results.glossary import cell_text, cell_texts
from pcaviewer.results.significance import association_sentences, group_tests_frame, whole_table_findings
from pcaviewer.results.tables import associations_frame


@pytest.fixture
def random():
    return np.random.default_rng(0)


def plain_p(score, column, design):
    comparison = comparison_of(column, design, {})
    found = evidence(score[:, None], {0: (comparison, EachFeature(comparison))})
    return np.exp(-found[0].observed[0]), adjusted_p(found)[0][0]


def whole_table(points, groups, design=None):
    planned = {0: comparison_of(groups, design or Design(len(groups)), {})}
    return permanova(points, planned, {0: np.array(list("abc"))})[0]


def figure_of(view, frame, **recipe):
    analysis = analysis_of(frame, **recipe)
    return VIEWS[view].build(replace(scene_of(analysis), advice=advise(analysis, None)))


def test_the_plain_tests_are_those_of_the_textbooks_and_one_test_needs_no_adjusting(random):
    groups, numbers = np.arange(60) % 3, np.where(np.arange(60) < 5, np.nan, random.standard_normal(60))
    score, pairs = random.standard_normal(60) * (1 + groups) + 0.5 * groups, Design(60, np.arange(60) // 2)
    means = score.reshape(30, 2).mean(axis=1)
    for column, design, expected in (
        (groups, Design(60), stats.f_oneway(*(score[groups == g] for g in range(3)), equal_var=False)),
        (numbers, Design(60), stats.pearsonr(numbers[5:], score[5:])),
        (np.arange(60) % 2, pairs, stats.ttest_rel(score[::2], score[1::2])),
        (np.arange(60) // 30, pairs, stats.ttest_ind(means[:15], means[15:], equal_var=False)),
    ):
        plain, permuted = plain_p(score, column, design)
        assert plain == pytest.approx(expected.pvalue)
        assert permuted == pytest.approx(expected.pvalue, abs=0.05)


@pytest.mark.parametrize(("metric", "width"), [("euclidean", 4), ("euclidean", 50), ("braycurtis", 6)])
def test_f_and_r2_are_those_of_the_sums_of_squared_distances(random, metric, width):
    groups, values = np.repeat([0, 1, 2], [5, 9, 16]), random.random((30, width))
    total = (pdist(values, metric) ** 2).sum() / 30
    within = sum((pdist(values[groups == g], metric) ** 2).sum() / (groups == g).sum() for g in range(3))
    distances = squareform(pdist(values, metric))
    points = Points.of_values(values) if metric == "euclidean" else Points.of_distances(distances)
    effect = whole_table(points, groups).effect
    assert (effect.f, effect.r2) == pytest.approx(((total - within) / 2 / (within / 27), 1 - within / total))


def test_the_permuted_statistic_is_anderson_s_f2_and_its_p_that_of_all_arrangements(random):
    groups = np.repeat([0, 1], [4, 8])
    values = random.standard_normal((12, 3)) + 0.8 * groups[:, None]

    def f2(first):
        parts = values[list(first)], np.delete(values, first, axis=0)
        between = sum(len(part) * ((part.mean(axis=0) - values.mean(axis=0)) ** 2).sum() for part in parts)
        return between / sum((1 - len(part) / 12) * part.var(axis=0, ddof=1).sum() for part in parts)

    comparison = comparison_of(groups, Design(12), {})
    root = LeastSquares(comparison).pooled(comparison.centred(values), np.arange(12)[None])
    assert root[0, 0] ** 2 == pytest.approx(f2(range(4)))
    exact = np.mean([f2(first) >= f2(range(4)) for first in combinations(range(12), 4)])
    assert whole_table(Points.of_values(values), groups).p.value == pytest.approx(exact, abs=0.03)


def test_spread_and_location_are_told_apart_and_only_the_pairs_that_differ_are_named(random):
    groups, values = np.arange(90) % 3, random.standard_normal((90, 5))
    last = (groups == 2)[:, None]
    wider, shifted = (whole_table(Points.of_values(each), groups) for each in (values * (1 + last), values + last))
    assert wider.spread_p.value < 0.01 < 0.05 < min(wider.p.value, shifted.spread_p.value)
    assert [pair.groups for pair in shifted.pairs if pair.p.value <= 0.01] == [("a", "c"), ("b", "c")]
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


@pytest.mark.parametrize("name", ["triplicates", "before and after", "batches removed, group protected"])
def test_differences_are_found_only_where_they_are(name):
    def rate(outcome, tables):
        rates = [designs.RATES[f"{outcome}, {test}, {name}"] for test in ("an axis", "whole table")]
        return np.mean([called(random) for called in rates for random in generators(tables, 0)])

    assert (rate("false p", 3) <= 0.34, rate("effect found", 3) >= 0.66) == (True, True)


def test_repeating_every_row_adds_no_evidence(random):
    frame = designs.table(designs.rows(random, 20), mouse=designs.names("M", range(20)), group=["a", "b"] * 10)
    once, thrice = (
        pcaviewer.fit(each).table("group_tests") for each in (frame, pd.concat([frame] * 3, ignore_index=True))
    )
    pd.testing.assert_frame_equal(once, thrice)


def test_the_whole_table_is_tested_before_the_widest_variables_are_chosen(random):
    frame = designs.table(designs.rows(random, 20, 60), group=["a", "b"] * 10)
    whole, chosen = (group_tests_frame(analysis_of(frame, transforms=steps)) for steps in ([], ["top:5"]))
    assert chosen.columns[chosen.names.index("f")] == pytest.approx(whole.columns[whole.names.index("f")])


@pytest.mark.parametrize(("column", "levels", "reason"), [("batch", 4, "batches"), ("mouse", 3, "subjects")])
def test_a_confounded_group_gets_the_reason_in_place_of_a_p(random, column, levels, reason):
    codes = np.arange(24) % levels
    others = {column: designs.names("X", codes), "group": designs.names("g", codes % 2)}
    analysis = analysis_of(designs.table(designs.rows(random, 24), **others))
    group = analysis.table.find("group")
    assert group not in association_tests(analysis).p and group not in group_tests(analysis).of_column
    assert (
        f"group: it cannot be told apart from the differences between {reason}." in association_sentences(analysis)[-1]
    )


def test_raw_parts_are_not_tested_until_their_recipe_is_declined(random):
    frame = designs.table(100 * random.dirichlet(np.arange(2, 10), 40), group=["a", "b"] * 20)
    raw, declined = analysis_of(frame), analysis_of(frame, kind="none")
    assert (association_tests(raw).p, whole_table_findings(raw)) == ({}, [])
    assert "Nothing is tested" in association_sentences(raw)[0]
    assert len(association_tests(declined).p) == len(whole_table_findings(declined)) == 1


def test_a_p_at_its_floor_is_a_bound_everywhere():
    analysis = analysis_of(WINE)
    advice = analysis_json(analysis, advise(analysis, None), "look")["advice"]
    said = " ".join([*advice["axes"], *advice["findings"]])
    assert ("p ≤ 0.001" in said, "p ≤ 0.003" in said, "p = 0.001" in said) == (True, True, False)
    (test,) = advice["group_tests"]
    assert (test["p"], test["p_is_bound"], test["df1"], test["df2"], len(test["pairs"])) == (0.001, True, 2, 175, 3)
    for frame, name in ((associations_frame(analysis), "PC1 p"), (group_tests_frame(analysis), "p")):
        column = frame.names.index(name)
        assert cell_text(frame, 0, column) == cell_texts(frame.take(slice(1)), column)[0] == "≤ 0.001"


def test_the_groups_view_states_the_test_and_warns_only_of_a_protected_group(random):
    frame, recipe = designs.protected(random, 0)
    frame = frame[["group", *frame.columns.drop("group")]]
    protected, plain = figure_of("groups", frame, **recipe), figure_of("groups", frame, transforms=["batch:batch"])
    assert "are not shown to differ (PERMANOVA: F(1, 33)" in protected.lead and protected.lead == plain.lead
    assert ("no evidence" in " ".join(protected.warnings), list(plain.warnings)) == (True, [])


def test_dates_get_a_test_of_trend(random):
    figure = figure_of("trend", designs.trend(0.5)(random, 3)[0])
    assert figure.lead.startswith("PC1 changes with date (r = ")
    assert "Tested against random series with the same autocorrelation: date." in figure.notes
