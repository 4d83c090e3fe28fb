"""Row weights in the solver, and methods other than PCA behind the same views and tables."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support import analysis_of, factors, same_up_to_sign

from pcaviewer.base.notices import InputError, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data import matrix
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.methods import catalogue
from pcaviewer.engine.methods.pca import PCA
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.ordination import Ordination
from pcaviewer.engine.ordination.problem import Features, Problem
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.explorer_options import Explorer
from pcaviewer.outputs.saving import save
from pcaviewer.outputs.work import Work
from pcaviewer.project.document import Document
from pcaviewer.project.project import Project
from pcaviewer.project.stored.archive import open_project
from pcaviewer.results.catalogue import TABLES
from pcaviewer.results.tables import contributions_frame


def weighted_reference(values, weights, standardise):
    covariance = np.cov(values.T, aweights=weights)
    deviations = np.sqrt(covariance.diagonal()) if standardise else np.ones(values.shape[1])
    eigenvalues, axes = np.linalg.eigh(covariance / np.outer(deviations, deviations))
    scores = (values - np.average(values, axis=0, weights=weights)) / deviations @ axes[:, ::-1]
    return eigenvalues[::-1], scores


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize(("n", "p", "zeros"), [(30, 12, 3), (9, 40, 2), (30_000, 30, 9000), (150, 1000, 0)])
def test_weighted_rows_agree_with_a_weighted_covariance_matrix(n, p, zeros, scale, monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_CELLS", 50_000)
    values, weights = factors(n, p) + 50, np.random.default_rng(1).gamma(2, 3, n)
    weights[:zeros] = 0
    eigenvalues, scores = weighted_reference(values, weights, scale == "standard")
    problem = Problem.of_array(values, weights)
    assert PCA(scale).fit(problem).rank == min(n - zeros - 1, p)
    for found in (PCA(scale).fit(problem), PCA(scale).refit(problem, 3)):
        np.testing.assert_allclose(found.eigenvalues[:3], eigenvalues[:3])
        np.testing.assert_allclose(found.shares[:3], eigenvalues[:3] / eigenvalues.sum())
        same_up_to_sign(found.project(values)[:, :3], scores[:, :3], atol=1e-7)


def test_weights_that_are_counts_stand_for_repeated_rows():
    values, counts = factors(25), np.random.default_rng(2).integers(0, 4, 25)
    found = PCA("none").refit(Problem.of_array(values, counts, weights_are_counts=True), 6)
    np.testing.assert_allclose(found.eigenvalues, np.linalg.eigvalsh(np.cov(values.repeat(counts, axis=0).T))[::-1])


def test_a_rows_cos2_counts_what_the_kept_components_leave_over():
    values = factors(40, noise=1.0)
    standard = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    left, singular, _ = np.linalg.svd(standard, full_matrices=False)
    expected = (left * singular)[:, :2] ** 2 / (standard**2).sum(axis=1, keepdims=True)
    frame = contributions_frame(analysis_of(values, components=2))
    found = [frame.columns[frame.names.index(f"PC{axis} cos2")] for axis in (1, 2)]
    np.testing.assert_allclose(np.transpose(found), expected)


class Weighted(PCA, frozen=True):
    name = "weighted"

    def pose(self, data):
        return replace(super().pose(data), row_weights=1.0 + data.rows % 4, known_moments=None)


class Categories(PCA, frozen=True):
    """MCA of columns that hold codes."""

    name = "categories"

    def pose(self, data):
        levels = [(j, level) for j, column in enumerate(data.matrix.take().T) for level in np.unique(column)]
        variables, codes = (np.array(part) for part in zip(*levels, strict=True))
        names = tuple(f"{data.names[j]}={level:g}" for j, level in levels)
        features = Features(names, variables, lambda rows: (rows[:, variables] == codes).astype(float))
        return Problem(features.of(data.matrix), features)

    def divisors(self, moments):
        return np.sqrt(moments.mean * moments.mean.sum())


class Distances(Method, frozen=True):
    """Principal coordinates, which have scores and nothing else."""

    name = "distances"

    @classmethod
    def suits(cls, request):
        return True

    def fit(self, problem, progress=no_progress, every_axis=True):
        n = problem.matrix.shape[0]
        centring = np.eye(n) - 1 / n
        squares, axes = np.linalg.eigh(-centring @ squareform(pdist(problem.matrix.take())) ** 2 @ centring / 2)
        squares, axes = squares[:-5:-1], axes[:, :-5:-1]
        roots = np.sqrt(squares)
        return Ordination(roots, n - 1, squares / squares.sum(), squares / (n - 1), coordinates=axes * roots)


CODES = np.digitize(factors(60, 4), [-0.5, 0.5]).astype(float)


@pytest.fixture
def analysis_by(monkeypatch):
    def analyse(method, **recipe):
        monkeypatch.setattr(catalogue, "METHODS", [method, PCA])
        frame = pd.DataFrame(CODES + 0.5, columns=list("abcd")).assign(site=["north", "south", "coast"] * 20)
        return analysis_of(frame, components=3, **recipe)

    return analyse


@pytest.mark.parametrize(
    ("method", "offered", "withheld"),
    [
        (Weighted, {"overview", "outliers", "stability", "reconstruction", "contributions"}, set()),
        (Categories, {"overview", "biplot", "loadings", "explain", "contributions"}, {"correlations", "compare"}),
        (Distances, {"scores", "scree", "clusters", "variance"}, {"loadings", "biplot", "outliers", "reconstruction"}),
    ],
)
def test_a_new_method_needs_only_a_line_in_the_registry(analysis_by, method, offered, withheld):
    analysis = analysis_by(method, excluded=(3,))
    shown = Project(Document.of(analysis.source).put(analysis.recipe), analysis).precomputed()
    work = Work(shown)
    tables = [name for name, table in TABLES.items() if table.applies(shown.results)]
    assert offered <= {*work.views(), *tables}
    assert not withheld & {*work.views(), *tables}
    for name in work.views():
        assert VIEWS[name].figure(work.scene(name)).panels
    for name in tables:
        assert TABLES[name].build(shown.results).names


@pytest.mark.parametrize("method", [Weighted, Categories])
def test_a_project_opens_with_the_method_that_made_it(analysis_by, method, tmp_path, monkeypatch):
    analysis = analysis_by(method)
    save(Work(Project(Document.of(analysis.source).put(analysis.recipe), analysis)), [("project", tmp_path / "a.pcav")])
    monkeypatch.setattr(catalogue, "METHODS", [PCA, method])
    opened = open_project(tmp_path / "a.pcav").analysis
    assert opened.model.method == analysis.model.method
    np.testing.assert_array_equal(opened.ordination.loadings, analysis.ordination.loadings)


def test_the_interactive_page_shows_features_of_categories(analysis_by, tmp_path, qapp):
    analysis = analysis_by(Categories)
    document = Document.of(analysis.source).put(analysis.recipe).put(Explorer(explorer_values=True))
    save(Work(Project(document, analysis)), [("explorer", tmp_path / "a.html")])
    assert "d=2.5" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_features_of_categories_map_back_to_their_columns(analysis_by):
    analysis = analysis_by(Categories, convention="factominer")
    assert analysis.table.names(analysis.variable_columns) == list("aaabbbcccddd")
    shares = (CODES[:, :, None] == np.arange(3)).reshape(60, 12) / CODES.size
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    inertias = np.linalg.svd((shares - expected) / np.sqrt(expected), compute_uv=False)[:8] ** 2
    np.testing.assert_allclose(analysis.ordination.eigenvalues, inertias)
    np.testing.assert_allclose(project(analysis.model, analysis.table).scores(), analysis.fitted.scores(), atol=1e-12)


def test_an_ordination_without_projection_has_scores_and_refuses_new_rows(analysis_by):
    expected = analysis_by(PCA, scale="none", excluded=(3,)).fitted.scores()
    analysis = analysis_by(Distances, excluded=(3,))
    same_up_to_sign(np.transpose(analysis.fitted.scores()), np.transpose(expected))
    with pytest.raises(InputError, match="cannot place rows"):
        project(analysis.model, analysis.table)
