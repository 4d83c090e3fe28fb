"""What a view, a table or a check may need. Each declares its needs, and is offered where they are met."""

from collections.abc import Callable, Iterable
from typing import Literal

from pcaviewer.engine.data.places import has_places
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.ordination.ordination import Capability

Trait = Literal[
    "samples",
    "pixels",
    "images",
    "places",
    "spectrum",
    "two variables",
    "plain variables",
    "numbers",
    "categories",
    "rotation",
    "steps",
]
Need = Capability | Trait

_TESTS: dict[Need, Callable[[Analysis], object]] = {
    "scores": lambda analysis: analysis.model.principal.has("scores"),
    "correlations": lambda analysis: analysis.model.principal.has("correlations"),
    "loadings": lambda analysis: analysis.model.principal.has("loadings"),
    "projection": lambda analysis: analysis.model.principal.has("projection"),
    "reconstruction": lambda analysis: analysis.model.principal.has("reconstruction"),
    "samples": lambda analysis: analysis.table.rows_are_samples,
    "pixels": lambda analysis: analysis.table.grid is not None,
    "images": lambda analysis: analysis.table.image_shape is not None,
    "places": lambda analysis: has_places(analysis.table),
    "spectrum": lambda analysis: analysis.wavelengths is not None,
    "two variables": lambda analysis: len(analysis.model.variables) > 1,
    # The method took the prepared variables as they are, so each has a unit, a spread and correlations.
    "plain variables": lambda analysis: analysis.model.features.encode is None,
    "numbers": lambda analysis: not analysis.has_frequencies,
    "categories": lambda analysis: analysis.has_categories,
    "rotation": lambda analysis: analysis.recipe.rotate != "none",
    "steps": lambda analysis: analysis.recipe.active_steps,
}

REFITTING: tuple[Need, ...] = ("loadings", "projection", "plain variables")
"""The needs of the slow checks, which refit the variables under each scaling."""


def meets(analysis: Analysis, needs: Iterable[Need]) -> bool:
    return all(_TESTS[need](analysis) for need in needs)
