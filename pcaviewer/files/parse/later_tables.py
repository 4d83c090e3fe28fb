"""Several tables in one file, one below the other."""

from msgspec import Struct

from pcaviewer.base.language import shorten
from pcaviewer.files.parse.spelling import Spelling

_LONGEST_BREAK, _JUDGED_CELLS = 8, 40


class LaterTable(Struct, frozen=True):
    start: int
    title: str


def later_tables(rows: list[list[str]], header: list[str], first_row: int, spelling: Spelling) -> list[LaterTable]:
    """A table begins with a title above a header, or with a blank line above another header."""

    def count(i: int, kind: str) -> int:
        return sum(spelling.read(cell).kind == kind for cell in rows[i][1:_JUDGED_CELLS])

    def stands_over_numbers(i: int) -> bool:
        """A respondent who dropped out has words too, but only in the columns of words."""
        below = (enumerate(rows[row][:_JUDGED_CELLS]) for row in (i + 1, i + 2))
        numeric = {j for row in below for j, cell in row if spelling.read(cell).kind == "number"}
        return 2 * sum(j < len(rows[i]) and spelling.read(rows[i][j]).kind == "word" for j in numeric) >= len(numeric)

    def is_break(i: int) -> bool:
        return not any(rows[i][1:]) or (not any(rows[i][2:]) and len(header) > 3 and not count(i, "number"))

    parts, i = [], first_row + 2
    while i < len(rows):
        start = i
        while i < len(rows) and (len(rows[i]) < 3 or not rows[i][2]) and is_break(i):
            i += 1
        if start < i < len(rows) - 2 and i - start <= _LONGEST_BREAK and len(header) > 1:
            titles = [" ".join(row).strip() for row in rows[start:i] if any(row)]
            again = rows[i] == header
            heads = again or (count(i, "word") >= 2 and not count(i, "number") and stands_over_numbers(i))
            if heads and (titles or not again) and any(count(below, "number") for below in (i + 1, i + 2)):
                title = next(row for row in range(i - 1, start - 2, -1) if any(rows[row])) if titles else i
                parts.append(LaterTable(title, shorten(" ".join(rows[title]).strip(), 40)))
        i += 1
    return parts
