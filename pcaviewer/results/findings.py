"""The checks' results in plain words, the same in the window, on the command line and in the report."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import correlation, sample_positions
from pcaviewer.base.language import listing, mark, percent, sentences, shorten, tr
from pcaviewer.base.options import Option
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.checks.classical import generalised_cross_validation, kaiser
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.numerics.shares import components_to_reach
from pcaviewer.results.outliers_in_words import outliers_in_words
from pcaviewer.results.significance import association_sentences, whole_table_findings
from pcaviewer.results.suitability import suitability_sentences
from pcaviewer.results.verdicts import (
    angles_in_words,
    count_of,
    count_sentences,
    is_counted_matrix,
    principal_verdict,
    stated_count,
    which_to_report,
)

Purpose = Literal["look", "reduce", "feed"]

_PURPOSES = {
    "look": mark("To look at the data"),
    "reduce": mark("To reduce dimensions"),
    "feed": mark("To feed a later step"),
}


class Intent(Struct, frozen=True):
    """What the scaling advice needs to know from the user."""

    purpose: Annotated[Purpose, Option(mark("What is the PCA for?"), choices=_PURPOSES)] = "look"


RULE_NAMES = {
    "parallel": mark("Parallel analysis"),
    "kaiser": mark("Kaiser (λ above the mean)"),
    "cumulative": mark("Cumulative 80 %"),
    "cross_validation": mark("Cross-validation"),
}
UNEQUAL_SPREAD = 10.0
# Divided by √n: cross-validated accuracies differ by this much through chance alone.
_CLEAR_GAIN = 1.5


def rule_counts(analysis: Analysis, advice: Advice | None) -> dict[str, int | None]:
    model = analysis.model
    if not model.principal.has("loadings") or analysis.has_categories:
        return {"cumulative": components_to_reach(model.principal.shares)}
    classical = {"kaiser": kaiser(model), "cumulative": components_to_reach(model.principal.shares)}
    if analysis.is_cross_table:
        return {**classical}
    if not model.principal.has("projection"):
        return {"parallel": stated_count(analysis), **classical} if is_counted_matrix(analysis) else {**classical}
    checks = advice.checks.get(analysis.recipe.scale) if advice else None
    return {
        "parallel": None if checks is None else min(checks.parallel, model.rank),
        **classical,
        "cross_validation": generalised_cross_validation(model, round(analysis.effective_rows)),
    }


def agreement(advice: Advice) -> list[float]:
    """|r| between the centred and the standardised scores, on the first two components."""
    centred, standard = advice.pair
    count = min(2, centred.model.rank, standard.model.rank)
    some = sample_positions(centred.model.n_rows, max(200, min(20_000, 2_000_000 // len(centred.model.variables))))
    one, other = (side.fitted.prepared(some) @ side.model.principal.weights[:, :count] for side in advice.pair)
    return [abs(correlation(one[:, j], other[:, j])) for j in range(count)]


def comparison_findings(advice: Advice, analysis: Analysis) -> list[str]:
    centred, standard = advice.pair
    agreeing = agreement(advice)
    values = listing([f"{component_name(j)} {value:.2f}" for j, value in enumerate(agreeing)])
    if min(agreeing) >= 0.95:
        found = [
            tr(
                "The centred and standardised results agree (correlation of scores: {values}), so the choice matters "
                "little.",
                values=values,
            )
        ]
    elif agreeing[0] >= 0.9:
        found = [
            tr("The centred and standardised results partly agree (correlation of scores: {values}).", values=values)
        ]
    else:
        found = [
            tr(
                "The centred and standardised results disagree (correlation of scores: {values}), so the choice "
                "matters.",
                values=values,
            )
        ]
    if centred.dominant_variable is not None:
        found.append(tr("Centred, PC1 is almost all {name}.", name=centred.variable_titles[centred.dominant_variable]))
    found.append(
        tr(
            "PC1’s {centred} and {standardised} are shares of different totals: the higher is not the better fit.",
            centred=percent(centred.model.principal.shares[0]),
            standardised=percent(standard.model.principal.shares[0]),
        )
    )
    return found + ([_accuracy_finding(advice, analysis)] if advice.accuracy else [])


def _accuracy_finding(advice: Advice, analysis: Analysis) -> str:
    assert advice.accuracy is not None
    k = analysis.model.k
    return tr(
        "Five nearest neighbours predict {column} from the scores (k = {k}) with a cross-validated accuracy of "
        "{centred} centred and {standardised} standardised; always guessing the largest group gives {guess}.",
        guess=f"{advice.accuracy.largest_group:.2f}",
        column=advice.accuracy.column,
        k=k,
        centred=f"{advice.accuracy.centred[k - 1]:.2f}",
        standardised=f"{advice.accuracy.standardised[k - 1]:.2f}",
    )


def recommend(analysis: Analysis, purpose: Purpose, advice: Advice | None) -> tuple[Scale, str]:
    """A scaling for this purpose and this data, with the reason."""
    if analysis.table.square == "correlations":
        return "standard", tr("A correlation matrix is standardised already.")
    deviations = analysis.problem.moments.deviations()
    ratio = float(deviations.max() / deviations[~analysis.problem.moments.constant].min())
    spread = tr(
        "The largest spread of a variable is {ratio} times the smallest.",
        ratio=f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}",
    )
    if analysis.units == "logarithms":
        return "none", tr(
            "Log counts and log-ratios share a unit, so their spread means something. Standardising would erase it."
        )
    if analysis.units == "shared":
        return "none", tr(
            "These variables share a unit, so their spread means something. Standardising would erase it."
        )
    if (name := analysis.overpowering_variable) is not None:
        return "standard", tr(
            "The units seem to differ, and without standardising {name} would take over PC1.", name=shorten(name)
        )
    if analysis.recipe.same_unit == "no":
        return "standard", tr("The units differ, so the variables’ spreads cannot be compared.")
    if purpose == "feed":
        caution = [spread, tr("Check that this is real, and not a matter of units.")] if ratio > UNEQUAL_SPREAD else []
        return "none", sentences([tr("A later step should get the real spread of the data."), *caution])
    if purpose == "reduce" and advice is not None and advice.accuracy is not None:
        k, accuracy = analysis.model.k, advice.accuracy
        gain = accuracy.standardised[k - 1] - accuracy.centred[k - 1]
        if abs(gain) > _CLEAR_GAIN / np.sqrt(accuracy.n_rows):
            return "standard" if gain > 0 else "none", _accuracy_finding(advice, analysis)
    if purpose == "reduce":
        advised = tr("Try both, and keep what serves your next step better.")
        return "standard" if ratio > UNEQUAL_SPREAD else "none", sentences([spread, advised])
    count = None if advice is None or analysis.units == "differ" else count_of(analysis, "standard")
    if count is not None and count.reached_noise and not count.real:
        return "none", tr(
            "The correlations are no stronger than noise. Standardising would give that noise confident-looking axes."
        )
    return "standard", sentences([spread, tr("Standardising makes every variable count equally.")])


def all_findings(advice: Advice | None, analysis: Analysis, purpose: Purpose) -> list[str]:
    """An analysis without rows has no advice."""
    if advice is None:
        return [sentences(count_sentences(analysis)), sentences(suitability_sentences(analysis))]
    if not advice.checks:
        tested = sentences(association_sentences(analysis)), *whole_table_findings(analysis)
        suited = suitability_sentences(analysis) if analysis.recipe.correlation != "pearson" else []
        return list(filter(None, (sentences(count_sentences(analysis)), *tested, sentences(suited))))
    scale, reason = recommend(analysis, purpose, advice)
    shown = max(min(analysis.model.k, 10), count_of(analysis).real + 1)
    findings = [
        sentences([recommendation_title(scale), reason]),
        sentences([*count_sentences(analysis), *which_to_report(analysis, advice)]),
        sentences(
            [
                *(verdict.text for verdict in principal_verdict(advice, analysis, range(shown))),
                *angles_in_words(advice, analysis, range(shown)),
            ]
        ),
        sentences(association_sentences(analysis)),
        *whole_table_findings(analysis),
        sentences(suitability_sentences(analysis)),
        outliers_in_words(analysis),
        sentences(comparison_findings(advice, analysis) if len(analysis.model.variables) > 1 else []),
        *advice.sample.notes(),
    ]
    return list(filter(None, findings))


def recommendation_title(scale: Scale) -> str:
    return tr("Recommended: standardise.") if scale == "standard" else tr("Recommended: centre only.")


def wobble_degrees(advice: Advice, analysis: Analysis) -> dict[str, list[float] | None]:
    if not advice.checks:
        return {"wobble_degrees": None, "score_wobble_degrees": None}
    resampled, k = advice.checks[analysis.recipe.scale].bootstrap, analysis.model.k
    by_scores = None if resampled.score_wobble is None else np.round(resampled.score_wobble[:k], 3).tolist()
    return {"wobble_degrees": np.round(resampled.wobble[:k], 3).tolist(), "score_wobble_degrees": by_scores}
