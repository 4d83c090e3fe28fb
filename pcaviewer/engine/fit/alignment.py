"""Keeping axes pointing the way they did, from one fit to the next."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask, correlation, sample_positions
from pcaviewer.base.records import replace
from pcaviewer.engine.data.matching import Match
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.numerics.congruence import best_pairs, congruences

ALIGNED_COMPONENTS = 10


class Directions(Struct, frozen=True, eq=False):
    """Which way the leading axes of a fit point, without its data."""

    variables: Sequence[str]
    loadings: Floats

    @staticmethod
    def of(analysis: Analysis) -> "Directions":
        model = analysis.model
        return Directions(model.variables, model.principal.standardised_loadings[:, : _count(analysis)].copy())


def _count(analysis: Analysis) -> int:
    return min(analysis.model.n_axes, max(ALIGNED_COMPONENTS, analysis.model.k))


def principal_like(analysis: Analysis, to: Analysis) -> Analysis:
    """Scores stay comparable when the variables or their scaling change. Without scores, the loadings are compared."""
    if all(side.model.principal.has("scores") for side in (analysis, to)):
        probe = _probe(to)
        same_table = analysis.source is to.source
        same = probe if same_table else Match.of(to.source, analysis.source, to.recipe.key).new_row[probe]
        return _by_scores(analysis, same, to, probe)
    if all(side.model.principal.has("loadings") for side in (analysis, to)):
        return pointing(analysis, Directions.of(to))
    return analysis


def sample_like(analysis: Analysis, rows: Ints, to: Analysis) -> Analysis:
    """For the analysis of a sample, whose rows are these of the earlier fit's table."""
    probe = _probe(analysis)
    return _by_scores(analysis, probe, to, rows[probe])


def pointing(analysis: Analysis, to: Directions, axes: Iterable[int] | None = None) -> Analysis:
    if not analysis.model.principal.has("loadings") or not (shared := _shared(analysis, to.variables)):
        return analysis
    new, old = Directions.of(analysis).loadings[list(shared)], to.loadings[list(shared.values())]
    count = min(new.shape[1], old.shape[1])
    compared = range(count) if axes is None else (j for j in axes if j < count)
    return _flipped(analysis, {j for j in compared if new[:, j] @ old[:, j] < 0})


def _flipped(analysis: Analysis, opposed: set[int]) -> Analysis:
    if not opposed:
        return analysis
    recipe = replace(analysis.recipe, flips=tuple(sorted(opposed ^ set(analysis.recipe.flips))))
    return replace(analysis, recipe=recipe, model=analysis.model.flipped(opposed))


def _shared(analysis: Analysis, variables: Sequence[str]) -> dict[int, int]:
    """For each variable that both have, its position in the earlier fit."""
    earlier = {name: j for j, name in enumerate(variables)}
    return {j: earlier[name] for j, name in enumerate(analysis.model.variables) if name in earlier}


def _probe(analysis: Analysis) -> Ints:
    rows = analysis.preparation.rows
    return rows[sample_positions(len(rows), max(50, min(2000, 1_000_000 // len(analysis.model.variables))))]


def _by_scores(analysis: Analysis, rows: Ints, to: Analysis, same_rows: Ints) -> Analysis:
    (here, is_here), (there, is_there) = _positions(analysis, rows), _positions(to, same_rows)
    if (shared := is_here & is_there).sum() < 2:
        return analysis
    axes = range(min(_count(analysis), to.model.n_axes))
    new, old = (
        analysis.fitted.of_positions(here[shared]).scores(axes),
        to.fitted.of_positions(there[shared]).scores(axes),
    )
    return _flipped(analysis, {j for j in axes if correlation(new[j], old[j]) < -1e-6})


def _positions(analysis: Analysis, rows: Ints) -> tuple[Ints, Mask]:
    """Among the fitted rows, and whether each is one of them."""
    fitted = analysis.preparation.rows
    found = np.minimum(np.searchsorted(fitted, rows.astype(fitted.dtype)), len(fitted) - 1)
    return found, fitted[found] == rows


def rotated_like(analysis: Analysis, to: Analysis) -> Analysis:
    """Rotated axes change places, so each is paired with an earlier one by its loadings. A new axis has no flip."""
    if not analysis.ordination.n_rotated or not to.ordination.n_rotated:
        return analysis
    if not (shared := _shared(analysis, to.model.variables)):
        return analysis
    alike = congruences(_pattern(analysis)[list(shared)], _pattern(to)[list(shared.values())])
    before = analysis.recipe.rotated_flips
    flips = tuple(sorted(new for new, old in best_pairs(alike).items() if (alike[new, old] < 0) != (new in before)))
    return analysis if flips == before else replace(analysis, recipe=replace(analysis.recipe, rotated_flips=flips))


def _pattern(analysis: Analysis) -> Floats:
    """Standardised, so that a change of scaling leaves it comparable."""
    return analysis.ordination.standardised_loadings[:, : analysis.ordination.n_rotated]
