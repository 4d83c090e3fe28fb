"""A matrix of correlations, covariances or distances, whole or as the triangle that papers print."""

import re
from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import Text, listing, mark, say
from pcaviewer.base.notices import InputError, Notice, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.plan import Entry
from pcaviewer.engine.data.source import Square
from pcaviewer.engine.data.table import Column, Labels
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.parse.collect import OddCells
from pcaviewer.files.parse.draft import Draft

_MOST_OTHER_COLUMNS, _MOST_PRINTED_ROWS, _CORNER = 6, 100, 50
_LEAST_RELIABILITY, _NEARLY_ALL = 0.5, 0.8
_STARS = re.compile(r"[\s*＊†‡]+$")
_BRACKETED = re.compile(r"\s*[(\[].*[)\]]\s*")
_NUMBERING = re.compile(r"\(?\d+[.)]?")
_READ_AS = {
    "correlations": mark("The table was read as a correlation matrix."),
    "covariances": mark("The table was read as a covariance matrix."),
    "distances": mark("The table was read as a matrix of distances."),
}
_OR_ELSE = {
    "distances": (mark("With its diagonal blank, it could also hold distances."), mark("Read as distances")),
    "correlations": (
        mark("It could also hold correlations, with reliabilities on the diagonal."),
        mark("Read as correlations"),
    ),
}


def as_square(draft: Draft) -> Draft | None:
    """The draft as a whole symmetric matrix, if it is one. No other detector then has anything to find."""
    given, n, width = draft.given.square, draft.table.n_rows, len(draft.table.columns)
    if given == "none" or draft.plan.use in ("sheet", "part") or (draft.given.transpose and not given):
        return None
    if n >= 3 and abs(width - n) <= _MOST_OTHER_COLUMNS:
        draft, below = _without_rows_below(draft)
        draft = _with_blank_row(draft)
        cells = _numbers(draft)
        for start in _starts(*cells.shape):
            block = _block(cells, start)
            if _is_mirrored(block[:_CORNER, :_CORNER]) and _is_mirrored(block) and (kinds := _kinds(block, given)):
                return _rebuilt(draft, block, start, kinds, below)
    if given:
        raise InputError(say("The table is neither a symmetric matrix nor one whole triangle of it."))
    return None


def nearly_a_matrix(draft: Draft) -> Iterator[Finding]:
    """One with a typing error or a gap, or with values that none of the kinds can have."""
    table = draft.table
    if len(table.variables) != table.n_rows or table.n_rows < 4 or draft.given.square:
        return
    corner = table.top(table.variables[:_CORNER], _CORNER)
    one, other = (side[np.triu_indices(len(corner), 1)] for side in (corner, corner.T))
    informative = (one != 0) | (other != 0)
    agree = np.isclose(one, other, rtol=1e-3) | (np.isnan(one) != np.isnan(other))
    if informative.any() and agree[informative].mean() >= _NEARLY_ALL:
        text = say(
            "The table looks symmetric, but is not a whole matrix of correlations, covariances or distances, so its "
            "rows were taken as cases. If it should be one, look for a gap or a typing error."
        )
        yield Finding.doubt("nearly-square-matrix", text)


def _without_rows_below(draft: Draft) -> tuple[Draft, list[str]]:
    """Papers print rows such as means and deviations under the matrix. Also gives their names."""
    first, *rest = draft.table.columns
    rows, heads = first.text.strings().tolist() if first.text else [], [column.name for column in rest]
    is_square_above = rows[: len(heads)] == heads or all(map(_NUMBERING.fullmatch, heads))
    # One more row may be that of a triangle whose blank last column is left out.
    ends_triangle = len(rows) > len(heads) > 0 and np.isnan(_numbers(draft)[0]).all()
    size = len(heads) + ends_triangle
    if not (is_square_above and 3 <= size < len(rows)):
        return draft, []
    return draft.without_rows(np.arange(size, len(rows))), rows[size:]


def _with_blank_row(draft: Draft) -> Draft:
    """A triangle without its diagonal has a blank row at one end. If that is missing, the names show it."""
    first, *rest = draft.table.columns
    rows, heads = first.text.strings().tolist() if first.text else [], [column.name for column in rest]
    if rows and rows[:-1] == heads[1:]:
        at, name = 0, heads[0]
    elif rows and heads[:-1] in (rows, rows[1:]):
        at, name = len(rows), heads[-1]
    else:
        return draft
    values = np.insert(_numbers(draft)[:, 1:], at, np.nan, axis=0)
    columns = (
        Column(first.name, "label", text=Labels.of([*rows[:at], name, *rows[at:]])),
        *(Column(head, "variable", values[:, j], slot=j) for j, head in enumerate(heads)),
    )
    return replace(draft.with_table(values=values, columns=columns, typed=None), odd=OddCells.none())


def _numbers(draft: Draft) -> Floats:
    """Papers add stars to their numbers, and put a dash or a reliability in brackets on the diagonal."""
    table = draft.table
    if table.n_rows > _MOST_PRINTED_ROWS:
        gaps = np.full(table.n_rows, np.nan)
        return np.column_stack([gaps if column.numbers is None else column.numbers for column in table.columns])

    def number(text: str, row: int, column: Column) -> float:
        if _BRACKETED.fullmatch(text):
            return np.nan
        if column.numbers is not None and np.isfinite(column.numbers[row]):
            return float(column.numbers[row])
        cell = draft.spelling.read(_STARS.sub("", text))
        return cell.value if cell.kind == "number" and not cell.unit else np.nan

    rows = enumerate(draft.cells_of(table.every_row))
    return np.array([[number(text, i, c) for text, c in zip(row, table.columns, strict=True)] for i, row in rows])


def _starts(n: int, width: int) -> Iterator[int]:
    """A triangle without its diagonal has a blank column at one end, which may be missing from the table."""
    if width >= n - 1:
        yield from (*range(width - n, -1, -1), width - n + 1, -1)


def _block(cells: Floats, start: int) -> Floats:
    n, width = cells.shape
    if 0 <= start <= width - n:
        return cells[:, start : start + n]
    return np.pad(cells, ((0, 0), (1, 1)), constant_values=np.nan)[:, start + 1 : start + 1 + n]


def _is_mirrored(block: Floats) -> bool:
    known = np.isfinite(block)
    lower, upper = np.tril(known, -1).sum(), np.triu(known, 1).sum()
    pairs = len(block) * (len(block) - 1) // 2
    if {lower, upper} == {0, pairs}:
        return True
    both = known & known.T
    is_nearly_whole = min(lower, upper) > 0.8 * pairs and ((known | known.T).sum() - known.trace()) == 2 * pairs
    return bool(is_nearly_whole and np.allclose(block[both], block.T[both], rtol=1e-3, atol=0))


def _kinds(block: Floats, given: Square | None) -> list[Square]:
    """What its values allow it to be, the likeliest first."""
    diagonal, others = block.diagonal(), block[~np.eye(len(block), dtype=bool)]
    low, high = np.nanmin(others), np.nanmax(others)
    if given:
        return [given]
    if np.isnan(diagonal).all():
        correlations: list[Square] = ["correlations"] if max(-low, high) <= 1 else []
        return [*correlations, "distances"] if low >= 0 else correlations
    if np.allclose(diagonal, 0):
        return ["distances"] if low >= 0 < high else []
    if np.allclose(diagonal, 1):
        return ["correlations"]
    bounded = (diagonal > 0).all() and not (block**2 > 1.001 * np.outer(diagonal, diagonal)).any()
    if (diagonal > _LEAST_RELIABILITY).all() and max(diagonal.max(), high, -low) < 1:
        return ["covariances", "correlations"] if bounded else ["correlations"]
    return ["covariances"] if bounded else []


def _rebuilt(draft: Draft, block: Floats, start: int, kinds: list[Square], below: list[str]) -> Draft:
    table, n, kind = draft.table, len(block), kinds[0]
    values = np.asfortranarray(np.where(np.isnan(block), block.T, block), dtype=np.float64)
    values += values.T.copy()
    values /= 2
    is_blank = np.isnan(values.diagonal())
    if kind == "covariances" and is_blank.any():
        raise InputError(say("A covariance matrix needs the variances on its diagonal."))
    other_diagonal = kind == "correlations" and not np.allclose(values.diagonal()[~is_blank], 1)
    np.fill_diagonal(values, 1.0 if kind == "correlations" else np.nan_to_num(values.diagonal()))
    inside = range(start, start + n)
    others = [column for index, column in enumerate(table.columns) if index not in inside]
    label = next((column for column in others if column.text and len(set(column.text.strings()) - {""}) == n), None)
    heads = [table.columns[index].name if 0 <= index < len(table.columns) else "" for index in inside]
    if label and label.text and (not all(heads) or any(map(_NUMBERING.fullmatch, heads))):
        heads = label.text.strings().tolist()
    names = [head or str(index + 1) for index, head in enumerate(heads)]
    others = [column for column in others if column is not label and column.name not in names]
    title = label.name if label and label.name not in names else "row"
    columns = (
        Column(title, "label", text=label.text if label else Labels.of(names)),
        *(Column(name, "variable", values[:, j], slot=j, type="number") for j, name in enumerate(names)),
        *(replace(c, role="group" if c.text and kind == "distances" else "unused", slot=None) for c in others),
    )
    plan = replace(
        draft.plan,
        options=replace(draft.plan.options, square=kind),
        entries=tuple(
            entry.placeless
            for entry in draft.plan.entries
            if entry.topic in ("file", "layout") and entry.notice.code != "short-rows"
        ),
    )
    notice = _notice(kinds, bool(np.isnan(block).any()), other_diagonal, [*(column.name for column in others), *below])
    plan = plan.with_entries(Entry("roles", notice, "given" if draft.given.square else "guessed", "square"))
    return replace(draft.with_table(values=values, columns=columns, plan=plan, typed=None), odd=OddCells.none())


def _notice(kinds: list[Square], was_completed: bool, other_diagonal: bool, others: list[str]) -> Notice:
    parts: list[Text] = [
        *[say("Its blank cells were filled in by symmetry.")] * was_completed,
        *[say("Not part of the matrix: {names}.", names=listing(others))] * bool(others),
        *[say("Its diagonal was set to 1.")] * other_diagonal,
        *(say(_OR_ELSE[kind][0]) for kind in kinds[1:]),
    ]
    text = say(_READ_AS[kinds[0]])
    for part in parts:
        text = say("{evidence} {outcome}", evidence=text, outcome=part)
    decline = Remedy(say("Read as plain rows"), {"square": "none"})
    if len(kinds) > 1:
        return Notice("square-matrix", text, "warning", None, Remedy(say(_OR_ELSE[kinds[1]][1]), {"square": kinds[1]}))
    return Notice("square-matrix", text, "change", None, decline)
