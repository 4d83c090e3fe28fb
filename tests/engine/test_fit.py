import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from support import WINE, analysis_of, factors, refitted, said, same_up_to_sign

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments
from pcaviewer.engine.fit.fitting import aligned, analyse
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.numerics.decompose import by_cross_products, by_svd, decompose

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("shape", [(50, 5), (8, 30), (6000, 70), (150, 1500)])
def test_agrees_with_scikit_learn(shape):
    values = factors(*shape, k=3) * np.arange(1, shape[1] + 1) + 100
    analysis = analysis_of(values, convention="sklearn", components=3)
    prepared = StandardScaler().fit_transform(values)
    reference = PCA(3, svd_solver="full").fit(prepared)
    np.testing.assert_allclose(analysis.model.principal.eigenvalues[:3], reference.explained_variance_, rtol=1e-10)
    np.testing.assert_allclose(analysis.model.principal.shares[:3], reference.explained_variance_ratio_, rtol=1e-10)
    np.testing.assert_allclose(analysis.model.principal.singular_values[:3], reference.singular_values_, rtol=1e-10)
    np.testing.assert_allclose(analysis.model.principal.weights[:, :3], reference.components_.T, atol=1e-9)
    np.testing.assert_allclose(np.transpose(analysis.fitted.scores()), reference.transform(prepared), atol=1e-8)


@pytest.mark.parametrize(
    ("scale", "convention", "matrix"),
    [
        ("standard", "r", lambda x: np.corrcoef(x.T)),
        ("standard", "factominer", lambda x: np.corrcoef(x.T)),
        ("none", "r", lambda x: np.cov(x.T)),
        ("none", "factominer", lambda x: np.cov(x.T, ddof=0)),
        ("pareto", "r", lambda x: np.cov((x / np.sqrt(x.std(axis=0, ddof=1))).T)),
        ("range", "r", lambda x: np.cov((x / np.ptp(x, axis=0)).T)),
    ],
)
def test_eigenvalues_of_each_scaling(scale, convention, matrix):
    values = factors() * [1, 10, 100, 2, 3, 0.1]
    found = analysis_of(values, scale=scale, convention=convention).model.principal.eigenvalues
    np.testing.assert_allclose(found, np.linalg.eigvalsh(matrix(values))[::-1], rtol=1e-8)


@pytest.mark.parametrize("change", [lambda x: x + 1e9, lambda x: x * 1e-12, lambda x: x * np.logspace(-9, 9, 6)])
def test_offsets_and_units_leave_a_standardised_fit_alone(change):
    usual, changed = analysis_of(factors()), analysis_of(change(factors()))
    np.testing.assert_allclose(changed.model.principal.eigenvalues, usual.model.principal.eigenvalues, rtol=1e-5)
    np.testing.assert_allclose(changed.fitted.scores(), usual.fitted.scores(), atol=1e-5)


@given(seeds, st.integers(3, 40), st.integers(2, 40))
def test_all_components_rebuild_the_data_from_orthonormal_axes(seed, n, p):
    values = np.random.default_rng(seed).standard_normal((n, p)) * 5 + 3
    analysis = analysis_of(values, components=99)
    model = analysis.model
    assert model.rank == min(n - 1, p)
    np.testing.assert_allclose(model.principal.weights.T @ model.principal.weights, np.eye(model.rank), atol=1e-9)
    np.testing.assert_allclose(analysis.fitted.rebuilt(), values, atol=1e-9)
    assert model.principal.shares.sum() == pytest.approx(1)
    assert np.allclose(model.principal.weights.max(axis=0), np.abs(model.principal.weights).max(axis=0), rtol=1e-8)


@given(seeds, st.sampled_from([(400, 12), (12, 400), (60, 50)]), st.floats(0, 7))
def test_the_fast_solver_matches_the_svd_or_declines(seed, shape, decades):
    random, rank = np.random.default_rng(seed), min(shape[0] - 1, shape[1])
    left, right = random.standard_normal((shape[0], rank)), np.linalg.qr(random.standard_normal((shape[1], rank)))[0]
    singular = np.logspace(0, -decades, rank) * np.linspace(1, 0.5, rank)
    matrix = Matrix(np.linalg.qr(left - left.mean(axis=0))[0] * singular @ right.T)
    moments, ones = Moments.of(matrix, shape[0] > shape[1]), np.ones(shape[1])
    fast, exact = by_cross_products(matrix, moments, ones), by_svd(matrix, moments, ones)
    np.testing.assert_allclose(exact.singular_values[:rank], singular, rtol=1e-7)
    assert (fast is None) == (singular[-1] ** 2 <= 1e-8)
    if fast is not None:
        np.testing.assert_allclose(fast.singular_values, singular, rtol=1e-7)
        same_up_to_sign(fast.weights, right, atol=1e-5)


def test_a_large_ill_conditioned_table_falls_back_to_the_svd():
    matrix = Matrix(np.random.default_rng(0).standard_normal((30_000, 30)) * np.logspace(0, -9, 30))
    found = decompose(matrix, Moments.of(matrix, True), np.ones(30))
    assert found.solver == "svd"
    np.testing.assert_allclose(
        found.singular_values, np.linalg.svdvals(matrix.base - matrix.base.mean(axis=0)), rtol=1e-8
    )


@given(seeds, st.integers(1, 59))
def test_moments_merge_across_any_split(seed, split):
    values = np.random.default_rng(seed).standard_normal((60, 4)) + 1e6
    merged = Moments.of_block(values[split:], True).merge(Moments.of_block(values[:split], True))
    np.testing.assert_allclose(merged.covariance, np.cov(values.T), atol=1e-8)


def test_components_stop_at_the_rank():
    values = factors(p=3)
    analysis = analysis_of(np.column_stack([values, values.sum(axis=1)]), components=4)
    assert (analysis.model.rank, analysis.limits.q) == (3, None)
    assert "only 3 components" in said(analysis, "components-limited")


def test_two_standardised_variables_tie_and_the_first_wins():
    weights = analysis_of(factors(p=2, k=1) * [1, -1]).model.principal.weights
    np.testing.assert_allclose(weights[0], np.sqrt([0.5, 0.5]))


def test_correlations_are_those_of_variables_with_scores():
    values = factors() * [1, 10, 100, 2, 3, 0.1]
    analysis = analysis_of(values, scale="none", components=2)
    expected = np.corrcoef(values.T, analysis.fitted.scores())[:6, 6:]
    np.testing.assert_allclose(analysis.model.principal.correlations[:, :2], expected, atol=1e-9)


def test_a_flip_changes_no_reconstruction():
    plain, flipped = analysis_of(WINE), analysis_of(WINE, flips=(1,))
    np.testing.assert_allclose(flipped.fitted.scores()[1], -plain.fitted.scores()[1])
    np.testing.assert_allclose(flipped.fitted.rebuilt(), plain.fitted.rebuilt())


def test_a_refit_can_keep_the_axes_pointing_as_they_did():
    before = analysis_of(WINE, flips=(0,))
    after = aligned(refitted(before, excluded=(3, 4)), before)
    assert 0 in after.recipe.flips
    assert after.model.principal.weights[:, 0] @ before.model.principal.weights[:, 0] > 0.99


def test_a_change_of_scaling_reuses_the_cross_products():
    first = analysis_of(WINE)
    second = analyse(first.source, Recipe(scale="none"), previous=first)
    assert second.preparation.moments is first.preparation.moments
    np.testing.assert_array_equal(
        second.model.principal.eigenvalues, analysis_of(WINE, scale="none").model.principal.eigenvalues
    )
    assert "proline takes over PC1" in said(second, "dominant-variable")


def test_wide_tables_build_no_square_matrix_of_variables():
    assert analysis_of(factors(10, 500)).preparation.moments.cross is None


@pytest.mark.parametrize(
    ("values", "cause"),
    [(np.ones((1, 3)), "two rows"), (np.full((5, 2), 0.1), "constant"), (factors() * 1e200, "too large")],
)
def test_refusals_name_the_cause(values, cause):
    with pytest.raises(InputError, match=cause):
        analysis_of(values)


@given(seeds, st.integers(2, 3000), st.integers(1, 70), st.sampled_from("CF"))
def test_cross_products_hold_whatever_the_strips_leave_over(seed, n, p, order):
    values = np.asarray(np.random.default_rng(seed).standard_normal((n, p)), order=order)
    np.testing.assert_allclose(Moments.of_block(values, True).covariance, np.atleast_2d(np.cov(values.T)), atol=1e-12)
