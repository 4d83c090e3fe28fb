"""Tables with so many components that only the leading axes are found."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import analysis_of, factors, same_up_to_sign

import pcaviewer
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.fit.fitting import analyse
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.numerics import decompose, eigen
from pcaviewer.engine.numerics.decompose import LEADING_AXES
from pcaviewer.engine.numerics.eigen import leading_eigenvectors
from pcaviewer.engine.numerics.prepared_rows import PreparedRows
from pcaviewer.project.stored.archive import open_project


@given(st.integers(0, 10**6), st.integers(3, 90), st.booleans(), st.sampled_from([1e-250, 1, 1e250]))
def test_leading_eigenvectors_of_a_known_matrix(seed, n, repeated, size):
    random, count = np.random.default_rng(seed), n // 2
    axes = np.linalg.qr(random.standard_normal((n, n)))[0]
    known = np.sort(random.integers(1, 4, n) if repeated else random.uniform(0, 5, n))
    matrix = axes * known @ axes.T
    values, vectors = leading_eigenvectors(matrix * size, count)
    np.testing.assert_allclose(values / size, known, atol=1e-12)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(count), atol=1e-11)
    np.testing.assert_allclose(matrix @ vectors, vectors * known[-count:], atol=1e-11)


def test_the_vectors_are_found_where_the_iteration_falls_short(monkeypatch):
    monkeypatch.setattr(eigen, "_ITERATIONS", 0)
    values, vectors = leading_eigenvectors(np.diag([2.0, 3.0, 1.0]), 2)
    assert (values.tolist(), abs(vectors).tolist()) == (pytest.approx([1, 2, 3]), [[1, 0], [0, 1], [0, 0]])


def test_the_iteration_alone_finds_the_vectors_of_an_ordinary_matrix(monkeypatch):
    matrix = np.cov(factors(400, 150).T)
    expected = np.linalg.eigh(matrix)[1][:, -20:]
    monkeypatch.delattr(np.linalg, "eigh")
    same_up_to_sign(leading_eigenvectors(matrix, 20)[1], expected)


def test_a_wide_table_in_several_strips_has_the_svd_s_axes():
    values = factors(70, 6500, k=3)
    _, singular, axes = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    principal = analysis_of(values, scale="none").model.principal
    np.testing.assert_allclose(principal.singular_values, singular[:69], rtol=1e-10)
    same_up_to_sign(principal.weights[:, :3], axes[:3].T)


@given(st.integers(0, 10**6), st.integers(1, 2500), st.sampled_from([(0, 1), (0, 255), (254, 255), tuple(range(256))]))
def test_the_products_of_8_bit_levels_are_those_of_whole_numbers(seed, p, levels):
    values = np.random.default_rng(seed).choice(levels, (8, p)).astype(np.uint8)
    rows = np.array([0, 1, 2, 4, 5, 7])
    centred = 6 * values[rows].astype(int) - values[rows].sum(axis=0, dtype=int)
    prepared = PreparedRows.of(Matrix(values, rows), values[rows].mean(axis=0), np.ones(p), None)
    np.testing.assert_array_equal(prepared.products(), centred @ centred.T / 36)


@pytest.fixture
def many_is_300(monkeypatch):
    monkeypatch.setattr(decompose, "MANY_COMPONENTS", 300)


@pytest.mark.parametrize("shape", [(400, 300), (300, 400)])
def test_the_leading_axes_are_the_svd_s_and_keeping_more_finds_the_rest(shape, many_is_300):
    values = factors(*shape, k=3)
    _, singular, axes = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    few = analysis_of(values, scale="none", flips=(1,))
    assert (few.model.n_axes, few.model.rank) == (LEADING_AXES, min(shape[0] - 1, shape[1]))
    np.testing.assert_allclose(few.model.principal.singular_values, singular[: few.model.rank], rtol=1e-9)
    same_up_to_sign(few.model.principal.weights, axes[:LEADING_AXES].T)
    many = analyse(few.source, Recipe(scale="none", flips=(1,), components=60), previous=few)
    assert many.model.k == 60
    same_up_to_sign(many.model.principal.weights[:, :60], axes[:60].T)
    np.testing.assert_allclose(many.model.principal.weights[:, :LEADING_AXES], few.model.principal.weights, atol=1e-9)


def test_a_repeated_column_still_lowers_the_rank(many_is_300):
    values = factors(400, 300)
    assert analysis_of(np.column_stack([values, values[:, 0]])).model.rank == 300


def test_a_project_with_leading_axes_opens_as_it_was_saved(tmp_path, many_is_300):
    result = pcaviewer.fit(factors(400, 300), components=3)
    result.save("project", tmp_path / "large.pcav")
    opened = open_project(tmp_path / "large.pcav").analysis
    assert (opened.model.n_axes, opened.model.rank) == (LEADING_AXES, 300)
    np.testing.assert_allclose(np.transpose(opened.fitted.scores()), result.scores.filter(like="PC"), atol=1e-9)
