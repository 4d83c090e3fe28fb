import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import WINE, analysis_of, factors

from pcaviewer.base.notices import Cancelled
from pcaviewer.engine.checks.advice import advise, group_to_predict
from pcaviewer.engine.checks.bootstrap import bootstrap
from pcaviewer.engine.checks.counting import generalised_cross_validation, kaiser, parallel_analysis
from pcaviewer.engine.checks.downstream import neighbour_accuracy, stratified_folds
from pcaviewer.engine.checks.subsample import Subsample, prepare
from pcaviewer.files.samples import SAMPLES
from pcaviewer.results.findings import axis_warnings, comparison_findings, recommend, stability_findings


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_parallel_analysis_keeps_nothing_on_about_95_percent_of_noise(scale):
    tables = (np.random.default_rng(seed).standard_normal((40, 5)) * [1, 2, 3, 4, 5] for seed in range(300))
    kept = [parallel_analysis(prepare(values, scale)[0], seed=1000 + i)[0] for i, values in enumerate(tables)]
    assert 0.91 <= np.mean(np.equal(kept, 0)) <= 0.98


@pytest.mark.parametrize("planted", [1, 2, 3])
def test_the_rules_find_planted_factors(planted):
    found = []
    for seed in range(20):
        values = factors(200, 20, planted, 0.6, seed)
        model = analysis_of(values, scale="none").model
        found.append(
            (parallel_analysis(prepare(values, "standard")[0])[0], kaiser(model), generalised_cross_validation(model))
        )
    assert (np.mean(np.equal(found, planted), axis=0) >= 0.9).all()


def test_wobble_agrees_with_fresh_samples_from_the_population():
    def draw(seed):
        return np.random.default_rng(seed).standard_normal((200, 3)) * [2, 1, 0.5]

    angles = [np.degrees(np.arccos(abs(PCA(1).fit(draw(seed)).components_[0, 0]))) for seed in range(400)]
    estimates = [bootstrap(draw(seed), "none", 2).wobble[0] for seed in range(8)]
    assert np.mean(estimates) == pytest.approx(np.percentile(angles, 95), rel=0.2)


def test_noise_is_steady_centred_and_jumps_standardised():
    analysis = analysis_of(SAMPLES["noise"].path)
    advice = advise(analysis, None)
    assert advice.checks["none"].bootstrap.wobble[0] < 5
    assert advice.checks["standard"].bootstrap.wobble[0] == pytest.approx(90)
    assert recommend(analysis, "look", advice)[0] == "none"
    assert "No better than noise" in axis_warnings(advice, analysis, [0, 1])[0]


def test_a_real_axis_that_was_not_resampled_says_so():
    values = np.random.default_rng(0).standard_normal((400, 14)) @ np.random.default_rng(1).standard_normal((14, 200))
    analysis = analysis_of(values, components=2)
    assert "Not resampled: PC11." in axis_warnings(advise(analysis, None), analysis, [0, 10])[-2]
    analysis = analysis_of(values, components=11)
    assert not any("Not resampled" in own for own in axis_warnings(advise(analysis, None), analysis, [0, 10]))


def test_two_equal_axes_are_said_to_turn_in_a_steady_plane():
    values = np.random.default_rng(0).standard_normal((300, 4))
    values = np.linalg.qr(values - values.mean(axis=0))[0] * [3, 2.99, 0.3, 0.1]
    analysis = analysis_of(values, scale="none")
    assert any("steady plane" in finding for finding in stability_findings(advise(analysis, None), analysis))


def test_wide_data_is_judged_by_its_scores():
    found = bootstrap(factors(25, 400, 1, noise=2.5), "none", 2)
    assert found.wobble[0] > 20 > 3 * found.judged[0] / 2


def test_the_downstream_test_matches_a_scikit_learn_pipeline():
    values = factors(500, 6) * [1, 9, 1, 3, 1, 20]
    classes = (values[:, 0] + np.random.default_rng(1).standard_normal(500) > 0).astype(int)
    pipeline = make_pipeline(StandardScaler(), PCA(2), KNeighborsClassifier(5))
    predicted = cross_val_predict(pipeline, values, classes, cv=PredefinedSplit(stratified_folds(classes, 0)))
    assert neighbour_accuracy(values, classes, "standard", 2)[1] == pytest.approx(np.mean(predicted == classes))


def test_wine_shows_why_to_standardise():
    analysis = analysis_of(WINE, components=2, scale="none")
    advice = advise(analysis, group_to_predict(analysis))
    assert (advice.accuracy.centred[1], advice.accuracy.standardised[1]) == pytest.approx((0.70, 0.97), abs=0.02)
    verdict = " ".join(comparison_findings(advice, analysis))
    assert all(words in verdict for words in ("disagree", "proline", "99.8 %", "36.2 %", "different totals"))
    assert [recommend(analysis, purpose, advice)[0] for purpose in ("look", "reduce", "feed")] == [
        "standard",
        "standard",
        "none",
    ]


def test_spectra_are_recommended_centring_only():
    assert recommend(analysis_of(SAMPLES["spectra"].path), "look", None)[0] == "none"


def test_large_data_is_subsampled_and_says_so():
    assert "5,000 of 20,000 rows" in Subsample.of(analysis_of(factors(20_000, 4))).notes()[0]
    assert not Subsample.of(analysis_of(WINE)).notes()


def test_the_checks_can_be_cancelled():
    def progress(share):
        if share > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        advise(analysis_of(WINE), None, progress)
