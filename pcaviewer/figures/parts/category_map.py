"""Categories among the rows, and how closely each variable goes with the axes."""

import numpy as np

from pcaviewer.base.language import tr
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.category_places import variable_strengths
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import plain
from pcaviewer.figures.parts.feature_points import MOST_POINTS, map_figure, ranked_points
from pcaviewer.figures.parts.other_columns import arrows_among
from pcaviewer.figures.parts.panels import number, spanning, two_places
from pcaviewer.figures.parts.plane import plane_cloud
from pcaviewer.figures.parts.variables import variable_arrows
from pcaviewer.figures.scene import Scene, padded_columns
from pcaviewer.figures.spec import Figure, Mark, Panel, Points, TextLabels

_MOST_ARROWS, _MOST_VARIABLES, _MOST_NAMED_ROWS = 12, 30, 30


def category_map(scene: Scene) -> Figure:
    analysis, ordination, components = scene.analysis, scene.ordination, scene.components()
    chosen = scene[PointLabels]
    if chosen.label_count is None and not chosen.label_rows and analysis.model.n_rows > _MOST_NAMED_ROWS:
        # The names of a few respondents would only crowd out those of the categories.
        scene = replace(scene, settings=scene.settings.put(replace(chosen, label_count=0)))
    categories, rows = analysis.model.features.categories, plane_cloud(scene, np.ones(2))
    features, places = ranked_points(scene, components)
    features, places = features[:MOST_POINTS], places[:MOST_POINTS]
    notes = [tr("Each category lies at the mean of its rows.")]
    if len(features) < len(categories):
        notes.append(
            tr("The {shown} strongest of {total} categories are shown.", shown=len(features), total=len(categories))
        )
    stretch = float(f"{2 * np.sqrt(ordination.score_variances[0]):.2g}")
    arrows: list[Mark] = []
    if p := int(categories[0]):
        across, up = padded_columns(ordination.correlations[:p], components)
        arrows = variable_arrows(scene, across, up, _MOST_ARROWS, stretch)
        if p > _MOST_ARROWS:
            notes.append(tr("The {shown} strongest of {total} variables are shown.", shown=_MOST_ARROWS, total=p))
    if arrows:
        notes.append(tr("Arrows: correlations of the numbers with the axes × {factor}.", factor=number(stretch)))
    # A bare “yes” would not say which question it answers.
    levels = [analysis.level_title(j) for j in features]
    names = [
        level if levels.count(level) == 1 and level[:1].isalpha() else analysis.variable_titles[j]
        for level, j in zip(levels, features, strict=True)
    ]
    columns = analysis.table.titles(analysis.variable_columns[features])
    others = arrows_among(scene, rows, np.ones(2))
    arrows += others.marks
    return others.told_in(map_figure(scene, rows, features, places, names, columns, notes, arrows=arrows))


def strengths_panel(scene: Scene) -> Panel:
    analysis, components = scene.analysis, scene.components()
    x, y = padded_columns(variable_strengths(analysis, scene.ordination), components)
    shown = np.argsort(-(x + y), kind="stable")[:_MOST_VARIABLES]
    x, y, columns = x[shown], y[shown], analysis.preparation.variables[shown]
    names, ink = analysis.table.titles(columns), plain(len(shown), "ink")
    marks: list[Mark] = [
        Points(x, y, ink, tip=lambda i: f"{names[i]}\n{two_places(x[i])}, {two_places(y[i])}", size=6),
        TextLabels(
            x,
            y,
            names.__getitem__,
            lambda i: f"column {analysis.table.columns[columns[i]].name}",
            np.arange(len(shown)),
            ink,
            variables=columns,
        ),
    ]
    across, up = (spanning([0, 1], title=scene.axis_title(j), component=j, margin=0.04) for j in components)
    return Panel(across, up, marks, tr("Link to each axis (η² or r²)"), equal=True)
