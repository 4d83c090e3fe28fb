"""The table for a paper: sorted loadings with the small ones blank, communalities, and each axis's variance."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.options import Option, captions
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.rotation import simple_order
from pcaviewer.engine.numerics.reliability import LEAST_LOADING, main_axes
from pcaviewer.results.frame import Frame
from pcaviewer.results.glossary import fraction_text
from pcaviewer.results.suitability import communalities

_BLANK = Option(
    mark("Hide loadings below"),
    mark("Smaller loadings are left blank in the table for a paper."),
    span=lambda _: (0, 1),
    decimals=2,
)


class Paper(Struct, frozen=True):
    blank_below: Annotated[float, Meta(ge=0, le=2), _BLANK] = 0.3


def summary_frame(analysis: Analysis, paper: Paper) -> Frame:
    model, ordination, k = analysis.model, analysis.ordination, analysis.model.k
    loadings = ordination.standardised_loadings[:, :k]
    order, titles = simple_order(loadings), [ordination.title(j) for j in range(k)]
    shares = ordination.shares[:k]
    below = {
        tr("Variance") if ordination.n_rotated else tr("Eigenvalue"): shares * (ordination.deviations**2).sum(),
        tr("Share (%)"): 100 * shares,
        tr("Cumulative (%)"): 100 * np.cumsum(shares),
    }
    n_totals = len(below)
    rules = (len(order), len(order) + n_totals)[: 1 + ordination.is_oblique]
    if ordination.is_oblique:
        triangle = np.where(np.tri(k, k, -1, dtype=bool), ordination.between, np.nan)
        below |= {tr("Correlation with {axis}", axis=ordination.name(j)): triangle[j] for j in range(1, k)}
    values = np.vstack([np.where(np.abs(loadings) >= paper.blank_below, loadings, np.nan)[order], *below.values()])
    shared = np.concatenate([communalities(analysis)[order], np.full(len(below), np.nan)])
    fractions = np.ones(len(values), dtype=bool)
    fractions[len(order) : len(order) + n_totals] = False
    axes = np.concatenate([main_axes(loadings)[order], np.full(len(below), -1)])
    note = [
        model.method.caption(model.n_rows, len(order)),
        *[tr("n = {n}.", n=f"{analysis.recipe.cases or 0:,}")]
        * bool(analysis.table.holds_covariances and analysis.recipe.cases),
        *captions(analysis.recipe, "rotate"),
        *[tr("Loadings are divided by their variable’s standard deviation.")] * (analysis.recipe.scale != "standard"),
        *[tr("Loadings below {least} in size are left blank.", least=fraction_text(paper.blank_below))]
        * bool(paper.blank_below),
        tr("Each variable’s largest loading is in bold, if it reaches {least}.", least=fraction_text(LEAST_LOADING)),
    ]
    return Frame(
        [tr("Variable"), *titles, tr("Communality")],
        [
            Labels.of([*(analysis.variable_titles[j] for j in order), *below]),
            *(np.round(values, 2) + 0.0).T,
            np.round(shared, 2),
        ],
        decimals=2,
        rules=rules,
        note=sentences(note),
        fractions=dict.fromkeys([*titles, tr("Communality")], fractions),
        bold={title: axes == j for j, title in enumerate(titles)},
    )
