"""Each step against its definition, written another way."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import savgol_filter
from scipy.stats import gmean
from support import analysis_of, refitted, said

import pcaviewer
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.prepare.catalogue import parse_step
from pcaviewer.engine.prepare.steps.savgol import SavitzkyGolay

RANDOM = np.random.default_rng(1)
AMOUNTS = pd.DataFrame(
    np.exp(RANDOM.normal(np.arange(8) / 2, 0.3, (24, 8)) + RANDOM.normal(0, 1, (24, 1))), columns=list("abcdefgh")
)
DESIGN = AMOUNTS.assign(batch=list("xxyyzzzz") * 3, dose=list("lh") * 11 + ["l", "l"])
BAND = pd.DataFrame(RANDOM.normal(size=(9, 60)).cumsum(axis=1), columns=np.arange(1000, 1120, 2))


def prepared(data, *transforms, **recipe):
    analysis = analysis_of(data, transforms=transforms, **recipe)
    return pd.DataFrame(analysis.preparation.matrix.take(), columns=analysis.model.variables)


def by_rows(frame, sizes):
    return frame.div(sizes, axis=0)


def quotients(frame):
    frame = by_rows(frame, frame.sum(axis=1)) * frame.sum(axis=1).mean()
    return by_rows(frame, (frame / frame.median()).median(axis=1))


DEFINITIONS = {
    "total": lambda x: by_rows(x, x.sum(axis=1)) * x.sum(axis=1).mean(),
    "median": lambda x: by_rows(x, x.median(axis=1)) * x.median(axis=1).mean(),
    "pqn": quotients,
    "size-factors": lambda x: by_rows(x, np.exp(np.log(x / gmean(x)).median(axis=1))),
    "per:c": lambda x: by_rows(x, x["c"]).drop(columns="c"),
    "add:2.5": lambda x: x + 2.5,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "hellinger": lambda x: by_rows(x, x.sum(axis=1)) ** 0.5,
    "top:3": lambda x: x[sorted(x.var().nlargest(3).index)],
}


@pytest.mark.parametrize("text", DEFINITIONS)
def test_a_step_follows_its_definition_and_learns_nothing_from_an_excluded_row(text):
    assert parse_step(text).text == text
    pd.testing.assert_frame_equal(prepared(AMOUNTS, text, excluded=[23]), DEFINITIONS[text](AMOUNTS[:23]))


@pytest.mark.parametrize("text", [*DEFINITIONS, "vst", "batch:batch:dose", "floor:0.5", "present:0.5"])
def test_a_fitted_row_gets_the_same_scores_when_it_comes_as_a_new_one(text):
    analysis = analysis_of(DESIGN, transforms=[text])
    some = project(analysis.model, analysis.table, np.array([2, 5]))
    np.testing.assert_allclose(some.scores(), np.array(analysis.fitted.scores())[:, [2, 5]], atol=1e-9)


def test_batches_go_by_least_squares_with_sum_contrasts():
    batches, dose = pd.get_dummies(DESIGN["batch"]).to_numpy(float), pd.get_dummies(DESIGN["dose"]).to_numpy(float)
    contrasts = batches[:, :2] - batches[:, 2:]
    effects = np.linalg.lstsq(np.hstack([contrasts, dose]), AMOUNTS)[0][:2]
    np.testing.assert_allclose(prepared(DESIGN, "batch:batch:dose"), AMOUNTS - contrasts @ effects, atol=1e-9)
    with pytest.raises(pcaviewer.InputError, match="confounded"):
        prepared(DESIGN.assign(dose=DESIGN["batch"] == "x"), "batch:batch:dose")
    with pytest.warns(UserWarning, match="not corrected"):
        pcaviewer.fit(DESIGN, transforms="batch:batch").transform(DESIGN[:2].assign(batch="w"))


def test_gaps_wait_for_the_steps_that_pass_over_them():
    holed = AMOUNTS.copy()
    holed.loc[:1, "a"], holed.loc[4, "b"] = np.nan, 0
    assert prepared(holed, "present:0.95").shape == (24, 7)
    assert len(prepared(holed, "floor:0.5")) == 22
    floored = prepared(holed, "floor:0.5:true")
    assert floored.loc[0, "a"] == holed["a"].min() / 2 and floored.loc[4, "b"] == holed["b"].drop(4).min() / 2


def test_a_constant_stays_through_the_steps_that_can_take_it():
    data = AMOUNTS.assign(same=2.0, none=0.0)
    assert list(prepared(data, "clr").columns[-2:]) == ["h", "same"]
    assert list(prepared(data, "add:1", "clr").columns[-2:]) == ["same", "none"]
    assert prepared(data, "log10").columns[-1] == prepared(data, "total").columns[-2] == "h"


def test_a_filter_stops_at_a_cut_and_names_a_stretch_that_is_too_short():
    analysis = analysis_of(BAND, transforms=["cut:1040-1060", "cut:1100-1112", "savgol:7:2:1"])
    expected = [savgol_filter(BAND.loc[:, low:high], 7, 2, 1) for low, high in ((1000, 1038), (1062, 1098))]
    np.testing.assert_allclose(analysis.preparation.matrix.take(), np.hstack(expected))
    assert "1114, 1116, 1118" in said(analysis, "short-stretch")
    assert said(analysis_of(BAND, transforms=["savgol:6:2:1"]), "even-window")


def test_editing_a_step_reruns_only_what_follows_it():
    first = analysis_of(AMOUNTS, transforms=["size-factors", "add:1", "log2", "top:5"])
    second = refitted(first, transforms=["size-factors", "add:2", "log2", "top:5"])
    reused = [one is other for one, other in zip(first.preparation.stages, second.preparation.stages, strict=True)]
    assert reused[0] and not any(reused[1:])


def test_conditions_choose_the_rows():
    def rows(*where):
        return pcaviewer.fit(DESIGN, where=where).scores.index.tolist()

    assert rows("batch=x", "batch = y", "a>=0.5") == DESIGN.query("batch != 'z' and a >= 0.5").index.tolist()
    assert rows("batch!=z") == rows("batch=x", "batch=y")
    for text, cause in (("batch=w", "x, y, z"), ("batch>2", "numbers"), ("batch", "not a condition")):
        with pytest.raises(pcaviewer.InputError, match=cause):
            rows(text)


def test_removing_batches_makes_no_components_out_of_noise():
    def count(seed):
        noise = (
            pd.DataFrame(np.random.default_rng(seed).normal(size=(18, 200)))
            .add_prefix("g")
            .assign(batch=list("xyz") * 6)
        )
        return analysis_of(noise, transforms=["batch:batch"]).preparation.real_count("none").real

    assert sum(count(seed) > 0 for seed in range(10)) <= 2


@pytest.mark.parametrize("shape", [(1, 0, 0), (2, 1, 1), (5, 2, 0), (6, 3, 1), (11, 2, 2), (12, 4, 3), (25, 5, 1)])
def test_the_filter_is_scipys_at_the_edges_too(shape):
    rows = np.random.default_rng(0).normal(size=(3, 25))
    assert SavitzkyGolay(*shape).compute({}, rows) == pytest.approx(savgol_filter(rows, *shape), abs=1e-9)
