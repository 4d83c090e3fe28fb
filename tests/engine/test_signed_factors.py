"""The factors behind PERMANOVA's points give their matrix back."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pcaviewer.engine.numerics.signed_factors import signed_factors


@given(st.integers(0, 10**6), st.integers(1, 90), st.integers(1, 90), st.booleans())
def test_the_factors_give_the_matrix_back(seed, n, rank, is_hollow):
    random = np.random.default_rng(seed)
    points = random.standard_normal((n, rank))
    matrix = points * random.choice([-1, 1], rank) @ points.T
    if is_hollow:
        np.fill_diagonal(matrix, 0)
    factors, signs = signed_factors(matrix.copy())
    np.testing.assert_allclose(factors * signs @ factors.T, matrix, atol=1e-10)
