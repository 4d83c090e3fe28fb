"""Telling columns of numbers from columns of words."""

import re

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.files import vocabulary
from pcaviewer.files.parse.collect import Collected, OddCells
from pcaviewer.files.parse.header import judged_columns
from pcaviewer.files.parse.spelling import FLAG, MAGNITUDES

MOST_WORDS = 0.3
_NUMBER_WITH_LETTER = re.compile(r"\d+[A-Za-z]+\d*")
_CODE = re.compile(r"0\d\d+|\d{16,}")


def foreign_units(odd: OddCells, values: Floats) -> Mask:
    """The numbers whose unit is not their column's usual one: 5 g among milligrams must not be read as 5."""
    units = odd.units
    has_unit = (units.levels != "")[units.codes]
    foreign = np.zeros(len(units), dtype=bool)
    if has_unit.any():
        pairs = odd.slots[has_unit].astype(np.int64) * len(units.levels) + units.codes[has_unit]
        distinct, counts = np.unique(pairs, return_counts=True)
        usual: dict[int, int] = {}
        for index in np.argsort(-counts, kind="stable").tolist():
            slot = int(distinct[index]) // len(units.levels)
            rows = (
                odd.rows[has_unit][pairs == distinct[index]]
                if 2 * counts[index] <= len(values) and slot not in usual
                else None
            )
            if rows is None or _fits_in(values[:, slot], rows):
                usual.setdefault(slot, int(distinct[index]))
        foreign[has_unit] = ~np.isin(pairs, list(usual.values()))
    return foreign


def units_of_cells(odd: OddCells, values: Floats) -> dict[int, str]:
    """The usual unit of each column whose cells have one."""
    usual = (odd.units.levels != "")[odd.units.codes] & ~foreign_units(odd, values)
    slots, first = np.unique(odd.slots[usual], return_index=True)
    return dict(zip(slots.tolist(), odd.units.take(np.flatnonzero(usual)[first]).strings(), strict=True))


def _fits_in(column: Floats, rows: Ints) -> bool:
    """Whether a few cells that have a unit are of the size of the bare numbers around them."""
    rest = np.delete(column, rows)
    rest = rest[np.isfinite(rest)]
    return len(rest) < 2 or bool((np.abs(column[rows] - np.median(rest)) <= 2 * np.ptp(rest)).all())


def wordy_columns(collected: Collected) -> frozenset[int]:
    """The columns that were read as numbers but hold too many words for that."""
    values, odd = collected.values, collected.odd
    # Whether 1.5M and 12.3 e have units is not decided yet.
    suffixes = [unit.lstrip("$€£¥￥") for unit in odd.units.levels]
    undecided = np.array([unit in MAGNITUDES or bool(FLAG.fullmatch(unit)) for unit in suffixes], dtype=bool)
    foreign = foreign_units(odd, values) & ~undecided[odd.units.codes]
    is_word = odd.of_kind("word") | foreign
    # In a column with no number at all, "None" is a name and not a gap.
    named_gap = (odd.of_kind("gap") | odd.of_kind("below")) & np.array(
        [text.isalpha() for text in odd.spellings], dtype=bool
    )[odd.codes]
    numberless = [slot for slot in np.unique(odd.slots[named_gap]).tolist() if np.isnan(values[:, slot]).all()]
    is_word |= named_gap & np.isin(odd.slots, numberless)
    if not is_word.any():
        return frozenset()
    has_number = np.zeros(len(values), dtype=bool)
    for span, block in Matrix(values).blocks():
        has_number[span] = ~np.isnan(block).all(axis=1)
    found = set()
    order = np.flatnonzero(is_word)[np.argsort(odd.slots[is_word], kind="stable")]
    for cells in np.split(order, np.flatnonzero(np.diff(odd.slots[order])) + 1):
        slot = odd.slots[cells[0]]
        numbers = np.delete(values[:, slot], odd.rows[cells])
        numbers = numbers[~np.isnan(numbers)]
        # Footnotes and repeated headers say nothing about the column that they stand in.
        words = odd.codes[cells][has_number[odd.rows[cells]]]
        few = len(numbers) > len(words) and len(words) <= max(1, MOST_WORDS * (len(numbers) + len(words)))
        placeholder = len(np.unique(words)) <= 2 and len(np.unique(numbers[:1000])) >= 5
        if not (few or placeholder):
            found.add(int(collected.numeric[slot]))
    return frozenset(found)


def spelled_columns(collected: Collected) -> frozenset[int]:
    """Those with any cell that is neither a plain number nor a gap. In a sample sheet, 24h and 10 mg are names."""
    odd = collected.odd
    named = np.array([text.isalpha() for text in odd.spellings], dtype=bool)[odd.codes]
    return frozenset(collected.numeric[odd.slots[~odd.of_kind("gap") | named]].tolist())


def identifier_columns(names: list[str]) -> list[int]:
    return [j for j in judged_columns(len(names)) if vocabulary.IDENTIFIER.search(names[j])]


def name_columns(rows: list[list[str]], names: list[str]) -> frozenset[int]:
    """Under a heading such as "Sample ID", 3a and 1E3 are names, and not numbers with something odd about them."""
    return frozenset(
        j
        for j in identifier_columns(names)
        if any(_NUMBER_WITH_LETTER.fullmatch(row[j]) for row in rows if j < len(row))
    )


def code_columns(rows: list[list[str]], width: int) -> frozenset[int]:
    """Columns of digits that a number would not keep: `007`, or more digits than a float has."""
    rows = [row for row in rows[:200] if len(row) >= width > 1]
    found = set()
    for column in range(width) if rows else ():
        if rows[0][column].isdigit():
            cells = [row[column] for row in rows if row[column]]
            alike = sum(cell.isdigit() and len(cell) == len(cells[0]) for cell in cells)
            if alike >= 0.8 * len(cells) and any(map(_CODE.fullmatch, cells)):
                found.add(column)
    # An instrument may pad all of its readings with zeros.
    return frozenset(found if 2 * len(found) <= width else ())
