"""From the stored structs to a project."""

import math
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.lib import format as npy

from pcaviewer.base import storage
from pcaviewer.base.arrays import Ints, Numbers, grouped
from pcaviewer.base.notices import Notice, Place, Progress, Remedy, no_progress
from pcaviewer.base.options import Settings, types_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.column_types import with_types
from pcaviewer.engine.data.picture import Picture
from pcaviewer.engine.data.plan import Entry, ReadPlan
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.engine.data.table import Column, Labels, Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.clusters_and_names import with_clusters_and_names
from pcaviewer.engine.fit.fitting import method_for, plan_for
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.fit.projection import project as project_rows
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.numerics.decompose import LEADING_AXES
from pcaviewer.engine.ordination.ordination import Coordinates, Solution
from pcaviewer.engine.prepare.catalogue import STEPS
from pcaviewer.engine.prepare.gaps import FillGaps
from pcaviewer.engine.prepare.late_screening import ScreenAgain
from pcaviewer.engine.prepare.pipeline import Preparation, PreparationPlan, run_steps
from pcaviewer.engine.prepare.robust import KeepAgreeing
from pcaviewer.engine.prepare.step import FittedStep, Step
from pcaviewer.files.reading import Fitted
from pcaviewer.project.document import ANALYSIS_GROUPS, FIGURE_GROUPS, Document
from pcaviewer.project.keywords import checked
from pcaviewer.project.project import Project
from pcaviewer.project.stored import shared
from pcaviewer.project.stored import version3 as stored
from pcaviewer.project.stored.paths import found_path
from pcaviewer.project.stored.reference import read_again

_PIECE = 1 << 22


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(what)


def groups_from(fields: stored.Fields, *groups: type) -> list[Any]:
    unknown = set(fields).difference(*map(types_of, groups))
    require(not unknown, f"unknown field {min(unknown, default='')}")
    return [
        group(**{name: msgspec.convert(fields[name], hint) for name, hint in types_of(group).items() if name in fields})
        for group in groups
    ]


def step_from(step: stored.StoredStep) -> Step:
    made: Step = groups_from(
        step.options, (STEPS | {step.name: step for step in (FillGaps, KeepAgreeing, ScreenAgain)})[step.name]
    )[0]
    return made


def settings_from(contents: stored.Contents) -> Settings:
    settings = Settings().put(*groups_from(contents.options, *ANALYSIS_GROUPS, *FIGURE_GROUPS))
    return settings.put(replace(settings[Recipe], steps=tuple(map(step_from, contents.steps))))


def source_from(source: stored.StoredSource, folder: Path) -> Source:
    (options,) = groups_from(source.options, ImportOptions)
    sheets = tuple(str(found_path(path, folder)) for path in options.sample_sheet)
    return Source(
        found_path(source.path, folder) if source.path else None,
        replace(options, sample_sheet=sheets),
        source.stamp,
        more=tuple(found_path(path, folder) for path in source.more),
    )


class Reader:
    """Checks every shape and index, so that a damaged file is refused now and not in some later view."""

    def __init__(self, archive: zipfile.ZipFile, folder: Path, memory: float | None = None) -> None:
        self._archive, self.folder, self._memory = archive, folder, memory

    def array(self, name: str, kinds: str, *shape: int | None, is_table: bool = False) -> Numbers:
        """Of any shape, if none is given."""
        with self._archive.open(name) as file:
            require(npy.read_magic(file) == (1, 0), name)
            found, by_columns, dtype = npy.read_array_header_1_0(file)
            require(dtype.kind in kinds and len(shape) in (len(found), 0), name)
            require(all(want in (None, size) for want, size in zip(shape, found, strict=False)), name)
            # The whole member is then read, which is when its checksum is verified.
            require(file.tell() + math.prod(found) * dtype.itemsize == self._archive.getinfo(name).file_size, name)
            on_disk = is_table and storage.past_budget(math.prod(found), self._memory)
            cells = storage.empty((math.prod(found),), on_disk, dtype)
            raw = cells.view(np.uint8)
            for start in range(0, len(raw), _PIECE):
                no_progress(0)
                raw[start : start + _PIECE] = np.frombuffer(file.read(_PIECE), np.uint8)
            return cells.reshape(found, order="F" if by_columns else "C")

    def indices(self, name: str, bound: int, *shape: int | None) -> Numbers:
        found = self.array(name, "i", *shape)
        require(not found.size or 0 <= found.min() <= found.max() < bound, name)
        return found

    def labels(self, labels: shared.StoredLabels | None, *shape: int) -> Labels | None:
        return (
            None
            if labels is None
            else Labels(self.indices(labels.codes, len(labels.levels), *shape), np.array(labels.levels, dtype=object))
        )

    def table(self, table: stored.StoredTable, progress: Progress = no_progress, fitted: Fitted | None = None) -> Table:
        source = source_from(table.source, self.folder)
        if table.checksum is not None:
            require(source.paths, "source")
            source = (
                source
                if self._memory is None
                else replace(source, options=replace(source.options, memory=self._memory))
            )
            read = read_again(source, table.checksum, fitted, progress)
            kept = tuple(replace(column, role=table.roles.get(column.name, column.role)) for column in read.columns)
            return replace(read, columns=kept, plan=self.plan(table.plan, source, read.n_rows, len(read.columns)))
        picture = None
        if table.picture is not None:
            pixels = self.array(table.picture.pixels, "u", None, None, 3)
            alpha = None if table.picture.alpha is None else self.array(table.picture.alpha, "u", *pixels.shape[:2])
            picture = Picture(pixels, alpha, table.picture.colour_profile)
        values = (
            picture.visible_pixels() if picture else self.array(table.values or "", "fu", None, None, is_table=True)
        )
        n, columns = len(values), []
        for column in table.columns:
            numbers = (
                values[:, column.slot]
                if column.slot is not None
                else None
                if column.numbers is None
                else self.array(column.numbers, "f", n)
            )
            require(numbers is not None or column.text is not None, column.name)
            columns.append(
                Column(
                    column.name,
                    column.role,
                    numbers,
                    self.labels(column.text, n),
                    column.slot,
                    column.unit,
                    column.type,
                )
            )
        plan, typed = self.plan(table.plan, source, n, len(columns)), self.labels(table.typed, *values.shape)
        below = self.cells(table.non_detects, n, len(columns))
        return with_types(
            Table(
                table.name,
                values,
                tuple(columns),
                plan,
                typed,
                below,
                tuple(table.sheets),
                picture.grid if picture else None,
                source,
            )
        )

    def cells(self, parts: tuple[stored.StoredCells, ...], n_rows: int, n_columns: int) -> dict[int, Ints]:
        rows = [self.indices(part.rows, n_rows, None) for part in parts]
        columns = [self.indices(part.columns, n_columns, len(some)) for part, some in zip(parts, rows, strict=True)]
        return grouped(np.concatenate(rows), np.concatenate(columns)) if parts else {}

    def plan(self, plan: stored.StoredPlan, source: Source, n_rows: int, n_columns: int) -> ReadPlan:
        entries = (
            Entry(entry.topic, self.notice(entry.notice, n_rows, n_columns), entry.origin, entry.option)
            for entry in plan.entries
        )
        return ReadPlan(source.options, groups_from(plan.options, ImportOptions)[0], tuple(entries), limits=plan.limits)

    def notice(self, notice: stored.StoredNotice, n_rows: int, n_columns: int) -> Notice:
        rows = None if notice.rows is None else self.indices(notice.rows, n_rows, None)
        count = None if rows is None else len(rows)
        columns = None if notice.columns is None else self.indices(notice.columns, n_columns, count)
        place = None if rows is None and columns is None else Place(rows, columns)
        kept = filter(None, (notice.remedy, *notice.alternatives))
        remedies = tuple(Remedy(remedy.title, checked(remedy.keywords)) for remedy in kept)
        return Notice(notice.code, notice.text, notice.level, place, next(iter(remedies), None), remedies[1:])

    def model(self, model: stored.StoredModel, preparation: Preparation, recipe: Recipe) -> Model:
        method = method_for(replace(recipe, convention=model.convention), preparation.data, model.method)
        p = len(model.variables)
        mean, scale, squares = (self.array(name, "f", p) for name in (model.mean, model.scale, model.squares))
        singular = self.array(model.singular_values, "f", None)
        weights = self.array(model.weights, "f", p, None)
        finite = all(np.isfinite(array).all() for array in (mean, scale, squares, singular, weights))
        fewest_axes = max(model.k, min(LEADING_AXES, len(singular)))
        require(model.k >= 1 and fewest_axes <= weights.shape[1] <= len(singular) <= model.n_rows, "model")
        require(finite and scale.min() > 0 and singular.min() > 0, "model")
        problem = method.problem_of(preparation.data)
        belongs = (problem.features.names, len(preparation.rows)) == (tuple(model.variables), model.n_rows)
        require(belongs and np.isfinite(problem.moments.mean).all(), "its model does not belong to its data")
        principal = method.ordination(problem, Solution(mean, scale, squares, singular, weights))
        return Model(preparation.pipeline, problem.features, method, principal, preparation.rows, model.k)

    def coordinates(self, kept: stored.StoredCoordinates, preparation: Preparation, recipe: Recipe) -> Model:
        method, n = method_for(recipe, preparation.data, kept.method), len(preparation.rows)
        singular, negative = (self.array(name, "f", None) for name in (kept.singular_values, kept.negative))
        scores = self.array(kept.scores, "f", n, None)
        require(max(kept.k, min(LEADING_AXES, len(singular))) <= scores.shape[1] <= len(singular) < n, "coordinates")
        finite = all(np.isfinite(array).all() for array in (singular, scores, negative))
        require(finite and singular.min() > 0 and scores.any(axis=0).all(), "coordinates")
        problem = method.problem_of(preparation.data)
        principal = method.placed(problem, Coordinates(singular, scores, negative))
        return Model(preparation.pipeline, problem.features, method, principal, preparation.rows, kept.k)

    def preparation(
        self, preparation: stored.StoredPreparation, table: Table, plan: PreparationPlan, progress: Progress
    ) -> Preparation:
        def notices(kept: list[stored.StoredNotice]) -> tuple[Notice, ...]:
            return tuple(self.notice(notice, table.n_rows, len(table.columns)) for notice in kept)

        rows, variables = (
            table.every_row if preparation.rows is None else self.indices(preparation.rows, table.n_rows, None),
            self.indices(preparation.variables, len(table.columns), None),
        )
        require(len(rows) > 1 and (np.diff(rows) > 0).all() and preparation.stages, "preparation")
        steps = [
            FittedStep(
                step_from(stage.step),
                {name: self.array(member, "fib") for name, member in stage.learned.items()},
                notices(stage.notices),
            )
            for stage in preparation.stages
        ]
        screened = plan.screen.dataset(table, rows, variables)
        return Preparation(plan, screened, notices(preparation.notices), run_steps(screened, steps, progress))

    def project(
        self, contents: stored.Contents, source: Table, prepare: Callable[[Table, PreparationPlan], Preparation]
    ) -> Project:
        settings = settings_from(contents)
        recipe = settings[Recipe]
        table = recipe.with_named_groups(source)
        preparation = prepare(source, plan_for(source, recipe))
        fitted = Fitted(source, preparation.pipeline.inputs)
        new_rows = self.table(contents.new_rows, fitted=fitted) if contents.new_rows else None
        if isinstance(contents, stored.StoredProject) and contents.coordinates is not None:
            model = self.coordinates(contents.coordinates, preparation, recipe)
        elif contents.model is not None:
            model = self.model(contents.model, preparation, recipe)
        else:
            raise ValueError("model")
        require(not np.isin(preparation.rows, preparation.plan.screen.excluded).any(), "excluded rows")
        if model.principal.has("projection"):
            project_rows(model, source, preparation.rows[:1])  # Fails if what a step learned has the wrong shape.
        analysis = with_clusters_and_names(
            Analysis(source, table, recipe, Roles.resolve(table, recipe.roles), preparation, model)
        )
        selection = None if contents.selection is None else self.array(contents.selection, "b", table.n_rows)
        return Project(Document(source, settings, new_rows), analysis, selection, contents.view)
