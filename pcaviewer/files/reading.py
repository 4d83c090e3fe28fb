"""Reading a source: one file or many, with its sample sheets."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.files.combine.units import in_units, usual_units
from pcaviewer.files.one_file import read_file, read_pasted, read_sheet, readable


class Fitted(NamedTuple):
    """What new rows are to be like."""

    table: Table
    variables: Sequence[str]


def read_table(path: Path, options: ImportOptions, progress: Progress = no_progress) -> Table:
    return read_source(Source(path, options), progress)


def read_source(source: Source, progress: Progress = no_progress, fitted: Fitted | None = None) -> Table:
    if not source.paths and source.pasted is None:
        raise InputError(say("This project was not made from a file, so its data cannot be read again."))
    # Stamped first, so that a change during the reading counts as one.
    stamp, options = source.stamp_now(), source.options
    with readable(source.path or Path()):
        files = source.files()
    if source.pasted is not None and not files:
        table = read_pasted(source.pasted, options, progress)
    elif (
        len(files) == 1
        and source.path == files[0]
        and not (options.transpose and fitted and find_wavelengths(fitted.variables))
    ):
        table = read_file(files[0], options, progress)
    else:
        from pcaviewer.files.combine.several import read_several

        table = read_several(source, files, fitted.variables if fitted else (), progress)
    if fitted is not None and not all(table.column_for(name) is not None for name in fitted.variables):
        from pcaviewer.files.combine.several import as_spectra

        table = as_spectra(table, fitted.variables) or table
    return finished(table, replace(source, stamp=stamp), fitted)


def finished(table: Table, source: Source, fitted: Fitted | None = None) -> Table:
    """With what can only be done once the rows and the variables are known."""
    options = source.options
    if table.picture is None:
        from pcaviewer.files.interpret.non_detects import with_non_detects
        from pcaviewer.files.interpret.stage import needed

        table = in_units(table, usual_units([fitted.table])) if fitted else table
        table, options = with_non_detects(table, fitted and fitted.table), needed(options, table)
    whole = replace(
        source, path=source.path and source.path.absolute(), more=tuple(path.absolute() for path in source.more)
    )
    name = source.name if source.paths or source.pasted else table.name
    table = replace(table, name=name, source=replace(whole, options=replace(options, sample_sheet=())))
    return with_sheets(table, options.sample_sheet, options.sheet_key, restamp=False)


def with_sheets(table: Table, paths: Sequence[str], key: str | None, restamp: bool = True) -> Table:
    for path in map(Path, paths):
        from pcaviewer.files.combine.sample_sheet import with_sample_sheet

        source = table.source
        options = replace(
            source.options, sample_sheet=(*source.options.sample_sheet, str(path.absolute())), sheet_key=key
        )
        joined = replace(source, options=options)
        if restamp and source.stamp == source.stamp_now():
            joined = replace(joined, stamp=joined.stamp_now())
        table = replace(with_sample_sheet(table, read_sheet(path), key), source=joined)
    return table
