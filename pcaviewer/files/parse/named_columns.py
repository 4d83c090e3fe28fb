"""Parsing columns that already have types, as those of Parquet files and data frames."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import ReadPlan
from pcaviewer.files import vocabulary
from pcaviewer.files.formats.batches import ColumnBatch
from pcaviewer.files.formats.cells import NamedColumns
from pcaviewer.files.parse.answers import find_scales
from pcaviewer.files.parse.assemble import Header, collected, drafted
from pcaviewer.files.parse.collect import collect
from pcaviewer.files.parse.decimal_mark import with_decimal_mark
from pcaviewer.files.parse.draft import Draft
from pcaviewer.files.parse.spelling import Spelling
from pcaviewer.files.parse.text_columns import code_columns, wordy_columns


def parse_columns(columns: NamedColumns, plan: ReadPlan) -> Draft:
    names, n = columns.names, columns.n_rows
    if not n or not names:
        raise InputError(say("The table is empty: it has no rows of data."))

    def batches(text: frozenset[int]) -> Iterator[ColumnBatch]:
        done = 2
        for part in columns.parts():
            arrays = [pa.chunked_array([_plain(column, j in text)]) for j, column in enumerate(part)]
            yield ColumnBatch(arrays, np.arange(done, done := done + len(part[0])))

    top = [column.slice(0, 1000) for column in next(columns.parts())]
    typed = [list(row) for row in zip(*(_texts(column) for column in top if not _is_number(column)), strict=True)]
    plan = with_decimal_mark(plan, typed) if plan.options.earlier_decimal else plan
    if plan.may_act_on("cells"):
        plan = replace(plan, options=replace(plan.options, answers=plan.options.answers or find_scales(typed)))
    scored = "true" in Spelling.of(plan.options).scores
    text = columns.labels | {
        j for j, column in enumerate(top) if _is_text(column) and not (scored and column.type == "bool")
    }
    sample = ColumnBatch(
        [pa.chunked_array([_plain(column, j in text)]) for j, column in enumerate(top)], np.arange(len(top[0]))
    )
    text |= wordy_columns(collect([sample], len(names), text, len(top[0]), Spelling.of(plan.options)))
    exact = {j for j, column in enumerate(top) if _has_exact_digits(column) or vocabulary.IDENTIFIER.search(names[j])}
    return drafted(collected(batches, len(names), n, text, exact, plan), Header.of(names), plan, typed_by_hand=False)


def _is_number(column: pa.Array) -> bool:
    return bool(
        pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or pa.types.is_decimal(column.type)
    )


def _has_exact_digits(column: pa.Array) -> bool:
    return bool(pa.types.is_integer(column.type) or (pa.types.is_decimal(column.type) and not column.type.scale))


def _is_text(column: pa.Array) -> bool:
    """Whether the type alone, or digits such as `007`, settle that the column is no variable."""
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return bool(code_columns([[cell, ""] for cell in _texts(column)], 2))
    return not _is_number(column)


def _in_microseconds(kind: pa.DataType) -> pa.DataType:
    """Nanoseconds would need pandas, which a frozen build lacks."""
    if pa.types.is_list(kind):
        return pa.list_(_in_microseconds(kind.value_type))
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    if pa.types.is_duration(kind):
        return pa.duration("us")
    return pa.time64("us") if pa.types.is_time64(kind) else kind


def _texts(column: pa.Array) -> list[str]:
    column = column.cast(_in_microseconds(column.type), safe=False)
    return ["" if cell is None else str(cell) for cell in column.to_pylist()]


def _plain(column: pa.Array, as_text: bool) -> pa.Array:
    if _is_number(column) and not as_text:
        return column.cast(pa.float64(), safe=False)
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.array(_texts(column), pa.string())
