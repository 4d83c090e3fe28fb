"""Clusters, outliers and the arch are stated only on evidence."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from calibration import generators
from designs import flags
from scipy import stats
from support import analysis_of, questionnaire

from pcaviewer.engine.checks.advice import advise
from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.checks.outliers import outliers
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.fit.cluster_count import cluster_count, found_count
from pcaviewer.engine.numerics.reweighted import chances
from pcaviewer.engine.numerics.skew import straightened
from pcaviewer.project.stored.from_version2 import upgraded
from pcaviewer.results.as_json import analysis_json
from pcaviewer.results.axes_in_words import axis_in_words, clusters_in_words
from pcaviewer.results.outliers_in_words import outlier_numbers, outliers_in_words
from pcaviewer.results.verdicts import verdict


def rate(name, tables):
    return np.mean([flags.RATES[name](random) for random in generators(tables, 0)])


@pytest.mark.parametrize("name", ["normal", "skewed", "long-tailed rows", "a rare group", "batches", "random walks"])
def test_clean_tables_seldom_have_an_outlier(name):
    assert rate(f"clean tables with an outlier, {name}", 5) <= 0.2


@pytest.mark.parametrize("name", flags.PLANTED)
def test_planted_outliers_are_called(name):
    assert rate(f"outliers found, {name}", 2) == 1


@pytest.mark.parametrize("name", ["one, normal", "one, skewed", "one, replicates", "two", "four"])
def test_clusters_are_found_only_where_there_are_some(name):
    assert rate(f"clusters right, {name}", 2) == 1


def test_a_row_outside_the_core_gets_the_chance_of_hotellings_test():
    values, core = np.random.default_rng(0).standard_normal((31, 4)), np.arange(31) < 30
    away = values[30] - values[:30].mean(axis=0)
    t2 = 30 / 31 * away @ np.linalg.solve(np.cov(values[:30].T), away)
    assert chances(values, core)[0][30] == pytest.approx(stats.f.sf(t2 * 26 / (4 * 29), 4, 26))


def test_only_skewed_amounts_are_straightened():
    normal = np.random.default_rng(0).standard_normal((300, 2))
    values = np.column_stack([5 + normal[:, 0], np.exp(normal[:, 1])])
    assert np.diag(np.corrcoef(straightened(values, np.arange(300)).T, normal.T), 2) == pytest.approx(1)


@pytest.mark.parametrize("shape", [(100, 12), (40, 60)])
def test_the_order_of_the_rows_changes_neither_the_robust_fit_nor_the_outliers(shape):
    random = np.random.default_rng(3)
    values, order = flags.with_strays(random, *shape, far=15), random.permutation(shape[0])
    first, second = (analysis_of(rows, robust=True) for rows in (values, values[order]))
    assert sorted(order[second.fitted.rows]) == first.fitted.rows.tolist()
    assert sorted(order[outliers(second).rows]) == outliers(first).rows.tolist() == [0, 1, 2]


def test_ratings_are_only_ranked():
    analysis = analysis_of(questionnaire(), components=3)
    assert (outlier_numbers(analysis), "only ranked" in outliers_in_words(analysis)) == (None, True)


def test_long_tails_leave_a_near_call_open_but_not_a_gross_error():
    values = np.random.default_rng(0).standard_t(4, (300, 12))
    said = []
    for size in (10, 17, 30, 50, 500):
        values[7, 0] = size
        said.append(outlier_numbers(analysis_of(values, components=2)))
    assert (said[0], None in said, said[-1]) == ([], True, [8])


def test_the_json_holds_all_three_verdicts():
    analysis = analysis_of(flags.with_strays(np.random.default_rng(1)), components=3, clusters="auto")
    advice = json.loads(json.dumps(analysis_json(analysis, advise(analysis, None), "look")))["advice"]
    assert (advice["outliers"], advice["clusters"], advice["arch"]) == ([1, 2, 3], 1, False)
    assert clusters_in_words(analysis)[0].startswith("No clusters were found")


def test_a_small_far_cluster_is_not_taken_for_skew():
    values = np.random.default_rng(0).uniform(0, 3, (75, 3))
    values[:14] += [10, 20, 30]
    assert cluster_count(analysis_of(values, components=2, clusters="auto")) == 2


def test_a_project_of_format_2_keeps_the_silhouettes_clusters(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "data" / "version-2" / "robust.pcav") as archive:
        index = json.loads(archive.read(next(name for name in archive.namelist() if name.endswith(".json"))))
    index["options"]["clusters"] = "auto"
    options = upgraded(index, tmp_path)["options"]
    values = flags.plain(np.random.default_rng(0))
    assert cluster_count(analysis_of(values, components=3, clusters=options["clusters"])) > 1


@pytest.mark.parametrize(("name", "tested"), [("cluster", False), ("kind", True)])
def test_exported_clusters_are_not_tested_when_read_again(name, tested):
    values = flags.plain(np.random.default_rng(0))
    frame = pd.DataFrame(values).add_prefix("v").assign(**{name: 1 + (values[:, 0] > 0)})
    assert bool(association_tests(analysis_of(frame, components=2, roles={name: "group"})).p) == tested


def test_an_arch_is_said_in_place_of_interpreting_pc2():
    analysis = analysis_of(flags.species(np.random.default_rng(1)), components=2)
    advice = advise(analysis, None)
    assert "not interpreted" in axis_in_words(analysis, 1, advice)
    assert ["an arch" in verdict(advice, analysis, axis).text for axis in (0, 1)] == [False, True]


def test_no_arch_is_seen_in_habitats_or_without_zeros():
    random = np.random.default_rng(1)
    assert not any(has_arch(analysis_of(rows)) for rows in (flags.species(random) + 1, flags.habitats(random)))


@pytest.mark.parametrize(("spread", "count"), [(None, 1), (0.06, 3)])
def test_two_gradients_of_species_are_no_clusters_after_hellinger_but_habitats_are(spread, count):
    random = np.random.default_rng(0)
    habitats = np.array([[0.15, 0.2], [0.8, 0.25], [0.5, 0.85]])[np.arange(60) % 3]
    sites = random.uniform(0, 1, (60, 2)) if spread is None else random.normal(habitats, spread)
    distances = ((sites[:, None] - random.uniform(-0.1, 1.1, (40, 2))) ** 2).sum(axis=2)
    counts = pd.DataFrame(random.poisson(20 * np.exp(-distances / 0.08))).add_prefix("sp")
    assert found_count(analysis_of(counts, transforms=["hellinger"], scale="none")) == count
