"""One axis's scores by group, with the variables in which the groups differ. Without groups, a ranking of the rows."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.checks.contrast import differences
from pcaviewer.engine.checks.whole_table import group_tests
from pcaviewer.engine.data.table import Labels
from pcaviewer.figures.parts.cloud import sample_points
from pcaviewer.figures.parts.colouring import (
    Categories,
    Colours,
    categories,
    colour_factor,
    colour_rows,
    is_categorical,
    plain,
    title_of,
)
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.panels import (
    at,
    bar_panel,
    heat_map,
    message_panel,
    number,
    spanning,
    two_places,
)
from pcaviewer.figures.scene import OneAxis, Scene
from pcaviewer.figures.spec import Axis, Figure, Line, Mark, Panel, Points, Segments, Texts
from pcaviewer.figures.view import View
from pcaviewer.results.significance import notes_on_tests, p_text, pair_sentences, whole_table_text

_MOST_RANKED, _MOST_DIFFERENCES, _HALF_BOX, _DIAMOND = 50, 16, 0.32, 3


def differences_panel(scene: Scene, groups: Categories) -> tuple[Panel, list[str]]:
    analysis = scene.analysis
    values = differences(
        analysis, Labels(groups.places[groups.labels.codes], np.array([*groups.names, ""], dtype=object))
    )[:, :-1]
    present = np.flatnonzero(~np.isnan(values[0]))
    if not len(present):
        return message_panel(tr("There is only one group.")), []
    values, title = values[:, present], tr("What sets each group apart")
    # Each group's own strongest variable first, so that a small group is described too.
    size = np.abs(values).max(axis=1)
    size[np.abs(values).argmax(axis=0)] += size.max()
    shown = scene.strongest(size, max(_MOST_DIFFERENCES, len(present)))
    shown = (
        shown[np.lexsort((-values[shown].max(axis=1), values[shown].argmax(axis=1)))]
        if len(present) > 2
        else shown[np.argsort(-values[shown, -1])]
    )
    names, variables = [scene.variable_labels[j] for j in shown], analysis.variable_columns[shown]
    notes = [
        tr("Differences: a group’s mean less that of the other rows, in standard deviations as analysed."),
        *scene.strongest_note(len(shown)),
    ]
    if len(present) > 2:
        texts = [f"{value:.1f}".replace("-0.0", "0.0").replace("-", "−") for value in values[shown].ravel().tolist()]
        return heat_map(
            values[shown],
            names,
            [groups.text(code) for code in present.tolist()],
            title,
            float(np.abs(values).max()) or 1.0,
            variables,
            texts,
            beside_groups=True,
        ), notes
    title = tr(
        "What sets {name} apart",
        name=groups.text(int(present[-1]))
        if not groups.names[present[-1]].isdigit()
        else f"{groups.title} {groups.names[present[-1]]}",
    )
    return bar_panel(
        names,
        values[shown, -1],
        tr("Difference (standard deviations)"),
        title,
        variables,
        list(map(two_places, values[shown, -1])),
    ), notes


def _box(place: int, scores: Floats) -> list[Mark]:
    """Whiskers reach the furthest score within 1.5 interquartile ranges of the box."""
    first, median, third = np.percentile(scores, [25, 50, 75])
    near = scores[(scores >= first - 1.5 * (third - first)) & (scores <= third + 1.5 * (third - first))]
    left, right, middle = place - _HALF_BOX, place + _HALF_BOX, np.full(2, float(place))
    return [
        Line(np.array([left, right, right, left, left]), np.array([first, first, third, third, first]), "ink", 1.0),
        Line(np.array([left, right]), np.full(2, median), "ink", 2.0),
        Segments(
            middle, np.array([first, third]), middle, np.array([min(near.min(), first), max(near.max(), third)]), "ink"
        ),
    ]


def _tests(scene: Scene, column: int | None) -> tuple[str, str, list[str]]:
    """The p of the axis, the test of the whole table, and notes."""
    if column is None or scene.analysis.is_made_from_data(column):
        return "", "", [tr("These groups were made here, so they get no p-value.")]
    if scene.advice is None:
        return " ", "", []
    tests, axis, notes = association_tests(scene.shown), scene.one_axis, notes_on_tests(scene.shown, column)
    of_axis = tr("adjusted {p}", p=p_text(tests.of(column, axis))) if tests.covers(column, axis) else tr("not tested")
    if (whole := group_tests(scene.shown).of_column.get(column)) is None:
        return of_axis, "", notes
    finding = whole_table_text(scene.analysis.table.columns[column].title, whole)
    return of_axis, finding, [*pair_sentences(whole), *notes]


def _ranking(scene: Scene, scores: Floats) -> Figure:
    order = np.argsort(-scores, kind="stable")
    shown = (
        order
        if len(order) <= _MOST_RANKED
        else np.concatenate([order[: _MOST_RANKED // 2], order[-_MOST_RANKED // 2 :]])
    )
    rows, panels = scene.rows[shown], []
    x = spanning(scores, [0.0], title=scene.axis_title(scene.one_axis), component=scene.one_axis)
    colouring, legend = colour_rows(scene, rows)
    halves = np.array_split(np.arange(len(rows)), 1 + (len(rows) > _MOST_RANKED // 2))
    ranks = np.arange(1, len(rows) + 1) + (np.arange(len(rows)) >= _MOST_RANKED // 2) * (len(order) - len(rows))
    for index, part in enumerate(halves):
        part_scores, y = scores[shown[part]], -np.arange(len(part), dtype=float)
        ticks = tuple(
            (-float(i), f"{ranks[place]}. {shorten(scene.row_label(int(rows[place])), 50)}")
            for i, place in enumerate(part)
        )
        marks: list[Mark] = [
            Segments(0 * y, y, part_scores, y, "faint", 1.4),
            sample_points(scene, part_scores, y, rows[part], colouring.take(part)),
        ]
        panel = Panel(
            x, Axis(0.4 - len(halves[0]), 0.6, ticks=ticks, values=tuple(map(number, part_scores))), marks, zoom=False
        )
        panels.append(at(panel, index / len(halves), 0, (index + 1) / len(halves), 1))
    notes = [
        tr("The {count} highest and lowest of {n} rows are shown.", count=_MOST_RANKED // 2, n=f"{len(order):,}")
    ] * (len(shown) < len(order))
    return Figure(panels, legend, notes, legend_position="top")


def groups_figure(scene: Scene) -> Figure:
    axis, factor = scene.one_axis, colour_factor(scene)
    scores = scene.shuffled(scene.scores(scene.drawn, [axis])[0])
    if (
        factor is None
        or not is_categorical(scene, factor)
        or (factor.column == scene.analysis.roles.label and not factor.part)
    ):
        return judged(_ranking(scene, scores), scene, [axis])
    groups, (colouring, legend) = categories(scene, factor), colour_rows(scene, scene.rows)
    present, places = np.unique(colouring.codes, return_inverse=True)
    members = [scores[places == place] for place in range(len(present))]
    x, means = np.arange(len(present), dtype=float), np.array([member_scores.mean() for member_scores in members])
    points = sample_points(
        scene, places + np.random.default_rng(0).uniform(-0.24, 0.24, len(scores)), scores, scene.rows, colouring
    )
    tips = [
        f"{groups.text(code)}\nn = {len(member_scores):,}\n{tr('mean')} {number(member_scores.mean())}"
        for code, member_scores in zip(present.tolist(), members, strict=True)
    ]
    marks: list[Mark] = [
        replace(points, size=min(points.size, 6.0), opacity=0.75 * points.opacity),
        *(mark for place, member_scores in enumerate(members) for mark in _box(place, member_scores)),
        Points(x, means, plain(len(x), "ink", _DIAMOND), tip=tips.__getitem__, size=10),
        Texts(
            x,
            np.full(len(x), scores.max() + 0.1 * np.ptp(scores)),
            [two_places(mean) for mean in means],
            ["ink"] * len(x),
            room=(1.0, None),
        ),
    ]
    tested, lead, notes = _tests(scene, None if factor.part else factor.column)
    ticks = tuple(
        (float(place), f"{groups.text(code)} ({len(members[place]):,})") for place, code in enumerate(present.tolist())
    )
    y = spanning(
        scores, [scores.max() + 0.1 * np.ptp(scores)], title=scene.axis_title(axis), component=axis, margin=0.05
    )
    panel = Panel(Axis(-0.6, len(x) - 0.4, ticks=ticks), y, marks, title_of(scene, factor), tested, zoom=False)
    apart, more = differences_panel(scene, groups)
    notes = [tr("Boxes: median and quartiles. Diamonds, and the figures above them: means."), *notes, *more]
    return judged(
        Figure([at(panel, 0, 0, 0.54, 1), at(apart, 0.54, 0, 1, 1)], legend, notes, lead, legend_position="top"),
        scene,
        [axis],
    )


VIEW = View(
    "groups",
    mark("Groups"),
    "understand",
    groups_figure,
    mark("How the rows, and any groups, lie along an axis."),
    bar=(OneAxis, Colours),
    listed=lambda analysis: bool(analysis.roles.columns("group") or analysis.recipe.key),
    advice="shown",
    in_report=lambda scene: colour_factor(scene) is not None,
    needs=("scores", "correlations", "samples"),
)
