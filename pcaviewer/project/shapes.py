"""The shapes that a file may have, where the reader could not decide among them."""

from contextlib import suppress

from msgspec import Struct

from pcaviewer.base.language import Text, say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import Entry
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.engine.data.table import Role, Table
from pcaviewer.files.reading import read_source
from pcaviewer.project.keywords import reading_with

CORNER_ROWS, CORNER_COLUMNS = 7, 4
_MOST_SHAPES, _MOST_PREVIEWED_CELLS = 3, 5_000_000


class Corner(Struct, frozen=True):
    """The top left of a table, with its size."""

    names: list[str]
    roles: list[Role]
    cells: list[list[str]]
    n_rows: int
    n_variables: int

    @staticmethod
    def of(table: Table) -> "Corner":
        label = [index for index, column in enumerate(table.columns) if column.role == "label"]
        columns = [*label, *table.variables][:CORNER_COLUMNS]
        return Corner(
            table.names(columns),
            [table.columns[index].role for index in columns],
            [[table.cell_text(row, index) for index in columns] for row in range(min(table.n_rows, CORNER_ROWS))],
            table.n_rows,
            len(table.variables),
        )


class Candidate(Struct, frozen=True):
    title: Text
    reading: ImportOptions
    corner: Corner | None = None
    """None until it has been read, and for a table too large to read twice."""


def open_question(table: Table) -> Entry | None:
    """The first doubt about which table the file holds, and which way round."""
    doubts = (entry for entry in table.plan.entries if entry.topic == "shape" and entry.notice.level == "warning")
    can_read_again = table.source.paths or table.source.pasted is not None
    return next(doubts, None) if can_read_again and not table.source.options.as_is else None


def candidates(table: Table, question: Entry) -> list[Candidate]:
    """The present reading first. Choosing it is an answer too, so that the question does not come back."""
    options, found = table.source.options, getattr(table.plan.options, question.option)
    present = Candidate(
        say("As it was read"), reading_with(options, {question.option: found or False}), Corner.of(table)
    )
    others = [Candidate(remedy.title, reading_with(options, remedy.keywords)) for remedy in question.notice.remedies]
    return [present, *others][:_MOST_SHAPES]


def previewed(table: Table, candidate: Candidate, progress: Progress) -> Candidate:
    if candidate.corner is None and table.values.size <= _MOST_PREVIEWED_CELLS:
        # Choosing it then shows why it cannot be read.
        with suppress(InputError):
            other = read_source(replace(table.source, options=candidate.reading), progress)
            return replace(candidate, corner=Corner.of(other))
    return candidate
