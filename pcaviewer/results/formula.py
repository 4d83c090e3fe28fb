"""A score as a sum over the file's own values: its coefficients, and sheets in which a spreadsheet works it out."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pcaviewer.base.language import listing, say, sentences, tr
from pcaviewer.base.notices import InputError
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.results.frame import Cells, Frame
from pcaviewer.results.tables import each_ordination, identity, named_scores

MOST_LIVE_CELLS = 1_000_000


def steps_without_formula(analysis: Analysis) -> list[str]:
    return [fitted.step.name for fitted in analysis.model.pipeline.steps if fitted.step.formula is None]


def _term(analysis: Analysis, variable: int) -> str:
    """What the steps make of a variable's value, which stands as {x}."""
    term, column = "{x}", analysis.variable_columns[variable]
    for stage in analysis.preparation.stages:
        step, learned = stage.fitted.step, stage.fitted.learned
        assert step.formula is not None
        if step.formula != "{x}":
            at = int((stage.before.variables == column).argmax())
            term = step.formula.format(x=term, **step.formula_numbers(learned, at))
    return term


def formula_frame(analysis: Analysis) -> Frame:
    if steps := steps_without_formula(analysis):
        text = say(
            "The scores have no formula, because these steps do not work cell by cell: {steps}.", steps=listing(steps)
        )
        raise InputError(text)
    names, k = analysis.model.variables, analysis.model.k
    pairs: list[tuple[str, Cells]] = [("variable", Labels.of(["(constant)", *names]))]
    headings = [(tr("variable"), "")]
    terms = [_term(analysis, j).format(x="x") for j in range(len(names))]
    if is_transformed := any(term != "x" for term in terms):
        pairs.append(("term", Labels.of(["", *terms])))
        headings.append((tr("term"), tr("What is made of the value x before it is multiplied.")))
    for ordination in (shown.ordination for shown in each_ordination(analysis)):
        slopes = ordination.weights[:, :k] / ordination.scale[:, None]
        pairs += zip(ordination.names(k), np.vstack([-ordination.mean @ slopes, slopes]).T, strict=True)
        headings += [(ordination.title(j), "") for j in range(k)]
    note = [
        tr("A score is the constant plus the sum of each coefficient times its term, where x is the value in the file.")
        if is_transformed
        else tr("A score is the constant plus the sum of each coefficient times the value in the file."),
        *(str(fitted.methods) for fitted in analysis.model.pipeline.steps),
    ]
    return replace(Frame.of(pairs), headings=headings, note=sentences(filter(None, note)))


def formula_sheets(analysis: Analysis) -> dict[str, Frame]:
    """The coefficients, the data with live scores, and between them the terms, if steps or gaps call for any."""
    from xlsxwriter.utility import xl_col_to_name as letters

    coefficients, fitted, names = formula_frame(analysis), analysis.fitted, analysis.model.variables
    if len(fitted.rows) * len(names) > MOST_LIVE_CELLS:
        text = say(
            "Live formulas are written for up to {most} values. Save the formula as CSV.", most=f"{MOST_LIVE_CELLS:,}"
        )
        raise InputError(text)
    values, prepared, labels = (
        analysis.measured(fitted.rows).matrix.whole(),
        fitted.matrix.whole(),
        identity(analysis, fitted),
    )
    scores = [pair for shown in each_ordination(analysis) for pair in named_scores(shown, fitted)]
    first, gaps = len(labels) + len(scores), np.isnan(values)
    has_terms = "term" in coefficients.names or gaps.any()

    def term(variable: int, template: str, line: int) -> str:
        cell = f"Data!{letters(first + variable)}{line + 2}"
        spelt = template.format(x=cell)
        return f"=IF(ISBLANK({cell}),{prepared[line, variable]:.17G},{spelt})" if gaps[line, variable] else f"={spelt}"

    def score(axis: str, line: int) -> str:
        sheet, start = ("Terms!", len(labels)) if has_terms else ("", first)
        cells = f"{sheet}{letters(start)}{line + 2}:{letters(start + len(names) - 1)}{line + 2}"
        at = f"${letters(coefficients.names.index(axis))}$"
        return f"=Formula!{at}2+SUMPRODUCT(MMULT({cells},Formula!{at}3:{at}{len(names) + 2}))"

    def live(pairs: list[tuple[str, Cells]], formulas: list[Callable[[int], str]]) -> Frame:
        return replace(Frame.of([*labels, *pairs]), formulas=dict(enumerate(formulas, len(labels))))

    data = live([*scores, *zip(names, values.T, strict=True)], [partial(score, axis) for axis, _ in scores])
    sheets = {"Formula": coefficients, "Data": data}
    if has_terms:
        terms: list[Callable[[int], str]] = [partial(term, j, _term(analysis, j)) for j in range(len(names))]
        sheets["Terms"] = live(list(zip(names, prepared.T, strict=True)), terms)
    return sheets
