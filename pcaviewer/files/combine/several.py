"""Reading several files: which are the data, which are sample sheets, and which do not belong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from pcaviewer.base import storage
from pcaviewer.base.language import Text, listing, say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.files.combine.one_axis import on_one_axis
from pcaviewer.files.combine.part import Part
from pcaviewer.files.combine.sample_sheet import best_link, with_sample_sheet
from pcaviewer.files.combine.series import Series
from pcaviewer.files.combine.stacking import stacked
from pcaviewer.files.combine.units import in_units, usual_units
from pcaviewer.files.interpret.edits import noted
from pcaviewer.files.one_file import read_file, read_pasted, read_sheet


def _alike(part: Part, other: Part) -> bool:
    if part.axis is not None or other.axis is not None:
        return part.axis is not None and other.axis is not None
    return 2 * len(set(part.names) & set(other.names)) >= max(min(len(part.names), len(other.names)), 1)


def _as_one(parts: list[Part], variables: Sequence[str]) -> Table:
    notices: list[Notice] = []
    if parts[0].axis is not None:
        axis = find_wavelengths(variables)
        parts, notices = on_one_axis(parts, (list(variables), axis) if axis else None)
    return noted(stacked(parts), *notices)


def as_spectra(table: Table, variables: Sequence[str]) -> Table | None:
    """One file of new rows, on the wavelengths that were fitted. None unless both are spectra."""
    part = Part.of(table, may_turn=True)
    if any(notice.code == "interpolated" for notice in table.notices):
        return None
    return (
        _as_one([part], variables)
        if (part.axis and find_wavelengths(variables)) or (part.turned and part.names)
        else None
    )


def read_several(source: Source, files: list[Path], variables: Sequence[str], progress: Progress) -> Table:
    tables: dict[Path | None, Table] = (
        {} if source.pasted is None else {None: read_pasted(source.pasted, source.options, no_progress)}
    )
    reasons: list[Text] = []
    series: Series | None = None
    options, held = source.options, 0
    for index, path in enumerate(files):
        progress(index / len(files))
        try:
            table = series.read(path) if series else None
            tables[path] = table or _read_one(
                path, options, part_of(progress, index / len(files), (index + 1) / len(files))
            )
            series = series if table else Series.begun_by(path, tables[path]) or series
            held += tables[path].values.size
            if options is source.options and storage.past_budget(held * len(files) // (index + 1), options.memory):
                # Together they will be too large, however small each is.
                options = replace(options, memory=0)
                storage.require_room(16 * held * len(files) // (index + 1))
        except storage.NoRoom:
            raise
        except InputError as error:
            reasons.append(say("{name}: {message}", name=path.name, message=error.text))
    if not tables:
        raise InputError(
            say("No table could be read in {name}. {reasons}", name=source.name, reasons=listing(reasons, 3))
        )
    marks = {table.read_as.earlier_decimal for table in tables.values()}
    if source.options.earlier_decimal is None and None in marks and len(marks) == 2:
        # Some files show the decimal mark that the others leave open.
        options = replace(source.options, earlier_decimal=next(filter(None, marks)))
        return read_several(replace(source, options=options), files, variables, progress)
    units = usual_units(tables.values())
    table = _together({path: in_units(table, units) for path, table in tables.items()}, source.options, variables)
    skipped = (Notice("file-unreadable", say("Not read: {reason}", reason=reason), "warning") for reason in reasons)
    read_as = replace(table.read_as, memory=source.options.memory)
    return replace(table, notices=(*skipped, *table.notices), read_as=read_as)


def _read_one(path: Path, options: ImportOptions, progress: Progress) -> Table:
    """Neither a file that becomes one row nor a sample sheet is transposed with the others."""
    table = read_file(path, replace(options, transpose=None) if options.transpose else options, progress)
    if table.picture is not None:
        raise InputError(say("It is a picture, not a table."))
    measured = len(table.variables) > 1 and len(table.columns) > 2
    return (
        read_file(path, options, progress) if options.transpose and measured and not table.read_as.transpose else table
    )


def _together(tables: Mapping[Path | None, Table], options: ImportOptions, variables: Sequence[str]) -> Table:
    """The data are the files like the one that the most numbers are like."""
    parts = {path: Part.of(table, options.transpose is not False) for path, table in tables.items()}
    weights: Counter[object] = Counter()
    for part in parts.values():
        weights[part.axis is not None or tuple(part.names)] += part.values.size
    main = max(parts.values(), key=lambda part: weights[part.axis is not None or tuple(part.names)])
    data = [part for part in parts.values() if part is main or _alike(part, main)]
    table, strays = main.table if len(data) == 1 and not main.turned else _as_one(data, variables), []
    for path in (path for path, part in parts.items() if part not in data):
        try:
            sheet = read_sheet(path) if path else tables[path]
            link = best_link(table, sheet)
            if link is None or 2 * link.matched < table.n_rows:
                strays.append(sheet.name)
            elif path is None or str(path.absolute()) not in map(
                str, (Path(own).absolute() for own in options.sample_sheet)
            ):
                table = with_sample_sheet(table, sheet, None)
        except InputError as error:
            table = noted(table, Notice("file-unreadable", say("Not read: {reason}", reason=error.text), "warning"))
    text = say(
        "Left out, because they share neither the columns nor the samples of {main}: {names}.",
        main=main.table.name,
        names=listing(strays, 20),
    )
    return noted(table, Notice("files-left-out", text, "warning")) if strays else table
