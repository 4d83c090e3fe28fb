"""The features that the page draws among the rows: categories, or the columns of a cross table."""

import numpy as np

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import shorten, tr
from pcaviewer.base.options import captions
from pcaviewer.figures.explorer_options import Explorer
from pcaviewer.figures.parts.cross_table_map import MapScaling
from pcaviewer.figures.parts.feature_points import MOST_POINTS, has_points, ranked_points
from pcaviewer.figures.parts.palette import group_colour
from pcaviewer.figures.scene import Scene
from pcaviewer.outputs.folders import without_folder

_FEWEST_ROWS = 5
"""A rarer category would point at its rows, and so give away values that the page is not to hold."""


def feature_points(scene: Scene, axes: list[int]) -> dict[str, object]:
    """The strongest first, each with its place on these axes."""
    if not has_points(scene):
        return {"featurePoints": [], "pointNotes": []}
    analysis, (features, places) = scene.analysis, ranked_points(scene, axes)
    notes = []
    if analysis.has_categories:
        is_common = np.round(scene.ordination.mean[features] * analysis.model.n_rows) >= _FEWEST_ROWS
        allowed = is_common | scene[Explorer].explorer_values
        features, places = features[allowed], places[allowed]
    else:
        cut = tr("The {count} strongest of {p} variables are drawn.", count=MOST_POINTS, p=f"{len(features):,}")
        notes = [*captions(MapScaling()), *[cut] * (len(features) > MOST_POINTS)]
    points = [
        {"text": shorten(without_folder(analysis.variable_titles[j]), 200), "colour": colour, "place": place}
        for j, colour, place in zip(features[:MOST_POINTS], _colours(scene, features), places.tolist(), strict=False)
    ]
    return {"featurePoints": points, "pointNotes": notes}


def _colours(scene: Scene, shown: Ints) -> list[str]:
    """Categories take their column's."""
    features = scene.analysis.model.features
    if not len(at := features.categories):
        return ["ink"] * len(shown)
    return [group_colour(int(column)) for column in features.variables[shown] - features.variables[at[0]]]
