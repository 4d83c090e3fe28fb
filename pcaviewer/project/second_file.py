"""What a second file is to an open analysis."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.source import Source
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.project.new_rows import read_new_rows, reading_for_new_rows


class MoreRows(Struct, frozen=True):
    """They have the analysis's variables, so they can be projected or added."""

    table: Table


class SampleSheet(Struct, frozen=True):
    key: str
    matched: int
    by_row_number: bool


def _sample_is_unrelated(paths: Sequence[Path], analysis: Analysis) -> bool:
    """Spares a large file of other data the readings that would delay its first picture."""
    from pcaviewer.files.combine.sample_sheet import best_link
    from pcaviewer.files.sampling import read_sample

    with suppress(InputError):
        sample = read_sample(Source.of(paths, reading_for_new_rows(analysis, {})))
        if sample is None or not sample.table.variables:
            return False
        lacks_variables = any(sample.table.column_for(name) is None for name in analysis.model.pipeline.inputs)
        return lacks_variables and ((link := best_link(analysis.source, sample.table)) is None or bool(link.repeated))
    return False


def recognise(paths: Sequence[Path], analysis: Analysis, progress: Progress) -> MoreRows | SampleSheet | None:
    """None for files that have nothing to do with it. A sheet that cannot be used is refused."""
    from pcaviewer.files.apply import read_sheet
    from pcaviewer.files.combine.sample_sheet import best_link, needs_confirming, with_sample_sheet

    if _sample_is_unrelated(paths, analysis):
        return None
    inputs = analysis.model.pipeline.inputs
    with suppress(InputError):
        table = read_new_rows(paths, {}, analysis, progress)
        if all(table.column_for(name) is not None for name in inputs):
            return MoreRows(table)
        if sum(name in table.positions for name in inputs) > len(inputs) / 2:
            return None
    try:
        sheet = read_sheet(paths[0], progress) if len(paths) == 1 else None
    except InputError:
        return None
    if sheet is None or not sheet.rows_are_samples:
        return None
    link = best_link(analysis.source, sheet)
    if link is not None and not link.repeated and 2 * link.samples >= max(min(analysis.source.n_rows, sheet.n_rows), 4):
        return SampleSheet(sheet.columns[link.key].name, link.matched, needs_confirming(analysis.source, sheet, link))
    # Text with quite other rows is a survey of its own.
    related = link is not None or analysis.source.n_rows / 2 <= sheet.n_rows <= 2 * analysis.source.n_rows
    if related and len(sheet.columns) > 1 and all(column.slot is None for column in sheet.columns[1:]):
        try:
            with_sample_sheet(analysis.source, sheet, None)
        except InputError as error:
            text = say(
                "{name} looks like a sample sheet, but does not fit this table. {reason}",
                name=sheet.name,
                reason=error.text,
            )
            raise InputError(text) from error
    return None
