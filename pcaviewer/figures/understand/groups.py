"""Whether groups differ: the whole table, one axis, and each variable."""

from functools import partial
from typing import Annotated

import numpy as np
from msgspec import Struct

from pcaviewer.base.language import mark, sentences, shorten, tr
from pcaviewer.base.options import Option, Settings
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.checks.by_group import (
    Compared,
    Grouping,
    VariableTests,
    compared,
    most_separating_axis,
    variable_tests,
)
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.engine.checks.whole_table import group_tests
from pcaviewer.engine.prepare.steps.batch import RemoveBatch
from pcaviewer.figures.parts.cloud import sample_points
from pcaviewer.figures.parts.colouring import (
    Categories,
    Colours,
    categories,
    colour_factor,
    colour_rows,
    grouping_by,
    is_categorical,
)
from pcaviewer.figures.parts.group_boxes import box_panel
from pcaviewer.figures.parts.group_differences import differences_panel, tests_panel
from pcaviewer.figures.parts.judging import judged
from pcaviewer.figures.parts.panels import (
    at,
    number,
)
from pcaviewer.figures.scene import OneAxis, Scene
from pcaviewer.figures.spec import Figure, Panel
from pcaviewer.figures.understand.ranking import ranking_figure
from pcaviewer.figures.understand.volcano import volcano_panel
from pcaviewer.figures.view import View
from pcaviewer.results.by_group import figures_text, stated, variable_notes, variables_sentence
from pcaviewer.results.significance import notes_on_tests, p_text, pair_sentences, unit_name, whole_table_text


def _variable_choices(scene: Scene) -> dict[str, str]:
    analysis = scene.analysis
    columns = (analysis.table.columns[j] for j in analysis.preparation.screened.numbers.variables.tolist())
    return {"": tr("scores")} | {column.name: column.title for column in columns}


_BOX_VARIABLE = Option(
    mark("Box plot of"),
    mark("The variable to show in place of the scores. A click on a variable chooses it too."),
    _variable_choices,
)


class GroupDetail(Struct, frozen=True):
    box_variable: Annotated[str, _BOX_VARIABLE] = ""
    as_volcano: Annotated[bool, Option(mark("Volcano"), mark("Show all variables as a volcano plot."))] = False


def _chosen(scene: Scene, settings: Settings, variable: int) -> GroupDetail:
    name, detail = scene.analysis.table.columns[variable].name, settings[GroupDetail]
    return replace(detail, box_variable="" if name == detail.box_variable else name)


def _whole_table(scene: Scene, column: int) -> tuple[str, list[str]]:
    """Its finding, and notes."""
    if scene.advice is None:
        return "", []
    notes = notes_on_tests(scene.shown, column)
    if (whole := group_tests(scene.shown).of_column.get(column)) is None:
        return "", notes
    return whole_table_text(scene.analysis.table.columns[column].title, whole), [*pair_sentences(whole), *notes]


def _where_tests_part(scene: Scene, column: int, tests: VariableTests) -> list[str]:
    whole = group_tests(scene.shown).of_column.get(column) if scene.advice else None
    if whole is None or whole.p is None or (whole.p.value <= SIGNIFICANT) == bool(len(tests.discoveries)):
        return []
    if len(tests.discoveries):
        return [tr("A difference in a few variables can be lost in the test of the whole table.")]
    return [tr("Small differences in many variables can add up over the whole table.")]


def _axis_test(scene: Scene, column: int, axis: int) -> str:
    if scene.advice is None:
        return " "
    tests = association_tests(scene.shown)
    return tr("adjusted {p}", p=p_text(tests.of(column, axis))) if tests.covers(column, axis) else tr("not tested")


def _pairing_note(scene: Scene, units: Compared) -> list[str]:
    text = mark("Lines join the values of each {unit}.")
    return [tr(text, unit=unit_name(scene.analysis, units.plan))] * (units.plan.scheme == "within")


def _scores_panel(scene: Scene, groups: Categories, axis: int, units: Compared | None) -> Panel:
    scores = scene.shuffled(scene.scores(scene.drawn, [axis])[0])
    points = sample_points(scene, scores, scores, scene.rows, colour_rows(scene, scene.rows)[0])
    subjects = scene.analysis.design.units[scene.positions] if units and units.plan.scheme == "within" else None
    panel = box_panel(
        points, groups, scene.axis_title(axis), units.names if units and units.untested != "made" else [], subjects
    )
    return replace(panel, y=replace(panel.y, component=axis))


def _variable_panel(scene: Scene, groups: Categories, tests: VariableTests, place: int) -> Panel:
    """Of the very values that were tested."""
    plan, values = tests.compared.plan, tests.units[:, place]
    firsts = np.unique(plan.units, return_index=True)[1]
    rows = scene.analysis.preparation.rows[tests.compared.positions[plan.rows[firsts]]]
    points = sample_points(scene, values, values, rows, colour_rows(scene, rows)[0])
    if len(firsts) < len(plan.rows):  # A mean is no row of the table.
        points = replace(points, rows=None, tip=lambda i: number(values[i]))
    panel = box_panel(
        points,
        groups,
        tr("Prepared value"),
        tests.compared.names,
        plan.design.subject if plan.scheme == "within" else None,
    )
    figures = [figures_text(tests.found, place), *([] if np.isnan(tests.q[place]) else [stated("q", tests.q[place])])]
    title = shorten(scene.analysis.table.columns[tests.variables[place]].title)
    return replace(panel, title=title, subtitle=", ".join(filter(None, figures)))


def _variables_panel(scene: Scene, groups: Categories, tests: VariableTests | None) -> tuple[Panel, list[str]]:
    if tests is None or np.isnan(tests.q).all():
        panel, notes = differences_panel(scene, groups)
    else:
        panel, notes = (volcano_panel if scene[GroupDetail].as_volcano else tests_panel)(scene, tests)
    if tests is None:
        return panel, notes
    hint = [tr("Click a variable for its box plot, and again for the scores.")] * scene.interactive
    return replace(panel, choose=partial(_chosen, scene)), [*notes, *hint]


def _by_groups(scene: Scene, groups: Categories, grouping: Grouping | None) -> Figure:
    """Parts of dates are groups that have no column."""
    analysis, axis, lead = scene.analysis, scene.one_axis, list[str]()
    notes = [tr("Boxes: median and quartiles. Diamonds, and the figures above them: means.")]
    units, tests = grouping and compared(analysis, grouping), grouping and variable_tests(analysis, grouping)
    if grouping and scene[OneAxis].shown_axis is None:
        axis = most_separating_axis(scene.shown, grouping)
    if grouping is None or analysis.is_made_from_data(grouping.column):
        of_axis, more = "", [tr("These groups were made here, so they get no p-value.")]
    else:
        of_axis, (finding, more) = _axis_test(scene, grouping.column, axis), _whole_table(scene, grouping.column)
        lead.append(finding)
    if grouping and tests:
        lead.append(variables_sentence(analysis, tests))
        more += variable_notes(analysis, grouping, tests) + _where_tests_part(scene, grouping.column, tests)
    wanted = analysis.table.positions.get(scene[GroupDetail].box_variable, -1)
    if tests and wanted in tests.variables:
        boxes, axes = _variable_panel(scene, groups, tests, tests.variables.tolist().index(wanted)), []
        notes += [tr("The variable is shown before batches are removed.")] * bool(
            analysis.preparation.stage_of(RemoveBatch)
        )
    else:
        boxes, axes = replace(_scores_panel(scene, groups, axis, units), subtitle=of_axis), [axis]
    notes += _pairing_note(scene, units) if units else []
    apart, on_variables = _variables_panel(scene, groups, tests)
    figure = Figure(
        [at(boxes, 0, 0, 0.44, 1), at(apart, 0.44, 0, 1, 1)],
        colour_rows(scene, scene.rows)[1],
        list(dict.fromkeys([*notes, *more, *on_variables])),
        sentences(lead),
        legend_position="top",
    )
    return judged(figure, scene, axes)


def groups_figure(scene: Scene) -> Figure:
    factor = colour_factor(scene)
    if (
        factor is None
        or not is_categorical(scene, factor)
        or (factor.column == scene.analysis.roles.label and not factor.part)
    ):
        return ranking_figure(scene)
    return _by_groups(scene, categories(scene, factor), None if factor.part else grouping_by(scene, factor.column))


VIEW = View(
    "groups",
    mark("Groups"),
    "understand",
    groups_figure,
    mark("Whether the groups differ, along which axis, and in which variables."),
    bar=(OneAxis, Colours, GroupDetail),
    listed=lambda analysis: bool(analysis.roles.columns("group")),
    advice="shown",
    in_report=lambda scene: colour_factor(scene) is not None,
    needs=("scores", "correlations", "samples"),
)
