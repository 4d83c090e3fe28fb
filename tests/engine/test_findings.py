"""Rotation, clusters, suitability, dates and words, against independent references."""

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.stats import chi2
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_score
from support import analysis_of, factors, lab_frame, questionnaire, regions, scene_of, table_of

import pcaviewer
from pcaviewer.engine.checks.advice import advise
from pcaviewer.engine.checks.suitability import suitability
from pcaviewer.engine.data.times import is_dated, times_of
from pcaviewer.engine.fit.colour_shift import ColourAxes
from pcaviewer.engine.numerics.ward import ward_merges
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.spec import Corner
from pcaviewer.files.samples import SAMPLES
from pcaviewer.results.axes_in_words import axes_in_words, cluster_quality

ITEMS = questionnaire().drop(columns="gender")


def test_promax_scores_have_unit_variance_and_rebuild_the_same_data():
    result = pcaviewer.fit(ITEMS, components=3, rotate="promax", flip=["RC2", 1])
    rotated, start = (
        result.scores.filter(like="RC"),
        pcaviewer.fit(ITEMS, components=3, rotate="varimax").rotated_loadings.to_numpy(),
    )
    turn = np.linalg.solve(start.T @ start, start.T @ (start * np.abs(start) ** 3))
    pattern = start @ turn * np.sqrt(np.linalg.inv(turn.T @ turn).diagonal())
    np.testing.assert_allclose(
        result.rotated_loadings, pattern[:, np.argsort(-(pattern**2).sum(axis=0))] * [1, -1, 1], atol=1e-9
    )
    np.testing.assert_allclose(rotated.var(), 1)
    np.testing.assert_allclose(
        rotated @ result.rotated_loadings.T, result.scores.filter(like="PC") @ result.weights.T, atol=1e-9
    )
    triangle = rotated.corr().where(np.tri(3, k=-1, dtype=bool))[1:]
    np.testing.assert_allclose(result.table("summary").iloc[-2:, 1:4], triangle, atol=0.005)
    pd.testing.assert_frame_equal(result.transform(ITEMS[:4]).filter(like="RC"), rotated[:4], check_index_type=False)


def test_kmo_and_bartlett_follow_from_partial_correlations():
    values = factors(60, 5, noise=1)

    def partial(i, j):
        others = np.column_stack([np.ones(60), np.delete(values, [i, j], axis=1)])
        return np.corrcoef((values - others @ np.linalg.lstsq(others, values)[0]).T)[i, j]

    r, pairs = np.corrcoef(values.T), [(i, j) for i in range(5) for j in range(i)]
    plain, rest = sum(r[pair] ** 2 for pair in pairs), sum(partial(*pair) ** 2 for pair in pairs)
    found, statistic = suitability(analysis_of(values).preparation.data), -(59 - 15 / 6) * np.log(np.linalg.det(r))
    assert (found.kmo, found.chi2, found.p) == pytest.approx(
        (plain / (plain + rest), statistic, chi2.sf(statistic, 10))
    )
    assert "follow exactly" in str(suitability(analysis_of(values, transforms=["snv"]).preparation.data))


def test_clusters_are_wards_and_weak_ones_are_called_so():
    analysis = analysis_of(factors(150), components=3, clusters=5)
    scores, found = np.array(analysis.fitted.scores()).T, analysis.table.labels(-1).codes
    assert adjusted_rand_score(found, AgglomerativeClustering(5).fit_predict(scores)) == 1
    assert cluster_quality(analysis)[1] and f"{silhouette_score(scores, found):.2f}" in cluster_quality(analysis)[0]
    assert np.isnan(
        pcaviewer.fit(regions(), clusters="auto").table("associations").set_index("column").loc["cluster", "PC1 p"]
    )


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (60, 1), (400, 7)])
def test_the_tree_is_scipys(shape):
    points = np.random.default_rng(0).normal(size=shape)
    assert ward_merges(points) == pytest.approx(linkage(points, "ward"))


def test_repeated_rows_merge_first():
    merges = ward_merges(np.tile(np.random.default_rng(0).normal(size=(4, 2)), (5, 1)))
    assert not merges[:16, 2].any() and merges[16:, 2].all() and merges[-1, 3] == 20


def test_many_rows_are_clustered_from_the_tree_of_a_sample():
    truth = np.arange(12_000) % 4
    values = np.eye(4)[truth] * 8 + np.random.default_rng(0).normal(size=(12_000, 4))
    assert (analysis_of(values, components=3, clusters="auto").table.labels(-1).codes == truth + 1).mean() > 0.999


def test_differences_are_in_standard_deviations_of_the_prepared_values():
    frame = lab_frame().drop(columns="redox")
    logs = np.log10(frame.iloc[:, 2:])
    expected = (logs[frame.site == "north"].mean() - logs[frame.site != "north"].mean()) / logs.std()
    np.testing.assert_allclose(pcaviewer.fit(frame, transforms="log10").table("differences")["north"], expected)


def test_a_size_axis_is_called_one_and_noise_is_not_interpreted():
    random = np.random.default_rng(0)
    analysis = analysis_of(random.normal(size=(100, 1)) + random.normal(0, 0.6, (100, 6)), components=2)
    first, second = axes_in_words(analysis, advise(analysis, None))
    assert "size axis" in first and "not interpreted" in second


def test_names_reach_people_but_not_programs_and_survive_saving(tmp_path):
    names = {"name_axis": ["1=salt"], "column_names": {"pH": "acidity"}, "group_names": {"site": {"north": "N"}}}
    pcaviewer.fit(lab_frame(), rotate="varimax", **names).save("project", tmp_path / "p.pcav")
    result = pcaviewer.fit(tmp_path / "p.pcav")
    result.save("loadings", tmp_path / "loadings.svg")
    assert all(name in (tmp_path / "loadings.svg").read_text("utf-8") for name in ("RC1: salt", "acidity"))
    assert "RC1" in result.scores and "pH" in result.weights.index and "N" in set(result.scores["site"])


@pytest.mark.parametrize(
    "cells",
    [
        "2024-02-28,2024-03-01",
        "2024/2/28 0:00,2024/3/1 0:00",
        "2024年2月28日,令和6年3月1日",
        "28.02.2024,01.03.2024",
        "2/28/2024 12:00 AM,3/1/2024 12:00 AM",
        "28 Feb 2024,1-Mar-24",
        "20240228,20240301",
        "45350,45352",
    ],
)
def test_dates_are_read_as_people_write_them(cells):
    table = table_of(
        "date,a,b\n" + "".join(f"{cell},{i * i}.5,{i % 3}\n" for i, cell in enumerate(cells.split(",") * 3))
    )
    assert is_dated(table.columns[0])
    assert times_of(table, 0).seconds[:2].tolist() == [
        pd.Timestamp(day).timestamp() for day in ("2024-02-28", "2024-03-01")
    ]


def test_with_free_aspect_only_standardised_axes_look_square():
    def angle(panel):
        corner = next(mark for mark in panel.marks if isinstance(mark, Corner))
        spans = np.array([panel.x.high - panel.x.low, (panel.y.high - panel.y.low) / panel.aspect])
        return abs(np.angle((corner.second / spans) @ [1, 1j] / ((corner.first / spans) @ [1, 1j]), deg=True))

    raw, centred, standardised = map(
        angle, VIEWS["axes"].build(scene_of(analysis_of(SAMPLES["line"].path), free_aspect=True)).panels[:3]
    )
    assert min(abs(raw - 90), abs(centred - 90)) > 25 and standardised == pytest.approx(90)


@pytest.mark.parametrize("seed", range(5))
def test_one_draw_moves_colours_the_same_way_under_both_scalings(seed):
    covariance = np.cov((factors(50, 3, seed=seed) * [1, 3, 9]).T)
    centred, standard = (ColourAxes.of(covariance, scale).axes for scale in ("none", "standard"))
    assert ((centred * standard).sum(axis=0) > 0).all()
