"""Putting the verdicts on a figure."""

from collections.abc import Iterable

from pcaviewer.base.language import tr
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.remarks import changed_names
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.results.verdicts import axis_verdicts, count_sentences, is_counted_matrix


def judged(figure: Figure, scene: Scene, axes: Iterable[int]) -> Figure:
    protected = (notice for notice in scene.analysis.preparation.notices if notice.code == "batch-caution")
    cautions = (notice.message for notice in (*changed_names(scene.shown), *protected))
    figure = replace(figure, warnings=[*figure.warnings, *cautions])
    if is_counted_matrix(scene.analysis):
        return replace(figure, verdicts=count_sentences(scene.analysis)[:1])
    if not scene.ordination.has("scores"):
        return figure
    if scene.advice is None:
        # The line is there from the start, so that the plot does not jump when the verdicts arrive.
        return replace(figure, verdicts=[tr("Checking the axes…")] * scene.checking)
    found = axis_verdicts(scene.advice, scene.shown, axes)
    doubtful = any(verdict.code not in ("real", "untested") for verdict in found)
    return replace(
        figure, verdicts=[*(verdict.text for verdict in found), *figure.verdicts], doubtful=doubtful or figure.doubtful
    )
