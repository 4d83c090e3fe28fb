"""Reading the files of statistics programs: SPSS, Stata and MATLAB."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Table
from pcaviewer.files import limits
from pcaviewer.files.formats.columnar import read_columns
from pcaviewer.files.formats.in_memory import read_in_memory
from pcaviewer.files.programs import survey_process
from pcaviewer.files.workbooks.sheets import check_sheet


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # These readers fail on a damaged file in whatever way its bytes lead them to.
        raise InputError(say("The {kind} file is damaged ({reason}).", kind=kind, reason=str(error))) from error


def read_survey(path: Path, options: ImportOptions, spss: bool) -> Table:
    kind = "SPSS" if spss else "Stata"
    with refusing_damage(kind):
        cells, about = survey_process.load(path, kind, limits.MOST_SHEET_CELLS)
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
    return read_columns(
        path.name, list(cells), lambda: iter([columns]), len(columns[0]) if columns else 0, options, notices
    )


def _is_declared_missing(value: Any, name: str, about: Any) -> bool:
    ranges = about.missing_ranges.get(name, ()) if value is not None else ()
    return value in about.missing_user_values.get(name, ()) or any(own["lo"] <= value <= own["hi"] for own in ranges)


def _names_groups(name: str, values: set[Any], labels: dict[Any, str], about: Any) -> bool:
    """Labels that several columns share, or on an ordered measure, are those of a rating, which stays a number."""
    if not values or not values <= labels.keys():
        return False
    shared = sum(own == labels for own in about.variable_value_labels.values()) >= 3
    return not shared and (len(values) <= 2 or about.variable_measure.get(name) not in ("ordinal", "scale"))


def read_matlab(path: Path, options: ImportOptions) -> Table:
    """The matrix that `sheet` names, or else the largest."""
    from scipy.io import loadmat, whosmat

    with path.open("rb") as file, refusing_damage("MATLAB"):
        if file.read(10) == b"MATLAB 7.3":
            raise InputError(say("This MATLAB file is of version 7.3. Save it with: save('data.mat', '-v7')"))
        held = whosmat(path, appendmat=False)
        shapes = {
            name: shape
            for name, shape, kind in held
            if len(shape) == 2 and min(shape) > 1 and (kind in ("double", "single") or "int" in kind)
        }
        if not shapes:
            raise InputError(say("The MATLAB file holds no plain matrix. Save one by itself, outside any struct."))
        chosen = options.sheet or max(shapes, key=lambda name: int(np.prod(shapes[name], dtype=float)))
        check_sheet(chosen, shapes)
        limits.check_shape(*shapes[chosen])
        table = read_in_memory(loadmat(path, appendmat=False, variable_names=[chosen])[chosen], options)
    notices = [Notice("read-as", say("Read the matrix “{name}” of the MATLAB file.", name=chosen), "info")]
    if others := [name for name, *_ in held if name != chosen]:
        notices.append(Notice("other-sheets", say("Not used from this file: {names}.", names=listing(others))))
    read_as = replace(options, sheet=chosen)
    return replace(table, notices=(*notices, *table.notices), read_as=read_as, sheets=tuple(shapes))
