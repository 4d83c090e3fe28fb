"""Whether the samples are the columns: the evidence, and the table turned around its block."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Mask, correlation
from pcaviewer.base.language import Text, listing, say, shared_start
from pcaviewer.base.notices import InputError, Remedy
from pcaviewer.base.records import replace
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import FEWEST, find_wavelengths
from pcaviewer.files import limits, vocabulary
from pcaviewer.files.detect.blocks import Block, given_block, likely_block, named_blocks
from pcaviewer.files.detect.finding import Finding
from pcaviewer.files.edit.transposing import Transpose
from pcaviewer.files.parse.draft import Draft
from pcaviewer.files.parse.numeric_header import Line, names_columns

_MOST_SAMPLES, _JUDGED_ROWS, _LONG_LIST = 5000, 40, 100
_CLEAR_LEVELS = 0.2
"""In powers of ten, how far the rows of features differ in level at least."""


class _Turn(Struct, frozen=True):
    block: Block
    naming: int
    """The column that names the rows, which become variables."""
    evidence: Text
    strong: bool
    axis: bool = False
    pairs: bool = False


def samples_in_columns(draft: Draft) -> Iterator[Finding]:
    table, given = draft.table, draft.given
    block = given_block(draft)
    turn = _along_an_axis(table, block) or _of_features(draft, block) or _beside_near_copies(table)
    turn = turn and replace(turn, block=turn.block.corrected(table, given))
    # Among several files, neither one that becomes a single row nor a sample sheet is transposed with the others.
    asked = given.transpose and not (draft.plan.use == "part" and (len(table.variables) < 2 or len(table.columns) < 3))
    if turn is None or len(turn.block.columns) < 2 or (asked and draft.plan.use == "frame" and block is None):
        if asked:
            naming = _naming_columns(draft)
            if len(naming) == len(table.columns):
                raise InputError(say("The table is empty: it has no rows of data."))
            text = say("Transposed: each column of the file is a sample, and “line” below means a column of the file.")
            edit = Transpose(naming, list(range(len(naming), len(table.columns))))
            yield Finding("shape", "transposed", text, edit, level="info", option="transpose")
        return
    if turn.pairs and not turn.strong and asked:
        raise InputError(say("The spectra do not share one axis. Export them with the same range and step."))
    blocks = list(named_blocks(table))
    yield Finding(
        "shape",
        "samples-in-columns",
        turn.evidence,
        replace(_transposition(draft, turn), other_blocks=blocks),
        turn.strong,
        outcome=say("The table was transposed."),
        suggestion_code="transpose-suggested",
        do=Remedy(say("Transpose"), {"transpose": True}),
        undo=Remedy(say("Do not transpose"), {"transpose": False}),
        option="transpose",
    )


def other_blocks(draft: Draft) -> Iterator[Finding]:
    chosen = draft.plan.options.block
    if chosen and (others := [name for name in draft.table.offers.get("block", ()) if name != chosen]):
        text = say(
            "The block “{block}” is analysed. The import options offer the others: {names}.",
            block=chosen,
            names=listing(others),
        )
        remedy = Remedy(say("Use “{name}”", name=others[0]), {"block": others[0]})
        yield Finding(
            "shape",
            "other-blocks",
            text,
            level="change" if draft.given.block else "warning",
            undo=remedy,
            option="block",
        )


def _transposition(draft: Draft, turn: _Turn) -> Transpose:
    table, block, naming = draft.table, turn.block, turn.naming
    numeric = {index for index, column in enumerate(table.columns) if column.slot is not None}
    annotated = bool(numeric - {*block.columns, naming}) or naming != 0
    if not annotated and not _is_long_list(draft):
        leading = _naming_columns(draft) or [0]
        return Transpose(leading, list(range(len(leading), len(table.columns))), block.name)
    names = table.names(block.columns)
    others = [index for index in range(len(table.columns)) if index not in {*block.columns, naming}]
    empty = np.isnan(table.top(block.columns, table.n_rows)).all(axis=1) & (table.labels(naming).strings() == "")
    stray = _describing_rows(table, others) | empty | (np.isnan(table.numbers(naming)) if turn.axis else False)
    return Transpose(
        [naming], block.columns, block.name, _distinct_parts(names) if annotated else names, np.flatnonzero(stray)
    )


def _is_long_list(draft: Draft) -> bool:
    """Thousands of named rows under one header are features, also with no annotations to show it."""
    return draft.table.n_rows > _MOST_SAMPLES and list(draft.texts) == [0] and len(draft.aside) == 1


def _naming_columns(draft: Draft) -> list[int]:
    """The first columns, as far as they name the rows and are not samples."""
    table, most = draft.table, len(draft.table.columns) - 1
    if draft.given.header_rows is not None:
        return list(range(min(draft.given.header_rows, most)))

    def holds_words(index: int) -> bool:
        kinds = Counter(
            draft.spelling.read(table.cell_text(row, index)).kind for row in range(table.n_rows)[:_JUDGED_ROWS]
        )
        return index in draft.texts and kinds["word"] > kinds["number"]

    following = list(takewhile(holds_words, range(1, most)))
    return [0, *following] if 0 in draft.texts or following or _numbers_are_names(draft) else []


def _numbers_are_names(draft: Draft) -> bool:
    """Of the first column."""
    table, rows = draft.table, range(draft.table.n_rows)[:_JUDGED_ROWS]
    if draft.all_measured:
        return False
    # A corner such as "gene" heads a column of names, even where they are numbers. "S1" would be a sample.
    corner = next((line.cells[0] for line in draft.aside if line.kind == "header"), None)
    if corner is not None:
        return not any(map(str.isdigit, corner))
    lines = [
        Line([table.cell_text(row, index) for row in rows], dict(enumerate(table.numbers(index)[: len(rows)].tolist())))
        for index in range(min(len(table.columns), 30))
        if table.columns[index].slot is not None
    ]
    return names_columns(lines[0], lines[1:])


def _along_an_axis(table: Table, block: Block | None) -> _Turn | None:
    variables = table.variables
    for index, column in enumerate(table.columns[:3]):
        named = bool(vocabulary.AXIS.fullmatch(column.name))
        if column.numbers is None or table.n_rows < FEWEST or not (named or (index == 0 and _may_be_an_axis(table))):
            continue
        axis = table.numbers(index)
        steps = np.diff(axis[~np.isnan(axis)])
        rest = [other for other in variables if other > index]
        if len(steps) < FEWEST or not ((steps > 0).all() or (steps < 0).all()):
            continue
        repeats = [
            other
            for other in rest[1::2]
            if vocabulary.AXIS.fullmatch(table.columns[other].name) and _is_ordered(table, other)
        ]
        repeats = repeats if 2 * len(repeats) + 1 == len(rest) else []
        rest = block.columns if block else sorted(set(rest) - set(repeats))
        if vocabulary.MASS.fullmatch(column.name) and (named_blocks(table) or _roughness(table, rest or [index]) > 1):
            return None  # A list of features that is sorted by mass.
        if len(rest) < 2 or ((across := find_wavelengths(table.names(rest))) and across.positions.min() > 100):
            return None
        same = all(np.allclose(table.numbers(other), axis, rtol=1e-4, equal_nan=True) for other in repeats)
        text = say("{name} is an axis, so each other column seems to be a sample.", name=column.name)
        return _Turn(
            block or Block(rest),
            index,
            text,
            same and _roughness(table, rest) < (1.2 if named else 0.05),
            True,
            bool(repeats),
        )
    return None


def _is_ordered(table: Table, index: int) -> bool:
    steps = np.diff(table.numbers(index))
    return not ((steps > 0).any() and (steps < 0).any())


def _may_be_an_axis(table: Table) -> bool:
    """An unnamed first column in the range of wavelengths and wavenumbers, beside smooth curves."""
    if not (vocabulary.UNNAMED.fullmatch(table.columns[0].name) and 50 <= table.n_rows <= limits.MOST_COLUMNS):
        return False
    axis, curves = table.numbers(0), [index for index in table.variables if index]
    years = axis.min() > 1700 and axis.max() < 2100
    return bool(100 < axis.min() < axis.max() < 30_000 and not years and curves and _roughness(table, curves) < 0.2)


def _roughness(table: Table, columns: list[int]) -> float:
    """Neighbours along a spectrum are alike; samples that are sorted by one of their properties are not."""
    values = np.nan_to_num(table.top(columns[:50], 5000))
    return float(np.median(np.diff(values, axis=0).var(axis=0) / (values.var(axis=0) + 1e-300)))


def _beside_near_copies(table: Table) -> _Turn | None:
    """Under any name, a column that runs in order beside curves that nearly repeat one another may be their axis."""
    variables = table.variables
    if variables[:1] != [0] or len(variables) < 4 or table.n_rows < max(2 * FEWEST, len(variables)):
        return None
    steps = np.diff(table.numbers(0))
    if not ((steps > 0).all() or (steps < 0).all()):
        return None
    curves = np.nan_to_num(table.top(variables[1:50], 2000))
    with np.errstate(all="ignore"):
        same_size = np.ptp(np.log10(curves.std(axis=0))) < 1
        alike = same_size and np.median([correlation(curves[:, 0], other) for other in curves.T[1:]]) > 0.97
        along = abs(correlation(table.numbers(0)[:2000], curves.mean(axis=1))) > 0.9
    text = say("{name} is an axis, so each other column seems to be a sample.", name=table.columns[0].name)
    return _Turn(Block(variables[1:]), 0, text, False, axis=True) if alike and not along else None


def _has_row_of_classes(draft: Draft, block: Block) -> bool:
    """A few words that recur under the columns' names, in no tidy stretches, or beside a heading such as Label."""
    for line in [line for line in draft.aside if line.kind in ("header", "note")][1:4]:
        cells = [line.cells[index] for index in block.columns]
        kinds, changes = set(cells), sum(map(str.__ne__, cells, cells[1:]))
        words = all(draft.spelling.read(cell).kind == "word" and not vocabulary.UNIT.fullmatch(cell) for cell in kinds)
        if (
            words
            and 1 < len(kinds) <= len(cells) / 3
            and (vocabulary.GROUP.fullmatch(line.cells[0]) or changes > 3 * len(kinds))
        ):
            return bool(line.cells[0])
    return False


def _of_features(draft: Draft, block: Block | None) -> _Turn | None:
    """A name is only a hint: the rows must also behave like features, or be far more than the columns."""
    table = draft.table
    if table.n_rows < 2 or not 3 <= len(table.variables) <= _MOST_SAMPLES:
        return None
    block = block or likely_block(table)
    masses = [index for index, column in enumerate(table.columns[:20]) if vocabulary.MASS.fullmatch(column.name)]
    beside = [index for index, column in enumerate(table.columns) if column.role != "variable"] or masses
    if not beside and _numbers_each_row(table):
        beside, block = [0], replace(block, columns=[index for index in block.columns if index])
    if len(block.columns) < 3 or not beside:
        return None
    naming = next((index for index in beside if table.columns[index].role == "label"), beside[0])
    naming = 0 if beside[0] == 0 and len(table.labels(0).levels) == table.n_rows else naming
    names, rows = table.names(block.columns), [table.cell_text(row, naming) for row in range(min(table.n_rows, 50))]
    if _mostly(vocabulary.SAMPLE, rows):
        return None
    features = (
        bool(masses)
        or any(map(vocabulary.FEATURES.fullmatch, table.names(beside)))
        or _mostly(vocabulary.FEATURE_ID, rows)
    )
    files, samples = _mostly(vocabulary.DATA_FILE, names), _mostly(vocabulary.SAMPLE, names)
    between_rows, between_columns, within = _levels(table.top(block.columns[:200], 2000))
    levels = between_rows > 3 * between_columns and between_rows > 0.7 * within
    alike = between_columns < max(between_rows, within)
    spread, tall = levels and between_rows > _CLEAR_LEVELS, table.n_rows >= len(names)
    named = samples or _are_replicates(names) or _mostly(vocabulary.FEATURE_ID, rows)
    long = table.n_rows >= _LONG_LIST and (block.name is not None or (alike and levels))
    if files or (features and (long or (spread and alike) or ((alike or block.name) and named and (tall or levels)))):
        strong = table.n_rows >= 8
    elif _has_row_of_classes(draft, block):
        strong = bool(alike and levels and table.n_rows >= 8)
    elif (
        samples
        or (levels and between_rows > 0.5 and _are_groups_of_replicates(names))
        or (
            between_rows > max(0.3, within, between_columns)
            and table.n_rows >= _LONG_LIST
            and _are_numbered_runs(names)
        )
        or (between_rows > max(0.6, 5 * between_columns) and not names[0][:1].isdigit())
    ):
        strong = (
            (samples or _are_groups_of_replicates(names))
            and levels
            and between_rows > 0.3
            and table.n_rows >= 5 * len(names)
        )
    else:
        return None
    text = say("The samples seem to be the columns {names}.", names=listing(_distinct_parts(names), 3))
    return _Turn(block, naming, text, strong)


def _numbers_each_row(table: Table) -> bool:
    """Whether the first column could name the rows: its numbers are whole and all differ."""
    first = table.numbers(0)[:5000]
    return len(first) >= _LONG_LIST and bool((first % 1 == 0).all()) and len(np.unique(first)) == len(first)


def _mostly(pattern: vocabulary.Words, names: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(name)) for name in names) >= 0.8 * len(names)


def _are_replicates(names: list[str]) -> bool:
    stems = Counter(re.sub(r"\d+", "#", name) for name in names)
    numbered = sum(count for stem, count in stems.items() if count > 1 and stem != "#")
    return numbered >= 0.8 * len(names) or len(shared_start(names)) >= 6


def _are_numbered_runs(names: list[str]) -> bool:
    """Such as Br_23865 and Br_23883: instruments number their runs with more digits than people number variables."""
    return _are_replicates(names) and all(re.search(r"\d{5}", name) for name in names) and not names[0][0].isdigit()


def _are_groups_of_replicates(names: list[str]) -> bool:
    """Such as ko1, ko2, wt1, wt2, but not sales2019, sales2020, costs2019, costs2020."""
    stems = Counter(found[1] for name in names if (found := re.fullmatch(r"(.*[^\d])\d{1,3}", name)))
    return stems.total() == len(names) and 2 <= len(stems) <= len(names) / 2


def _levels(values: Floats) -> tuple[float, float, float]:
    """In powers of ten: how far the rows differ in level, how far the columns do, and what is left."""
    with np.errstate(divide="ignore", invalid="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        sizes = np.log10(np.abs(np.where(values == 0, np.nan, values)))
        rows, columns = np.nanmean(sizes, axis=1), np.nanmean(sizes, axis=0)
        return float(np.nanstd(rows)), float(np.nanstd(columns)), float(np.nanstd(sizes - rows[:, None] - columns))


def _describing_rows(table: Table, annotations: list[int]) -> Mask:
    """Rows at the top that lack the annotations which all the others have describe the samples."""
    texts = [table.labels(index) for index in annotations if table.columns[index].text is not None]
    blank = np.ones(table.n_rows, dtype=bool)
    for labels in texts:
        blank &= np.isin(labels.levels, ["", "na", "NA", "-666"])[labels.codes]
    leading = np.logical_and.accumulate(blank)
    return leading & (len(texts) > 1 and not (blank & ~leading).any() and 2 * leading.sum() < table.n_rows)


def _distinct_parts(names: list[str]) -> list[str]:
    """Without the folder and the words that all the names share."""
    start = len(re.sub(r"[^ /\\]*$", "", shared_start(names)))
    end = len(re.sub(r"[^ .]*$", "", shared_start([name[start:][::-1] for name in names])))
    parts = [name[start : len(name) - end] for name in names]
    return parts if all(parts) and not all(map(str.isdigit, parts)) else names
