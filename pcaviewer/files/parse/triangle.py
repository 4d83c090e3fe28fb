"""A triangle of numbers between spaces, whose blank cells have left no trace."""

import re
from itertools import pairwise

from pcaviewer.files.formats.batches import Rows
from pcaviewer.files.parse.spelling import Spelling

Stair = tuple[str, list[str]]
"""The name of a row, and its numbers."""

_FEWEST_ROWS = 3
_DASH = re.compile(r"[-–—−]+")


def squared(rows: Rows, spelling: Spelling) -> Rows | None:
    """Where the last lines are a triangle: the rows with its blank cells put back, and with a header."""
    filled = [at for at, cells in enumerate(rows.cells) if cells]
    body = _stairs([rows.cells[at] for at in filled], spelling)
    lengths, names = [len(numbers) for _, numbers in body], [name for name, _ in body]
    if len(body) < _FEWEST_ROWS or min(lengths) > 1 or any(names) != all(names):
        return None
    is_lower, above, lines = (
        lengths[0] < lengths[-1],
        filled[: -len(body)],
        [rows.lines[at] for at in filled[-len(body) :]],
    )
    if any(len(_name_and_numbers(rows.cells[at], spelling)[1]) > 1 for at in above[:-1]):
        return None
    last = rows.cells[above[-1]] if above else []
    has_header = abs(len(last) - len(body)) <= 1 and (names[1] in last or not names[0] or last[-1].isdigit())
    heads = _variables(last if has_header else [], body, is_lower, spelling)
    triangle = [numbers for _, numbers in body]
    if len(heads) > len(body):
        triangle, lines = ([[], *triangle], [lines[0], *lines]) if is_lower else ([*triangle, []], [*lines, lines[-1]])
    cells = []
    for name, numbers in zip(heads, triangle, strict=True):
        blanks = [""] * (len(heads) - len(numbers))
        cells.append([name, *numbers, *blanks] if is_lower else [name, *blanks, *numbers])
    top = above[-1] if has_header else filled[-len(body)]
    titles = [[" ".join(words)] if words else [] for words in rows.cells[:top]]
    return Rows([*titles, ["", *heads], *cells], [*rows.lines[:top], rows.lines[top], *lines])


def _stairs(rows: list[list[str]], spelling: Spelling) -> list[Stair]:
    """The last rows, for as long as each has one number more than the next, or each one fewer."""
    body: list[Stair] = []
    for cells in reversed(rows):
        name, numbers = _name_and_numbers(cells, spelling)
        is_header = not name and numbers == [str(j + 1) for j in range(max(len(numbers), _FEWEST_ROWS))]
        # Without a diagonal, the row at the tip has only its name.
        is_remark = not numbers and (len(cells) > 1 or bool(body and not body[0][0]))
        steps = {len(b) - len(a) for a, b in pairwise([numbers, *(below for _, below in body[:2])])}
        if is_header or is_remark or steps not in (set(), {1}, {-1}):
            break
        body.insert(0, (name, numbers))
    return body


def _variables(header: list[str], body: list[Stair], is_lower: bool, spelling: Spelling) -> list[str]:
    """Without a diagonal, the header names one variable that has no row."""
    names, has_tip = [name for name, _ in body], not all(numbers for _, numbers in body)
    if not names[0]:
        return header if len(header) >= len(body) else [f"V{j + 1}" for j in range(len(body))]
    if has_tip:
        return names
    if is_lower and (header[1:] == names[:-1] or (header[1:] == names and not _has_diagonal(body, spelling))):
        return [header[0], *names]
    return [*names, header[-1]] if not is_lower and header[:-1] in (names, names[1:]) else names


def _name_and_numbers(cells: list[str], spelling: Spelling) -> Stair:
    """Papers add stars to their numbers, and put a dash or a reliability in brackets on the diagonal."""
    start = len(cells)
    while start and (
        _DASH.fullmatch(cells[start - 1]) or spelling.read(cells[start - 1].strip("*＊†‡()[]")).kind == "number"
    ):
        start -= 1
    return " ".join(cells[:start]), cells[start:]


def _has_diagonal(body: list[Stair], spelling: Spelling) -> bool:
    """Of a lower triangle: its rows end alike, or in variances that bound the covariances."""
    ends = [numbers[-1] if numbers else "" for _, numbers in body]
    if len(set(ends)) == 1 or any(spelling.read(end).kind != "number" or end[0] in "([" for end in ends):
        return True
    variances = [spelling.read(end).value for end in ends]
    return min(variances) > 0 and not any(
        spelling.read(cell).value ** 2 > 1.001 * variances[i] * variances[j]
        for i, (_, numbers) in enumerate(body)
        for j, cell in enumerate(numbers)
    )
