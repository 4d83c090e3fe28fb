"""Reading the files of SPSS and Stata."""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Notice, Progress
from pcaviewer.base.process import run_in_process
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files import limits
from pcaviewer.files.formats import readstat
from pcaviewer.files.formats.cells import Cells, NamedColumns
from pcaviewer.files.formats.refusals import refusing_damage


def read_spss(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield _read(path, options, "SPSS", progress)


def read_stata(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    yield _read(path, options, "Stata", progress)


def _read(path: Path, options: ImportOptions, kind: str, progress: Progress) -> Cells:
    # In another process, because a damaged file can crash the library that reads it.
    with refusing_damage(kind):
        load = partial(readstat.load, path.absolute(), kind, limits.MOST_SHEET_CELLS)
        cells, about = run_in_process(load, ValueError, progress)
    limits.check_shape(about.number_rows or 0, about.number_columns, limits.MOST_SHEET_CELLS)
    columns, coded, named = [], dict[str, int](), []
    for name, values in cells.items():
        labels = about.variable_value_labels.get(name, {})
        missing = {value for value in set(values) if _is_declared_missing(value, name, about)}
        coded |= {name: sum(value in missing for value in values)} if missing else {}
        values = [None if value in missing or value != value else value for value in values]
        if _names_groups(name, set(values) - {None}, labels, about):
            named.append(name)
            values = [value if value is None else str(labels.get(value, value)) for value in values]
        columns.append(pa.array(values))
    notices = [Notice("read-as", say("Read as a file of {kind}.", kind=kind), "info")]
    if coded:
        text = say_n(
            "Read {n} cell as a gap, because the file declares its code missing: {where}.",
            "Read {n} cells as gaps, because the file declares their codes missing: {where}.",
            sum(coded.values()),
            where=listing([f"{name} ({count:,})" for name, count in coded.items()]),
        )
        notices.append(Notice("gap-codes", text))
    if named:
        notices.append(
            Notice("value-labels", say("Codes were replaced by their labels: {names}.", names=listing(named, 20)))
        )
    n_rows = len(columns[0]) if columns else 0
    return Cells(NamedColumns(list(cells), lambda: iter([columns]), n_rows), options, notices)


def _is_declared_missing(value: Any, name: str, about: Any) -> bool:
    ranges = about.missing_ranges.get(name, ()) if value is not None else ()
    return value in about.missing_user_values.get(name, ()) or any(span["lo"] <= value <= span["hi"] for span in ranges)


def _names_groups(name: str, values: set[Any], labels: dict[Any, str], about: Any) -> bool:
    """Labels that several columns share, or on an ordered measure, are those of a rating, which stays a number."""
    if not values or not values <= labels.keys():
        return False
    shared = sum(others == labels for others in about.variable_value_labels.values()) >= 3
    return not shared and (len(values) <= 2 or about.variable_measure.get(name) not in ("ordinal", "scale"))
