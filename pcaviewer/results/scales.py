"""A questionnaire's scales: their reliability, their items, and each row's scale scores."""

import numpy as np

from pcaviewer.base import storage
from pcaviewer.base.language import listing, sentences, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Labels
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.proposal import is_questionnaire
from pcaviewer.engine.numerics.reliability import LEAST_LOADING, Scale, scales
from pcaviewer.results.frame import Cells, Frame
from pcaviewer.results.glossary import fraction_text
from pcaviewer.results.tables import identity

_MOST_NAMED = 200


def scales_of(analysis: Analysis) -> list[Scale]:
    return scales(analysis.preparation.data, analysis.ordination.standardised_loadings[:, : analysis.model.k])


def has_scales(analysis: Analysis) -> bool:
    """Whether they are reported unasked. Unrotated, most items load on the first axis."""
    return bool(analysis.ordination.n_rotated) and is_questionnaire(analysis)


def scales_in_words(analysis: Analysis) -> list[str]:
    if not has_scales(analysis):
        return []
    return [_sentence(analysis, scale) for scale in scales_of(analysis) if not np.isnan(scale.alpha)]


def _sentence(analysis: Analysis, scale: Scale) -> str:
    values = {"axis": analysis.ordination.title(scale.axis), "n": len(scale.items), "alpha": fraction_text(scale.alpha)}
    if turned := [analysis.variable_titles[j] for j in scale.items[scale.signs < 0]]:
        return tr(
            "For the {n} items of {axis} ({names} reversed), Cronbach’s α was {alpha}.", names=listing(turned), **values
        )
    return tr("For the {n} items of {axis}, Cronbach’s α was {alpha}.", **values)


def _note(analysis: Analysis, *first: str) -> str:
    filled = analysis.preparation.measured_shares() is not None
    return sentences(
        [
            *first,
            tr(
                "An item belongs to the axis of its largest loading, if that reaches {least}, and is reversed if it is "
                "negative.",
                least=fraction_text(LEAST_LOADING),
            ),
            *[tr("Values are shown after the transforms.")] * bool(analysis.recipe.active_steps),
            *[tr("Filled gaps count as answers.")] * filled,
            *[tr("From correlations alone, α is that of standardised items.")]
            * (analysis.table.square == "correlations"),
            *[tr("The rows are weighted.")] * (analysis.design.weights is not None),
            *[tr("Items are added as they are, so they must share a unit.")] * (not is_questionnaire(analysis)),
        ]
    )


def reliability_frame(analysis: Analysis) -> Frame:
    found, titles = scales_of(analysis), analysis.variable_titles

    def named(items: list[int]) -> str:
        return ", ".join([*(titles[j] for j in items[:_MOST_NAMED]), *["…"] * (len(items) > _MOST_NAMED)])

    frame = Frame.of(
        [
            ("component", Labels.of(analysis.ordination.names(len(found)))),
            ("items", Labels.of(named(scale.items.tolist()) for scale in found)),
            ("reversed", Labels.of(named(scale.items[scale.signs < 0].tolist()) for scale in found)),
            ("n_items", np.array([len(scale.items) for scale in found])),
            ("alpha", np.array([scale.alpha for scale in found])),
        ]
    )
    chosen_here = tr("The items were chosen on these same rows, so α may be lower in a new sample.")
    return replace(
        frame,
        headings=[
            (tr("component"), ""),
            (tr("items"), ""),
            (tr("reversed"), ""),
            (tr("number of items"), ""),
            (tr("Cronbach’s α"), chosen_here),
        ],
        fractions={"alpha": np.ones(len(found), dtype=bool)},
        note=sentences([_note(analysis, *scales_in_words(analysis)), chosen_here]),
    )


def items_frame(analysis: Analysis) -> Frame:
    found = scales_of(analysis)
    items = np.concatenate([scale.items for scale in found])
    frame = Frame.of(
        [
            ("component", Labels.of(analysis.ordination.name(scale.axis) for scale in found for _ in scale.items)),
            ("variable", Labels.of(analysis.variable_titles[j] for j in items)),
            ("reversed", Labels.of("R" if sign < 0 else "" for scale in found for sign in scale.signs)),
            ("r_with_rest", np.concatenate([scale.with_rest for scale in found])),
            ("alpha_without", np.concatenate([scale.alpha_without for scale in found])),
        ],
        variables=analysis.variable_columns[items],
    )
    return replace(
        frame,
        headings=[
            (tr("component"), ""),
            (tr("variable"), ""),
            (tr("reversed"), ""),
            (tr("r with the rest"), tr("The item’s correlation with the sum of its scale’s other items.")),
            (tr("α without it"), tr("Cronbach’s α of its scale’s other items.")),
        ],
        fractions=dict.fromkeys(frame.names[-2:], np.ones(len(items), dtype=bool)),
        rules=tuple(np.cumsum([len(scale.items) for scale in found[:-1]]).tolist()),
        note=_note(analysis),
    )


def scale_scores_frame(analysis: Analysis) -> Frame:
    """The mean of each scale's items. One is reversed between the least and the greatest answer to any of them."""
    data, found = analysis.preparation.data, [scale for scale in scales_of(analysis) if len(scale.items)]
    moments, means = data.moments(), storage.empty((len(data.rows), max(len(found), 1)), data.matrix.on_disk).T
    ends = [moments.low[scale.items].min() + moments.high[scale.items].max() for scale in found]
    for span, block in data.matrix.blocks():
        for mean, scale, end in zip(means, found, ends, strict=False):
            mean[span] = (block[:, scale.items] * scale.signs + end * (scale.signs < 0)).mean(axis=1)
    names = [analysis.ordination.name(scale.axis) for scale in found]
    turned = [
        f"{name}: {end:g} − x" for name, scale, end in zip(names, found, ends, strict=True) if (scale.signs < 0).any()
    ]
    pairs: list[tuple[str, Cells]] = [(f"{name} mean", mean) for name, mean in zip(names, means, strict=False)]
    note = _note(
        analysis,
        tr("A scale score is the mean of its items."),
        *[tr("Reversed answers count as follows: {rules}.", rules=listing(turned, 20))] * bool(turned),
    )
    return replace(
        Frame.of([*identity(analysis, analysis.fitted), *pairs] or [("row", data.rows + 1)], data.rows), note=note
    )
