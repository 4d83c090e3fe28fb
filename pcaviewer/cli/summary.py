"""What the commands print: a summary to read, and the notices."""

import numpy as np

from pcaviewer.base.abridge import aligned_text
from pcaviewer.base.arrays import Floats, largest
from pcaviewer.base.language import percent, sentences, shorten, tr
from pcaviewer.base.notices import Notice
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.model import component_name
from pcaviewer.project.reproduce import flag_words
from pcaviewer.results.axes_in_words import axes_in_words, clusters_in_words
from pcaviewer.results.describe import preprocessing
from pcaviewer.results.design_in_words import design_sentence
from pcaviewer.results.findings import Purpose, all_findings
from pcaviewer.results.frame import Frame
from pcaviewer.results.glossary import cell_texts, for_people, heading
from pcaviewer.results.scales import scales_in_words
from pcaviewer.results.tables import varimax_frame

_MOST_LINES = 20


def frame_text(frame: Frame) -> str:
    top = frame.take(slice(_MOST_LINES))
    columns = [cell_texts(top, j) for j in range(len(top.names))]
    rest = ["\n" + tr("… and {count} more rows", count=f"{len(frame) - len(top):,}")] if len(frame) > len(top) else []
    return "".join(
        [
            aligned_text(
                [[shorten(heading(frame, j)[0]) for j in range(len(columns))], *map(list, zip(*columns, strict=True))]
            ),
            *rest,
        ]
    )


def _strongest(analysis: Analysis, title: str, values: Floats) -> list[str]:
    kept = values[:, : min(analysis.model.k, 10)]
    shown = np.sort(largest(np.abs(kept).max(axis=1), _MOST_LINES))
    rows = [["", *analysis.model.principal.names(kept.shape[1])]] + [
        [shorten(analysis.variable_titles[j]), *(f"{value:.3f}" for value in kept[j])] for j in shown
    ]
    cut = tr("The {shown} strongest of {total} variables are shown.", shown=len(shown), total=f"{len(kept):,}")
    return [f"{title}\n{aligned_text(rows)}", *[cut] * (len(shown) < len(kept))]


def summary(analysis: Analysis, advice: Advice | None, purpose: Purpose) -> str:
    model = analysis.model
    running = np.cumsum(model.principal.shares)
    variance = [["", tr("Eigenvalue"), tr("Share"), tr("Cumulative"), ""]] + [
        [
            component_name(j),
            f"{model.principal.eigenvalues[j]:.5g}",
            percent(model.principal.shares[j]),
            percent(running[j]),
            tr("kept") * (j < model.k),
        ]
        for j in range(min(model.rank, max(model.k + 1, 10)))
    ]
    parts = [f"{sentences(preprocessing(analysis))}\n{design_sentence(analysis)}", aligned_text(variance)]
    if model.principal.has("loadings"):
        parts += _strongest(analysis, tr("Weight (unit eigenvector)"), model.principal.directions)
    elif model.principal.has("correlations"):
        parts += _strongest(analysis, tr("Correlation with the scores"), model.principal.correlations)
    if analysis.recipe.rotate != "none":
        parts.append(f"{tr('Rotated loadings')}\n{frame_text(for_people(varimax_frame(analysis), analysis))}")
    if analysis.cluster_column is not None:
        parts.append("\n".join(clusters_in_words(analysis)))
    if advice is not None or analysis.table.holds_covariances:
        found = [*axes_in_words(analysis, advice), *scales_in_words(analysis)]
        parts.append("\n".join([tr("Findings"), *(f"- {words}" for words in found)]))
        parts.append(
            "\n".join([tr("Advice"), *(f"- {finding}" for finding in all_findings(advice, analysis, purpose))])
        )
    return "\n\n".join(parts)


def notices_json(notices: list[Notice]) -> list[dict[str, object]]:
    return [
        {
            "code": notice.code,
            "level": notice.level,
            "message": notice.message,
            "remedies": [list(flag_words(remedy.keywords)) for remedy in notice.remedies],
        }
        for notice in notices
    ]
