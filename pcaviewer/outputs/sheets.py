"""A view laid out on a page. Qt is loaded only here, when a figure is first asked for."""

from typing import TYPE_CHECKING

from pcaviewer.base.language import say, tr
from pcaviewer.base.notices import InputError, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.page import Page
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.outputs.work import Work

if TYPE_CHECKING:
    from pcaviewer.render.paper.page import PaperPage


def sheet_of(work: Work, name: str, page: Page, progress: Progress = no_progress) -> "PaperPage":
    try:
        from pcaviewer.render.canvas import Marking
        from pcaviewer.render.paper.page import PaperPage
    except ImportError as error:
        raise InputError(
            say(
                "Qt could not be loaded ({reason}). The README names the system libraries that it needs.",
                reason=str(error),
            )
        ) from error
    scene = work.scene(name, progress)
    figure, zoom = VIEWS[name].figure(scene), work.zoom.get(name, {})
    marking = Marking(scene.selection, label_offsets=scene[PointLabels].label_offsets)
    if zoom:
        figure = replace(figure, notes=[*figure.notes, tr("Zoomed: some points may lie outside the plot.")])
    return PaperPage(figure, page, marking, zoom).fitted()
