"""A document with its analysis: what a window shows, a command writes out, and a project file holds."""

from functools import cached_property

from msgspec import Struct

from pcaviewer.base.arrays import Mask
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.options import Settings
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.remarks import Suggestions, remarks, suggestions
from pcaviewer.engine.checks.suitability import suitability
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.fitting import with_real_count
from pcaviewer.engine.fit.projection import Projection, project
from pcaviewer.figures.parts.colouring import grouping_by, grouping_column
from pcaviewer.figures.scene import Scene
from pcaviewer.project.document import Document
from pcaviewer.project.keywords import changes
from pcaviewer.results.catalogue import Results
from pcaviewer.results.paper import Paper


class Project(Struct, frozen=True, eq=False, dict=True):
    document: Document
    analysis: Analysis
    selection: Mask | None = None
    view: str = "overview"

    @cached_property
    def _projected(self) -> tuple[Projection | None, list[Notice]]:
        if self.document.new_rows is None:
            return None, []
        try:
            new_rows = project(self.analysis.model, self.document.new_rows)
        except InputError as error:
            return None, [Notice("new-rows-refused", error.text, "warning")]
        return new_rows, [self.analysis.limits_notice(new_rows), *new_rows.receipt]

    @property
    def new_rows(self) -> Projection | None:
        return self._projected[0]

    @property
    def results(self) -> Results:
        return self.results_with(self.document.settings)

    def results_with(self, settings: Settings) -> Results:
        scene = Scene(self.analysis, settings)
        order = () if (group := grouping_column(scene)) is None else grouping_by(scene, group).order
        return Results(
            self.analysis, self.new_rows, group, settings[Paper], tuple(scene.components()), group_order=order
        )

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """All that happened between the file and the fit, without what has been remedied since."""
        every = (*self.analysis.notices[:-1], *remarks(self.analysis), self.analysis.notices[-1])
        left = (notice for notice in every if notice.remedy is None or changes(self.document, notice.remedy.keywords))
        # A doubt about the table's shape is the gravest, since all else may follow from it.
        shape = {entry.notice for entry in self.analysis.table.plan.entries if entry.topic == "shape"}
        return tuple(sorted(left, key=lambda notice: notice.level != "warning" or notice not in shape))

    @cached_property
    def suggestions(self) -> Suggestions:
        """Without what has been followed since."""
        kind, *remedies = suggestions(self.analysis)
        usual_steps, logarithms, absorbance = (
            remedy if remedy and changes(self.document, remedy.keywords) else None for remedy in remedies
        )
        return Suggestions(kind if usual_steps else None, usual_steps, logarithms, absorbance)

    @cached_property
    def receipt(self) -> tuple[Notice, ...]:
        """With the rows that were projected afterwards."""
        excluded = self.analysis.excluded
        return (*self.notices, *(excluded.notices if excluded else ()), *self._projected[1])

    def counted(self, progress: Progress) -> "Project":
        return replace(self, analysis=with_real_count(self.analysis, progress)) if self.analysis.awaits_count else self

    def precomputed(self) -> "Project":
        """For a worker to call, so that showing the project costs the GUI thread nothing."""
        _ = self.receipt, self.suggestions
        _ = self.analysis.overpowering_variable, self.analysis.ordination, self.analysis.date_columns
        if self.analysis.table.holds_covariances:
            suitability(self.analysis.preparation.data)
        return self
