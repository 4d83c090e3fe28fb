"""Applying the usual steps for a kind of data."""

import numpy as np

from pcaviewer.base.records import replace
from pcaviewer.engine.data.conditions import rows_meeting
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.prepare.catalogue import parse_step
from pcaviewer.engine.prepare.cross_table import margin_rows
from pcaviewer.engine.prepare.kinds import KINDS, KindChoice, KindName, foreign_variables
from pcaviewer.engine.prepare.steps.top import MostVariable
from pcaviewer.engine.prepare.steps.zero_gaps import ZeroGaps
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.project.column_edits import give_role, take_as_categories
from pcaviewer.project.document import Document
from pcaviewer.project.row_edits import exclude_rows


def _chosen_data(document: Document) -> Dataset:
    table, recipe = document.table, document.recipe
    rows = np.delete(np.arange(table.n_rows), recipe.excluded_in(table).rows)
    rows = rows[rows_meeting(recipe.with_named_groups(table), recipe.where)[rows]]
    return Dataset.of(table, rows, np.array(Roles.resolve(table, recipe.roles).columns("variable"), dtype=np.intp))


def _has_variable_without_zero(data: Dataset) -> bool:
    parts = np.split(data.variables, [100])  # The first few nearly always settle it.
    return any((Dataset.of(data.table, data.rows, part).survey().low > 0).any() for part in parts if len(part))


def _with_columns_of(name: KindName, document: Document) -> Document:
    """The columns that an earlier kind set aside are judged afresh."""
    earlier = [column for column in document.recipe.foreign if document.recipe.roles.get(column) == "unused"]
    document = give_role("variable", document, earlier)
    data = _chosen_data(document)
    foreign = foreign_variables(name, data) if all(data.matrix.shape) else []
    document = give_role("unused", document, foreign)
    return document.put(replace(document.recipe, kind=name, foreign=tuple(foreign)))


def _with_categories(document: Document) -> Document:
    """The column that the user colours by stays supplementary. A table of codes alone is taken as categories."""
    table, roles = document.table, Roles.resolve(document.table, document.recipe.roles)
    groups = [j for j in roles.columns("group") if table.columns[j].name != document[Colours].colour_by]
    types = {j: table.columns[j].type for j in roles.columns("variable")}
    coded = ("yes or no", "rating") if not groups and {*types.values()} <= {"yes or no", "rating"} else ("yes or no",)
    return take_as_categories(document, table.names([*groups, *(j for j in types if types[j] in coded)]))


def apply_kind(document: Document, name: KindChoice) -> Document:
    """Steps that ready the measurements stay in front of the usual steps. Others follow them, but precede `top`."""
    if name == "none":
        return document.put(replace(document.recipe, kind=name))
    document = _with_columns_of(name, document)
    document = _with_categories(document) if name == "categories" else document
    texts = list(KINDS[name].steps)
    if name == "crosstab" and all((data := _chosen_data(document)).matrix.shape):
        document = exclude_rows(document, margin_rows(data).tolist())
        texts += [ZeroGaps.name] * bool(data.survey().column_gaps.any())
    recipe = document.recipe
    if "size-factors" in texts and not _has_variable_without_zero(_chosen_data(document)):
        texts[texts.index("size-factors")] = "total"
    present = {step.name: step for step in recipe.steps}
    usual = [present.get(step.name, step) for step in map(parse_step, texts)]
    steps = sorted(
        [*usual, *(step for step in recipe.steps if step not in usual)],
        key=lambda step: (not step.precedes_usual, isinstance(step, MostVariable)),
    )
    recipe = replace(recipe, steps=tuple(steps), scale=KINDS[name].scale)
    return document.put(replace(recipe, rotate="promax", components="parallel") if name == "questionnaire" else recipe)
