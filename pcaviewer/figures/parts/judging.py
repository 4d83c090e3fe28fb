"""Putting the verdicts on a figure."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Struct

from pcaviewer.base.language import mark, tr
from pcaviewer.base.options import Option
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.remarks import changed_names
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.results.verdicts import angles_in_words, axis_verdicts, count_sentences, is_counted_matrix, needs_action

_ANGLES = Option(
    mark("State how sure the axes are"),
    mark("Adds to the verdict how many degrees each true axis may lie from the fitted one. Stability draws this."),
)


class VerdictDetail(Struct, frozen=True):
    verdict_angles: Annotated[bool, _ANGLES] = False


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
    axes = list(axes)
    said = [verdict.text for verdict in axis_verdicts(scene.advice, scene.shown, axes)]
    if scene[VerdictDetail].verdict_angles:
        said += angles_in_words(scene.advice, scene.shown, (j for j in axes if j >= scene.ordination.n_rotated))
    doubtful = figure.doubtful or needs_action(scene.advice, scene.shown, axes)
    return replace(figure, verdicts=[*said, *figure.verdicts], doubtful=doubtful)
