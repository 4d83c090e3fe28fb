"""Reading a data frame or a matrix from R's .rds and .RData files."""

from collections.abc import Generator
from functools import partial
from pathlib import Path

import pyarrow as pa

from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.source import ENCODINGS, ImportOptions, encoding_title
from pcaviewer.files import limits
from pcaviewer.files.formats import r_objects
from pcaviewer.files.formats.cells import Cells, NamedColumns
from pcaviewer.files.formats.guarded import load_guarded
from pcaviewer.files.formats.refusals import check_sheet, refusing_damage


def read_r(path: Path, options: ImportOptions, progress: Progress) -> Generator[Cells, None, None]:
    """The table that `sheet` names, or else each in turn, from the largest."""
    held = load_guarded(partial(r_objects.load, options.encoding), path, _expanded_size(path, progress), "R", progress)
    tables = {name: columns for name, columns in held.items() if columns}
    if not tables:
        text = say('This file of R holds no data frame or matrix. Save one with: saveRDS(table, "table.rds")')
        raise InputError(text)
    check_sheet(options.sheet, tables)
    largest_first = sorted(tables, key=lambda name: -sum(len(cells) for _, cells in tables[name]))
    for name in [options.sheet] if options.sheet else largest_first:
        notices = [Notice("read-as", say("Read “{name}” from an R file.", name=name), "info")]
        if others := [other for other in held if other != name]:
            notices.append(Notice("other-sheets", say("Not used from this file: {names}.", names=listing(others))))
        yield Cells(
            _named_columns(tables[name]),
            replace(options, sheet=name) if len(tables) > 1 else options,
            notices,
            tuple(tables) if len(tables) > 1 else (),
            offers={"encoding": {encoding: encoding_title(encoding) for encoding in ENCODINGS}},
        )


def _expanded_size(path: Path, progress: Progress) -> int:
    size = 0
    with r_objects.expanded(path) as file, refusing_damage("R"):
        while piece := file.read(1 << 22):
            limits.check_expansion(size := size + len(piece), limits.MOST_R_BYTES)
            progress(0)
    return size


def _named_columns(columns: r_objects.Columns) -> NamedColumns:
    n_rows = len(columns[0][1])
    limits.check_shape(n_rows, len(columns))
    with refusing_damage("R"):
        if uneven := [name for name, cells in columns if len(cells) != n_rows]:
            raise ValueError(f"the length of {uneven[0]} differs")
    arrays = [pa.array(cells, pa.string() if isinstance(cells, list) else None) for _, cells in columns]
    labels = frozenset({0} if not columns[0][0] else ())
    return NamedColumns([name for name, _ in columns], lambda: iter([arrays]), n_rows, labels)
