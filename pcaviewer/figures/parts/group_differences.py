"""The variables in which groups differ, as bars or as a heat map."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, shorten, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.by_group import VariableTests
from pcaviewer.engine.checks.contrast import differences
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.engine.data.table import Labels
from pcaviewer.figures.parts.colouring import Categories
from pcaviewer.figures.parts.panels import bar_panel, heat_map, message_panel, number, two_places
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Boxes, Panel
from pcaviewer.results.by_group import against, figures_text, stated

_MOST_DIFFERENCES, _MOST_TESTS = 16, 12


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
        return heat_map(
            values[shown],
            names,
            [groups.text(code) for code in present.tolist()],
            title,
            float(np.abs(values).max()) or 1.0,
            variables,
            _one_place(values[shown]),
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


def _one_place(values: Floats) -> list[str]:
    return [f"{value:.1f}".replace("-0.0", "0.0").replace("-", "−") for value in values.ravel().tolist()]


def sizes_of(tests: VariableTests) -> tuple[Floats, str]:
    """Fold changes where every tested variable has one, or else effect sizes."""
    if not np.isnan(tests.log2_fold[~np.isnan(tests.q)]).any():
        return tests.log2_fold, tr("log₂ fold change")
    return tests.found.effect, tr("Hedges’ g") if tests.found.is_of_two else "η²"


def variable_tip(scene: Scene, tests: VariableTests, at: int) -> str:
    lines = [shorten(scene.analysis.table.columns[tests.variables[at]].title, 80)]
    for name, value in ((tr("difference"), tests.found.difference[at]), (tr("log₂ fold change"), tests.log2_fold[at])):
        lines += [] if np.isnan(value) else [f"{name}: {number(value)}"]
    return "\n".join([*lines, figures_text(tests.found, at), stated("q", tests.q[at])])


def tests_panel(scene: Scene, tests: VariableTests) -> tuple[Panel, list[str]]:
    """The surest differences, from the top down."""
    total = int(np.count_nonzero(~np.isnan(tests.q)))
    shown = tests.ranking[: min(total, _MOST_TESTS)]
    variables = tests.variables[shown]
    names, rates = scene.analysis.table.titles(variables), [stated("q", q) for q in tests.q[shown].tolist()]
    text = mark("The {shown} surest of {total} variables are shown; the table “Tests of variables” has all.")
    notes = [tr(text, shown=len(shown), total=f"{total:,}")] * (len(shown) < total)
    if not tests.found.is_of_two:
        values = tests.units[:, shown]
        apart = ((tests.found.groups.means[:, shown] - values.mean(axis=0)) / values.std(axis=0, ddof=1)).T
        panel = heat_map(
            apart,
            [f"{name} ({rate})" for name, rate in zip(names, rates, strict=True)],
            tests.compared.names,
            tr("The variables that differ most"),
            float(np.abs(apart).max()) or 1.0,
            variables,
            _one_place(apart),
            lambda i: figures_text(tests.found, int(shown[i // apart.shape[1]])),
            beside_groups=True,
        )
        return panel, [tr("Colours: each group’s mean less the mean of all, in standard deviations."), *notes]
    sizes, title = sizes_of(tests)
    texts = [f"{stated('p', p)}, {rate}" for p, rate in zip(tests.found.p[shown].tolist(), rates, strict=True)]
    panel = bar_panel(
        names,
        np.nan_to_num(sizes[shown]),
        title,
        against(tests.compared),
        variables,
        texts,
        lambda i: variable_tip(scene, tests, int(shown[i])),
    )
    colours = ["bar" if q <= SIGNIFICANT else "faint" for q in tests.q[shown].tolist()]
    marks = [replace(bars, colours=colours) for bars in panel.marks if isinstance(bars, Boxes)]
    return replace(panel, marks=marks), notes
