"""Each axis, and each cluster, described by fixed rules."""

import numpy as np

from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.language import Text, listing, percent, sentences, shorten, tr, tr_n
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.checks.associations import association_tests, associations
from pcaviewer.engine.checks.contrast import differences
from pcaviewer.engine.checks.permutation import SIGNIFICANT
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.fit.cluster_count import cluster_count, found_count
from pcaviewer.engine.fit.needs import meets
from pcaviewer.engine.numerics.clusters import WEAK_SILHOUETTE
from pcaviewer.results.significance import strength_text
from pcaviewer.results.verdicts import axis_verdicts, is_noise

_NOTABLE, _SIZE_SHARE = 0.3, 0.8
_NAMED_VARIABLES, _NAMED_ROWS = 4, 3
_DISTINCT = 0.5


def _ends(analysis: Analysis, values: Floats, least: float) -> list[Text | None]:
    """The variables at the high end, then those at the low one."""
    ends = ([j for j in largest(sign * values, _NAMED_VARIABLES) if sign * values[j] >= least] for sign in (1, -1))
    return [listing([shorten(analysis.variable_titles[j], 60) for j in end]) if end else None for end in ends]


def is_size_axis(analysis: Analysis, axis: int) -> bool:
    """Nearly all variables rise together along it, and none falls."""
    values = analysis.ordination.correlations[:, axis]
    values = values * np.sign(values.sum())
    return bool(
        axis >= analysis.ordination.n_rotated
        and not analysis.has_categories
        and len(values) > 2
        and (values >= _NOTABLE).mean() >= _SIZE_SHARE
        and values.min() > -0.1
    )


def is_bend(analysis: Analysis, axis: int) -> bool:
    return axis == 1 and not analysis.ordination.n_rotated and has_arch(analysis)


def _variables(analysis: Analysis, axis: int) -> str:
    ordination = analysis.ordination
    if not ordination.has("correlations"):
        return ""
    values = ordination.standardised_loadings[:, axis]
    high, low = _ends(analysis, values, max(_NOTABLE, np.abs(values).max() / 2))
    if ordination.has("loadings") and is_size_axis(analysis, axis):
        if high:
            return tr("It is a size axis: nearly all variables rise along it, most of all {names}.", names=high)
        return tr("It is a size axis: nearly all variables fall along it, most of all {names}.", names=low)
    if high and low:
        return tr("It sets {high} (high end) against {low} (low end).", high=high, low=low)
    if high or low:
        return tr("It rises with {names}.", names=high) if high else tr("It falls with {names}.", names=low)
    return tr("No variable goes strongly with it.")


def _rows(analysis: Analysis, axis: int) -> str:
    if not meets(analysis, ("scores",)) or analysis.recipe.key is None or analysis.model.n_rows < 2 * _NAMED_ROWS:
        return ""
    scores, rows = analysis.fitted.scores([axis], analysis.ordination)[0], analysis.preparation.rows
    high, low = (
        listing([shorten(analysis.row_name(int(rows[at]))) for at in largest(sign * scores, _NAMED_ROWS)])
        for sign in (1, -1)
    )
    return tr("Highest: {high}. Lowest: {low}.", high=high, low=low)


def _columns(analysis: Analysis, axis: int) -> str:
    tests = association_tests(analysis)
    along = {j: tests.of(j, axis) for j, p in tests.p.items() if axis < len(p) and p[axis] <= SIGNIFICANT}
    if not along:
        return ""
    found = associations(analysis, [axis])
    parts = [
        f"{shorten(analysis.table.columns[j].title)} "
        + f"({strength_text(found.measures[at], found.values[at, 0], along[j])})"
        for at in np.argsort(-np.abs(found.values[:, 0])).tolist()
        if (j := int(found.columns[at])) in along
    ]
    return tr("It goes with {columns}.", columns=listing(parts, 3))


def axis_in_words(analysis: Analysis, axis: int, advice: Advice | None) -> str:
    """Without its verdict. An axis that may be mere noise is not interpreted."""
    opening = tr(
        "{axis} holds {share} of the variance.",
        axis=analysis.ordination.title(axis),
        share=percent(analysis.ordination.shares[axis]),
    )
    if is_bend(analysis, axis):
        bend = tr("It is only the bend of the gradient along PC1 (an arch), so it is not interpreted.")
        return sentences([opening, bend])
    if advice is not None and is_noise(advice, analysis, axis):
        return sentences([opening, tr("It may be noise, so it is not interpreted.")])
    return sentences(
        [opening, _variables(analysis, axis), _rows(analysis, axis), _columns(analysis, axis) if advice else ""]
    )


def axes_in_words(analysis: Analysis, advice: Advice | None) -> list[str]:
    """The kept ones, with their verdicts."""
    axes = range(min(analysis.model.k, 10))
    if advice is None:
        return [axis_in_words(analysis, j, advice) for j in axes]
    if analysis.ordination.n_rotated:
        return [
            *(axis_in_words(analysis, j, advice) for j in axes),
            sentences(verdict.text for verdict in axis_verdicts(advice, analysis, axes)),
        ]
    return [
        sentences(
            [axis_in_words(analysis, j, advice), *(verdict.text for verdict in axis_verdicts(advice, analysis, [j]))]
        )
        for j in axes
    ]


def cluster_quality(analysis: Analysis) -> tuple[str, bool]:
    """And whether the rows were divided without being shown to form groups."""
    tree, count, found = analysis.tree(), cluster_count(analysis), found_count(analysis)
    none = tr("No clusters were found: the rows are not shown to form separate groups.")
    if count == 1:
        return (none if found == 1 else tr("The automatic choice is {count}.", count=found)), False
    silhouette = analysis.preparation.data.once((cluster_quality, tree, count), lambda: tree.silhouettes([count])[0])
    parts = [tr("{count} clusters; mean silhouette {value}.", count=count, value=f"{silhouette:.2f}")]
    if count != found:
        parts.append(
            tr("They divide the rows, but are not shown to be separate groups.")
            if found == 1
            else tr("The automatic choice is {count}.", count=found)
        )
    elif silhouette < WEAK_SILHOUETTE:
        parts.append(tr("They are tighter than chance would make them, but lie close together."))
    return sentences(parts), found == 1


def clusters_in_words(analysis: Analysis) -> list[str]:
    if (column := analysis.cluster_column) is None:
        return []
    labels, found = analysis.table.labels(column), [cluster_quality(analysis)[0]]
    if cluster_count(analysis) == 1 or not meets(analysis, ("correlations",)):
        return found
    values, sizes = differences(analysis, labels), np.bincount(labels.codes, minlength=len(labels.levels))
    for at in (at for at, level in enumerate(labels.levels) if level):
        high, low = _ends(analysis, np.nan_to_num(values[:, at]), _DISTINCT)
        opening = tr_n(
            "Cluster {name} has {n} row.", "Cluster {name} has {n} rows.", int(sizes[at]), name=labels.levels[at]
        )
        ends = [tr("High: {names}.", names=high) if high else "", tr("Low: {names}.", names=low) if low else ""]
        found.append(sentences([opening, *ends, "" if high or low else tr("No variable sets it clearly apart.")]))
    return found
