"""The variables and the scores by group, as tables and as sentences for a paper."""

import numpy as np

from pcaviewer.base.abridge import short_names
from pcaviewer.base.language import listing, mark, sentences, shorten, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.checks.by_group import (
    Compared,
    Grouping,
    VariableTests,
    compared,
    most_separating_axis,
    score_differences,
    variable_tests,
)
from pcaviewer.engine.checks.differences import Differences
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.results.frame import Cells, Frame
from pcaviewer.results.significance import WHY_NOT, p_text, sampling_note, unit_name

_WHY_NOT: dict[str, str] = {
    **WHY_NOT,
    "made": mark("These groups were made here, so they get no p-value."),
    "raw": mark("Nothing is tested until the usual steps are applied or declined."),
    "time": mark("Single variables get no p-value, since rows in time order are not independent."),
    "unsuited": mark("No p-value for {columns}: it does not divide the rows into groups that can be tested."),
}
_MOST_NAMED = 3


def probability(value: float) -> str:
    return "–" if np.isnan(value) else "< 0.001" if value < 0.001 else f"{value:.3f}"


def stated(name: str, value: float) -> str:
    return f"{name} {'' if value < 0.001 else '= '}{probability(value)}"


def figures_text(found: Differences, at: int) -> str:
    """As in “t(23.3) = 1.81, p = 0.083, g = 0.64”."""
    parts = [] if np.isnan(effect := found.effect[at]) else [f"{'g' if found.is_of_two else 'η²'} = {effect:.2f}"]
    if not np.isnan(found.p[at]):
        df2 = f"{found.df2[at]:.1f}".removesuffix(".0")
        test = f"t({df2})" if found.is_of_two else f"F({found.df1}, {df2})"
        parts = [f"{test} = {found.statistic[at]:.2f}", stated("p", found.p[at]), *parts]
    return ", ".join(parts).replace("-", "−")


def against(units: Compared) -> str:
    names = short_names(units.names, 32)
    return tr("{second} against {first}", second=names[-1], first=names[0])


def _test_name(analysis: Analysis, units: Compared) -> str:
    plan, unit = units.plan, unit_name(analysis, units.plan)
    if plan.scheme == "within":
        return tr("paired within each {unit}", unit=unit)
    name = tr("least squares with the batch as a covariate") if plan.design.blocks.any() else tr("Welch’s test")
    name = name if analysis.design.weights is None else tr("{test}, weighted", test=name)
    return tr("{test}, on the means of each {unit}", test=name, unit=unit) if plan.scheme == "between" else name


def _cautions(analysis: Analysis, grouping: Grouping, units: Compared) -> list[str]:
    title = analysis.table.columns[grouping.column].title
    notes = [tr(_WHY_NOT[units.untested], columns=listing([title]))] if units.untested else []
    notes += [tr("Too small to be compared: {groups}.", groups=listing(units.lone))] if units.lone else []
    return [*notes, *sampling_note(analysis, len(units.positions))]


def variable_notes(analysis: Analysis, grouping: Grouping, tests: VariableTests) -> list[str]:
    notes, flat = _cautions(analysis, grouping, tests.compared), tests.variables[np.isnan(tests.q)]
    if tests.compared.untested:
        return notes
    names = listing(analysis.table.titles(flat[:_MOST_NAMED]), total=len(flat))
    notes += [tr("Not tested, for lack of spread within groups: {names}.", names=names)] if len(flat) else []
    text = mark("It uses the degrees of freedom of the smallest group, since Welch’s own would call too many here.")
    notes = [tr(text), *notes] if tests.is_cautious else notes
    return [tr("q is the false discovery rate of Benjamini and Hochberg."), *notes]


def variables_sentence(analysis: Analysis, tests: VariableTests) -> str:
    if not (total := int(np.count_nonzero(~np.isnan(tests.q)))):
        return ""
    found, test = tests.discoveries, _test_name(analysis, tests.compared)
    if not len(found):
        text = mark("None of the {total} variables is shown to differ at a false discovery rate of 5 % ({test}).")
        return tr(text, total=f"{total:,}", test=test)
    return tr(
        "At a false discovery rate of 5 %, a difference was found in {count} of the {total} variables ({test}), "
        "most clearly in {names}.",
        count=f"{len(found):,}",
        total=f"{total:,}",
        test=test,
        names=listing([shorten(title) for title in analysis.table.titles(tests.variables[found[:_MOST_NAMED]])]),
    )


def _without_groups(first_column: str) -> Frame:
    return Frame([first_column], [Labels.of([])], note=tr("There is only one group."))


def _effect_note(units: Compared) -> str:
    if len(units.names) > 2:
        return tr("The statistic is F, and the effect is η².")
    return tr("The statistic is t, and the effect is Hedges’ g, for {pair}.", pair=against(units))


def tests_frame(analysis: Analysis, grouping: Grouping) -> Frame:
    """In the variables' order. People read it from the surest difference down."""
    if (tests := variable_tests(analysis, grouping)) is None:
        return _without_groups("variable")
    found, units = tests.found, tests.compared
    pairs: list[tuple[str, Cells]] = [("variable", Labels.of(analysis.table.names(tests.variables.tolist())))]
    pairs += [("difference", found.difference), ("log2_fold", tests.log2_fold)] if found.is_of_two else []
    pairs += [("p", found.p), ("q", tests.q), ("effect", found.effect), ("statistic", found.statistic)]
    pairs += [("df1", np.full(len(found.p), found.df1)), ("df2", found.df2)]
    pairs += [(f"{name} mean", means) for name, means in zip(units.names, found.groups.means, strict=True)]
    notes = [variables_sentence(analysis, tests), _effect_note(units), *variable_notes(analysis, grouping, tests)]
    return replace(Frame.of(pairs, variables=tests.variables), note=sentences(notes), reading_order=tests.ranking)


def _scores_sentence(analysis: Analysis, grouping: Grouping, units: Compared) -> str:
    axis, tests = most_separating_axis(analysis, grouping), association_tests(analysis)
    if not tests.covers(grouping.column, axis):
        return ""
    p, name = tests.of(grouping.column, axis), analysis.ordination.title(axis)
    figures = ", ".join([figures_text(score_differences(analysis, units), axis), tr("adjusted {p}", p=p_text(p))])
    if p.value <= SIGNIFICANT:
        return tr("The groups differed most clearly on {axis} ({figures}).", axis=name, figures=figures)
    return tr("The groups were not shown to differ even on {axis} ({figures}).", axis=name, figures=figures)


def group_scores_frame(analysis: Analysis, grouping: Grouping) -> Frame:
    """A line for each kept axis and group, the rotated axes first."""
    if (units := compared(analysis, grouping)) is None:
        return _without_groups("component")
    lines, bounds = list[tuple[object, ...]](), list[bool]()
    for shown in dict.fromkeys([analysis, analysis.unrotated]):
        found, tests = score_differences(shown, units), association_tests(shown)
        for axis, group in np.ndindex(len(found.p), len(units.names)):
            adjusted = tests.of(grouping.column, axis) if tests.covers(grouping.column, axis) else None
            bounds.append(bool(adjusted and adjusted.is_bound))
            lines.append(
                (
                    shown.ordination.name(axis),
                    units.names[group],
                    found.groups.n[group],
                    found.groups.means[group, axis],
                    np.sqrt(found.groups.variances[group, axis]),
                    found.statistic[axis],
                    found.df1,
                    found.df2[axis],
                    found.p[axis],
                    adjusted.value if adjusted else np.nan,
                    found.effect[axis],
                )
            )
    names = ("component", "group", "n", "mean", "sd", "statistic", "df1", "df2", "p", "adjusted_p", "effect")
    columns: list[Cells] = [
        Labels.of(cells) if isinstance(cells[0], str) else np.array(cells) for cells in zip(*lines, strict=True)
    ]
    how = "" if units.untested else tr("Test: {test}.", test=_test_name(analysis, units))
    note = sentences(
        [_scores_sentence(analysis, grouping, units), how, _effect_note(units), *_cautions(analysis, grouping, units)]
    )
    return Frame(list(names), columns, note=note, bounds={"adjusted_p": np.array(bounds)})
