"""Where each row stands on an axis: its rank, its quintile and its T-score."""

from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import mark, sentences, tr
from pcaviewer.base.records import replace
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.results.frame import Cells, Frame
from pcaviewer.results.tables import identity, named_scores

_MEASURES = {
    "rank": (mark("rank"), mark("Rank 1 has the highest score, and equal scores share a rank.")),
    "quintile": (mark("quintile"), mark("Quintile 5 is the highest fifth.")),
    "t_score": (mark("T-score"), mark("A T-score has a mean of 50 and a standard deviation of 10.")),
}


class Standing(NamedTuple):
    ranks: Ints
    quintiles: Ints
    t_scores: Floats


def standing(scores: Floats, weights: Floats | None) -> Standing:
    """Ranks count rows. Quintiles and T-scores follow the weights."""
    centred = scores - np.average(scores, weights=weights)
    standard = centred / (np.sqrt(np.average(centred**2, weights=weights)) or 1.0)
    # Rounded, since equal rows can get scores that differ in the last digit.
    _, places, counts = np.unique(standard.round(10), return_inverse=True, return_counts=True)
    masses = np.bincount(places, weights)
    middles = (np.cumsum(masses) - masses / 2) / masses.sum()
    quintiles = np.digitize(middles, [0.2, 0.4, 0.6, 0.8]) + 1
    return Standing((len(scores) - np.cumsum(counts) + 1)[places], quintiles[places], 50 + 10 * standard)


def ranks_frame(analysis: Analysis) -> Frame:
    pairs: list[tuple[str, Cells]] = identity(analysis, analysis.fitted)
    titles = {column.name: column.title for column in analysis.table.columns}
    headings = [(titles.get(name, name), "") for name, _ in pairs]
    for axis, (name, scores) in enumerate(named_scores(analysis, analysis.fitted)):
        found = standing(np.asarray(scores), analysis.row_weights)
        pairs += [(name, scores), *zip((f"{name} {measure}" for measure in _MEASURES), found, strict=True)]
        headings += [
            (analysis.ordination.title(axis), ""),
            *((f"{name} {tr(title)}", tr(tip)) for title, tip in _MEASURES.values()),
        ]
    note = [tr(tip) for _, tip in _MEASURES.values()]
    note += [tr("Quintiles and T-scores follow the weights.")] * (analysis.row_weights is not None)
    return replace(Frame.of(pairs, analysis.fitted.rows), headings=headings, note=sentences(note))
