import calibration
import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import PENGUINS, WINE, analysis_of, factors

from pcaviewer.base.notices import Cancelled
from pcaviewer.engine.checks.advice import advise, group_to_predict
from pcaviewer.engine.checks.bootstrap import bootstrap, draw_resamples
from pcaviewer.engine.checks.classical import generalised_cross_validation, kaiser
from pcaviewer.engine.checks.downstream import neighbour_accuracy
from pcaviewer.engine.checks.remarks import remarks
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.methods import pca
from pcaviewer.engine.numerics.parallel import parallel_analysis
from pcaviewer.engine.numerics.resampler import Resampler
from pcaviewer.engine.numerics.subsample import Subsample, prepare
from pcaviewer.files.samples import SAMPLES
from pcaviewer.results.findings import all_findings, comparison_findings, recommend
from pcaviewer.results.verdicts import angles_in_words, axis_verdicts, count_sentences, needs_action, verdict


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_parallel_analysis_keeps_nothing_on_about_95_percent_of_noise(scale):
    tables = (np.random.default_rng(seed).standard_normal((40, 5)) * [1, 2, 3, 4, 5] for seed in range(300))
    kept = [parallel_analysis(prepare(values, scale), seed=1000 + i) for i, values in enumerate(tables)]
    assert 0.91 <= np.mean(np.equal(kept, 0)) <= 0.98


@pytest.mark.parametrize("planted", [1, 2, 3])
def test_the_rules_find_planted_factors(planted):
    found = []
    for seed in range(20):
        values = factors(200, 20, planted, 0.6, seed)
        model = analysis_of(values, scale="none").model
        found.append(
            (
                parallel_analysis(prepare(values, "standard")),
                kaiser(model),
                generalised_cross_validation(model, model.n_rows),
            )
        )
    assert (np.mean(np.equal(found, planted), axis=0) >= 0.9).all()


def test_wobble_agrees_with_fresh_samples_from_the_population():
    def draw(seed):
        return np.random.default_rng(seed).standard_normal((200, 3)) * [2, 1, 0.5]

    angles = [np.degrees(np.arccos(abs(PCA(1).fit(draw(seed)).components_[0, 0]))) for seed in range(400)]
    estimates = [bootstrap(draw(seed), draw_resamples(Design(200)), pca.PCA("none"), 2).wobble[0] for seed in range(8)]
    assert np.mean(estimates) == pytest.approx(np.percentile(angles, 95), rel=0.2)


def test_noise_is_steady_centred_and_jumps_standardised():
    analysis = analysis_of(SAMPLES["noise"].path)
    advice = advise(analysis, None)
    assert advice.checks["none"].bootstrap.wobble[0] < 5
    assert advice.checks["standard"].bootstrap.wobble[0] == pytest.approx(90)
    assert recommend(analysis, "look", advice)[0] == "none"
    assert verdict(advice, analysis, 0) == ("noise", "PC1 may be only noise.")


def test_the_penguins_get_one_verdict_for_each_axis():
    analysis = analysis_of(PENGUINS)
    advice = advise(analysis, None)
    assert [verdict(advice, analysis, axis).code for axis in range(3)] == ["real", "real", "untested"]
    (said,) = axis_verdicts(advice, analysis, range(3))
    assert said.text == "PC1 and PC2 show real patterns; PC3 was not checked against noise."
    angles, small = angles_in_words(advice, analysis, range(3))
    assert "PC2 ±" in angles and "PC3" not in angles and small == "Real, but small: PC2."
    assert f"{said.text} {angles} {small}" in all_findings(advice, analysis, "look")


def test_equal_factors_are_mixed_and_a_tiny_table_is_untested():
    values = calibration.factors(300, 10, 0.8, 0.8)(np.random.default_rng(1))
    analysis = analysis_of(values)
    advice = advise(analysis, None)
    assert verdict(advice, analysis, 0) == ("mixed", "PC1 is real, but partly mixed with PC2.")
    assert axis_verdicts(advice, analysis, [1, 0])[0].text.startswith("PC1 and PC2 are real and similar in strength")
    assert [needs_action(advice, analysis, axes) for axes in ([0, 1], [0, 4], [3, 4])] == [False, False, True]
    analysis = analysis_of(values[:3])
    assert axis_verdicts(advise(analysis, None), analysis, range(9)) == [
        ("untested", "PC1 and PC2 were not checked against noise.")
    ]
    assert "too small" in count_sentences(analysis)[0]


def test_an_unshared_axis_that_separates_groups_says_so_and_centring_can_hide_factors():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(calibration.factors(200, 6, 0.6)(random)).add_prefix("v").assign(kind=["a", "b"] * 100)
    analysis = analysis_of(frame.assign(wide=(frame.kind == "a") * 90 + random.normal(0, 30, 200)), scale="none")
    assert verdict(advise(analysis, None), analysis, 0).text.startswith("PC1 goes with kind,")
    assert count_sentences(analysis)[1].startswith("Standardised, the count is 1")


@pytest.mark.parametrize("purpose", ["look", "reduce", "feed"])
def test_the_scaling_follows_the_units_for_any_purpose(purpose):
    def advised(data, **recipe):
        return recommend(analysis_of(data, **recipe), purpose, None)[0]

    values = factors(p=4)
    named = pd.DataFrame(values * [9, 1, 1, 1], columns=["mass (g)", "length (cm)", "age (d)", "depth_mm"])
    assert [advised(named), advised(values * [999, 1, 1, 1]), advised(values, same_unit="no")] == ["standard"] * 3
    counts = np.exp(values + 4).round()
    logs = [advised(counts, transforms=[step]) for step in ("log1p", "clr")]
    assert [*logs, advised(named, same_unit="yes")] == ["none"] * 3


@pytest.mark.parametrize("same_unit", ["unknown", "yes", "no"])
@pytest.mark.parametrize("width", [20, 999])
def test_a_warning_offers_standardising_only_where_every_purpose_is_advised_it(same_unit, width):
    analysis = analysis_of(factors(p=4) * [width, 1, 1, 1], scale="none", same_unit=same_unit)
    warning = next(notice for notice in remarks(analysis) if notice.code == "dominant-variable")
    advised = {recommend(analysis, purpose, None)[0] for purpose in ("look", "reduce", "feed")}
    assert (warning.remedy is not None) == (advised == {"standard"})


def test_wide_data_is_judged_by_its_scores():
    found = bootstrap(factors(25, 400, 1, noise=2.5), draw_resamples(Design(25)), pca.PCA("none"), 2)
    assert found.wobble[0] > 20 > 3 * found.score_wobble[0] / 2


def test_the_downstream_test_matches_a_scikit_learn_pipeline():
    values = factors(500, 6) * [1, 9, 1, 3, 1, 20]
    classes = (values[:, 0] + np.random.default_rng(1).standard_normal(500) > 0).astype(int)
    pipeline = make_pipeline(StandardScaler(), PCA(2), KNeighborsClassifier(5))
    predicted = cross_val_predict(
        pipeline, values, classes, cv=PredefinedSplit(Resampler(Design(500)).folds(5, classes))
    )
    assert neighbour_accuracy(values, classes, Design(500), pca.PCA(), 2)[1] == pytest.approx(
        np.mean(predicted == classes)
    )


def test_wine_shows_why_to_standardise():
    analysis = analysis_of(WINE, components=2, scale="none")
    advice = advise(analysis, group_to_predict(analysis))
    assert (advice.accuracy.centred[1], advice.accuracy.standardised[1]) == pytest.approx((0.70, 0.97), abs=0.02)
    verdict = " ".join(comparison_findings(advice, analysis))
    assert all(words in verdict for words in ("disagree", "proline", "99.8 %", "36.2 %", "different totals"))
    assert "always guessing the largest group gives 0.40" in verdict
    assert {recommend(analysis, purpose, advice)[0] for purpose in ("look", "reduce", "feed")} == {"standard"}


def test_spectra_are_recommended_centring_only():
    assert recommend(analysis_of(SAMPLES["spectra"].path), "look", None)[0] == "none"


def test_large_data_is_subsampled_and_says_so():
    def notes(analysis):
        return Subsample.of(analysis.problem.matrix, analysis.design, analysis.model.principal.squares).notes()

    assert "5,000 of 20,000 rows" in notes(analysis_of(factors(20_000, 4)))[0]
    assert not notes(analysis_of(WINE))


def test_the_checks_can_be_cancelled():
    def progress(share):
        if share > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        advise(analysis_of(WINE), None, progress)
