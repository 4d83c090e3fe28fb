"""Batches, gaps and uneven axes against references worked out one variable, row or point at a time."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import savgol_filter
from support import analysis_of, said

import pcaviewer
from pcaviewer.engine.fit.projection import project
from pcaviewer.results.describe import methods_paragraph, step_effects

NAMES = list("abcdefgh")


def prepared(data, *transforms, **recipe):
    return analysis_of(data, transforms=transforms, **recipe).preparation.matrix.take()


def study(seed, gaps=0.0):
    random = np.random.default_rng(seed)
    day, lane, arm = random.integers(3, size=60), random.integers(2, size=60), random.integers(2, size=60)
    lane[day == 0] = 0
    values = random.normal(size=(60, 8)) + np.c_[day == 1, day == 2, lane, arm] @ random.normal(0, 3, (4, 8))
    values[random.random(values.shape) < gaps] = np.nan
    labels = {"day": day, "lane": lane, "arm": arm}
    return pd.DataFrame(values, columns=NAMES).assign(**{k: np.array(list("xyz"))[v] for k, v in labels.items()})


def without(data, batches, keep=()):
    """Each variable by itself, on its measured cells; then centred, with its mean in the gaps."""
    removed = pd.get_dummies(data[batches], drop_first=True).to_numpy(float)
    design = np.column_stack([removed, np.ones(len(data)), *(data[name] == "x" for name in keep)])
    result = data[NAMES].copy()
    for name in NAMES:
        known = data[name].notna().to_numpy()
        result[name] -= removed @ np.linalg.lstsq(design[known], data[name][known])[0][: removed.shape[1]]
    return (result - result.mean()).fillna(0).to_numpy()


def centred(values):
    return values - values.mean(axis=0)


@pytest.mark.parametrize("seed, gaps", [(0, 0), (1, 0.1), (2, 0.3)])
def test_batch_steps_are_one_fit_on_the_measured_cells(seed, gaps):
    data = study(seed, gaps)
    for steps in (("batch:day:arm", "batch:lane"), ("batch:lane", "batch:day:arm")):
        found = centred(prepared(data, *steps, missing="mean"))
        np.testing.assert_allclose(found, without(data, ["day", "lane"], ["arm"]), atol=1e-9)


def test_nested_batches_and_a_variable_that_a_batch_lacks():
    data = study(3)
    data["well"] = data["day"] + data["lane"]
    data.loc[data["day"] == "y", "a"] = np.nan
    found = centred(prepared(data, "batch:day", "batch:well", missing="mean"))
    np.testing.assert_allclose(found, without(data, ["well"]), atol=1e-9)


def test_a_group_that_is_confounded_with_a_later_batch_is_refused():
    data = study(4)
    data["copy"] = data["lane"]
    with pytest.raises(pcaviewer.InputError, match="confounded"):
        prepared(data, "batch:day:copy", "batch:lane")


def test_dropped_rows_have_no_part_in_the_batches():
    data = study(5, 0.02)
    np.testing.assert_allclose(centred(prepared(data, "batch:day", missing="drop")), without(data.dropna(), ["day"]))


def test_batches_go_before_the_variables_are_chosen():
    data = study(6)
    analysis = analysis_of(data, transforms=["top:3", "batch:day", "batch:lane"])
    widest = np.argsort(-without(data, ["day", "lane"]).var(axis=0))[:3]
    assert list(analysis.model.variables) == [NAMES[j] for j in sorted(widest)]
    assert [step.text for step in analysis.recipe.steps] == ["batch:day", "batch:lane", "top:3"]
    assert step_effects(analysis, analysis.recipe.steps)[2] == "8 → 3 variables"


def test_only_protecting_a_group_brings_a_warning():
    plain, protecting = (analysis_of(study(7), transforms=[text]) for text in ("batch:day", "batch:day:arm"))
    assert not said(plain, "batch-caution")
    assert "no evidence" in said(protecting, "batch-caution")


def amounts(seed):
    random = np.random.default_rng(seed)
    values = np.exp(random.normal(size=(50, 1)) + random.normal(0, 0.2, (50, 8)))
    holes = random.random(values.shape) < 0.15
    holes[np.argsort(values[:, 0])[:4], 0] = True
    return pd.DataFrame(np.where(holes, np.nan, values), columns=NAMES)


@pytest.mark.parametrize("missing", ["mean", "iterative"])
@pytest.mark.parametrize("steps", [(), ("clr",), ("snv",), ("log2", "top:5")])
def test_a_fitted_row_with_gaps_projects_onto_its_own_score(missing, steps):
    analysis = analysis_of(amounts(0), transforms=steps, missing=missing, components=2)
    np.testing.assert_allclose(project(analysis.model, analysis.table).scores(), analysis.fitted.scores(), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_filled_values_stay_within_the_measured_range(seed):
    data = amounts(seed)
    analysis = analysis_of(data, missing="iterative", components=2)
    filled = analysis.preparation.matrix.take()
    assert (filled >= data.min().to_numpy()).all() and (filled <= data.max().to_numpy()).all()
    far = pd.DataFrame([[np.nan, *[1000.0] * 7]] * 2, columns=NAMES)
    new = project(analysis.model, analysis_of(pd.concat([far, data], ignore_index=True)).table, np.arange(2))
    assert new.matrix.take()[0].tolist() == [data["a"].max(), *[1000.0] * 7]


@pytest.mark.parametrize("window, derivative, way", [(7, 0, 1), (7, 1, 1), (7, 2, -1), (5, 1, -1)])
def test_a_filter_fits_its_polynomials_along_an_uneven_axis(window, derivative, way):
    axis = (1e7 / np.linspace(9000, 4000, 30)).round(2)[::way]
    values = np.random.default_rng(0).normal(size=(5, 30))
    expected = np.empty_like(values)
    for j, place in enumerate(axis):
        near = np.arange(window) + np.clip(j - window // 2, 0, 30 - window)
        fits = [np.polynomial.Polynomial.fit(axis[near], row[near], 2) for row in values]
        expected[:, j] = [fit.deriv(derivative)(place) * np.median(np.diff(axis)) ** derivative for fit in fits]
    found = prepared(pd.DataFrame(values, columns=axis), f"savgol:{window}:2:{derivative}")
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("axis", [np.arange(900, 840, -2), np.linspace(400, 440, 30).round().astype(int)])
def test_an_even_axis_is_filtered_by_points_even_if_it_falls_or_is_rounded(axis):
    values = np.random.default_rng(0).normal(size=(5, 30))
    found = prepared(pd.DataFrame(values, columns=axis), "savgol:7:2:1")
    np.testing.assert_allclose(found, savgol_filter(values, 7, 2, 1), atol=1e-9)


def test_a_caption_says_only_what_happened():
    def caption(data, *steps):
        return methods_paragraph(analysis_of(data, transforms=steps))

    holed = amounts(0)
    assert "replaced" not in caption(holed, "floor:0.5")
    assert "Zeros were replaced" in caption(holed.fillna(0), "floor:0.5:true")
    assert "Blanks were replaced" in caption(holed, "floor:0.5:true")
    assert "removed" not in caption(holed.set_axis(range(400, 408), axis=1), "cut:1-2")
    assert "nothing was removed" in caption(holed.assign(day="x"), "batch:day")
