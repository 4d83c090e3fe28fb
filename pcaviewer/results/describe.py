"""An analysis described for a reader: for captions and the methods paragraph."""

from collections.abc import Sequence

from pcaviewer.base.language import listing, mark, percent, sentences, tr, tr_n
from pcaviewer.base.options import captions
from pcaviewer.base.version import VERSION
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.prepare.catalogue import STEPS
from pcaviewer.engine.prepare.pipeline import PreparationStage
from pcaviewer.engine.prepare.step import Step
from pcaviewer.results.design_in_words import design_sentence
from pcaviewer.results.verdicts import count_of

_USUAL_COUNT = mark(
    "Their number was chosen by a sequential test of shared variance against random tables, at the 5 % level."
)


def preprocessing(analysis: Analysis) -> list[str]:
    model, recipe = analysis.model, analysis.recipe
    found = [model.method.caption(model.n_rows, model.n_variables)]
    if analysis.design.weights is not None and (index := analysis.design_columns.weights) is not None:
        found.append(tr("The rows are weighted by “{name}”.", name=analysis.table.columns[index].title))
    if recipe.where:
        found.append(tr("Only rows with {conditions} were analysed.", conditions=listing(recipe.where)))
    if left_out := analysis.table.n_rows - model.n_rows:
        found.append(tr_n("{n} more row was left out.", "{n} more rows were left out.", left_out))
    found += filter(None, (str(fitted.methods) for fitted in model.pipeline.steps))
    found += [notice.message for notice in analysis.negative_notices]
    found += model.method.remarks(analysis.preparation.data)
    return found + captions(recipe, "scale") * model.method.takes_scaling + captions(recipe, "rotate")


def shares(analysis: Analysis, components: list[int]) -> str:
    ordination = analysis.ordination
    parts = [f"{ordination.title(j)} {percent(ordination.shares[j])}" for j in components if j < ordination.n_axes]
    return tr("Shares of variance: {shares}.", shares=listing(parts, 10))


def clustering(analysis: Analysis) -> list[str]:
    if analysis.cluster_column is None:
        return []
    k, sampled = analysis.model.k, len(analysis.tree().positions)
    if sampled == analysis.model.n_rows:
        return [tr("Rows were clustered by Ward’s method on their {k} scores.", k=k)]
    return [
        tr(
            "Rows were clustered by k-means on their {k} scores, starting from Ward’s tree of {n} random rows.",
            k=k,
            n=f"{sampled:,}",
        )
    ]


def _how_counted(analysis: Analysis) -> list[str]:
    model, method, rule = analysis.model, analysis.model.method, analysis.recipe.components
    if rule not in ("real", "parallel") or not model.principal.has("loadings"):
        return []
    found = [tr(method.about_kept)] if method.about_kept else []
    if rule == "parallel" and not method.counted_by:
        return [*found, tr("Their number was chosen by parallel analysis.")]
    if method.counted_by and not count_of(analysis).noise_levels:
        return found
    found.append(tr(method.counted_by or _USUAL_COUNT))
    if analysis.design.position is not None:
        found.append(tr("Neighbouring pixels are not independent, so this number is a guide and no test."))
    return found + [tr("Two are kept even where it finds fewer.")] * (model.k == 2)


def methods_paragraph(analysis: Analysis) -> str:
    model = analysis.model
    kept = tr_n(
        "{n} component keeps {share} of the variance.",
        "{n} components keep {share} of the variance.",
        model.k,
        share=percent(model.principal.shares[: model.k].sum()),
    )
    software = tr("Computed with pcaviewer {version}.", version=VERSION)
    return sentences(
        [
            *preprocessing(analysis),
            *captions(analysis.recipe, "convention") * model.method.takes_convention,
            design_sentence(analysis),
            kept,
            *_how_counted(analysis),
            shares(analysis, list(range(model.k))),
            *clustering(analysis),
            software,
        ]
    )


def chosen_stages(analysis: Analysis) -> list[PreparationStage]:
    """Those of the user's own steps."""
    return [stage for stage in analysis.preparation.stages if stage.fitted.step.name in STEPS]


def step_effects(analysis: Analysis | None, steps: Sequence[Step]) -> list[str]:
    """A few words for each step, from what the preparation has already worked out."""
    stages = chosen_stages(analysis) if analysis else []
    active = [step.text for step in steps if step.enabled and step.is_ready]
    # A stored project may have run them in another order.
    is_current = sorted(stage.fitted.step.text for stage in stages) == sorted(active)
    waiting = {text: [stage for stage in stages if stage.fitted.step.text == text] for text in active}
    effects = (_effect(waiting[text].pop(0)) if is_current else "…" for text in active)
    return [
        tr("Switched off") if not step.enabled else next(effects) if step.is_ready else tr("Set its options")
        for step in steps
    ]


def _effect(stage: PreparationStage) -> str:
    before, after = len(stage.before.variables), len(stage.after.variables)
    if before != after:
        return tr("{before} → {after} variables", before=f"{before:,}", after=f"{after:,}")
    survey = stage.after.survey()
    low, high = (
        format(value, ",.0f" if 100 <= abs(value) < 1e9 else ".2g").replace("-", "−")
        for value in (survey.low.min(), survey.high.max())
    )
    return tr("Values from {low} to {high}", low=low, high=high)
