"""Choosing the one decimal mark of a file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple, get_args

from pcaviewer.base.language import say
from pcaviewer.base.notices import Notice
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import Entry, ReadPlan
from pcaviewer.engine.data.source import Mark
from pcaviewer.files.parse.header import HEAD_ROWS, judged_columns
from pcaviewer.files.parse.spelling import Spelling, tidy

_ENOUGH_VOTES = 2000
# Of its digits, only a zero can change how a cell is read.
_SAME_DIGITS = str.maketrans("23456789", "1" * 8)
_USUAL_BESIDE: dict[str | None, Mark] = {",": ".", ";": ","}


class Decimal(NamedTuple):
    mark: Mark | None
    """None where no cell speaks for either, and a point will do."""
    doubtful_cell: str | None = None
    """A cell such as 1,234 that nothing else settles."""


def with_decimal_mark(plan: ReadPlan, rows: list[list[str]]) -> ReadPlan:
    options = plan.options
    if options.decimal is not None:
        return replace(plan, options=replace(options, earlier_decimal=options.decimal))
    # A file may go on in whole numbers for a long time, so rows with a mark are sought further down too.
    later = (row for row in rows[HEAD_ROWS:] if any("," in cell or "." in cell for cell in row[:40]))
    rows = [*rows[:HEAD_ROWS], *islice(later, HEAD_ROWS)]
    columns = ([row[j] for row in rows if j < len(row)] for j in judged_columns(max(map(len, rows), default=0)))
    mark, doubtful = choose_decimal(columns, options.delimiter, options.earlier_decimal)
    plan = replace(plan, options=replace(options, decimal=mark or ".", earlier_decimal=mark or options.earlier_decimal))
    if doubtful is None:
        return plan
    text = say(
        "“{cell}” can be read in two ways, and was read as {value}. If that is wrong, set the decimal mark in the "
        "import options.",
        cell=doubtful,
        value=f"{Spelling(mark or '.').read(doubtful).value:g}",
    )
    return plan.with_entries(Entry("file", Notice("decimal-ambiguous", text, "warning"), option="decimal"))


def choose_decimal(columns: Iterable[Sequence[str]], delimiter: str | None, earlier: Mark | None = None) -> Decimal:
    """The mark that most cells need. Where all can be read both ways, that of an `earlier`, related file."""
    marks_that_read = cache(
        lambda shape: [mark for mark in get_args(Mark) if Spelling(mark).read(shape).kind == "number"]
    )
    votes: Counter[Mark] = Counter()
    doubtful, beside_integers = None, False
    for column in columns:
        if votes.total() > _ENOUGH_VOTES:
            break
        in_doubt = False
        for cell in {tidy(cell).lstrip("<>") for cell in column}:
            if "." in cell or "," in cell:
                marks = marks_that_read(cell.translate(_SAME_DIGITS))
                if len(marks) == 1:
                    votes[marks[0]] += 1
                elif marks:
                    doubtful, in_doubt = min(doubtful or cell, cell), True
        beside_integers |= in_doubt and any(len(cell) > 1 and cell.isdigit() for cell in column)
    if votes:
        return Decimal("," if votes[","] > votes["."] else ".")
    if doubtful is None:
        return Decimal(None)
    shown: Mark = "," if "," in doubtful else "."
    if earlier:
        # The separator may say that this file comes from another country than the earlier one.
        return Decimal(shown, doubtful) if earlier != shown == _USUAL_BESIDE.get(delimiter) else Decimal(earlier)
    if shown == ".":
        return Decimal("," if beside_integers else ".", doubtful) if delimiter == ";" else Decimal(None)
    return Decimal("." if delimiter in (",", None) or beside_integers else ",", doubtful)
