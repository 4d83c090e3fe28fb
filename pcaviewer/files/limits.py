"""How much is read. Larger input is refused before memory is taken for it."""

from pcaviewer.base.language import say
from pcaviewer.base.notices import InputError

MOST_CELLS = 500_000_000
"""Of a table that has to be in memory at once."""
MOST_STREAMED_CELLS, MOST_ROWS = 20_000_000_000, 200_000_000
MOST_COLUMNS = 200_000
MOST_TEXT_BYTES = 200_000_000_000
MOST_LINE_BYTES = 20_000_000
MOST_EXPANDED_BYTES = 2_000_000_000
MOST_GZIP_RATIO = 20
"""A gzip file may expand further than that, as far as a real table would."""
MOST_SHEET_CELLS = 50_000_000
MOST_R_BYTES = 500_000_000
MOST_JCAMP_BYTES = 50_000_000
MOST_EMPTY_SHEET_CELLS, EMPTY_CELLS_PER_FILLED = 10_000_000, 20
MOST_PIXELS = 100_000_000


def check_shape(rows: int, columns: int, most_cells: int | None = None) -> None:
    most = most_cells or MOST_CELLS
    if columns > MOST_COLUMNS:
        raise InputError(
            say("The table has {n} columns; the limit is {most}.", n=f"{columns:,}", most=f"{MOST_COLUMNS:,}")
        )
    if rows > MOST_ROWS:
        raise InputError(say("The table has {n} rows; the limit is {most}.", n=f"{rows:,}", most=f"{MOST_ROWS:,}"))
    if rows * columns > most:
        raise InputError(
            say(
                "The table has at least {rows} rows of {columns} columns; the limit is {most} cells.",
                rows=f"{rows:,}",
                columns=f"{columns:,}",
                most=f"{most:,}",
            )
        )


def check_streamed_shape(rows: int, columns: int, transposed: bool | None) -> None:
    """Of a table that may go to disk as it is read, unless it is to be transposed."""
    check_shape(columns, rows) if transposed else check_shape(rows, columns, MOST_STREAMED_CELLS)


def check_expansion(size: int, most: int | None = None) -> None:
    most = most or MOST_EXPANDED_BYTES
    if size > most:
        raise InputError(
            say("The file holds more than {most} MB of data, which is the limit.", most=f"{most // 10**6:,}")
        )
