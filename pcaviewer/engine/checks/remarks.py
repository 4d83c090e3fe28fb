"""What a first look at the result suggests: quick enough to say with every fit."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Floats, rank_correlation, sample_positions
from pcaviewer.base.language import listing, percent, say
from pcaviewer.base.notices import Notice, Place, Remedy
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import row_list
from pcaviewer.engine.data.signal import is_transmittance
from pcaviewer.engine.data.weights import likely_weight
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.needs import Need, meets
from pcaviewer.engine.fit.proposal import proposed_kind
from pcaviewer.engine.fit.units import names_differing_units, wants_logarithms
from pcaviewer.engine.prepare.kinds import KINDS, KindName, recognised
from pcaviewer.engine.prepare.step import Normalising
from pcaviewer.engine.prepare.steps.absorbance import Absorbance
from pcaviewer.engine.prepare.steps.ranges import Range

_FEWEST_TO_STAND_OUT, _LONE_SHARE = 10, 0.75
_FOLLOWS, _ONE_SIGN, _FEWEST_TO_FOLLOW = 0.9, 0.95, 6
_RARE, _JUDGED_AXES = 0.05, 3
_SEVERALFOLD, _FULL_MARKS = 2.5, 100


class Suggestions(NamedTuple):
    """The preparation that the data seems to call for."""

    kind: KindName | None = None
    usual_steps: Remedy | None = None
    logarithms: Remedy | None = None
    absorbance: Remedy | None = None


def remarks(analysis: Analysis) -> list[Notice]:
    return [notice for remark, needs in _REMARKS if meets(analysis, needs) for notice in remark(analysis)]


def suggestions(analysis: Analysis) -> Suggestions:
    if not meets(analysis, ("samples", "plain variables")):
        return Suggestions()
    kind, absorbance = proposed_kind(analysis), _to_absorbance(analysis)
    if kind or absorbance:
        return Suggestions(kind, _usual_steps(kind) if kind else None, absorbance=absorbance)
    preparation, steps = analysis.preparation, [step.text for step in analysis.recipe.active_steps]
    skewed = preparation.data.once(wants_logarithms, lambda: wants_logarithms(preparation))
    return Suggestions(
        None, None, Remedy(say("Take logarithms"), {"transforms": [*steps, "log10"]}) if skewed else None
    )


def changed_names(analysis: Analysis) -> list[Notice]:
    return [
        Notice(
            "named-axis-changed",
            say(
                "{axis} is no longer the axis that you named “{name}”. Check the name.",
                axis=named.axis,
                name=named.name,
            ),
            "warning",
            remedy=Remedy(say("Keep the name"), {"name_axis": [f"{named.axis}={named.name}"]}),
        )
        for named in analysis.recipe.named_axes
        if named.has_changed(analysis.model.variables, analysis.ordination)
    ]


def _suggestion_notices(analysis: Analysis) -> list[Notice]:
    kind, usual_steps, logarithms, absorbance = suggestions(analysis)
    text = say("This looks like transmittance. A PCA suits absorbance better, which is proportional to concentration.")
    notices = [Notice("suggest-absorbance", text, "info", remedy=absorbance)] if absorbance else []
    if kind is not None:
        text = say("{evidence} {outcome}", evidence=say(KINDS[kind].title), outcome=say(KINDS[kind].reason))
        return [*notices, Notice("suggest-kind", text, "info", remedy=usual_steps)]
    text = say(
        "The values are positive and strongly skewed, so a few large ones steer the axes. Logarithms would "
        "even that out."
    )
    return [Notice("suggest-log", text, "info", remedy=logarithms)] if logarithms else notices


def _to_absorbance(analysis: Analysis) -> Remedy | None:
    """Not once logarithms are taken. The step goes after the ranges, which may cut what is opaque."""
    steps, screened = analysis.recipe.active_steps, analysis.preparation.screened
    if analysis.wavelengths is None or any(step.lower_bound is not None for step in steps):
        return None
    if not screened.once(is_transmittance, lambda: is_transmittance(screened)):
        return None
    texts = [step.text for step in steps]
    texts.insert(len(list(takewhile(lambda step: isinstance(step, Range), steps))), Absorbance.name)
    return Remedy(say("Convert to absorbance"), {"transforms": texts})


def _usual_steps(name: KindName) -> Remedy:
    return Remedy(say(KINDS[name].action), {"kind": name})


def _are_amounts(data: Dataset) -> bool:
    """As against marks, ratings, and yes and no, whose total is the very thing that they measure."""
    kind, survey = recognised(data), data.survey()
    if survey.low.min() < 0 or kind == "questionnaire":
        return False
    rated = np.mean([data.table.columns[index].type in ("rating", "yes or no") for index in data.variables])
    share_a_ceiling = survey.high.max() <= min(_FULL_MARKS, 1.5 * np.median(survey.high))
    return kind is not None or not (rated >= 0.5 or share_a_ceiling)


def _all_follow(measured: Floats, totals: Floats) -> bool:
    """Dilution moves every variable, where a table of unlike things has some that go their own way."""
    columns = measured[:, sample_positions(measured.shape[1], 50)].T
    follows = [rank_correlation(totals[~np.isnan(column)], column[~np.isnan(column)]) > 0.5 for column in columns]
    return bool(np.mean(follows) > 0.9)


def _row_total_notices(analysis: Analysis) -> list[Notice]:
    model, screened, recipe = analysis.model, analysis.preparation.screened, analysis.recipe
    weights = model.principal.weights[:, 0]
    too_small = model.n_rows < _FEWEST_TO_FOLLOW or len(weights) < 3
    if too_small or 1 - _ONE_SIGN < (weights[weights > 0] ** 2).sum() < _ONE_SIGN or not _are_amounts(screened):
        return []
    kind = recognised(screened)
    # Amounts of many things lie orders of magnitude apart, and yet share a unit.
    if analysis.units == "differ" and (
        kind is None or recipe.same_unit == "no" or names_differing_units(model.variables)
    ):
        return []
    some = sample_positions(model.n_rows, min(max(2_000_000 // len(screened.variables), 50), 2000))
    measured = analysis.preparation.as_measured(some).matrix.take()
    totals = np.nansum(measured, axis=1)
    low, high = np.quantile(totals, (0.05, 0.95), method="nearest")
    if high < _SEVERALFOLD * low or not (kind or _all_follow(measured, totals)):
        return []
    if (strength := abs(rank_correlation(totals, analysis.fitted.prepared(some) @ weights))) <= _FOLLOWS:
        return []
    text = say(
        "PC1 follows the rows’ totals (rank correlation {r}). That may be dilution or depth, though it may also be "
        "real size.",
        r=f"{strength:.2f}",
    )
    steps = recipe.active_steps
    normalise = Remedy(say("Normalise"), {"transforms": ["pqn", *(step.text for step in steps)]})
    offered, normalised = (
        proposed_kind(analysis),
        any(isinstance(step, Normalising) or step.reads != "cells" for step in steps),
    )
    return [
        Notice(
            "follows-row-total",
            text,
            "warning",
            remedy=_usual_steps(offered) if offered else None if normalised else normalise,
        )
    ]


def _one_variable_notices(analysis: Analysis) -> list[Notice]:
    if analysis.model.n_variables == 1:
        text = say(
            "Only one variable is left, {name}, so there is nothing to combine. Check how the file was read.",
            name=analysis.preparation.data.names[0],
        )
        return [Notice("one-variable", text, "warning")]
    return []


def _lone_row_notices(analysis: Analysis) -> list[Notice]:
    if analysis.model.n_rows < _FEWEST_TO_STAND_OUT:
        return []
    scores = analysis.fitted.scores(range(min(analysis.model.k, 2)))[0]
    scores = scores if analysis.row_weights is None else scores * np.sqrt(analysis.row_weights)
    far = int(max(scores.argmax(), scores.argmin(), key=lambda row: abs(scores[row])))
    if (share := (scores[far] / np.linalg.norm(scores)) ** 2) < _LONE_SHARE:
        return []
    row = analysis.fitted.rows[far : far + 1]
    text = say(
        "One row makes {share} of PC1: {row}. If it is a total, a blank or a slip, exclude it.",
        share=percent(share),
        row=row_list(analysis.table, analysis.recipe.key, row),
    )
    remedy = Remedy(
        say("Exclude"),
        {"omit": [analysis.row_key(row[0])]} if analysis.recipe.key else {"exclude_rows": [int(row[0]) + 1]},
    )
    return [Notice("lone-row", text, "warning", Place(rows=row), remedy)]


def _dominance_notices(analysis: Analysis) -> list[Notice]:
    if (index := analysis.dominant_variable) is None:
        return []
    text = say(
        "{name} takes over PC1: it makes up {share} of that axis.",
        name=analysis.variable_titles[index],
        share=percent(analysis.model.principal.directions[index, 0] ** 2),
    )
    # Only where standardising is recommended for every purpose, so that the two never pull apart.
    sure = analysis.overpowering_variable is not None and analysis.recipe.scale != "standard"
    remedy = Remedy(say("Standardise"), {"scale": "standard"}) if sure else None
    return [
        Notice("dominant-variable", text, "warning", Place.of_columns(int(analysis.variable_columns[index])), remedy)
    ]


def _likely_weight_notices(analysis: Analysis) -> list[Notice]:
    if analysis.recipe.weights != "auto" or analysis.design_columns.weights is not None:
        return []
    if (index := analysis.preparation.screened.once(likely_weight, lambda: likely_weight(analysis.source))) is None:
        return []
    name = analysis.source.columns[index].name
    text = say("“{name}” looks like a sampling weight, but every row counts alike so far.", name=name)
    use, decline = (
        Remedy(say("Weight the rows by it"), {"weights": name}),
        Remedy(say("Use no weights"), {"weights": "none"}),
    )
    return [Notice("suggest-weights", text, "warning", Place.of_columns(index), use, (decline,))]


def _rare_category_notices(analysis: Analysis) -> list[Notice]:
    principal, categories, notices = analysis.model.principal, analysis.model.features.categories, []
    rare = categories[principal.mean[categories] < _RARE]
    for axis in range(min(analysis.model.k, _JUDGED_AXES) if len(rare) else 0):
        parts = principal.weights[rare, axis] ** 2
        # The same few rows often make several rare categories, as by leaving several questions open.
        made_by = rare[parts >= parts.max() / 2]
        if (share := parts[parts >= parts.max() / 2].sum()) > 0.5:
            counts = np.round(principal.mean[made_by] * analysis.model.n_rows).astype(int)
            text = say(
                "Rare categories make {share} of {axis}: {names}. That axis describes only their few rows. Merge "
                "them with other categories in the file, or exclude those rows.",
                share=percent(share),
                axis=principal.name(axis),
                names=listing([f"{analysis.model.variables[j]} ({n})" for j, n in zip(made_by, counts, strict=True)]),
            )
            place = Place(columns=np.unique(analysis.variable_columns[made_by]))
            notices.append(Notice("rare-category", text, "warning", place))
    return notices


_REMARKS: list[tuple[Callable[[Analysis], list[Notice]], tuple[Need, ...]]] = [
    (changed_names, ("loadings",)),
    (_one_variable_notices, ()),
    (_likely_weight_notices, ("projection", "samples")),
    (_lone_row_notices, ("scores", "samples", "two variables")),
    (_row_total_notices, ("projection", "samples", "plain variables")),
    (_dominance_notices, ("loadings", "two variables", "numbers")),
    (_rare_category_notices, ("categories",)),
    (_suggestion_notices, ()),
]
