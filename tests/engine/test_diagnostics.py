import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import minimize_scalar
from support import analysis_of, factors, lab_frame

from pcaviewer.engine.checks.associations import associations
from pcaviewer.engine.checks.contrast import contrast
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.engine.fit.limits import contributions, q_limit, t2_limit
from pcaviewer.engine.fit.rotation import varimax
from pcaviewer.results.tables import contributions_frame


@pytest.mark.parametrize("k", [1, 2, 5])
def test_t2_limit(k):
    assert t2_limit(40, k, 0.05) == pytest.approx(k * 39 / (40 - k) * stats.f.ppf(0.95, k, 40 - k))


@pytest.mark.parametrize("residual", [[0.5, 0.3, 0.2, 0.1], [5.0, *[0.12] * 100]])
def test_the_q_limit_is_passed_by_about_alpha_of_normal_rows(residual):
    q = np.random.default_rng(0).chisquare(1, (40_000, len(residual))) @ residual
    assert np.mean(q > q_limit(np.array(residual), 0.05)) == pytest.approx(0.05, abs=0.008)


def test_t2_and_q_are_the_two_distances_and_contributions_add_up_to_them():
    values = factors()
    analysis = analysis_of(values, scale="none", components=2)
    scores = np.array(analysis.fitted.scores())
    np.testing.assert_allclose(
        analysis.fitted.t2, np.einsum("in,ij,jn->n", scores, np.linalg.inv(np.cov(scores)), scores)
    )
    np.testing.assert_allclose(analysis.fitted.q, ((values - analysis.fitted.rebuilt()) ** 2).sum(axis=1))
    of_t2, of_q = contributions(analysis.model, analysis.fitted.prepared(slice(1))[0])
    assert (of_t2 @ of_t2, of_q @ of_q) == pytest.approx((analysis.fitted.t2[0], analysis.fitted.q[0]))


def test_contributions_add_up_by_column_and_cos2_by_row():
    columns = np.array(contributions_frame(analysis_of(factors(p=3), components=3)).columns)
    np.testing.assert_allclose(columns[:3].sum(axis=1), 1)
    np.testing.assert_allclose(columns[3:].sum(axis=0), 1)


def test_varimax_reaches_the_best_angle():
    loadings = analysis_of(factors(p=8)).model.principal.loadings[:, :2]
    unit = loadings / np.linalg.norm(loadings, axis=1, keepdims=True)

    def criterion(rows):
        return (rows**2).var(axis=0).sum()

    def turned(angle):
        return -criterion(unit @ [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])

    best = max(-minimize_scalar(turned, bounds=(start, start + 0.4)).fun for start in np.arange(0, 1.6, 0.4))
    rotated = varimax(loadings)
    assert criterion(rotated / np.linalg.norm(rotated, axis=1, keepdims=True)) == pytest.approx(best, abs=1e-8)
    np.testing.assert_allclose(rotated @ rotated.T, loadings @ loadings.T, atol=1e-12)


def test_a_selection_is_explained_in_original_units():
    frame = lab_frame()
    chosen = (frame.conductivity > 4200).to_numpy()
    found = contrast(analysis_of(frame), chosen)
    numbers = frame.iloc[:, 2:]
    np.testing.assert_allclose(found.inside, numbers[chosen].mean())
    np.testing.assert_allclose(found.difference, (numbers[chosen].mean() - numbers[~chosen].mean()) / numbers.std())


def test_unanalysed_columns_get_eta_squared_or_a_correlation():
    frame = lab_frame()
    analysis = analysis_of(frame, roles={"redox": "unused"})
    found, score = associations(analysis), pd.Series(analysis.fitted.scores()[0])
    assert found.measures == ["η²", "r"]
    assert found.values[:, 0] == pytest.approx(
        [score.groupby(frame.site).transform("mean").var() / score.var(), score.corr(frame.redox)]
    )


@pytest.mark.parametrize(
    ("names", "spectrum"),
    [
        ([f"{900 + 2 * i} nm" for i in range(20)], True),
        ([str(4000 - 3.5 * i) for i in range(20)], True),
        ([str(i) for i in range(20)], False),
        ([str(2000 + i) for i in range(20)], False),
        ([f"Q{i}" for i in range(20)], False),
    ],
)
def test_wavelengths_are_told_from_other_numbered_columns(names, spectrum):
    assert (find_wavelengths(names) is not None) == spectrum


def test_rows_are_flagged_by_the_limit_that_they_pass():
    values = factors()
    axes = analysis_of(values, scale="none", components=6).model.principal.weights
    values[:3] = [15 * axes[:, 0], 3 * axes[:, 5], 15 * axes[:, 0] - 3 * axes[:, 4]]
    analysis = analysis_of(values, scale="none", components=2)
    assert analysis.past_limits(analysis.fitted)[:3].tolist() == [1, 2, 3]


@pytest.mark.parametrize("rotate", ["none", "varimax"])
def test_a_basis_describes_its_own_scores(rotate):
    values = factors(k=3)
    analysis = analysis_of(values, scale="pareto", components=3, rotate=rotate)
    ordination = analysis.ordination
    scores = np.array(analysis.fitted.scores(range(3), ordination))
    np.testing.assert_allclose(np.cov(scores), np.diag(ordination.score_variances[:3]), atol=1e-10)
    np.testing.assert_allclose(np.corrcoef(values.T, scores)[:6, 6:], ordination.correlations[:, :3], atol=1e-10)


def test_a_selection_is_ranked_on_what_was_analysed():
    values, chosen = np.exp(factors(p=4) / 3), np.arange(120) < 40
    values[chosen] *= 3
    ratios = np.log(values) - np.log(values).mean(axis=1, keepdims=True)
    found = contrast(analysis_of(values, transforms=["clr"], excluded=(0, 119)), chosen)
    expected = (ratios[:40].mean(axis=0) - ratios[40:119].mean(axis=0)) / ratios[1:119].std(axis=0, ddof=1)
    np.testing.assert_allclose([found.difference, found.inside], [expected, values[chosen].mean(axis=0)])
