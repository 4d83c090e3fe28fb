"""The tests of groups and trends in words and as a table, the same in every view, caption and report."""

import numpy as np

from pcaviewer.base.abridge import short_names
from pcaviewer.base.language import listing, mark, sentences, shorten, tr
from pcaviewer.engine.checks.associations import Tests, association_tests, associations
from pcaviewer.engine.checks.comparison import Comparison, Obstacle, Scheme
from pcaviewer.engine.checks.permutation import SIGNIFICANT, PValue
from pcaviewer.engine.checks.whole_table import GroupTest, group_tests
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.proposal import raw_kind
from pcaviewer.results.frame import Frame

_MOST_NAMED_COLUMNS, _MOST_NAMED_TABLE_TESTS = 12, 6
_HOW: dict[Scheme, str] = {
    "between": mark("Tested on the means of each {unit}: {columns}."),
    "within": mark("Tested within each {unit}: {columns}."),
    "batches": mark("Tested within batches: {columns}."),
    "series": mark("Tested against random series with the same autocorrelation: {columns}."),
}
WHY_NOT: dict[str, str] = {
    "subject": mark("No p-value for {columns}: it cannot be told apart from the differences between subjects."),
    "batch": mark("No p-value for {columns}: it cannot be told apart from the differences between batches."),
    "few": mark("No p-value for {columns}: too few independent rows repeat its values."),
    "neighbours": mark("No p-value for {columns}: neighbouring pixels are not independent."),
    "weights": mark("No p-value for {columns} where the test needs rows that weigh alike."),
}


def p_text(p: PValue) -> str:
    return f"p {'≤' if p.is_bound else '='} {p.value:.3f}"


def strength_text(measure: str, value: float, p: PValue) -> str:
    return f"{measure} = {value:.2f}, {p_text(p)}".replace("-", "−")


def association_sentences(analysis: Analysis) -> list[str]:
    """For each tested column, its strongest kept axis, in a form that can go in a paper."""
    tests = association_tests(analysis)
    if not tests.p:
        return notes_on_tests(analysis)
    measured, found, unrelated = associations(analysis), list[str](), list[str]()
    for at, column in enumerate(measured.columns.tolist()):
        if (p := tests.p.get(column)) is None:
            continue
        name, along = analysis.table.columns[column].title, np.flatnonzero(p <= SIGNIFICANT)
        values, measure = measured.values[at], measured.measures[at]
        axes = [
            f"{analysis.ordination.name(axis)} ({strength_text(measure, values[axis], tests.of(column, axis))})"
            for axis in along[np.argsort(-np.abs(values[along]))].tolist()
        ]
        if not axes:
            unrelated.append(f"{name} (p = {p.min():.2f})")
        elif len(found) < _MOST_NAMED_COLUMNS:
            chance = f"{measure} = {'±' * (measure == 'r')}{measured.chance[at]:.2g}"
            found.append(
                tr(
                    "{column} goes with {axes}; chance alone gives about {chance}.",
                    column=name,
                    axes=listing(axes, 3),
                    chance=chance,
                )
            )
    found += [tr("Not shown to go with a kept axis: {columns}.", columns=listing(unrelated))] if unrelated else []
    return [*found, *notes_on_tests(analysis)]


def notes_on_tests(analysis: Analysis, only: int | None = None) -> list[str]:
    """How the columns were tested, and why some were not. `only` is the one column that a figure shows."""
    if raw_kind(analysis):
        has_groups = only is not None or analysis.roles.columns("group")
        return [tr("Nothing is tested until the usual steps are applied or declined.")] if has_groups else []
    tests = association_tests(analysis)
    adjusted = any(only in (None, column) for column in tests.comparisons)
    how = tr("The p of an axis is adjusted over all columns and axes.")
    return [how] * adjusted + notes_on_design(analysis, tests, only)


def notes_on_design(analysis: Analysis, tests: Tests, only: int | None = None) -> list[str]:
    notes = list[str]()
    ways, reasons = dict[tuple[Scheme, str], list[int]](), dict[Obstacle, list[int]]()
    for column, comparison in tests.comparisons.items():
        if only in (None, column):
            ways.setdefault((comparison.scheme, unit_name(analysis, comparison)), []).append(column)
    for column, obstacle in tests.obstacles.items():
        if only in (None, column):
            reasons.setdefault(obstacle, []).append(column)
    if ways:
        notes += [
            tr(_HOW[scheme], unit=unit, columns=listing(analysis.table.titles(columns)))
            for (scheme, unit), columns in ways.items()
            if scheme in _HOW
        ]
        notes += sampling_note(analysis, tests.n_rows)
    return notes + [tr(WHY_NOT[why], columns=listing(analysis.table.titles(which))) for why, which in reasons.items()]


def unit_name(analysis: Analysis, comparison: Comparison) -> str:
    column = analysis.design_columns.subject if comparison.unit_column is None else comparison.unit_column
    return "" if column is None else analysis.table.columns[column].title


def sampling_note(analysis: Analysis, n: int) -> list[str]:
    return [tr("The tests used a sample of {n} rows.", n=f"{n:,}")] if n < analysis.model.n_rows else []


def whole_table_text(name: str, test: GroupTest) -> str:
    effect = test.effect
    figures = f"F({effect.df1}, {effect.df2}) = {effect.f:.2f}, R² = {effect.r2:.2f}"
    if test.p is None:
        text = mark("{column} has too few independent rows for a test of the whole table ({figures}).")
    elif test.p.value <= SIGNIFICANT:
        text = mark("Over the whole table, the groups of {column} differ (PERMANOVA: {figures}).")
    else:
        text = mark("Over the whole table, the groups of {column} are not shown to differ (PERMANOVA: {figures}).")
    finding = tr(text, column=shorten(name), figures=figures if test.p is None else f"{figures}, {p_text(test.p)}")
    return sentences([finding, _spread_sentence(test)])


def _spread_sentence(test: GroupTest) -> str:
    if (p := test.spread_p) is None:
        return ""
    if p.value <= SIGNIFICANT:
        return tr("Their spreads differ ({p}).", p=p_text(p))
    return tr("Their spreads are not shown to differ ({p}).", p=p_text(p))


def pair_sentences(test: GroupTest) -> list[str]:
    tested = [(pair, pair.p) for pair in test.pairs if pair.p is not None]
    groups = list(dict.fromkeys(group for pair, _ in tested for group in pair.groups))
    names = dict(zip(groups, short_names(groups, 32), strict=True))
    if apart := [
        f"{' – '.join(names[group] for group in pair.groups)} ({p_text(p)})"
        for pair, p in tested
        if p.value <= SIGNIFICANT
    ]:
        return [tr("Pairs that differ, with Holm’s adjustment: {pairs}.", pairs=listing(apart, 6))]
    return [tr("No single pair is shown to differ, with Holm’s adjustment.")] if tested else []


def whole_table_findings(analysis: Analysis) -> list[str]:
    """A paragraph for each of the columns that explain most."""
    tests = group_tests(analysis)
    strongest = sorted(tests.of_column.items(), key=lambda item: (item[1].p or (1,), -item[1].effect.r2))
    found = [
        sentences([whole_table_text(analysis.table.columns[j].title, test), *pair_sentences(test)])
        for j, test in strongest[:_MOST_NAMED_TABLE_TESTS]
    ]
    notes = sampling_note(analysis, tests.n_rows)
    if len(strongest) > len(found):
        notes.append(tr("The table “Tests of groups” has the other columns."))
    return [*found[:-1], sentences([found[-1], *notes])] if found else []


def group_tests_frame(analysis: Analysis) -> Frame:
    """A line for each column, followed by its pairs of groups."""
    lines = [
        (analysis.table.columns[j].name, pair, effect, p, spread)
        for j, test in group_tests(analysis).of_column.items()
        for pair, effect, p, spread in [
            ("", test.effect, test.p, test.spread_p),
            *((" – ".join(pair.groups), pair.effect, pair.p, None) for pair in test.pairs),
        ]
    ]
    effects = [line[2] for line in lines]
    p_values = {"p": [line[3] for line in lines], "spread_p": [line[4] for line in lines]}
    frame = Frame.of(
        [
            ("column", Labels.of([line[0] for line in lines])),
            ("pair", Labels.of([line[1] for line in lines])),
            ("f", np.array([effect.f for effect in effects])),
            ("df1", np.array([effect.df1 for effect in effects], dtype=np.intp)),
            ("df2", np.array([effect.df2 for effect in effects], dtype=np.intp)),
            ("r2", np.array([effect.r2 for effect in effects])),
            *((name, np.array([p.value if p else np.nan for p in each])) for name, each in p_values.items()),
        ]
    )
    return frame.with_bounds(
        {name: np.array([bool(p and p.is_bound) for p in each]) for name, each in p_values.items()}
    )
