"""Reading rows from all over a large file, long before the whole of it has been read."""

import numpy as np

from pcaviewer.base.records import replace
from pcaviewer.engine.data.keys import counts_the_rows
from pcaviewer.engine.data.plan import ReadPlan
from pcaviewer.engine.data.sample import Sample, only_rows
from pcaviewer.engine.data.source import Source
from pcaviewer.engine.data.table import Table
from pcaviewer.files.apply import apply
from pcaviewer.files.detect.long_tables import may_be_long
from pcaviewer.files.formats.refusals import readable
from pcaviewer.files.formats.registry import format_of
from pcaviewer.files.reading import completed


def read_sample(source: Source) -> Sample | None:
    """None where the lines of the file may not be the rows of its table, or where it is too small to need it."""
    if source.path is None or source.more or source.options.sample_sheet or not source.path.is_file():
        return None
    with readable(source.path):
        sampler = format_of(source.path).sample
        if sampler is None or (cells := sampler(source.path, source.options)) is None:
            return None
        head, table = (apply(ReadPlan.of(source.options), part) for part in (cells.head, cells.head_and_sample))
    if not (_has_a_row_a_line(head) and _has_a_row_a_line(table)) or list(head.positions) != list(table.positions):
        return None
    # Otherwise some lines were no rows of this table, or it begins further down.
    if table.n_rows != head.n_rows + cells.n_sampled:
        return None
    table = only_rows(_with_roles_of(head, table), np.arange(head.n_rows, table.n_rows))
    return Sample(completed(table, source, None), cells.n_rows)


def _has_a_row_a_line(table: Table) -> bool:
    reshaped = any(entry.topic == "shape" for entry in table.plan.entries)
    return not (reshaped or table.plan.options.transpose or table.square or may_be_long(table))


def _with_roles_of(head: Table, table: Table) -> Table:
    """Only rows that follow one another can show that a column counts them, or names them in order."""
    columns = list(table.columns)
    for j in set(table.variables) - set(head.variables):
        if head.columns[j].role == "label" or counts_the_rows(head, j) or _ascends(head, j):
            columns[j] = replace(columns[j], role=head.columns[j].role, type=head.columns[j].type)
    return replace(table, columns=tuple(columns))


def _ascends(table: Table, column: int) -> bool:
    numbers = table.columns[column].numbers
    return numbers is not None and bool((np.diff(numbers) > 0).all())
