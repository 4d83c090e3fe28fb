"""An analysis described for a reader: for captions and the methods paragraph."""

from pcaviewer.base.document import Convention, Scale
from pcaviewer.base.language import listing, mark, percent, sentences, tr, tr_n
from pcaviewer.base.version import VERSION
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.model import component_name

_SCALINGS: dict[Scale, str] = {
    "standard": mark("Variables were centred and scaled to unit variance (correlation matrix)."),
    "none": mark("Variables were centred but not scaled (covariance matrix)."),
    "pareto": mark(
        "Variables were centred and divided by the square root of their standard deviation (Pareto scaling)."
    ),
    "range": mark("Variables were centred and divided by their range."),
}
_CONVENTIONS: dict[Convention, str] = {
    "r": mark("Standard deviations and eigenvalues use the divisor n − 1."),
    "sklearn": mark("Standard deviations use the divisor n, and eigenvalues n − 1."),
    "factominer": mark("Standard deviations and eigenvalues use the divisor n."),
}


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
    return [*found, tr(_SCALINGS[recipe.scale])]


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
    rotated = (
        [tr("Their loadings were rotated by varimax with Kaiser normalisation.")] if analysis.recipe.rotate else []
    )
    software = tr("Computed with pcaviewer {version}.", version=VERSION)
    return sentences(
        [
            *preprocessing(analysis),
            tr(_CONVENTIONS[analysis.recipe.convention]),
            kept,
            shares(analysis, list(range(model.k))),
            *rotated,
            software,
        ]
    )
