"""Given matrices, polychoric correlations and oblimin."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import pcaviewer
from pcaviewer.engine.fit.rotation import oblimin
from pcaviewer.engine.numerics.polychoric import GAP, polychoric, positive_definite

RANDOM = np.random.default_rng(1)
PATTERN = np.kron(np.eye(2), np.full((3, 1), 0.8))
LATENT = RANDOM.normal(size=(300, 2)) @ PATTERN.T + 0.6 * RANDOM.normal(size=(300, 6))
ROWS = pd.DataFrame(LATENT * [1, 2, 3, 1, 2, 3], columns=list("abcdef"))
RATINGS = pd.DataFrame(np.digitize(LATENT, [-0.2, 0.6, 1.3]) + 1, columns=list("abcdef"))


@pytest.mark.parametrize("scale", ["standard", "none", "pareto"])
def test_a_matrix_gives_what_its_rows_give(scale):
    choices = {"scale": scale, "components": 2, "rotate": "oblimin", "exclude": ["b"]}
    given, rows = pcaviewer.fit(ROWS.cov(), cases=300, **choices), pcaviewer.fit(ROWS, **choices)
    for part in ("variance", "weights", "correlations", "rotated_loadings"):
        np.testing.assert_allclose(getattr(given, part), getattr(rows, part), atol=1e-6)
    pd.testing.assert_frame_equal(given.table("suitability"), rows.table("suitability"))


def test_a_matrix_is_counted_and_says_what_it_lacks():
    three = np.kron(np.eye(3), np.full((3, 3), 0.5)) + 0.5 * np.eye(9)
    assert [pcaviewer.fit(three, cases=n).weights.shape[1] for n in (200, 12, None)] == [3, 2, 2]
    assert any("How many cases" in notice for notice in pcaviewer.fit(three).notices)
    for attempt in (lambda: pcaviewer.fit(three).scores, lambda: pcaviewer.fit(three, transforms=["log10"])):
        with pytest.raises(pcaviewer.InputError, match="correlation matrix"):
            attempt()


def test_a_matrix_that_is_not_positive_definite():
    with pytest.raises(pcaviewer.InputError, match="not positive definite"):
        pcaviewer.fit(np.array([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]]))
    singular = pcaviewer.fit(ROWS.assign(total=ROWS.sum(axis=1)).corr())
    assert any("only 6 of its 7" in notice for notice in singular.notices)


@pytest.mark.parametrize(("data", "choices"), [(ROWS.cov(), {"cases": 300}), (RATINGS, {"correlation": "polychoric"})])
def test_projects_keep_them(tmp_path, data, choices):
    before = pcaviewer.fit(data, rotate="oblimin", flip=[1], **choices)
    before.save("project", tmp_path / "p.pcav")
    after = pcaviewer.fit(tmp_path / "p.pcav")
    assert after.notices == before.notices
    pd.testing.assert_frame_equal(after.table("loadings"), before.table("loadings"))


def test_polychoric_correlations_maximise_the_likelihood():
    codes = RATINGS.to_numpy().T[:2] - 1
    counts = pd.crosstab(*codes).to_numpy()
    h, k = (np.clip(stats.norm.ppf(np.r_[0, counts.sum(axis).cumsum()] / 300), -7, 7) for axis in (1, 0))
    grid = np.stack(np.meshgrid(h, k, indexing="ij"), axis=-1)

    def deviance(r):
        corners = stats.multivariate_normal(cov=[[1, r], [r, 1]]).cdf(grid)
        return -(counts * np.log(np.diff(np.diff(corners, axis=0)))).sum()

    best = optimize.minimize_scalar(deviance, bounds=(0, 0.85)).x
    assert polychoric(codes)[0, 1] == pytest.approx(best, abs=2e-3)
    assert polychoric(np.hstack([codes, np.full((2, 40), GAP)]))[0, 1] == pytest.approx(best, abs=2e-3)
    assert polychoric(np.array([codes[0], 3 - codes[0]]))[0, 1] < -0.99


def test_polychoric_components_have_scores_and_take_only_ratings():
    result = pcaviewer.fit(RATINGS, correlation="polychoric")
    assert result.scores.PC1.var() == pytest.approx(result.variance.iloc[0, 0])
    assert result.variance.iloc[0, 0] > pcaviewer.fit(RATINGS).variance.iloc[0, 0]
    with pytest.raises(pcaviewer.InputError, match="Leave out: age"):
        pcaviewer.fit(RATINGS.assign(age=ROWS.a), correlation="polychoric", include=["age"])
    mended = positive_definite(np.array([[1, 0.9, 0.9], [0.9, 1, 0.2], [0.9, 0.2, 1]]))
    assert np.linalg.eigvalsh(mended)[0] > 0 and np.allclose(mended.diagonal(), 1)


def test_oblimin_recovers_a_perfect_oblique_structure():
    pattern = PATTERN * [1, 0.9]
    np.testing.assert_allclose(oblimin(pattern @ np.linalg.cholesky([[1, 0.5], [0.5, 1]])), pattern, atol=1e-6)
