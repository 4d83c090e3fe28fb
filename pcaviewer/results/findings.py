"""The checks' results in plain words, the same in the window, on the command line and in the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from pcaviewer.base.arrays import correlation, sample_positions
from pcaviewer.base.language import listing, mark, percent, sentences, tr, tr_n
from pcaviewer.base.options import Option
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.checks.bootstrap import STEADY_DEGREES
from pcaviewer.engine.checks.counting import generalised_cross_validation, kaiser
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.data.shares import components_to_reach
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.model import component_name

Purpose = Literal["look", "reduce", "feed"]

_PURPOSES = {
    "look": mark("To look at the data"),
    "reduce": mark("To reduce dimensions"),
    "feed": mark("To feed a later step"),
}


@dataclass(frozen=True)
class Intent:
    """What the scaling advice needs to know from the user."""

    purpose: Annotated[Purpose, Option(mark("What is the PCA for?"), choices=_PURPOSES)] = "look"


RULE_NAMES = {
    "parallel": mark("Parallel analysis"),
    "kaiser": mark("Kaiser (λ above the mean)"),
    "cumulative": mark("Cumulative 80 %"),
    "cross_validation": mark("Cross-validation"),
}
UNEQUAL_SPREAD = 10.0
_CLEAR_GAIN = 0.02


def rule_counts(analysis: Analysis, advice: Advice | None) -> dict[str, int | None]:
    model = analysis.model
    return {
        "parallel": None if advice is None else min(advice.checks[analysis.recipe.scale].real_components, model.rank),
        "kaiser": kaiser(model),
        "cumulative": components_to_reach(model.shares),
        "cross_validation": generalised_cross_validation(model),
    }


def count_finding(advice: Advice, analysis: Analysis) -> str:
    real = advice.checks[analysis.recipe.scale].real_components
    if not real:
        return tr("No component is better than noise: shuffling each column on its own gives as much variance.")
    return tr_n(
        "{n} component is better than noise, by parallel analysis.",
        "{n} components are better than noise, by parallel analysis.",
        real,
    )


def _names(components: Sequence[int]) -> str:
    return str(listing([component_name(j) for j in components]))


def _unsteady(advice: Advice, analysis: Analysis, components: Sequence[int]) -> list[str]:
    resampled = advice.checks[analysis.recipe.scale].bootstrap
    wobble = resampled.judged
    shaky = [j for j in components if j < resampled.n_axes and wobble[j] > STEADY_DEGREES]
    if not shaky:
        return []
    found = [
        tr(
            "Unsteady under resampling: {axes}.",
            axes=listing([f"{component_name(j)} (±{wobble[j]:.0f}°)" for j in shaky]),
        )
    ]
    # Two variables have only one plane, so its steadiness says nothing.
    planes = [
        j
        for j in shaky
        if j + 1 in shaky and resampled.plane_wobble[j] <= STEADY_DEGREES and len(resampled.weights) > 2
    ]
    return found + [
        tr(
            "{first} and {second} turn within a steady plane: read the plane, not each axis.",
            first=component_name(j),
            second=component_name(j + 1),
        )
        for j in planes[:1]
    ]


def not_resampled(advice: Advice, analysis: Analysis, components: Sequence[int]) -> list[str]:
    """Without this, an axis that was never checked would pass for a steady one."""
    checked = advice.checks[analysis.recipe.scale].bootstrap.n_axes
    later = sorted({j for j in components if checked <= j < analysis.model.rank})
    if not later:
        return []
    found = [
        tr("Not resampled: {axes}. The check stops at {last}.", axes=_names(later), last=component_name(checked - 1))
    ]
    return found + ([tr("Keep more components to take it further.")] if analysis.model.k <= checked else [])


def axis_warnings(advice: Advice, analysis: Analysis, components: Sequence[int]) -> list[str]:
    """What speaks against the axes on show."""
    real = advice.checks[analysis.recipe.scale].real_components
    noisy = [j for j in components if real <= j < analysis.model.rank]
    found = [tr("No better than noise, by parallel analysis: {axes}.", axes=_names(noisy))] if noisy else []
    unchecked = not_resampled(advice, analysis, [j for j in components if j < real])
    return found + _unsteady(advice, analysis, components) + unchecked


def stability_findings(advice: Advice, analysis: Analysis) -> list[str]:
    resampled = advice.checks[analysis.recipe.scale].bootstrap
    kept = range(min(analysis.model.k, resampled.n_axes))
    steady = [
        f"{component_name(j)} (±{resampled.judged[j]:.0f}°)" for j in kept if resampled.judged[j] <= STEADY_DEGREES
    ]
    found = [tr("Steady under resampling: {axes}.", axes=listing(steady))] if steady else []
    found += _unsteady(advice, analysis, kept)
    if resampled.score_wobble is not None:
        found.append(tr("With more variables than rows, the angles are those of the scores."))
    if len(analysis.model.variables) == 2:
        found.append(tr("Two standardised variables always give axes at ±45°, whatever the data."))
    return found


def agreement(advice: Advice) -> list[float]:
    """|r| between the centred and the standardised scores, on the first two components."""
    centred, standard = advice.pair
    count = min(2, centred.model.rank, standard.model.rank)
    some = sample_positions(centred.model.n_rows, max(200, min(20_000, 2_000_000 // len(centred.model.variables))))
    one, other = (own.fitted.prepared(some) @ own.model.weights[:, :count] for own in advice.pair)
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
        found.append(tr("Centred, PC1 is almost all {name}.", name=centred.model.variables[centred.dominant_variable]))
    found.append(
        tr(
            "PC1’s {centred} and {standardised} are shares of different totals: the higher is not the better fit.",
            centred=percent(centred.model.shares[0]),
            standardised=percent(standard.model.shares[0]),
        )
    )
    return found + ([_accuracy_finding(advice, analysis)] if advice.accuracy else [])


def _accuracy_finding(advice: Advice, analysis: Analysis) -> str:
    assert advice.accuracy is not None
    k = analysis.model.k
    return tr(
        "Five nearest neighbours predict {column} from the scores (k = {k}) with a cross-validated accuracy of "
        "{centred} centred and {standardised} standardised.",
        column=advice.accuracy.column,
        k=k,
        centred=f"{advice.accuracy.centred[k - 1]:.2f}",
        standardised=f"{advice.accuracy.standardised[k - 1]:.2f}",
    )


def recommend(analysis: Analysis, purpose: Purpose, advice: Advice | None) -> tuple[Scale, str]:
    """A scaling for this purpose and this data, with the reason."""
    deviations = analysis.preparation.moments.deviations()
    ratio = float(deviations.max() / deviations[~analysis.preparation.moments.constant].min())
    spread = tr(
        "The widest variable varies {ratio} times as much as the narrowest.",
        ratio=f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}",
    )
    if analysis.table.picture is not None or analysis.wavelengths is not None:
        return "none", tr(
            "These variables share a unit, so their spread means something. Standardising would erase it."
        )
    if purpose == "feed":
        caution = [spread, tr("Check that this is real, and not a matter of units.")] if ratio > UNEQUAL_SPREAD else []
        return "none", sentences([tr("A later step should get the real spread of the data."), *caution])
    if purpose == "reduce" and advice is not None and advice.accuracy is not None:
        k, accuracy = analysis.model.k, advice.accuracy
        gain = accuracy.standardised[k - 1] - accuracy.centred[k - 1]
        if abs(gain) > _CLEAR_GAIN:
            return "standard" if gain > 0 else "none", _accuracy_finding(advice, analysis)
    if purpose == "reduce":
        advised = tr("Try both, and keep what serves your next step better.")
        return "standard" if ratio > UNEQUAL_SPREAD else "none", sentences([spread, advised])
    if advice is not None and not advice.checks["standard"].real_components:
        return "none", tr(
            "The correlations are no stronger than noise. Standardising would give that noise confident-looking axes."
        )
    return "standard", sentences([spread, tr("Standardising gives each an equal say.")])


def all_findings(advice: Advice, analysis: Analysis, purpose: Purpose) -> list[str]:
    scale, reason = recommend(analysis, purpose, advice)
    counts = [f"{tr(RULE_NAMES[rule])} → {count}" for rule, count in rule_counts(analysis, advice).items()]
    return [
        sentences(
            [tr("Recommended: standardise.") if scale == "standard" else tr("Recommended: centre only."), reason]
        ),
        sentences([count_finding(advice, analysis), tr("What each rule keeps: {counts}.", counts=listing(counts))]),
        sentences(stability_findings(advice, analysis)),
        *([sentences(comparison_findings(advice, analysis))] if len(analysis.model.variables) > 1 else []),
        *advice.sample.notes(),
    ]


def wobble_degrees(advice: Advice, analysis: Analysis) -> dict[str, list[float] | None]:
    resampled, k = advice.checks[analysis.recipe.scale].bootstrap, analysis.model.k
    by_scores = None if resampled.score_wobble is None else np.round(resampled.score_wobble[:k], 3).tolist()
    return {"wobble_degrees": np.round(resampled.wobble[:k], 3).tolist(), "score_wobble_degrees": by_scores}
