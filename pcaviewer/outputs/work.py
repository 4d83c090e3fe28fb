"""A project with everything that is worked out from it on the way to a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pcaviewer.base.language import sentences, tr
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.checks.advice import Advice, advise, group_to_predict
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.projection import project
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.geometry.viewport import Ranges
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.project.stored.archive import Project
from pcaviewer.results.describe import preprocessing, shares
from pcaviewer.results.tables import Frame


@dataclass(eq=False)
class Work:
    project: Project
    known_advice: Advice | None = None
    zoom: dict[str, dict[int, Ranges]] = field(default_factory=dict)
    """By view, then by panel."""
    frames: dict[str, Callable[[Analysis], Frame]] = field(default_factory=dict)
    """Tables that stand in for the usual ones of these names."""
    also_read: Sequence[Path] = ()

    @property
    def inputs(self) -> list[Path | None]:
        return [*self.project.data_files, *self.also_read]

    def advice(self, progress: Progress = no_progress) -> Advice:
        if self.known_advice is None:
            analysis = self.project.analysis
            self.known_advice = advise(
                analysis, group_to_predict(analysis, self.project.document.display.colour_by), progress
            )
        return self.known_advice

    def scene(self, name: str, progress: Progress = no_progress) -> Scene:
        own = self.project
        advice = None if VIEWS[name].advice == "ignored" else self.advice(progress)
        new_rows = project(own.analysis.model, own.new_rows) if own.new_rows else None
        return Scene(
            own.analysis,
            own.document.display,
            advice,
            new_rows,
            own.selection if VIEWS[name].follows_selection else None,
        )

    def caption(self, name: str, figure: Figure) -> str:
        analysis = self.project.analysis
        components = sorted(
            {axis.component for panel in figure.panels for axis in (panel.x, panel.y) if axis.component is not None}
        )
        title = tr("{view} ({file}).", view=tr(VIEWS[name].title), file=analysis.table.name)
        return sentences(
            [
                title,
                *preprocessing(analysis),
                shares(analysis, components or list(range(analysis.model.k))),
                figure.lead,
                *figure.notes,
                *figure.warnings,
            ]
        )

    def views(self) -> list[str]:
        return [name for name, view in VIEWS.items() if view.applies(self.project.analysis)]
