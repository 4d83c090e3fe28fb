"""Reading a source: one file or many, or data in memory, with its sample sheets.

The reader proper is imported when it is first needed, since it takes longer to load than a window to open.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Place, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.column_types import with_types
from pcaviewer.engine.data.plan import ReadPlan
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.files.combine.units import in_units, usual_units
from pcaviewer.files.formats.envi_files import header_beside
from pcaviewer.files.formats.refusals import readable
from pcaviewer.files.missing_codes import with_missing_codes
from pcaviewer.files.non_detects import with_non_detects

_IN_MEMORY = "data"


class Fitted(NamedTuple):
    """What new rows are to be like."""

    table: Table
    variables: Sequence[str]


def read_table(path: Path, options: ImportOptions, progress: Progress = no_progress) -> Table:
    return read_source(Source(path, options), progress)


def read_source(source: Source, progress: Progress = no_progress, fitted: Fitted | None = None) -> Table:
    from pcaviewer.files.apply import read_file, read_pasted
    from pcaviewer.files.combine.several import images_among, on_fitted_axis, read_several

    if not source.paths and source.pasted is None:
        raise InputError(say("This project was not made from a file, so its data cannot be read again."))
    # Stamped first, so that a change during the reading counts as one.
    stamp, options, variables = source.stamp_now(), source.options, fitted.variables if fitted else ()
    with readable(source.path or Path()):
        files = source.files()
    # A single new spectrum is one of several files, as the fitted ones were.
    one_file = files == [source.path] and not (options.transpose and find_wavelengths(variables))
    # The two files of an ENVI cube are one.
    one_file |= len(files) == 2 and any(header_beside(path) in files for path in files)
    if images := images_among(source, files, progress):
        table = images
    elif not (one_file or (source.pasted is not None and not files)):
        table = read_several(source, files, variables, progress)
    else:
        plan = ReadPlan.of(options)
        table = read_file(files[0], plan, progress) if files else read_pasted(source.pasted or "", plan, progress)
        table, options = on_fitted_axis(table, variables), table.plan.without_idle_refusals(options)
    paths = [path.absolute() for path in source.more]
    source = Source(source.path and source.path.absolute(), options, stamp, source.pasted, tuple(paths))
    return completed(replace(table, name=source.name), source, fitted)


def read_in_memory(
    data: Any, options: ImportOptions, names: Sequence[str] | None = None, fitted: Fitted | None = None
) -> Table:
    """A data frame or an array, whose rows and columns change only on request. `names` are for those of an array."""
    from pcaviewer.files.apply import apply
    from pcaviewer.files.formats.in_memory import cells_in

    table = apply(ReadPlan.of(options, "frame"), cells_in(data, options, names))
    return completed(replace(table, name=_IN_MEMORY), Source(options=options), fitted)


def completed(table: Table, source: Source, fitted: Fitted | None) -> Table:
    """With what can only be done once all the rows and the variables are known."""
    options = source.options
    table = in_units(table, usual_units([fitted.table])) if fitted else table
    # No level of a pixel is a code.
    table = table if table.image_shape else with_missing_codes(table, fitted and fitted.table)
    table = with_types(with_non_detects(table, fitted and fitted.table))
    table = table if fitted else _with_categories_as_variables(table)
    table = replace(table, source=replace(source, options=replace(options, sample_sheet=())))
    return with_sheets(table, options.sample_sheet, options.sheet_key, restamp=False)


def _with_categories_as_variables(table: Table) -> Table:
    """Where there are no numbers to analyse."""
    groups = [j for j, column in enumerate(table.columns) if column.role == "group" and column.numbers is None]
    if table.variables or len(groups) < 2:
        return table
    columns = tuple(
        replace(column, role="variable") if j in groups else column for j, column in enumerate(table.columns)
    )
    text = say("There are no numbers, so the categories are analysed: {names}.", names=listing(table.names(groups), 20))
    entries = tuple(entry for entry in table.plan.entries if entry.notice.code != "group-columns")
    table = replace(table, columns=columns, plan=replace(table.plan, entries=entries))
    return table.noting("roles", Notice("categories-analysed", text, "change", Place.of_columns(*groups)))


def with_sheets(table: Table, paths: Sequence[str], key: str | None, restamp: bool = True) -> Table:
    for path in map(Path, paths):
        from pcaviewer.files.apply import read_sheet
        from pcaviewer.files.combine.sample_sheet import with_sample_sheet

        source = table.source
        options = replace(
            source.options, sample_sheet=(*source.options.sample_sheet, str(path.absolute())), sheet_key=key
        )
        joined = replace(source, options=options)
        if restamp and source.stamp == source.stamp_now():
            joined = replace(joined, stamp=joined.stamp_now())
        table = replace(with_types(with_sample_sheet(table, read_sheet(path), key)), source=joined)
    return table
