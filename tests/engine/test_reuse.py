"""A refit reuses what an edit leaves alone. Nothing stale may survive that."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import analysis_of, factors, lab_frame, refitted

from pcaviewer.engine.checks.advice import advise

VALUES = np.exp(factors(40, 6) / 3)
GAPPY = np.where(np.random.default_rng(0).random(VALUES.shape) < 0.04, np.nan, VALUES)
EDITS = {
    "scale": ["standard", "none", "pareto"],
    "convention": ["r", "sklearn", "factominer"],
    "missing": ["auto", "drop", "mean", "iterative"],
    "components": ["auto", "real", 1, 3],
    "robust": [True, False],
    "transforms": [(), ("log10",), ("log10", "snv"), ("log1p", "msc"), ("clr",), ("log10", "savgol:3:1:0")],
    "excluded": [(), (0,), (5, 6)],
    "flips": [(), (1,)],
    "roles": [{}, {"V2": "unused"}],
}
edits = st.sampled_from([{name: value} for name, values in EDITS.items() for value in values])


@settings(max_examples=80)
@given(st.sampled_from([VALUES, GAPPY]), st.lists(edits, min_size=1, max_size=5))
def test_after_any_edits_the_result_is_that_of_a_fresh_fit(values, sequence):
    analysis, recipe = analysis_of(values), {}
    for edit in sequence:
        recipe |= edit
        analysis, fresh = refitted(analysis, **recipe), analysis_of(values, **recipe)
        np.testing.assert_array_equal(analysis.model.principal.eigenvalues, fresh.model.principal.eigenvalues)
        np.testing.assert_allclose(analysis.fitted.scores(), fresh.fitted.scores(), atol=1e-12)
        assert analysis.limits == fresh.limits
        assert [notice.message for notice in analysis.notices] == [notice.message for notice in fresh.notices]


def test_advice_holds_only_for_the_data_that_it_was_made_for():
    first = analysis_of(VALUES)
    advice = advise(first, None)
    assert advice.holds_for(refitted(first, flips=(0,)), None)
    for change in ({"excluded": (0,)}, {"transforms": ("log10",)}, {"roles": {"V2": "unused"}}):
        assert not advice.holds_for(refitted(first, **change), None)
    assert not advice.holds_for(analysis_of(VALUES[::-1]), None)


@pytest.mark.parametrize("change", [{"excluded": [3]}, {"transforms": ["add:1"]}, {"where": ("site=north",)}])
def test_advice_does_not_outlive_its_data(change):
    first = analysis_of(lab_frame(), components=2)
    advice, second = advise(first, None), refitted(first, components=2, **change)
    second.preparation.real_count("standard")
    assert advice.holds_for(refitted(first, components=2, flips=(0,)), None) and not advice.holds_for(second, None)
