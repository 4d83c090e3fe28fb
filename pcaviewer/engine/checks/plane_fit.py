"""How well a plane of two axes accounts for each column that was not analysed, as vegan's `envfit`."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import no_progress
from pcaviewer.engine.checks.associations import Tests, axes_to_test, eta_squared, planned_tests
from pcaviewer.engine.checks.comparison import Comparison
from pcaviewer.engine.checks.permutation import LEAST_P, Statistic, adjusted_p, evidence
from pcaviewer.engine.checks.statistics import LeastSquares
from pcaviewer.engine.checks.tested import cells_of, other_columns, tests_key
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.proposal import raw_kind

_SINGULAR = 1e-10


class ColumnFit(Struct, frozen=True, eq=False):
    column: int
    r2: float
    """For groups, the share of the plane's variance that lies between them."""
    slopes: Floats | None
    """The unit vector along which numbers grow fastest. Groups have none."""


def plane_fits(analysis: Analysis, axes: Sequence[int]) -> list[ColumnFit]:
    """Each column is fitted on the rows where it has a value."""
    scores = np.column_stack(analysis.fitted.scores(axes, analysis.ordination))
    weights, found = analysis.weights_of(analysis.model.rows), list[ColumnFit | None]()
    for j in other_columns(analysis):
        no_progress(0)
        if analysis.is_made_from_data(j):
            continue
        if isinstance(cells := cells_of(analysis, j), Labels):
            found.append(_of_groups(j, cells, scores, weights))
        elif analysis.roles.of_column[j] != "label":
            found.append(_of_numbers(j, cells, scores, weights))
    return list(filter(None, found))


def _centred(values: Floats, weights: Floats) -> Floats:
    return np.asarray((values - np.average(values, axis=0, weights=weights)) * np.sqrt(weights)[:, None])


def _of_numbers(column: int, numbers: Floats, scores: Floats, weights: Floats) -> ColumnFit | None:
    known = np.isfinite(numbers)
    # A plane passes through any three points.
    if known.sum() < scores.shape[1] + 2 or not np.ptp(numbers[known]):
        return None
    plane = _centred(scores[known], weights[known])
    values = _centred(numbers[known, None] / np.abs(numbers[known]).max(), weights[known])[:, 0]
    slopes = np.linalg.lstsq(plane, values)[0]
    r2 = float(((plane @ slopes) ** 2).sum() / (values @ values))
    return ColumnFit(column, r2, slopes / (np.linalg.norm(slopes) or 1.0))


def _of_groups(column: int, labels: Labels, scores: Floats, weights: Floats) -> ColumnFit | None:
    if (shares := eta_squared(labels, list(scores.T), weights)) is None:
        return None
    known = (labels.levels != "")[labels.codes]
    squares = (_centred(scores[known], weights[known]) ** 2).sum(axis=0)
    return ColumnFit(column, float(squares @ shares[0] / (squares.sum() or 1.0)), None)


def _whitened(values: Floats) -> Floats:
    """Uncorrelated and equally spread, so that what a column explains of them adds up to its r²."""
    vectors, lengths, _ = np.linalg.svd(values, full_matrices=False)
    return np.asarray(vectors * (lengths > _SINGULAR * lengths[..., :1])[..., None, :])


def _statistic(comparison: Comparison) -> Statistic:
    test = LeastSquares(comparison)

    def of_numbers(values: Floats, orders: Ints) -> Floats:
        return test.pooled(_whitened(values), orders)

    return test.pooled if comparison.is_of_groups else of_numbers


def plane_tests(analysis: Analysis, axes: Sequence[int]) -> Tests:
    """One p for each column, adjusted for all the columns together."""
    if raw_kind(analysis):
        return Tests({}, analysis.model.n_rows)

    def test() -> Tests:
        positions, planned, obstacles = planned_tests(analysis)
        if not planned:
            return Tests({}, len(positions), {}, obstacles)
        scores, stand_ins, series = axes_to_test(analysis, positions, max(axes) + 1)
        chosen = stand_ins[list(axes)]
        tests = {j: (each, _statistic(each)) for j, each in planned.items()}
        found = evidence(scores[:, chosen], tests, series=(stack[..., chosen] for stack in series))
        return Tests(adjusted_p(found), len(positions), planned, obstacles, dict.fromkeys(planned, LEAST_P))

    name = plane_tests, analysis.fit_key, analysis.recipe.rotate, tests_key(analysis), frozenset(axes)
    return analysis.preparation.data.once(name, test)
