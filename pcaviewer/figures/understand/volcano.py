"""Every variable's difference between the groups against how sure it is."""

import numpy as np

from pcaviewer.base.language import mark, tr
from pcaviewer.engine.checks.by_group import VariableTests, has_numbers, variable_tests
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.figures.parts.colouring import Colours, grouping_by, grouping_column, plain
from pcaviewer.figures.parts.group_differences import sizes_of, variable_tip
from pcaviewer.figures.parts.panels import from_zero, message_panel, spanning
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Colouring, Figure, Line, Mark, Panel, Points, TextLabels
from pcaviewer.figures.view import View
from pcaviewer.results.by_group import against, variable_notes, variables_sentence

_MOST_NAMED, _LEAST_P = 12, 1e-300


def volcano_panel(scene: Scene, tests: VariableTests) -> tuple[Panel, list[str]]:
    (sizes, title), is_of_two = sizes_of(tests), tests.found.is_of_two
    shown = tests.ranking[~np.isnan(tests.q[tests.ranking])]
    x, y, variables = sizes[shown], -np.log10(np.maximum(tests.found.p[shown], _LEAST_P)), tests.variables[shown]
    count, columns = len(tests.discoveries), scene.analysis.table.columns
    colouring = Colouring((tests.q[shown] <= SIGNIFICANT).astype(np.intp), ["faint", "ink"], [0, 0])
    across = spanning(x, -x if is_of_two else [0.0], title=title, margin=0.12)
    # The limit of p in the procedure of Benjamini and Hochberg.
    limit = -np.log10(SIGNIFICANT * max(count, 1) / len(shown))
    marks: list[Mark] = [
        *[Line(np.array([across.low, across.high]), np.full(2, limit), "muted", 1.0, "dashed")]
        * (not tests.is_cautious),
        Points(
            x,
            y,
            colouring,
            tip=lambda i: variable_tip(scene, tests, int(shown[i])),
            size=7.0 if len(x) < 1000 else 4.0,
            variables=variables,
        ),
        TextLabels(
            x,
            y,
            lambda i: columns[variables[i]].title,
            lambda i: f"volcano {columns[variables[i]].name}",
            np.arange(min(count, _MOST_NAMED)),
            plain(len(x), "ink"),
            variables=variables,
        ),
    ]
    heading = against(tests.compared) if is_of_two else tr("The variables that differ most")
    notes = [tr("Highlighted points have q ≤ 0.05.") if count else tr("No point has q ≤ 0.05.")]
    notes += [tr("Dashed: the p-value that a variable must reach for that.")] * (not tests.is_cautious)
    return Panel(across, from_zero(y, [limit], title="−log₁₀ p", margin=0.12), marks, heading), notes


def volcano_figure(scene: Scene) -> Figure:
    nothing = Figure([message_panel(tr("There are no tests of variables to show."))])
    if (column := grouping_column(scene)) is None:
        return nothing
    if (tests := variable_tests(scene.analysis, grouping := grouping_by(scene, column))) is None:
        return nothing
    notes = variable_notes(scene.analysis, grouping, tests)
    if np.isnan(tests.q).all():
        return Figure(nothing.panels, notes=notes)
    panel, more = volcano_panel(scene, tests)
    return Figure([panel], notes=[*more, *notes], lead=variables_sentence(scene.analysis, tests))


VIEW = View(
    "volcano",
    mark("Volcano plot"),
    "understand",
    volcano_figure,
    mark("How much each variable differs between the groups, and how surely."),
    bar=(Colours,),
    needs=("scores", "correlations", "samples"),
    only_if=lambda analysis: has_numbers(analysis) and bool(analysis.roles.columns("group")),
    listed=lambda _: False,
    in_report=lambda _: False,
)
