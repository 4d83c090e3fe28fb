"""Features drawn as named points among the rows: categories, or the columns of a cross table."""

from collections.abc import Sequence

import numpy as np

from pcaviewer.base.abridge import short_names
from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.records import replace
from pcaviewer.figures.parts.cloud import Cloud
from pcaviewer.figures.parts.palette import group_colour
from pcaviewer.figures.parts.panels import number
from pcaviewer.figures.parts.plane import plane_figure
from pcaviewer.figures.scene import Scene, padded_columns
from pcaviewer.figures.spec import Colouring, Entry, Figure, Mark, Points, TextLabels

MOST_POINTS = 60
_SHAPES = (1, 3, 2)
_COLOURS, _MOST_ENTRIES = 8, 24


def has_points(scene: Scene) -> bool:
    model = scene.analysis.model
    return len(model.method.points(model.features, scene.ordination).features) > 0


def ranked_points(scene: Scene, axes: Sequence[int], divisors: Floats | float = 1.0) -> tuple[Ints, Floats]:
    """The features that are points, and their places on these axes. Those with the most inertia there come first."""
    model = scene.analysis.model
    points = model.method.points(model.features, scene.ordination)
    places = np.column_stack(padded_columns(points.places, axes)) / divisors
    order = np.argsort(-scene.ordination.mean[points.features] * (places**2).sum(axis=1), kind="stable")
    return points.features[order], places[order]


def map_figure(
    scene: Scene,
    rows: Cloud,
    features: Ints,
    places: Floats,
    names: Sequence[str],
    sets: Sequence[str],
    notes: Sequence[str],
    divisors: Floats | None = None,
    arrows: Sequence[Mark] = (),
    rows_recede: bool = True,
) -> Figure:
    """Each of the features has a place, a name, and the set that colours it. The first are the first to be labelled."""
    x, y = np.ascontiguousarray(places.T)
    titles = list(dict.fromkeys(sets[i] for i in np.argsort(features)))
    # The colours go on from those of the rows.
    taken = sum(entry.category is not None for entry in rows.legend.entries) or int(not rows_recede)
    colours = [group_colour(taken + at) for at in range(len(titles))]
    shapes = [_SHAPES[(taken + at) // _COLOURS % len(_SHAPES)] for at in range(len(titles))]
    colouring = Colouring(np.array([titles.index(title) for title in sets]), colours, shapes)
    first, second = map(scene.ordination.name, scene.components())
    points = Points(
        x,
        y,
        colouring,
        tip=lambda i: f"{scene.analysis.variable_titles[features[i]]}\n{first} {number(x[i])}, {second} {number(y[i])}",
        size=11,
    )
    labels = TextLabels(
        x,
        y,
        names.__getitem__,
        lambda i: f"variable {scene.analysis.model.variables[features[i]]}",
        np.arange(len(x)),
        colouring,
        most=MOST_POINTS,
        clearance=3,
        size=12,
        variables=scene.analysis.variable_columns[features],
    )
    entries = [Entry(title, colours[at], shapes[at]) for at, title in enumerate(short_names(titles, 40))]
    figure = plane_figure(
        scene, rows, np.ones(2) if divisors is None else divisors, [*arrows, points, labels], list(notes)
    )
    # The rows recede, so that the features stand out.
    marks = [
        _receded(mark, bool(rows.legend.title)) if rows_recede and mark is rows.fitted else mark
        for mark in figure.panels[0].marks
    ]
    marks.sort(key=lambda mark: mark is points)
    return replace(
        figure, panels=[replace(figure.panels[0], marks=marks)], legend=figure.legend.plus(*entries[:_MOST_ENTRIES])
    )


def _receded(rows: Points, are_coloured: bool) -> Points:
    grey = replace(rows.colouring, colours=["muted"] * len(rows.colouring.colours))
    return replace(
        rows, colouring=rows.colouring if are_coloured else grey, opacity=0.45 * rows.opacity, size=0.8 * rows.size
    )
