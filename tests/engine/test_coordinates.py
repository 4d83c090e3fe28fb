"""Principal coordinates, against scipy's distances and the textbook formulas."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import same_up_to_sign

import pcaviewer
from pcaviewer.base.notices import InputError
from pcaviewer.cli.summary import summary
from pcaviewer.engine.checks.whole_table import group_tests
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.fit.cluster_count import cluster_count
from pcaviewer.engine.methods.coordinates import MOST_ROWS
from pcaviewer.engine.numerics import distances
from pcaviewer.outputs.work import Work
from pcaviewer.results.as_json import analysis_json

METRICS = {"bray": "braycurtis", "jaccard": "jaccard", "euclidean": "euclidean"}


def plots(n=30, seed=0):
    """Along one gradient. The first species is the same everywhere, which Bray–Curtis and Jaccard must count."""
    random = np.random.default_rng(seed)
    expected = 20 * np.exp(-0.5 * (np.linspace(0, 10, n)[:, None] - np.linspace(0, 10, 20)) ** 2 / 2)
    values = np.column_stack([np.ones(n), random.poisson(expected)])
    return pd.DataFrame(values, columns=[f"sp{j}" for j in range(21)])


def apart(frame, distance="bray"):
    return squareform(pdist(frame.to_numpy() > 0 if distance == "jaccard" else frame.to_numpy(), METRICS[distance]))


def products(square):
    centring = np.eye(len(square)) - 1 / len(square)
    return -centring @ square**2 @ centring / 2


def distance_file(folder, square):
    names = [f"site {i}" for i in range(len(square))]
    pd.DataFrame(square, names, names).to_csv(folder / "distances.csv")
    return folder / "distances.csv"


@pytest.mark.parametrize("distance", METRICS)
@pytest.mark.parametrize("n", [30, 90])
def test_coordinates_are_the_eigenvectors_of_the_centred_distances(distance, n, monkeypatch):
    monkeypatch.setattr(distances, "_BLOCK_WORK", 5000)
    frame = plots(n, seed=n)
    values, vectors = np.linalg.eigh(products(apart(frame, distance)))
    result = pcaviewer.fit(frame, distance=distance, components=3)
    scores = result.scores[["PC1", "PC2", "PC3"]].to_numpy()
    same_up_to_sign(scores, (vectors * np.sqrt(np.abs(values)))[:, :-4:-1])
    assert (scores.max(axis=0) >= -scores.min(axis=0)).all()
    np.testing.assert_allclose(result.variance["eigenvalue"][:3], values[:-4:-1] / (n - 1))
    np.testing.assert_allclose(result.variance["share"][:3], values[:-4:-1] / values[values > 0].sum())
    np.testing.assert_allclose(result.correlations["PC2"]["sp4"], np.corrcoef(frame["sp4"], scores[:, 1])[0, 1])
    said = [notice for notice in result.notices if "negative eigenvalues" in notice]
    assert len(said) == (values[0] < -1e-9 * values[-1])
    assert all(f"{-100 * values[values < 0].sum() / values[values > 0].sum():.1f}" in notice for notice in said)


def test_an_excluded_row_of_a_distance_matrix_takes_its_column_with_it(tmp_path):
    path = distance_file(tmp_path, apart(plots()))
    given, computed = pcaviewer.fit(path, exclude_rows=[3]), pcaviewer.fit(plots().drop(2), distance="bray")
    np.testing.assert_allclose(given.scores["PC1"], computed.scores["PC1"])
    with pytest.raises(InputError, match="exclude its row"):
        pcaviewer.fit(path, exclude=["site 2"])
    with pytest.raises(InputError, match="rows of numbers"):
        pcaviewer.fit(path, distance="bray")


def test_groups_are_tested_on_the_chosen_distances():
    frame, groups = plots(), np.random.default_rng(1).permutation(30) % 3
    squares = apart(frame) ** 2
    total = squares.sum() / 60
    within = sum(squares[np.ix_(groups == g, groups == g)].sum() / 20 for g in range(3))
    project = pcaviewer.fit(frame.assign(soil=np.array(["clay", "loam", "sand"])[groups]), distance="bray")._project
    advice = analysis_json(project.analysis, Work(project).advice(), "look")["advice"]
    (test,) = advice["group_tests"]
    np.testing.assert_allclose([test["f"], test["r2"]], [(total - within) / 2 / (within / 27), 1 - within / total])
    assert advice["components"]["real"] is None
    assert set(advice["verdicts"]) == {"untested"}


def test_the_bend_of_one_gradient_is_not_interpreted(tmp_path):
    assert has_arch(pcaviewer.fit(distance_file(tmp_path, apart(plots())))._analysis)
    project = pcaviewer.fit(plots(), distance="bray")._project
    assert has_arch(project.analysis)
    assert "only the bend" in summary(project.analysis, Work(project).advice(), "look")


def test_habitats_are_clusters_but_two_gradients_are_not():
    random = np.random.default_rng(3)
    optima, habitats = random.uniform(0, 10, (40, 2)), np.array([[2, 2], [8, 3], [5, 8]] * 30)

    def found(places):
        counts = random.poisson(10 * np.exp(-((places[:, None] - optima) ** 2).sum(axis=2) / 12))
        return cluster_count(pcaviewer.fit(counts, distance="bray", clusters="auto")._analysis)

    assert found(habitats + random.normal(0, 0.6, (90, 2))) == 3
    assert found(random.uniform(0, 10, (90, 2))) == 1


@pytest.mark.parametrize("from_file", [False, True])
def test_every_output_is_written_and_a_project_keeps_its_numbers(from_file, tmp_path, qapp):
    data = distance_file(tmp_path, apart(plots(60))) if from_file else plots(60)
    result = pcaviewer.fit(data, distance=None if from_file else "jaccard", flip=[2], exclude_rows=[5])
    for what in ("report", "explorer"):
        result.save(what, tmp_path / "page.html")
        text = (tmp_path / "page.html").read_text("utf-8")
        assert "Principal coordinates analysis (Gower 1966)" in text
        assert "unit variance" not in text
    result.save("project", tmp_path / "a.pcav")
    opened = pcaviewer.fit(tmp_path / "a.pcav")
    np.testing.assert_array_equal(opened.scores[["PC1", "PC2"]], result.scores[["PC1", "PC2"]])
    before, after = (analysis_json(each._analysis, None, "look") for each in (result, opened))
    assert before["negative_eigenvalues"] == after["negative_eigenvalues"]
    np.testing.assert_allclose(before.get("correlations", 0), after.get("correlations", 0), atol=1e-12)
    for absent in (lambda: result.weights, lambda: result.transform(plots()), lambda: result.inverse_transform([[1]])):
        with pytest.raises(InputError):
            absent()


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (plots().assign(sp3=lambda frame: frame["sp3"] - 1.5), {}, "negative values in sp3"),
        (plots().mul(np.arange(30) != 6, axis=0), {}, "only zeros: 7"),
        (plots(MOST_ROWS + 1), {}, "at most 5,000 rows"),
        (plots() + 1, {"distance": "jaccard"}, "Every distance"),
        (plots(), {"rotate": "varimax"}, "cannot be rotated"),
        (plots().assign(area=np.arange(1.0, 31)), {"weights": "area"}, "combined with weights"),
    ],
)
def test_what_has_no_coordinates_is_refused(frame, options, message):
    with pytest.raises(InputError, match=message):
        pcaviewer.fit(frame, **{"distance": "bray"} | options)


def test_groups_of_a_thousand_rows_are_tested_on_all_their_distances():
    frame, groups = plots(1000), np.random.default_rng(1).choice(list("abcd"), 1000)
    squares = apart(frame) ** 2 / 2
    within = sum(squares[np.ix_(own, own)].sum() / own.sum() for own in groups == np.unique(groups)[:, None])
    total = squares.sum() / 1000
    found = group_tests(pcaviewer.fit(frame.assign(site=groups), distance="bray")._analysis)
    (test,) = found.of_column.values()
    assert found.n_rows == 1000
    assert (test.effect.f, test.effect.r2) == pytest.approx(((total / within - 1) * 996 / 3, 1 - within / total))
