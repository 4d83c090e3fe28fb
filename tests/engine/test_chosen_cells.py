"""A `Matrix` picks its cells in several ways, by how the array lies and how many rows are left out."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pcaviewer.engine.data.matrix import Matrix


@given(st.integers(0, 10**6), st.sampled_from("CF"), st.sampled_from([0.1, 0.9]), st.booleans())
def test_a_matrix_gives_the_cells_of_its_rows_and_columns(seed, order, share, all_columns):
    random = np.random.default_rng(seed)
    base = np.asarray(random.integers(256, size=(60, 9)), np.uint8, order)
    rows, columns = random.permutation(np.flatnonzero(random.random(60) < share)), random.permutation(9)[:7]
    chosen = Matrix(base, rows, None if all_columns else columns)
    expected = base[rows] if all_columns else base[rows][:, columns]
    np.testing.assert_array_equal(chosen.take(), expected.astype(float), strict=True)
    np.testing.assert_array_equal(np.hstack([strip for _, strip in chosen.strips(4)]), expected, strict=True)
