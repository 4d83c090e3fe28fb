"""Keeping axes pointing the way they did, from one fit to the next."""

import numpy as np

from pcaviewer.base.arrays import Floats, correlation, sample_positions
from pcaviewer.base.records import replace
from pcaviewer.engine.data.matching import Match
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.numerics.congruence import best_pairs, congruences

ALIGNED_COMPONENTS = 10


def principal_like(analysis: Analysis, to: Analysis) -> Analysis:
    """Scores stay comparable when the variables or their scaling change. Without scores, the loadings are compared."""
    count = min(analysis.model.n_axes, to.model.n_axes, max(ALIGNED_COMPONENTS, analysis.model.k))
    if all(side.model.principal.has("scores") for side in (analysis, to)):
        opposed = _opposed_scores(analysis, to, count)
    elif all(side.model.principal.has("loadings") for side in (analysis, to)) and (shared := _shared(analysis, to)):
        new, old = (side.model.principal.standardised_loadings[:, :count] for side in (analysis, to))
        opposed = set(np.flatnonzero((new[list(shared)] * old[list(shared.values())]).sum(axis=0) < 0).tolist())
    else:
        return analysis
    if not opposed:
        return analysis
    recipe = replace(analysis.recipe, flips=tuple(sorted(opposed ^ set(analysis.recipe.flips))))
    return replace(analysis, recipe=recipe, model=analysis.model.flipped(opposed))


def _shared(analysis: Analysis, to: Analysis) -> dict[int, int]:
    """For each variable that both have, its position in the earlier fit."""
    earlier = {name: j for j, name in enumerate(to.model.variables)}
    return {j: earlier[name] for j, name in enumerate(analysis.model.variables) if name in earlier}


def _opposed_scores(analysis: Analysis, to: Analysis, count: int) -> set[int]:
    rows = to.preparation.rows
    probe = rows[sample_positions(len(rows), max(50, min(2000, 1_000_000 // len(to.model.variables))))]
    same = probe if analysis.source is to.source else Match.of(to.source, analysis.source, to.recipe.key).new_row[probe]
    found = np.minimum(np.searchsorted(analysis.preparation.rows, same), len(analysis.preparation.rows) - 1)
    shared = analysis.preparation.rows[found] == same
    if shared.sum() < 2:
        return set()
    new = analysis.fitted.of_positions(found[shared]).scores(range(count))
    old = to.fitted.of_positions(np.searchsorted(rows, probe[shared])).scores(range(count))
    return {j for j in range(count) if correlation(new[j], old[j]) < -1e-6}


def rotated_like(analysis: Analysis, to: Analysis) -> Analysis:
    """Rotated axes change places, so each is paired with an earlier one by its loadings. A new axis has no flip."""
    if not analysis.ordination.n_rotated or not to.ordination.n_rotated:
        return analysis
    if not (shared := _shared(analysis, to)):
        return analysis
    alike = congruences(_pattern(analysis)[list(shared)], _pattern(to)[list(shared.values())])
    before = analysis.recipe.rotated_flips
    flips = tuple(sorted(new for new, old in best_pairs(alike).items() if (alike[new, old] < 0) != (new in before)))
    return analysis if flips == before else replace(analysis, recipe=replace(analysis.recipe, rotated_flips=flips))


def _pattern(analysis: Analysis) -> Floats:
    """Standardised, so that a change of scaling leaves it comparable."""
    return analysis.ordination.standardised_loadings[:, : analysis.ordination.n_rotated]
