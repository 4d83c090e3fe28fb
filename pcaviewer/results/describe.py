"""An analysis described for a reader: for captions and the methods paragraph."""

from pcaviewer.base.language import listing, percent, sentences, tr, tr_n
from pcaviewer.base.options import captions
from pcaviewer.base.version import VERSION
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.model import component_name


def preprocessing(analysis: Analysis) -> list[str]:
    model, recipe = analysis.model, analysis.recipe
    found = [
        tr(
            "Principal component analysis of n = {n} rows and p = {p} variables.",
            n=f"{model.n_rows:,}",
            p=f"{len(model.variables):,}",
        )
    ]
    if left_out := analysis.table.n_rows - model.n_rows:
        found.append(tr_n("{n} more row was left out.", "{n} more rows were left out.", left_out))
    if recipe.transforms:
        found.append(tr("Transformed by {steps}.", steps=listing(recipe.transforms)))
    if any(notice.code == "gaps-filled" for notice in analysis.cleaned.notices):
        iterative = analysis.cleaned.filled_iteratively
        found.append(
            tr("Gaps were filled by regularised iterative PCA.")
            if iterative
            else tr("Gaps were filled with column means.")
        )
    return [*found, *captions(recipe, "scale")]


def shares(analysis: Analysis, components: list[int]) -> str:
    model = analysis.model
    parts = [f"{component_name(j)} {percent(model.shares[j])}" for j in components if j < model.rank]
    return tr("Shares of variance: {shares}.", shares=listing(parts, 10))


def methods_paragraph(analysis: Analysis) -> str:
    model = analysis.model
    kept = tr_n(
        "{n} component keeps {share} of the variance.",
        "{n} components keep {share} of the variance.",
        model.k,
        share=percent(model.shares[: model.k].sum()),
    )
    software = tr("Computed with pcaviewer {version}.", version=VERSION)
    return sentences(
        [
            *preprocessing(analysis),
            *captions(analysis.recipe, "convention"),
            kept,
            shares(analysis, list(range(model.k))),
            *captions(analysis.recipe, "rotate"),
            software,
        ]
    )
