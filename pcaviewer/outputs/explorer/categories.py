"""The categories that the page draws among the rows."""

import numpy as np

from pcaviewer.engine.fit.category_places import category_centres
from pcaviewer.figures.explorer_options import Explorer
from pcaviewer.figures.parts.feature_points import MOST_POINTS
from pcaviewer.figures.parts.palette import group_colour
from pcaviewer.figures.scene import Scene, padded_columns

_FEWEST_ROWS = 5
"""A rarer category would point at its rows, and so give away values that the page is not to hold."""


def category_points(scene: Scene, axes: list[int]) -> list[dict[str, object]]:
    """The strongest first, each with its place on these axes."""
    analysis, features = scene.analysis, scene.analysis.model.features
    if not analysis.has_categories:
        return []
    at, places = (
        features.categories,
        np.column_stack(padded_columns(category_centres(analysis, scene.ordination), axes)),
    )
    shares, columns = scene.ordination.mean[at], features.variables[at] - features.variables[at[0]]
    allowed = (np.round(shares * analysis.model.n_rows) >= _FEWEST_ROWS) | scene[Explorer].explorer_values
    order = np.argsort(-shares * (places**2).sum(axis=1), kind="stable")
    return [
        {"text": analysis.variable_titles[at[i]], "colour": group_colour(int(columns[i])), "place": places[i].tolist()}
        for i in order[allowed[order]][:MOST_POINTS]
    ]
