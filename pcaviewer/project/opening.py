"""From a file and some keywords to a project."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.fitting import aligned, analyse
from pcaviewer.engine.prepare.steps.batch import RemoveBatch
from pcaviewer.files.one_file import readable
from pcaviewer.files.reading import Fitted, read_source, read_table, with_sheets
from pcaviewer.project.carrying import carried
from pcaviewer.project.document import Document
from pcaviewer.project.keywords import Given, applied, check_against, reading_with
from pcaviewer.project.project import Project
from pcaviewer.project.stored.archive import choices_without_table, is_project, open_project

Reread = Callable[[Source, Progress], Table]
"""Reads a table, given where and how a project's own was read."""


def analyse_table(table: Table, given: Given, progress: Progress = no_progress, hurry: bool = False) -> Project:
    try:
        document = applied(Document.of(table), given)
        analysis = analyse(table, document.recipe, progress, hurry=hurry)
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
            return Project(document, analyse(document.table, document.recipe, part_of(progress, 0.8, 1)))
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
    return replace(table, notices=(*table.notices, Notice("data-replaced", text)))


def from_file(path: Path) -> Reread:
    return lambda source, progress: read_table(path, source.options, progress)


def edited(
    project: Project, given: Given, progress: Progress = no_progress, document: Document | None = None
) -> Project:
    project = refitted(project, applied(document or project.document, given), progress)
    check_against(project.analysis, given)
    return project


def refitted(
    project: Project, document: Document, progress: Progress = no_progress, align: bool = False, hurry: bool = False
) -> Project:
    """With `align`, each axis keeps pointing the way it did, and the document gains the flips for that."""
    analysis = project.analysis
    if document.table is not analysis.source or document.recipe != analysis.recipe:
        analysis = analyse(document.table, document.recipe, progress, project.analysis, hurry)
        analysis = aligned(analysis, project.analysis) if align else analysis
    selection = project.selection if document.table is project.document.table else None
    return Project(document.put(analysis.recipe), analysis, selection, project.view)


def reading_for_new_rows(training: ImportOptions, given: ImportOptions) -> ImportOptions:
    """New rows are measured as the old were, so they share their meaning; their layout is their own."""
    return replace(
        given,
        missing_codes=(*training.missing_codes, *given.missing_codes),
        below_limit="missing" if "missing" in (training.below_limit, given.below_limit) else "half",
        non_detects=(*training.non_detects, *given.non_detects),
        transpose=training.transpose if given.transpose is None else given.transpose,
        block=given.block or training.block,
        annotations=(*training.annotations, *given.annotations),
        pivot=training.pivot if given.pivot is None else given.pivot,
        answers=given.answers or training.answers,
        earlier_decimal=training.earlier_decimal,
        memory=training.memory if given.memory is None else given.memory,
    )


def read_new_rows(
    paths: Sequence[Path], reading: ImportOptions, analysis: Analysis, progress: Progress = no_progress
) -> Table:
    """Where the file could be read in several ways, the analysis's variables tell which, whatever their order."""
    fitted = Fitted(analysis.source, analysis.model.pipeline.inputs)

    def read(options: ImportOptions) -> Table:
        table = read_source(Source.of(paths, options), progress, fitted)
        if analysis.preparation.stage_of(RemoveBatch) and not options.sample_sheet:
            # The analysis's own sheet may know their batches. If not, the step says so.
            with suppress(InputError):
                return with_sheets(table, analysis.source.source.options.sample_sheet, None)
        return table

    def found(table: Table) -> int:
        return sum(name in table.positions for name in fitted.variables)

    if found(table := read(reading)):
        return table
    codes = {notice.code for notice in table.notices}
    others = [replace(reading, transpose=not table.read_as.transpose)] * (analysis.wavelengths is not None)
    if reading.header_rows is None and codes & {"no-header", "numeric-header"}:
        others.append(replace(reading, header_rows=1 if "no-header" in codes else 0))
    for other in others:
        # If none can be read, the lack of variables is the refusal to give.
        with suppress(InputError):
            table = max(table, read(other), key=found)
    return table
