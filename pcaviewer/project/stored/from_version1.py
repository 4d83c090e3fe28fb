"""Opening format 1. It kept neither its rows nor its filled cells, so the rules that gave them are spelled out here."""

import msgspec
import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import say
from pcaviewer.base.notices import Notice, Progress, Remedy, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import keys_of
from pcaviewer.engine.data.roles import key_column
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.prepare.catalogue import parse_step
from pcaviewer.engine.prepare.gaps import FillGaps
from pcaviewer.engine.prepare.impute import Filling
from pcaviewer.engine.prepare.pipeline import Preparation, PreparationPlan, run_steps, with_filling
from pcaviewer.engine.prepare.step import FittedStep, Learned, Step
from pcaviewer.figures.parts.cloud import ROW_LABEL_KINDS
from pcaviewer.project.project import Project
from pcaviewer.project.stored import version1 as old
from pcaviewer.project.stored import version3 as new
from pcaviewer.project.stored.from_version2 import upgraded
from pcaviewer.project.stored.reader import Reader, require

_REMEDIES = {
    "transpose-suggested": Remedy(say("Transpose"), {"transpose": True}),
    "limits-as-gaps": Remedy(say("Use half the limit"), {"below_limit": "half"}),
}


class _FillAsFormat1(FillGaps, frozen=True):
    """Format 1 stored no filled values, so they must come out as they did: unbounded, and from the last round."""

    def bounds(self, data: Dataset) -> Learned:
        return {}

    def model(self, found: Filling, data: Dataset, filled: Floats, gaps: tuple[Ints, Ints]) -> Learned:
        floors = {"floors": data.survey().low} if self.next_reads == "ratios" else {}
        if data.sampled() is not data:
            return {**floors, **super().model(found, data, filled, gaps)}
        return {**floors, "rows": gaps[0], "columns": gaps[1], "cells": filled[gaps]}


def open_version_1(project: old.StoredProject, reader: Reader, progress: Progress) -> Project:
    recipe, model = project.document.recipe, project.model

    def prepare(table: Table, plan: PreparationPlan) -> Preparation:
        """Flat variables went before any step. Gaps were filled before the first that reads whole rows."""
        screened, notices = replace(plan.screen, constants="none").run(table, part_of(progress, 0, 0.2))
        filling = _FillAsFormat1(
            scale=recipe.scale, components=0 if recipe.missing == "mean" else recipe.components or "enough"
        )
        references = iter(model.references)
        steps: list[Step | FittedStep] = []
        for step in with_filling(list(map(parse_step, model.transforms)), filling):
            if isinstance(step, FillGaps):
                steps.append(step)
            else:
                name = next(references)
                learned = {} if name is None else {"reference": reader.array(name, "f", len(model.variables))}
                steps.append(FittedStep(step, learned, tuple(step.receipt(learned, screened))))
        return Preparation(plan, screened, notices, run_steps(screened, steps, part_of(progress, 0.2, 1)))

    require(len(model.references) == len(model.transforms), "model")
    contents = msgspec.convert(upgraded(_contents(project), reader.folder), new.Contents)
    source = _with_remedies(reader.table(contents.table))
    contents.options |= _keyed_rows(project.document, source)
    return reader.project(contents, source, prepare)


def _keyed_rows(document: old.Document, table: Table) -> new.Fields:
    """Format 1 knew rows by their position."""
    recipe, key = document.recipe, key_column(table, document.recipe.roles)

    def keys(rows: tuple[int, ...]) -> list[str]:
        return sorted(keys_of(table, key).of(rows)) if rows else []

    def label_key(name: str) -> str:
        kind, _, row = name.partition(" ")
        return f"{kind} {keys((int(row),))[0]}" if kind in ROW_LABEL_KINDS and int(row) < table.n_rows else name

    return {
        "key": key,
        "excluded": keys(recipe.excluded),
        "named_groups": [{"name": group.name, "keys": keys(group.rows)} for group in recipe.named_groups],
        "label_offsets": {label_key(name): offset for name, offset in document.display.label_offsets.items()},
    }


def _with_remedies(table: Table) -> Table:
    def remedy_for(notice: Notice) -> Remedy | None:
        if notice.code != "doubtful-total":
            return _REMEDIES.get(notice.code)
        # The notice has the row's name, but not its place.
        name = notice.text.in_language("en").partition("”")[0].removeprefix("“")
        rows = (np.flatnonzero(column.text.strings() == name) for column in table.columns if column.text is not None)
        return next(
            (Remedy(say("Exclude"), {"exclude_rows": (found + 1).tolist()}) for found in rows if len(found)), None
        )

    entries = (
        replace(entry, notice=replace(entry.notice, remedy=remedy_for(entry.notice))) for entry in table.plan.entries
    )
    return replace(table, plan=replace(table.plan, entries=tuple(entries)))


def _contents(project: old.StoredProject) -> new.Fields:
    """As format 2 would have held them."""
    steps, model = map(parse_step, project.document.recipe.transforms), msgspec.to_builtins(project.model)
    return {
        "format": project.format,
        "version": 2,
        "written_by": project.written_by,
        "options": _options(project.document),
        "steps": [{"name": step.name, "options": step.options} for step in steps],
        "table": _table(project.table, project.source, project.document.reading),
        "model": {name: model[name] for name in new.StoredModel.__struct_fields__ if name in model},
        "new_rows": project.new_rows and _table(project.new_rows, None, project.new_rows.read_as),
        "selection": project.selection,
        "view": project.view,
    }


def _options(document: old.Document) -> new.Fields:
    recipe, display = document.recipe, document.display
    fields: new.Fields = msgspec.to_builtins(recipe) | msgspec.to_builtins(display) | msgspec.to_builtins(document.page)
    del fields["transforms"]
    x, y, z = (fields.pop(name) + 1 for name in "xyz")
    return fields | {
        "components": recipe.components or "auto",
        "rotate": recipe.rotate or "none",
        "unrotated": bool(recipe.rotate),
        "fit_height": False,
        "axes": (x, y),
        "third_axis": z,
        "bar_component": display.bar_component + 1,
        "rebuilt_variable": display.first_variable,
        "line_degrees": display.line_degrees % 180,
    }


def _table(table: old.StoredTable, path: str | None, reading: old.ImportOptions) -> new.Fields:
    fields: new.Fields = msgspec.to_builtins(table)
    return fields | {"source": {"path": path, "options": msgspec.to_builtins(reading)}}
