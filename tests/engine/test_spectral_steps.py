"""The steps for spectra against their definitions, and the units that figures show."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from support import analysis_of, recipe_of, said, scene_of

import pcaviewer
from pcaviewer.base.notices import InputError
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.fitting import analyse
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.numerics.arpls import above_baselines
from pcaviewer.engine.numerics.spikes import without_spikes
from pcaviewer.figures.catalogue import VIEWS

AXIS = np.linspace(4000, 440, 90).round().astype(int)


def spectra(n=12, axis=AXIS, width=2.0):
    random, x = np.random.default_rng(0), np.arange(len(axis))
    bands = sum(random.uniform(0.3, 1, (n, 1)) * np.exp(-(((x - at) / width) ** 2)) for at in (20, 60.4))
    background = random.uniform(0.03, 0.1, (n, 1)) * np.exp(-x / 90)
    return pd.DataFrame(bands + background + random.normal(0, 0.002, (n, len(x))), columns=axis)


def prepared(frame, *transforms):
    return analysis_of(frame, transforms=transforms).preparation.matrix.take()


def dense_arpls(y, smoothness):
    second, weights = np.diff(np.eye(len(y)), 2, axis=0), np.ones(len(y))
    for _ in range(51):
        rest = y - np.linalg.solve(np.diag(weights) + smoothness * second.T @ second, weights * y)
        mean, spread = rest[rest < 0].mean(), rest[rest < 0].std(ddof=1)
        old, weights = weights, expit(-2 * (rest - (2 * spread - mean)) / spread)
        if np.linalg.norm(weights - old) < 1e-3 * np.linalg.norm(old):
            break
    return rest


@pytest.mark.parametrize(("n", "step", "smoothness"), [(5, "baseline", 1e5), (400, "baseline:300", 300)])
def test_the_baseline_is_arpls_for_few_rows_and_for_many(n, step, smoothness):
    frame = spectra(n)
    expected = [dense_arpls(row, smoothness) for row in frame.to_numpy()[:5]]
    np.testing.assert_allclose(prepared(frame, step)[:5], expected, atol=1e-7)


def test_each_stretch_has_its_own_baseline_and_a_straight_row_is_all_baseline():
    frame = spectra()
    left = frame.loc[:, AXIS > 2600].to_numpy()
    found = prepared(frame, "cut:2000-2600", "baseline")[0, : left.shape[1]]
    np.testing.assert_allclose(found, dense_arpls(left[0], 1e5), atol=1e-7)
    np.testing.assert_allclose(above_baselines(np.array([np.full(50, 7.0), np.arange(50.0)]), 1e5), 0, atol=1e-5)


def test_unit_length_and_absorbance_follow_their_definitions():
    frame = spectra()
    np.testing.assert_allclose(prepared(frame, "unit"), frame.div(np.sqrt((frame**2).sum(axis=1)), axis=0))
    for full in (1, 100):
        analysis = analysis_of(full * 10**-frame, transforms=["absorbance"])
        np.testing.assert_allclose(analysis.preparation.matrix.take(), frame)
        np.testing.assert_allclose(analysis.model.pipeline.undo(frame.to_numpy()), full * 10**-frame)
    with pytest.raises(InputError, match="transmittance above 0"):
        prepared(frame - 0.5, "absorbance")


def test_spikes_are_replaced_and_listed_and_nothing_else_changes():
    clean = spectra()
    spiked = clean.copy()
    for row, column, height in [(0, 0, 3), (1, 1, 3), (2, 40, 9), (2, 41, 2), (5, 75, -1), (7, 89, 0.2), (8, 21, 30)]:
        spiked.iloc[row, column] += height
    analysis = analysis_of(spiked, transforms=["despike"])
    mended = analysis.preparation.matrix.take()
    np.testing.assert_array_equal(np.abs(mended - spiked) > 1e-12, spiked != clean)
    np.testing.assert_allclose(mended[:8], clean[:8], atol=0.015)
    assert said(analysis, "spikes").startswith("7 values were replaced as spikes: row 1 at 4000, row 2 at 3960, row 3")


def test_bands_noise_and_sparse_counts_are_no_spikes():
    random = np.random.default_rng(1)
    for values in (spectra(200, width=1.2), random.normal(size=(500, 200)), random.poisson(0.03, (50, 200)) * 1.0):
        np.testing.assert_array_equal(without_spikes(np.asarray(values)), values)
    shared = spectra()
    shared.iloc[:4, 40] += 5
    analysis = analysis_of(shared, transforms=["despike"])
    np.testing.assert_allclose(analysis.preparation.matrix.take(), shared)
    assert "2400" in said(analysis, "sharp-bands")


def test_new_rows_and_projects_take_the_same_steps(tmp_path):
    frame, steps = 100 * 10 ** -spectra(), ["absorbance", "despike", "baseline:1000", "unit"]
    frame.iloc[3, 40] = 1
    analysis = analysis_of(frame, transforms=steps)
    projected = project(analysis.model, analysis.table, np.array([2, 3]))
    np.testing.assert_allclose(projected.scores(), np.array(analysis.fitted.scores())[:, 2:4], atol=1e-7)
    assert any("row 4 at 2400" in notice.message for notice in projected.notices)
    fitted = pcaviewer.fit(frame, transforms=steps)
    fitted.save("project", tmp_path / "spectra.pcav")
    np.testing.assert_allclose(pcaviewer.fit(tmp_path / "spectra.pcav").scores, fitted.scores)


def with_unit(frame, unit, *transforms):
    table = analysis_of(frame).source
    table = replace(table, columns=tuple(replace(column, unit=unit) for column in table.columns))
    return analyse(table, recipe_of(table, transforms))


def test_transmittance_is_offered_absorbance_which_stays_before_the_usual_steps():
    frame = spectra()
    for analysis in (analysis_of(10**-frame), analysis_of(100 * 10**-frame), with_unit(frame, "transmittance")):
        assert said(analysis, "suggest-absorbance")
    converted = analysis_of(10**-frame, transforms=["absorbance"])
    for analysis in (analysis_of(frame), with_unit(10**-frame, "reflectance"), converted):
        assert not said(analysis, "suggest-absorbance")
    usual = pcaviewer.fit(10**-frame, transforms=["absorbance"], kind="spectra")
    pd.testing.assert_frame_equal(usual.scores, pcaviewer.fit(frame, kind="spectra").scores)


@pytest.mark.parametrize(
    ("names", "title", "descending"),
    [
        (AXIS, "Wavenumber (cm⁻¹)", True),
        (AXIS[::-1], "Wavenumber (cm⁻¹)", True),
        ([f"{at} nm" for at in AXIS], "Wavelength (nm)", False),
        ([f"{at / 400} ppm" for at in AXIS], "Chemical shift (ppm)", True),
        (np.arange(900, 1800, 10), "Position in the spectrum", False),
    ],
)
def test_the_axis_claims_only_a_unit_that_is_known(names, title, descending):
    analysis = analysis_of(spectra(axis=names), transforms=["cut:1000-1100"])
    panels = VIEWS["spectra"].build(scene_of(analysis)).panels
    assert {(panel.x.title, panel.x.descending) for panel in panels} == {(title, descending)}


@pytest.mark.parametrize(
    ("unit", "steps", "titles"),
    [
        ("counts", ["despike", "baseline"], ["Signal (counts)"] * 2),
        ("counts", ["unit"], ["Signal (counts)", ""]),
        ("transmittance", ["absorbance"], ["Transmittance", "Absorbance"]),
    ],
)
def test_the_signal_keeps_its_unit_until_a_step_changes_it(unit, steps, titles):
    scene = scene_of(with_unit(spectra(), unit, *steps))
    for view in ("spectra", "steps"):
        assert [panel.y.title for panel in VIEWS[view].build(scene).panels[:2]] == titles


def test_among_many_rows_the_picture_of_the_step_draws_those_with_spikes():
    frame = spectra(600)
    frame.iloc[[150, 333, 590], [5, 40, 80]] += 9 * np.eye(3)
    before, after = VIEWS["steps"].build(scene_of(analysis_of(frame, transforms=["despike"]))).panels
    assert {line.row for line in before.marks if line.y.max() > 5} == {150, 333, 590}
    assert after.y.high < 2
