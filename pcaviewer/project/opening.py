"""From a file and some keywords to a project."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.alignment import rotated_like
from pcaviewer.engine.fit.fitting import aligned, analyse
from pcaviewer.files.formats.refusals import readable
from pcaviewer.files.reading import read_source, read_table, with_sheets
from pcaviewer.project.carrying import carried
from pcaviewer.project.document import Document
from pcaviewer.project.keywords import Given, applied, check_against, reading_with
from pcaviewer.project.project import Project
from pcaviewer.project.stored.archive import choices_without_table, is_project, open_project

Reread = Callable[[Source, Progress], Table]
"""Reads a table, given where and how a project's own was read."""


def analyse_table(table: Table, given: Given, progress: Progress = no_progress, defer_count: bool = False) -> Project:
    try:
        document = applied(Document.of(table), given)
        analysis = analyse(table, document.recipe, progress, defer_count=defer_count)
    except InputError as error:
        error.notices = table.notices
        raise
    check_against(analysis, given)
    return Project(document.put(analysis.recipe), analysis)


def analyse_file(
    path: Path,
    given: Given,
    progress: Progress = no_progress,
    other_data: Reread | None = None,
    more: Sequence[Path] = (),
) -> Project:
    """A project keeps the data that it holds, unless `other_data` reads some in its place."""
    reading = reading_with(ImportOptions(), given)
    if not is_project(path):
        if other_data is not None:
            raise InputError(say("“{name}” is not a project, so it has no data to reload or replace.", name=path.name))
        table = read_source(Source.of([path, *more], reading), part_of(progress, 0, 0.75))
        return analyse_table(table, given, part_of(progress, 0.75, 1))
    if more:
        raise InputError(say("“{name}” is a project, so it cannot be stacked with other files.", name=path.name))
    with readable(path):
        if other_data is not None and (choices := choices_without_table(path)):
            source, settings, chosen_rows = choices
            table = other_data(replace(source, options=reading_with(source.options, given)), part_of(progress, 0, 0.8))
            document = applied(chosen_rows.follow(Document(_as_replacement(table), settings)), given)
            analysis = analyse(document.table, document.recipe, part_of(progress, 0.8, 1))
            return Project(document.put(analysis.recipe), analysis)
        project = open_project(path, part_of(progress, 0, 0.3 if other_data else 0.8), reading.memory)
    document = project.document
    if other_data is not None:
        source = replace(document.table.source, options=reading_with(document.table.reading_again, given))
        document = carried(document, other_data(source, part_of(progress, 0.3, 0.8)))
    else:
        _refuse_another_reading(document.table, given)
        if reading.sample_sheet:
            document = carried(document, with_sheets(document.table, reading.sample_sheet, reading.sheet_key))
    return edited(project, given, part_of(progress, 0.8, 1), document)


def _refuse_another_reading(table: Table, given: Given) -> None:
    asked = {name: value for name, value in given.items() if name not in ("sample_sheet", "key", "memory")}
    found = table.reading_again
    if reading_with(found, asked) != found:
        raise InputError(say("A project holds its data already read, so import options do not apply to it."))


def _as_replacement(table: Table) -> Table:
    text = say(
        "The project’s choices were applied to this data. What has changed in it is not known, since the "
        "project did not hold the earlier table."
    )
    return table.noting("file", Notice("data-replaced", text))


def from_file(path: Path) -> Reread:
    return lambda source, progress: read_table(path, source.options, progress)


def edited(
    project: Project, given: Given, progress: Progress = no_progress, document: Document | None = None
) -> Project:
    before, project = project.analysis, refitted(project, applied(document or project.document, given), progress)
    if before.recipe.rotated_flips and not given.get("flip"):
        # Rotated axes change places, and a flip belongs to its axis.
        analysis = rotated_like(project.analysis, before)
        project = replace(project, document=project.document.put(analysis.recipe), analysis=analysis)
    check_against(project.analysis, given)
    return project


def refitted(
    project: Project,
    document: Document,
    progress: Progress = no_progress,
    align: bool = False,
    defer_count: bool = False,
) -> Project:
    """With `align`, each axis keeps pointing the way it did, and the document gains the flips for that."""
    analysis = project.analysis
    if document.table is not analysis.source or document.recipe != analysis.recipe:
        analysis = analyse(document.table, document.recipe, progress, project.analysis, defer_count)
        analysis = aligned(analysis, project.analysis) if align else analysis
    selection = project.selection if document.table is project.document.table else None
    return Project(document.put(analysis.recipe), analysis, selection, project.view)
