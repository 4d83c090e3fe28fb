"""Reading several files: which are the data, which are sample sheets, and which do not belong."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from pcaviewer.base import storage
from pcaviewer.base.language import Text, encodable, listing, say
from pcaviewer.base.notices import InputError, Notice, Progress, no_progress, part_of
from pcaviewer.base.process import sharing_one_process
from pcaviewer.base.records import replace
from pcaviewer.engine.data.image_shape import ImageShape
from pcaviewer.engine.data.plan import ReadPlan
from pcaviewer.engine.data.source import ImportOptions, Mark, Source, is_image
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.files.apply import read_file, read_pasted, read_sheet
from pcaviewer.files.combine.one_axis import on_one_axis
from pcaviewer.files.combine.part import Part
from pcaviewer.files.combine.sample_sheet import best_link, with_sample_sheet
from pcaviewer.files.combine.series import Series
from pcaviewer.files.combine.stacking import stacked
from pcaviewer.files.combine.units import in_units, same_unit, shared_unit, usual_units


def _alike(part: Part, other: Part) -> bool:
    if part.axis is not None or other.axis is not None:
        return part.axis is not None and other.axis is not None
    return 2 * len(set(part.names) & set(other.names)) >= max(min(len(part.names), len(other.names)), 1)


def _as_one(parts: list[Part], variables: Sequence[str]) -> Table:
    notices: list[Notice] = []
    if parts[0].axis is not None:
        axis = find_wavelengths(variables)
        parts, notices = on_one_axis(parts, (list(variables), axis) if axis else None)
    return stacked(parts).noting("file", *notices)


def on_fitted_axis(table: Table, variables: Sequence[str]) -> Table:
    """One file of new rows that lacks the fitted variables, interpolated onto them if both are spectra."""
    if all(table.column_for(name) is not None for name in variables):
        return table
    part = Part.of(table, may_turn=True)
    is_spectrum = (part.axis and find_wavelengths(variables)) or (part.turned and part.names)
    return _as_one([part], variables) if is_spectrum else table


def read_several(source: Source, files: list[Path], variables: Sequence[str], progress: Progress) -> Table:
    tables, reasons = _read_each(source, files, progress)
    if not tables:
        raise InputError(
            say("No table could be read in {name}. {reasons}", name=source.name, reasons=listing(reasons, 3))
        )
    if mark := _overruling_decimal([table.plan for table in tables.values()]):
        tables.clear()
        tables, reasons = _read_each(
            replace(source, options=replace(source.options, earlier_decimal=mark)), files, progress
        )
    reasons += _in_another_unit(tables)
    units = usual_units(tables.values())
    table = _together({path: in_units(table, units) for path, table in tables.items()}, source.options, variables)
    skipped = map(_not_read, reasons)
    options = replace(table.plan.options, memory=source.options.memory)
    plan = ReadPlan(source.options, options).noting("file", *skipped).with_entries(*table.plan.entries)
    return replace(table, plan=plan)


def _in_another_unit(tables: dict[Path | None, Table]) -> list[Text]:
    """Takes out the files that have nothing to add, such as transmittance among absorbance, and says why."""
    units = {path: unit for path, table in tables.items() if (unit := shared_unit(table))}
    usual = Counter(units.values()).most_common(1)[0][0] if units else ""
    return [
        say(
            "{name} holds {unit}, but the other files hold {usual}.", name=tables.pop(path).name, unit=unit, usual=usual
        )
        for path, unit in units.items()
        if not same_unit(unit, usual)
    ]


def _overruling_decimal(plans: list[ReadPlan]) -> Mark | None:
    """The mark that some files show, if another file left it open and was read with the other one."""
    shown = [plan for plan in plans if plan.options.earlier_decimal and not plan.is_unsure("decimal")]
    marks = {plan.options.decimal for plan in shown or plans[:1]}
    others = (plan for plan in plans if plan not in shown and plan.options.decimal)
    return marks.pop() if len(marks) == 1 and any(plan.options.decimal not in marks for plan in others) else None


@sharing_one_process()
def _read_each(source: Source, files: list[Path], progress: Progress) -> tuple[dict[Path | None, Table], list[Text]]:
    """Also why some could not be read."""
    plan, held, reasons = ReadPlan.of(source.options, "part"), 0, list[Text]()
    tables: dict[Path | None, Table] = {} if source.pasted is None else {None: read_pasted(source.pasted, plan)}
    series: Series | None = None
    for index, path in enumerate(files):
        progress(index / len(files))
        try:
            table = series.read(path) if series else None
            if table is None:
                table = read_file(path, plan, part_of(progress, index / len(files), (index + 1) / len(files)))
                if not table.rows_are_samples:
                    raise InputError(say("It is a picture, not a table."))
                series = Series.begun_by(path, table) or series
            tables[path], held = table, held + table.values.size
            expected = held * len(files) // (index + 1)
            if plan.given is source.options and storage.past_budget(expected, source.options.memory):
                # Together they will be too large, however small each is.
                plan = ReadPlan.of(replace(source.options, memory=0), "part")
                storage.require_room(16 * expected)
        except storage.NoRoom:
            raise
        except InputError as error:
            reasons.append(say("{name}: {message}", name=path.name, message=error.text))
    return tables, reasons


def _with_distinct_names(parts: dict[Path | None, Part]) -> dict[Path | None, Part]:
    """ctrl/rep0.txt and treated/rep0.txt differ only by their folders."""
    folders = defaultdict[str, set[Path]](set)
    for path, part in parts.items():
        folders[part.name].update([path.absolute().parent] if path else [])

    def named(path: Path | None, part: Part) -> Part:
        if path is None or len(folders[part.name]) < 2:
            return part
        levels = zip(*(folder.parts for folder in folders[part.name]), strict=False)
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        return replace(part, name=encodable("/".join([*path.absolute().parent.parts[shared:], part.name])))

    return {path: named(path, part) for path, part in parts.items()}


def _together(tables: Mapping[Path | None, Table], options: ImportOptions, variables: Sequence[str]) -> Table:
    """The data are the files like the one that the most numbers are like."""
    parts = _with_distinct_names(
        {path: Part.of(table, options.transpose is not False) for path, table in tables.items()}
    )
    weights: Counter[object] = Counter()
    for part in parts.values():
        weights[part.axis is not None or tuple(part.names)] += part.values.size
    main = max(parts.values(), key=lambda part: weights[part.axis is not None or tuple(part.names)])
    data = [part for part in parts.values() if part is main or _alike(part, main)]
    alone = len(data) == 1 and not main.turned
    table = on_fitted_axis(main.table, variables) if alone else _as_one(data, variables)
    others = {path: tables[path] for path, part in parts.items() if part not in data}
    return _with_others(table, main.table.name, others, options)


def _with_others(table: Table, name: str, others: Mapping[Path | None, Table], options: ImportOptions) -> Table:
    """Each is a sample sheet, or is left out."""
    strays = []
    for path in others:
        try:
            sheet = read_sheet(path) if path else others[path]
            link = best_link(table, sheet)
            if link is None or 2 * link.matched < table.n_rows:
                strays.append(sheet.name)
            elif path is None or str(path.absolute()) not in map(
                str, (Path(name).absolute() for name in options.sample_sheet)
            ):
                table = with_sample_sheet(table, sheet, None)
        except InputError as error:
            table = table.noting("file", _not_read(error.text))
    text = say(
        "Left out, because they share neither the columns nor the samples of {main}: {names}.",
        main=name,
        names=listing(strays, 20),
    )
    return table.noting("file", Notice("files-left-out", text, "warning")) if strays else table


def images_among(source: Source, files: list[Path], progress: Progress) -> Table | None:
    """The table of the images, if they are the data. One picture is a table of its pixels, unless a size is given."""
    images, others = list(filter(is_image, files)), [path for path in files if not is_image(path)]
    if len(images) <= max(len(others), 0 if ImageShape.of(source.options.image_shape) else 1):
        return None
    from pcaviewer.files.combine.image_rows import read_image_rows

    tables, reasons = _read_each(replace(source, options=ImportOptions()), others, no_progress)
    if any(len(table.variables) >= 2 and not _lists(table, images) for table in tables.values()):
        # A table of data, beside its figures.
        return None
    table = _with_others(read_image_rows(images, source.options, progress), source.name, tables, source.options)
    return table.noting("file", *map(_not_read, reasons))


def _lists(table: Table, files: list[Path]) -> bool:
    names = {path.stem for path in files}
    texts = (column.text.levels for column in table.columns if column.text is not None)
    return table.n_rows == len(files) or any(Path(cell).stem in names for levels in texts for cell in levels[:20])


def _not_read(reason: Text) -> Notice:
    return Notice("file-unreadable", say("Not read: {reason}", reason=reason), "warning")
