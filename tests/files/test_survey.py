"""The reader's pass over the numbers serves the fit too, and must never outlast a change to them."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support import WINE, analysis_of, table_of

from pcaviewer.engine.data import survey
from pcaviewer.engine.data.dataset import Dataset

CELLS = ["", "-99", "inf", "-inf", "n.d.", "BDL", "<2", "5000 g", "100"]


@settings(max_examples=150)
@given(
    st.dictionaries(st.tuples(st.integers(1, 11), st.integers(0, 2)), st.sampled_from(CELLS), max_size=3),
    st.sampled_from([(), ("-99",)]),
    st.sampled_from(["missing", "half"]),
    st.lists(st.integers(1, 3), min_size=1, unique=True),
)
def test_extremes_and_gaps_are_those_of_the_finished_table(odd, codes, below_limit, columns):
    lines = [",".join([f"s{i}", *(odd.get((i, j), f"{i * (j + 3) % 7 + 1.5}") for j in range(3))]) for i in range(12)]
    table = table_of("\n".join(["name,a,b,c", *lines]), missing_codes=codes, below_limit=below_limit)
    found = Dataset.of(table, table.every_row, np.array(columns)).survey()
    values = np.column_stack([table.numbers(j) for j in columns])
    np.testing.assert_array_equal([found.low, found.high], [np.nanmin(values, axis=0), np.nanmax(values, axis=0)])
    np.testing.assert_array_equal(found.column_gaps, np.isnan(values).sum(axis=0))
    np.testing.assert_array_equal(found.row_gaps, np.isnan(values).sum(axis=1))


def test_a_clean_file_is_surveyed_once_and_the_survey_goes_with_it(monkeypatch):
    shapes, of, before = [], survey.Survey.of, set(survey._KEPT)
    monkeypatch.setattr(survey.Survey, "of", lambda matrix, tell: shapes.append(matrix.shape) or of(matrix, tell))
    analysis = analysis_of(WINE)
    assert shapes == [(178, 13)] and set(survey._KEPT) - before
    del analysis
    assert not set(survey._KEPT) - before
