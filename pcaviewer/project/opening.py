"""From a file and some choices to an analysis, for callers that have no window."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from pcaviewer.base.document import Display, Document, ImportOptions, Recipe
from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress, no_progress, part_of
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.analysis import analyse
from pcaviewer.files.reading import read_table, readable
from pcaviewer.project.keywords import Choices
from pcaviewer.project.stored.archive import Project, is_project, open_project


def analyse_table(table: Table, reading: ImportOptions, choices: Choices, progress: Progress = no_progress) -> Project:
    recipe = choices.applied_to(table, Recipe(scale=table.default_scale))
    display = Display(colour_by=choices.group[0] if choices.group else None)
    try:
        return Project(Document(reading, recipe, display), analyse(table, recipe, progress))
    except InputError as error:
        error.notices = table.notices
        raise


def analyse_file(path: Path, reading: ImportOptions, choices: Choices, progress: Progress = no_progress) -> Project:
    if not is_project(path):
        table = read_table(path, reading, part_of(progress, 0, 0.75))
        return replace(analyse_table(table, reading, choices, part_of(progress, 0.75, 1)), source=path.absolute())
    if reading != ImportOptions():
        raise InputError(say("A project holds its data already read, so import options do not apply to it."))
    with readable(path):
        project = open_project(path, progress)
    recipe = choices.applied_to(project.analysis.source, project.document.recipe)
    display = (
        structs.replace(project.document.display, colour_by=choices.group[0])
        if choices.group
        else project.document.display
    )
    analysis = (
        project.analysis
        if recipe == project.document.recipe
        else analyse(project.analysis.source, recipe, progress, project.analysis)
    )
    return replace(
        project, analysis=analysis, document=structs.replace(project.document, recipe=recipe, display=display)
    )


def reading_for_new_rows(training: ImportOptions, given: ImportOptions) -> ImportOptions:
    """New rows are measured as the old were, so they share the codes for gaps; their layout is their own."""
    return structs.replace(
        given,
        missing_codes=(*training.missing_codes, *given.missing_codes),
        below_limit="half" if "half" in (training.below_limit, given.below_limit) else "missing",
        transpose=training.transpose or given.transpose,
    )


def read_new_rows(
    path: Path, reading: ImportOptions, variables: Sequence[str], progress: Progress = no_progress
) -> Table:
    """A row of numbers may be names or a sample. Here the model's variables tell which, whatever their order."""

    def found(table: Table) -> int:
        return sum(name in table.positions for name in variables)

    table = read_table(path, reading, progress)
    codes = {notice.code for notice in table.notices}
    if found(table) or reading.header_rows is not None or not codes & {"no-header", "numeric-header"}:
        return table
    other = structs.replace(reading, header_rows=1 if "no-header" in codes else 0)
    try:
        return max(table, read_table(path, other, progress), key=found)
    except InputError:  # A lone row cannot be a header, and the lack of variables is the refusal to give.
        return table
