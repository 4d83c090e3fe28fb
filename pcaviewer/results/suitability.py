"""Is the table suitable? Its variables described, their correlations, and KMO with Bartlett's test."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, largest
from pcaviewer.base.language import Text, listing, p_value, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.suitability import MOST_VARIABLES, correlations, covariances, suitability
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.methods.polychoric import estimates
from pcaviewer.results.frame import Cells, Frame

_LOW_KMO, _GOOD_KMO = 0.5, 0.7


def communalities(analysis: Analysis) -> Floats:
    return np.asarray((analysis.model.principal.correlations[:, : analysis.model.k] ** 2).sum(axis=1))


def by_loading(analysis: Analysis, shown: Ints) -> Ints:
    """These variables, by the axis that each loads on most, then from one end of it to the other."""
    values = analysis.ordination.correlations[:, : analysis.model.k]
    axis = np.abs(values[shown]).argmax(axis=1)
    return shown[np.lexsort((-values[shown, axis], axis))]


def analysed_correlations(analysis: Analysis, shown: Ints) -> Floats:
    data = analysis.preparation.data
    return correlations(data, shown) if analysis.recipe.correlation == "pearson" else estimates(data)[shown][:, shown]


def suitability_sentences(analysis: Analysis) -> list[str]:
    found = suitability(analysis.preparation.data)
    if isinstance(found, Text):
        return [str(found)]
    sentences = [
        tr(
            "KMO = {kmo}; Bartlett’s test: χ²({degrees}) = {chi2}, {p}.",
            kmo=f"{found.kmo:.2f}",
            degrees=found.degrees,
            chi2=f"{found.chi2:,.1f}",
            p=p_value(found.p),
        )
    ]
    if analysis.recipe.correlation != "pearson":
        sentences.append(tr("KMO and Bartlett’s test are of Pearson’s correlations."))
    if len(found.by_variable) == 2:
        return [*sentences, tr("With two variables, KMO is always 0.5.")]
    if found.p > 0.05:
        sentences.append(tr("The variables are not shown to correlate."))
    elif found.kmo >= _GOOD_KMO:
        sentences.append(tr("The variables share enough to be summarised by factors."))
    elif found.kmo < _LOW_KMO:
        sentences.append(tr("Below 0.5, a table is usually thought unsuitable for factor analysis."))
    low = [
        analysis.variable_titles[j]
        for j in np.argsort(found.by_variable)
        if found.by_variable[j] < _LOW_KMO <= found.kmo
    ]
    return sentences + [tr("KMO is below 0.5 for {names}.", names=listing(low, 5))] * bool(low)


def suitability_frame(analysis: Analysis) -> Frame:
    found = suitability(analysis.preparation.data)
    if isinstance(found, Text):
        return Frame([tr("measure")], [Labels.of([str(found)])], decimals=3)
    lines = {"KMO": found.kmo, tr("Bartlett’s χ²"): found.chi2, tr("degrees of freedom"): found.degrees, "p": found.p}
    names = [*lines, *(f"KMO: {name}" for name in analysis.variable_titles)]
    values = np.round([*lines.values(), *found.by_variable], 3)
    return Frame([tr("measure"), tr("value")], [Labels.of(names), values], decimals=3, rules=(len(lines),))


def _square_frame(analysis: Analysis, shown: Ints, values: Floats) -> Frame:
    names, total = [analysis.model.variables[j] for j in shown], len(analysis.model.variables)
    pairs: list[tuple[str, Cells]] = [("variable", Labels.of(names)), *zip(names, values, strict=True)]
    note = tr("The {shown} strongest of {total} variables are shown.", shown=f"{len(shown):,}", total=f"{total:,}")
    return replace(Frame.of(pairs, variables=analysis.preparation.variables[shown]), note=note * (len(shown) < total))


def correlations_frame(analysis: Analysis) -> Frame:
    shown = by_loading(analysis, largest(communalities(analysis), MOST_VARIABLES))
    return _square_frame(analysis, shown, analysed_correlations(analysis, shown))


def covariances_frame(analysis: Analysis) -> Frame:
    """After the steps and before any scaling, in the file's order."""
    shown = np.sort(largest(communalities(analysis), MOST_VARIABLES))
    return _square_frame(analysis, shown, covariances(analysis.preparation.data, shown))


def _described(values: Floats, weights: Floats | None) -> list[float]:
    known, weights = values[~np.isnan(values)], None if weights is None else weights[~np.isnan(values)]
    if not len(known):
        return [np.nan] * 6
    mean = float(np.average(known, weights=weights))
    spread = float(np.sqrt(np.average((known - mean) ** 2, weights=weights)))
    return [
        mean,
        float(np.sqrt(np.cov(known, aweights=weights))) if len(known) > 1 else np.nan,
        known.min(),
        np.median(known) if weights is None else np.quantile(known, 0.5, weights=weights, method="inverted_cdf"),
        known.max(),
        float(np.average(((known - mean) / spread) ** 3, weights=weights)) if spread else np.nan,
    ]


def descriptives_frame(analysis: Analysis) -> Frame:
    """Of the fitted rows, as they were measured."""
    rows, variables = analysis.preparation.rows, analysis.preparation.variables
    gaps = np.array([np.count_nonzero(np.isnan(analysis.table.numbers(j)[rows])) for j in variables.tolist()])
    values = np.array(
        [_described(analysis.table.numbers(j)[rows], analysis.design.weights) for j in variables.tolist()]
    )
    pairs: list[tuple[str, Cells]] = [
        ("variable", Labels.of(analysis.model.variables)),
        ("n", len(rows) - gaps),
        ("gaps", gaps),
    ]
    return Frame.of(
        [*pairs, *zip(("mean", "sd", "minimum", "median", "maximum", "skewness"), values.T, strict=True)],
        variables=variables,
    )
