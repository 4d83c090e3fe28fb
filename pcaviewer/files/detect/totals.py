"""Finding rows that sum up the others. A name alone rarely settles it: Total is also a company, and SD a state."""

import warnings
from collections import Counter
from collections.abc import Iterator

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import Place, Remedy
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.files import vocabulary
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.simple import LeaveOutRows
from pcaviewer.files.parse.draft import Draft
from pcaviewer.files.parse.spelling import tidy

_STATISTICS = vocabulary.TOTAL, vocabulary.MEAN, vocabulary.SPREAD
_END_ROWS, _JUDGED_COLUMNS, _MOST_LEVELS, _TYPICAL_ROWS = 10, 8, 20_000, 100_000


def summary_rows(draft: Draft) -> Iterator[Finding]:
    if not len(rows := np.array(_summaries(draft) if _may_have_totals(draft) else [], dtype=np.intp)):
        return
    names = [" ".join(draft.words(row)[:1]) for row in rows[:8].tolist()]
    if not draft.plan.may_act_on("totals"):
        names = [name or str(row + 1) for name, row in zip(names, rows, strict=False)]
        text = say("These rows seem to summarise the others: {names}.", names=listing(names, total=len(rows)))
        yield Finding("totals", "totals-kept", text, strong=False, do=excluding(rows), place=Place(rows))
        return
    named = [
        name if draft.transposed and name else say("“{name}” (line {line})", name=name or "Σ", line=line)
        for name, line in zip(names, draft.lines[rows], strict=False)
    ]
    text = say_n(
        "Left out {n} summary row: {rows}. The import options can keep it.",
        "Left out {n} summary rows: {rows}. The import options can keep them.",
        len(rows),
        rows=listing(named, total=len(rows)),
    )
    yield Finding("totals", "totals", text, LeaveOutRows(rows, are_totals=True))


def doubtful_totals(draft: Draft) -> Iterator[Finding]:
    """Rows that are called a total, and are still there because they look like samples."""
    for row in sorted(_called_total(draft))[:3] if draft.typed_by_hand and _may_have_totals(draft) else ():
        text = say(
            "“{name}” (row {row}) was kept as a sample, since its values are not totals. If it is not one, exclude it.",
            name=draft.words(row)[0],
            row=row + 1,
        )
        yield Finding.doubt("doubtful-total", text, Place(np.array([row])), excluding(np.array([row])))


def excluding(rows: Ints) -> Remedy:
    return Remedy(say("Exclude"), {"exclude_rows": (rows + 1).tolist()})


def _may_have_totals(draft: Draft) -> bool:
    by_hand = draft.typed_by_hand or (draft.plan.use == "frame" and not draft.all_measured)
    return by_hand and not draft.given.keep_totals and draft.table.n_rows >= 3 and draft.table.values.size > 0


def _names_at_the_ends(draft: Draft) -> dict[int, str]:
    n = draft.table.n_rows
    return {row: tidy(" ".join(draft.words(row)[:1])) for row in (0, 1, *range(max(n - _END_ROWS, 0), n))}


def _summaries(draft: Draft) -> list[int]:
    rows, names, values = np.arange(draft.table.n_rows), _names_at_the_ends(draft), draft.table.values
    values = values[:, :: max(values.shape[1] // _JUDGED_COLUMNS, 1)][:, :_JUDGED_COLUMNS]
    found = {row for row, name in names.items() if vocabulary.LIMIT.fullmatch(name)} | _closing_block(
        values, rows, names
    )
    found |= {0} if _matches(values[0], values, rows[1:], "sum") else set()
    if named := _called_total(draft) - found:
        ordinary = np.delete(rows, [*found, *named])
        typical = _statistic(np.abs(values[ordinary[sample_positions(len(ordinary), _TYPICAL_ROWS)]]), "median")
        with np.errstate(invalid="ignore"):
            found |= {
                row
                for row in named
                if (np.abs(values[row]) > 1.8 * typical).sum() >= max(np.isfinite(values[row]).sum(), 1) / 2
            }
    return sorted(found)


def _called_total(draft: Draft) -> set[int]:
    found = {row for row, name in _names_at_the_ends(draft).items() if vocabulary.TOTAL.fullmatch(name)}
    for labels in list(draft.texts.values())[:2]:
        if len(labels.levels) <= _MOST_LEVELS:
            named = np.flatnonzero(
                np.array([bool(vocabulary.TOTAL.fullmatch(tidy(level))) for level in labels.levels])[labels.codes]
            )
            found.update(named.tolist() if 3 * len(named) <= len(labels) else [])
    return found


def _closing_block(values: Floats, rows: Ints, names: dict[int, str]) -> set[int]:
    """From the first row that sums up all above it to the end, as far as the rows are named like statistics."""
    last, repeated = rows[max(len(rows) - _END_ROWS, 2) :].tolist(), Counter(names.values())
    labelled = bool(names[int(rows[1])])
    for index, row in enumerate(last):
        name, above, rest = (
            names[row],
            rows[: len(rows) - len(last) + index],
            [names[later] for later in last[index + 1 :]],
        )
        if not all(not later or any(words.fullmatch(later) for words in _STATISTICS) for later in rest):
            continue
        if vocabulary.MEAN.fullmatch(name) and repeated[name] == 1:
            return set(last[index:])
        kinds = ["sum"] if labelled or not rest else []
        kinds += ["mean"] * (labelled and not name) + ["std", "min", "max"] * bool(
            vocabulary.SPREAD.fullmatch(name) and (rest or len(name) < 3)
        )
        if any(_matches(values[row], values, above, kind) for kind in kinds):
            return set(last[index:])
    return set()


def _statistic(values: Floats, kind: str) -> Floats:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        if not len(values):
            return np.full(values.shape[1], np.nan)
        # Column by column, since these functions copy what they are given.
        return np.array(
            [
                np.nanstd(numbers, ddof=1) if kind == "std" else getattr(np, f"nan{kind}")(numbers)
                for numbers in values.T
            ]
        )


def _matches(row: Floats, values: Floats, others: Ints, kind: str) -> bool:
    """Whether most of the row's cells are that statistic of the other rows, up to rounding."""
    known = np.isfinite(row) & (row != 0)
    if known.sum() < 2 or len(others) < 4:
        return False
    # A quick look at a few rows spares a large table the full sums.
    if (
        kind == "sum"
        and len(others) > 1000
        and not (np.abs(row) > 10 * _statistic(np.abs(values[others[:50]]), "median")).any()
    ):
        return False
    numbers = Matrix(values, others).copied()
    with np.errstate(invalid="ignore"):
        tolerance = 1e-4 * np.abs(row) if kind == "sum" else 0.06 * _statistic(numbers, "std")
        close = np.abs(_statistic(numbers, kind) - row) <= tolerance
        # Among a few small whole numbers, a sum can match by chance.
        close &= (
            np.abs(row) > np.maximum(_statistic(numbers, "max"), -_statistic(numbers, "min")) if kind == "sum" else True
        )
    return bool(close[known].sum() >= max(2, 0.6 * known.sum()))
