"""Whether a row of numbers names the columns, as wavelengths, years and 0, 1, 2 do."""

from itertools import pairwise

from msgspec import Struct

from pcaviewer.files import vocabulary

_EVEN_STEPS = 19


class Line(Struct, frozen=True):
    """A row as typed, with the numbers that it has in the numeric columns."""

    cells: list[str]
    numbers: dict[int, float]

    @property
    def values(self) -> list[float]:
        return list(self.numbers.values())

    @property
    def corner(self) -> str:
        return self.cells[0].strip()


def names_columns(line: Line, below: list[Line]) -> bool:
    signs = (_corner_is_a_heading, _is_a_scale, _is_unlike_the_data, _are_years, _heads_two_scales)
    return bool(below and line.numbers) and any(sign(line, below) for sign in signs)


def _heads_two_scales(line: Line, below: list[Line]) -> bool:
    """The row below gives the same axis in another unit, as years under months."""
    even = [len(row.values) >= 8 and _even(row.values[:8]) for row in (line, *below[:2])]
    return 0 not in line.numbers and even == [True, True, False]


def _are_years(line: Line, below: list[Line]) -> bool:
    def years(values: list[float]) -> int:
        return sum(1900 <= value <= 2100 and value.is_integer() for value in values)

    rest = [value for row in below for value in row.values]
    return years(line.values) == len(line.values) and _ordered(line.values) and 10 * years(rest) < len(rest)


def _corner_is_a_heading(line: Line, below: list[Line]) -> bool:
    labels = [row.corner for row in below]
    if not line.corner:
        return all(labels)
    if 0 in line.numbers:
        return False
    named = vocabulary.HEADING_OF_NAMES.fullmatch(line.corner) and not any(
        map(vocabulary.HEADING_OF_NAMES.fullmatch, labels)
    )
    numbered = not any(map(str.isdigit, line.corner)) and all(any(map(str.isdigit, label)) for label in labels)
    capitalised = line.corner.islower() and not any(label.islower() for label in labels)
    scale = _ordered(line.values) and not all(_ordered(row.values) for row in below)
    return bool(named) or ((numbered or capitalised) and scale)


def _is_a_scale(line: Line, below: list[Line]) -> bool:
    values, rest = line.values, [row.values for row in below]
    if not _ordered(values):
        return False
    if len(line.cells) + 1 == len(below[0].cells) == len(below[-1].cells):
        return True
    if values == list(range(len(values))) and len(values) > 2:
        return values not in rest
    if len(values) >= 8 and not any(map(_ordered, rest)):
        return True
    labelled = 0 not in line.numbers
    return _even(values) and len(values) >= (3 if labelled else 5) and not any(map(_even, rest[:2]))


def _is_unlike_the_data(line: Line, below: list[Line]) -> bool:
    def has_fraction(row: Line, column: int) -> bool:
        return any(mark in row.cells[column] for mark in ".,")

    fractions = [has_fraction(row, j) for row in below for j in row.numbers]
    whole = not any(has_fraction(line, j) for j in line.numbers) and len(set(line.values)) > 1
    if whole and len(fractions) >= 6 and all(fractions) and (_ordered(line.values) or len(line.numbers) > 2):
        return True
    # The fewer the other signs, the further a value must lie outside its column.
    margin = 1 if _ordered(line.values) and (len(below) >= 5 or 0 not in line.numbers) else 5
    columns = {j: [row.numbers[j] for row in below if j in row.numbers] for j in line.numbers}
    far = [_far_outside(line.numbers[j], column, margin) for j, column in columns.items()]
    return len(below) >= 2 and len(far) > 1 and all(far)


def _ordered(values: list[float]) -> bool:
    return len(values) > 1 and (all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values)))


def _even(values: list[float]) -> bool:
    steps = [b - a for a, b in pairwise(values)][:_EVEN_STEPS]
    return len(steps) > 1 and steps[0] != 0 and all(abs(step - steps[0]) <= 1e-6 * abs(steps[0]) for step in steps)


def _far_outside(value: float, column: list[float], margin: float) -> bool:
    reach = margin * (max(column) - min(column)) if column else 0
    return reach > 0 and not min(column) - reach <= value <= max(column) + reach
