"""From a project to the stored structs, with its arrays written on the way."""

import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec
import numpy as np
from numpy.lib import format as npy

from pcaviewer.base import storage
from pcaviewer.base.arrays import Numbers
from pcaviewer.base.notices import Notice, Place, Progress
from pcaviewer.base.records import replace
from pcaviewer.base.version import VERSION
from pcaviewer.engine.data.picture import picture_of
from pcaviewer.engine.data.plan import ReadPlan
from pcaviewer.engine.data.source import Source
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.ordination.ordination import Projector
from pcaviewer.engine.prepare.pipeline import Preparation
from pcaviewer.engine.prepare.step import Step
from pcaviewer.project.chosen_rows import ChosenRows
from pcaviewer.project.document import ANALYSIS_GROUPS, FIGURE_GROUPS
from pcaviewer.project.project import Project
from pcaviewer.project.stored import shared
from pcaviewer.project.stored import version3 as stored
from pcaviewer.project.stored.paths import stored_path
from pcaviewer.project.stored.reference import checksum

_MOST_COMPRESSED_BYTES = 20_000_000


def _step(step: Step) -> stored.StoredStep:
    return stored.StoredStep(step.name, msgspec.to_builtins(step))


class Writer:
    def __init__(
        self, archive: zipfile.ZipFile, folder: Path, progress: Progress, refers: Callable[[Table], bool]
    ) -> None:
        self._archive, self._folder, self._progress, self._refers = archive, folder, progress, refers

    def array(self, array: Numbers) -> str:
        self._progress(0.5)
        member = zipfile.ZipInfo(f"arrays/{len(self._archive.filelist)}.npy")
        # Measured numbers barely compress, and a large table would take many seconds to try.
        member.compress_type = zipfile.ZIP_DEFLATED if array.nbytes < _MOST_COMPRESSED_BYTES else zipfile.ZIP_STORED
        by_columns = array.ndim == 2 and storage.order_for(array.shape) == "F"
        header = {"descr": npy.dtype_to_descr(array.dtype), "shape": array.shape, "fortran_order": by_columns}
        lines = array.T if by_columns else array
        step = max(4_000_000 * len(lines) // max(array.nbytes, 1), 1)
        with self._archive.open(member, "w", force_zip64=True) as file:
            npy.write_array_header_1_0(file, header)
            for start in range(0, len(lines), step):
                self._progress(start / len(lines))
                file.write(np.ascontiguousarray(lines[start : start + step]).tobytes())
        return member.filename

    def optional(self, array: Numbers | None) -> str | None:
        return None if array is None else self.array(array)

    def labels(self, labels: Labels | None) -> shared.StoredLabels | None:
        return None if labels is None else shared.StoredLabels(self.array(labels.codes), labels.levels.tolist())

    def notices(self, notices: Iterable[Notice]) -> list[stored.StoredNotice]:
        def kept(notice: Notice, place: Place) -> stored.StoredNotice:
            remedies = [stored.StoredRemedy(remedy.title, dict(remedy.keywords)) for remedy in notice.remedies]
            rows, columns, first = self.optional(place.rows), self.optional(place.columns), next(iter(remedies), None)
            return stored.StoredNotice(
                notice.code, notice.text, notice.level, rows, columns, first, tuple(remedies[1:])
            )

        return [kept(notice, notice.place or Place()) for notice in notices]

    def cells(self, place: Place) -> stored.StoredCells:
        return stored.StoredCells(self.array(np.asarray(place.rows)), self.array(np.asarray(place.columns)))

    def plan(self, plan: ReadPlan) -> stored.StoredPlan:
        notices = self.notices(entry.notice for entry in plan.entries)
        entries = [
            stored.StoredEntry(entry.topic, notice, entry.origin, entry.option)
            for entry, notice in zip(plan.entries, notices, strict=True)
        ]
        return stored.StoredPlan(
            msgspec.to_builtins(replace(plan.options, sample_sheet=())), entries, dict(plan.limits)
        )

    def source(self, source: Source) -> stored.StoredSource:
        def relative(path: Path | str) -> str:
            return stored_path(Path(path), self._folder)

        options = replace(source.options, sample_sheet=tuple(map(relative, source.options.sample_sheet)))
        path = None if source.path is None else relative(source.path)
        return stored.StoredSource(path, msgspec.to_builtins(options), source.stamp, tuple(map(relative, source.more)))

    def table(self, table: Table) -> stored.StoredTable:
        refers = self._refers(table)
        columns = [
            shared.StoredColumn(
                column.name,
                column.role,
                column.slot,
                self.optional(column.numbers if column.slot is None else None),
                self.labels(column.text),
                column.unit,
                column.type,
            )
            for column in (() if refers else table.columns)
        ]
        grid, picture = table.grid, None
        if grid is not None:
            pixels = self.array(picture_of(table).pixels)
            picture = shared.StoredPicture(pixels, self.optional(grid.alpha), grid.colour_profile)
        values = None if picture or refers else self.array(table.values)
        return stored.StoredTable(
            table.name,
            self.source(table.source),
            columns,
            self.plan(table.plan),
            list(table.sheets),
            values,
            self.labels(None if refers else table.typed),
            picture,
            checksum(table, self._progress) if refers else None,
            () if refers or not table.non_detects else (self.cells(Place.of_cells(table.non_detects)),),
            {column.name: column.role for column in table.columns} if refers else {},
        )

    def preparation(self, preparation: Preparation) -> stored.StoredPreparation:
        stages = [
            stored.StoredStage(
                _step(fitted.step),
                {name: self.array(array) for name, array in fitted.learned.items()},
                self.notices(fitted.notices),
            )
            for fitted in preparation.pipeline.steps
        ]
        screened, notices = preparation.screened, self.notices(preparation.screening_notices)
        rows = None if len(screened.rows) == screened.table.n_rows else self.array(screened.rows)
        return stored.StoredPreparation(rows, self.array(screened.variables), notices, stages)

    def model(self, analysis: Analysis) -> stored.StoredModel | None:
        model = analysis.model
        if not model.principal.has("loadings"):
            return None
        moments = analysis.problem.moments
        projector = model.principal.projector or Projector(
            moments.mean, moments.divisors(model.method.scale), model.principal.directions
        )
        return stored.StoredModel(
            list(model.variables),
            self.array(projector.mean),
            self.array(projector.scale),
            self.array(model.principal.squares),
            self.array(model.principal.singular_values),
            self.array(projector.weights),
            model.n_rows,
            model.method.convention,
            model.k,
            model.method.name,
        )

    def coordinates(self, model: Model) -> stored.StoredCoordinates | None:
        if (scores := model.principal.coordinates) is None or model.principal.has("loadings"):
            return None
        arrays = model.principal.singular_values, scores, model.principal.negative_squares
        return stored.StoredCoordinates(model.method.name, model.k, *map(self.array, arrays))

    def project(self, project: Project) -> stored.StoredProject:
        document = project.document
        # Every option, so that a later change of a default cannot change how the project looks.
        groups = [msgspec.to_builtins(document[group]) for group in (*ANALYSIS_GROUPS, *FIGURE_GROUPS)]
        return stored.StoredProject(
            shared.FORMAT,
            stored.VERSION,
            VERSION,
            {name: value for group in groups for name, value in group.items() if name != "steps"},
            list(map(_step, document.recipe.steps)),
            self.table(document.table),
            self.model(project.analysis),
            self.table(document.new_rows) if document.new_rows else None,
            self.optional(project.selection),
            project.view,
            self.preparation(project.analysis.preparation),
            ChosenRows.of(document) if self._refers(document.table) else ChosenRows(),
            self.coordinates(project.analysis.model),
        )
