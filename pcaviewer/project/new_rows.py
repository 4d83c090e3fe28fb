"""Reading new rows so that they suit an analysis."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pcaviewer.base.notices import InputError, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.image_shape import NOT_IMAGES
from pcaviewer.engine.data.source import CONVENTIONS, ImportOptions, Source
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.prepare.steps.batch import RemoveBatch
from pcaviewer.files.reading import Fitted, read_source, with_sheets
from pcaviewer.project.keywords import Given, reading_with


def reading_for_new_rows(analysis: Analysis, given: Given) -> ImportOptions:
    """New rows are measured as the fitted ones were, so they share their meaning. Their layout is their own."""
    fitted = analysis.source.reading_again
    shared = ImportOptions(
        find_codes=fitted.find_codes,
        below_limit=fitted.below_limit,
        transpose=fitted.transpose,
        block=fitted.block,
        pivot=fitted.pivot,
        answers=fitted.answers,
        image_shape=analysis.source.plan.options.image_shape or NOT_IMAGES,
        memory=fitted.memory,
        earlier_decimal=fitted.earlier_decimal,
    )
    # A convention that was only asked about was not followed, and new rows must not decide otherwise.
    asked = {entry.option: False for entry in analysis.source.plan.entries if entry.option in CONVENTIONS}
    followed = {name: choice for name in CONVENTIONS if (choice := getattr(fitted, name)) is not None}
    options = reading_with(shared, {**asked, **followed, **given})
    return replace(
        options,
        missing_codes=(*fitted.missing_codes, *options.missing_codes),
        non_detects=(*fitted.non_detects, *options.non_detects),
        annotations=(*fitted.annotations, *options.annotations),
    )


def read_new_rows(paths: Sequence[Path], given: Given, analysis: Analysis, progress: Progress = no_progress) -> Table:
    """Where the file could be read in several ways, the analysis's variables tell which, whatever their order."""
    fitted, reading = Fitted(analysis.source, analysis.model.pipeline.inputs), reading_for_new_rows(analysis, given)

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
    plan = table.plan
    others = [replace(reading, transpose=not plan.options.transpose)] * (analysis.wavelengths is not None)
    if plan.is_unsure("header_rows"):
        others.append(replace(reading, header_rows=0 if plan.options.header_rows else 1))
    for other in others:
        # If none can be read, the lack of variables is the refusal to give.
        with suppress(InputError):
            table = max(table, read(other), key=found)
    return table
