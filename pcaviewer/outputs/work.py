"""A project with everything that is worked out from it on the way to a file."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, field

from pcaviewer.base.language import sentences, tr
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import Advice, advise, group_to_predict
from pcaviewer.figures.catalogue import VIEWS
from pcaviewer.figures.geometry.viewport import Ranges
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.figures.scene import Scene
from pcaviewer.figures.spec import Figure
from pcaviewer.project.keywords import applied
from pcaviewer.project.project import Project
from pcaviewer.results.catalogue import TABLES
from pcaviewer.results.describe import preprocessing, shares
from pcaviewer.results.frame import Frame


class Work(Struct, eq=False):
    project: Project
    known_advice: Advice | None = None
    zoom: dict[str, dict[int, Ranges]] = field(default_factory=dict)
    """By view, then by panel."""
    frames: dict[str, Frame] = field(default_factory=dict)
    """Tables that stand in for the usual ones of these names."""
    also_read: Sequence[Path] = ()

    def settle(self, progress: Progress = no_progress) -> None:
        """Before anything is written: a window may still be waiting for the count of components."""
        self.project = self.project.counted(progress)

    def advice(self, progress: Progress = no_progress) -> Advice | None:
        """None for an analysis without rows to check."""
        self.settle(progress)
        if self.project.analysis.table.holds_covariances:
            self.project.analysis.preparation.real_count(self.project.analysis.recipe.scale, progress)
        elif self.known_advice is None:
            analysis, colour_by = self.project.analysis, self.project.document[Colours].colour_by
            self.known_advice = advise(analysis, group_to_predict(analysis, colour_by), progress)
        return self.known_advice

    def scene(self, name: str, progress: Progress = no_progress) -> Scene:
        self.settle(progress)
        project, view = self.project, VIEWS[name]
        advice = None if view.advice == "ignored" else self.advice(progress)
        selection = project.selection if view.follows_selection else None
        return Scene(project.analysis, project.document.settings, advice, project.new_rows, selection)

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
                shares(self.scene(name).shown, components or list(range(analysis.model.k))),
                figure.lead,
                *figure.notes,
                *figure.warnings,
                *figure.verdicts,
            ]
        )

    def views(self) -> list[str]:
        return [name for name, view in VIEWS.items() if view.applies(self.project.analysis)]

    def frame(self, name: str) -> Frame:
        return self.frames[name] if name in self.frames else TABLES[name].build(self.project.results)

    def can_save_table(self, name: str) -> bool:
        return TABLES[name].can_be_saved(self.project.results)


def in_full(project: Project) -> Project:
    """With every view showing all that it has."""
    return replace(
        project,
        document=applied(
            project.document, {name: value for view in VIEWS.values() for name, value in view.in_full.items()}
        ),
    )
