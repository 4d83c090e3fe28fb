import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import decomposition
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks
from support import python

import pcaviewer

WINE, CULTIVAR = load_wine(return_X_y=True, as_frame=True)


@pytest.mark.filterwarnings("ignore::UserWarning")
@estimator_checks.parametrize_with_checks([pcaviewer.PCA(2)])
def test_it_passes_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
def test_it_passes_the_checks_of_feature_names(check):
    check("PCA", pcaviewer.PCA(2))


def test_the_numbers_are_those_of_scikit_learn():
    ours = pcaviewer.PCA(3, transforms=["log10"], convention="sklearn").fit(WINE[::2])
    theirs = make_pipeline(StandardScaler(), decomposition.PCA(3)).fit(np.log10(WINE[::2]))
    signs = np.sign((ours.components_ * theirs[1].components_).sum(axis=1))
    np.testing.assert_allclose(ours.components_ * signs[:, None], theirs[1].components_, atol=1e-10)
    for name in ("explained_variance_", "explained_variance_ratio_", "singular_values_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs[1], name))
    scores = theirs.transform(np.log10(WINE[1::2]))
    np.testing.assert_allclose(ours.transform(WINE[1::2]) * signs, scores, atol=1e-10)
    np.testing.assert_allclose(ours.inverse_transform(scores * signs), 10 ** theirs.inverse_transform(scores))


def test_its_defaults_are_those_of_fit():
    np.testing.assert_allclose(pcaviewer.PCA().fit_transform(WINE), pcaviewer.fit(WINE).scores.filter(like="PC"))


def test_a_grid_search_finds_that_wine_needs_scaling():
    steps = make_pipeline(pcaviewer.PCA(), LogisticRegression(max_iter=1000))
    grid = {"pca__scale": ["none", "standard"], "pca__components": [2]}
    search = GridSearchCV(steps, grid, cv=3, error_score="raise").fit(WINE, CULTIVAR)
    assert search.best_params_["pca__scale"] == "standard"
    assert search.best_score_ > 0.9


def test_every_column_is_a_variable_whatever_it_looks_like():
    random = np.random.default_rng(0)
    x, y = np.divmod(np.arange(60), 6)
    looks = {"id": np.arange(1, 61), "x": x, "y": y, "batch": np.arange(60) % 3, "year": 1990 + np.arange(60) // 2}
    frame = pd.DataFrame({**looks, "class": random.integers(2, size=60), "size": [-999, *random.random(59)]})
    expected = decomposition.PCA(2).fit_transform(frame)
    np.testing.assert_allclose(abs(pcaviewer.PCA(2, scale="none").fit_transform(frame)), abs(expected), atol=1e-7)


def test_rows_and_columns_keep_their_places_when_some_are_left_out():
    frame = WINE.assign(ash=7.0)
    with pytest.warns(UserWarning, match="ash"):
        fitted = pcaviewer.PCA(12).fit(frame)
    assert not fitted.components_[:, 2].any()
    np.testing.assert_allclose(fitted.inverse_transform(fitted.transform(frame)), frame)
    frame.iloc[1] = np.nan
    with pytest.warns(UserWarning, match="not projected"):
        assert np.isnan(fitted.transform(frame[:3])).all(axis=1).tolist() == [False, True, False]


def test_only_the_estimator_needs_scikit_learn():
    script = """
import sys
sys.modules["sklearn"] = None
import pcaviewer
from pcaviewer import *
fit([[1, 2], [2, 1], [4, 5], [7, 3]])
try:
    pcaviewer.PCA
except ImportError as error:
    print(error)
"""
    assert "pip install scikit-learn" in python("-c", script).stdout


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_pickled_estimator_transforms_alike_and_holds_none_of_the_rows():
    values = np.random.default_rng(0).lognormal(size=(200, 6))
    values[::3, 1] = np.nan
    fitted = pcaviewer.PCA(2, transforms=["log2"]).fit(values)
    stored = pickle.dumps(fitted)
    assert len(stored) < values.nbytes and not any(value.tobytes() in stored for value in np.sort(values[:, 0])[1:-1])
    np.testing.assert_array_equal(pickle.loads(stored).transform(values), fitted.transform(values))
