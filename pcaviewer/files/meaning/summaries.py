"""Finding rows that sum up the others. A name alone rarely settles it: Total is also a company, and SD a state."""

import re
import warnings
from collections import Counter

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.files.cells.collect import Collected
from pcaviewer.files.cells.spelling import tidy


def _names(words: str) -> re.Pattern[str]:
    return re.compile(rf"({words})(:| ?[(\[].*)?", re.IGNORECASE)


_TOTAL = _names(r"((grand|sub)[- ]?)?totals?|sum|summe|gesamt|somme|итого|[合総小总] *[計计]|計|総 *数|全 *[国体]")
_MEAN = _names(r"mean|average|avg\.?|median|mittelwert|moyenne|(全国)?平均値?|中央値|標準偏差|standard deviation")
_SPREAD = _names(
    r"s\.?[de]\.?|sem|st(d|dev|d\.? dev)\.?|variance|(%? ?(cv|rsd) ?%?)|range|count|n"
    r"|(min|max)(imum|\.)?|分散|標準誤差|最[大小]値?"
)
_LIMIT = _names(r"lo[dq]|mdl|detection limit|limit of \w+|(検出|定量)(下限|限界)値?|基準値")
_END_ROWS, _JUDGED_COLUMNS, _MOST_LEVELS, _TYPICAL_ROWS = 10, 8, 20_000, 100_000


def find_summaries(collected: Collected, rows: Ints) -> tuple[list[int], list[int]]:
    """Among `rows`: those to leave out, and those called a total that look like samples."""
    if len(rows) < 3:
        return [], []
    ends = dict.fromkeys([*rows[:2].tolist(), *rows[-_END_ROWS:].tolist()])
    names = {row: tidy(" ".join(collected.words(row)[:1])) for row in ends}
    named_totals = {row for row, name in names.items() if _TOTAL.fullmatch(name)} | _called_total(collected, rows)
    values = collected.values[:, :: max(collected.values.shape[1] // _JUDGED_COLUMNS, 1)][:, :_JUDGED_COLUMNS]
    found = {row for row, name in names.items() if _LIMIT.fullmatch(name)}
    found |= _closing_block(values, rows, names)
    found |= {int(rows[0])} if _matches(values[rows[0]], values, rows[1:], "sum") else set()
    doubtful = []
    if named_totals - found:
        ordinary = np.setdiff1d(rows, [*found, *named_totals], assume_unique=True)
        typical = _statistic(np.abs(values[ordinary[sample_positions(len(ordinary), _TYPICAL_ROWS)]]), "median")
        for row in sorted(named_totals - found):
            with np.errstate(invalid="ignore"):
                large = (np.abs(values[row]) > 1.8 * typical).sum() >= max(np.isfinite(values[row]).sum(), 1) / 2
            found.add(row) if large else doubtful.append(row)
    return sorted(found), doubtful


def _called_total(collected: Collected, rows: Ints) -> set[int]:
    found: set[int] = set()
    for labels in list(collected.text.values())[:2]:
        if len(labels.levels) <= _MOST_LEVELS:
            named = rows[np.array([bool(_TOTAL.fullmatch(tidy(level))) for level in labels.levels])[labels.codes[rows]]]
            found.update(named.tolist() if 3 * len(named) <= len(rows) else [])
    return found


def _closing_block(values: Floats, rows: Ints, names: dict[int, str]) -> set[int]:
    """From the first row that sums up all above it to the end, as far as the rows are named like statistics."""
    last, repeated = rows[max(len(rows) - _END_ROWS, 2) :].tolist(), Counter(names.values())
    labelled = bool(names[int(rows[1])])
    for index, row in enumerate(last):
        name, above, rest = names[row], rows[: len(rows) - len(last) + index], [names[own] for own in last[index + 1 :]]
        if not all(
            own == "" or _TOTAL.fullmatch(own) or _MEAN.fullmatch(own) or _SPREAD.fullmatch(own) for own in rest
        ):
            continue
        if _MEAN.fullmatch(name) and repeated[name] == 1:
            return set(last[index:])
        kinds = ["sum"] if labelled or not rest else []
        kinds += ["mean"] * (labelled and not name) + ["std", "min", "max"] * bool(
            _SPREAD.fullmatch(name) and (rest or len(name) < 3)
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
            [np.nanstd(own, ddof=1) if kind == "std" else getattr(np, f"nan{kind}")(own) for own in values.T]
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
    own = Matrix(values, others).copied()
    with np.errstate(invalid="ignore"):
        tolerance = 1e-4 * np.abs(row) if kind == "sum" else 0.06 * _statistic(own, "std")
        close = np.abs(_statistic(own, kind) - row) <= tolerance
        # Among a few small whole numbers, a sum can match by chance.
        close &= np.abs(row) > np.maximum(_statistic(own, "max"), -_statistic(own, "min")) if kind == "sum" else True
    return bool(close[known].sum() >= max(2, 0.6 * known.sum()))
