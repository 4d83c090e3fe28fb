"""How a column is to be tested: on which rows or means of rows, and within which blocks. Or why it cannot be."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.records import replace
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.group_means import less_means, means_by

Scheme = Literal["rows", "between", "within", "batches", "series"]
Obstacle = Literal["subject", "batch", "few", "weights", "neighbours"]
"""The column is confounded with the subject or the batch, too few independent units repeat its values,
or the rows weigh differently or are the pixels of a map, so that they cannot change places."""

FEWEST_UNIT_LEVELS, _MOST_UNIT_SHARE = 6, 0.75
_FEWEST_PERMUTED = 10


def _codes(*columns: Floats | Ints) -> Ints:
    """From 0, for the combinations that occur."""
    codes: Ints = np.zeros(len(columns[0]), dtype=np.intp)
    for column in columns:
        levels, inverse = np.unique(column, return_inverse=True)
        codes = np.unique(codes * len(levels) + inverse, return_inverse=True)[1]
    return codes


def _is_constant_within(column: Floats | Ints, codes: Ints) -> bool:
    one_of_each = np.empty(codes.max() + 1, dtype=column.dtype)
    one_of_each[codes] = column
    return bool((one_of_each[codes] == column).all())


class Comparison(Struct, frozen=True, eq=False):
    """A unit is a row, or the mean of rows that only repeat one another."""

    scheme: Scheme
    rows: Ints
    """The positions of the rows that take part."""
    units: Ints
    """For each of those rows, its unit."""
    column: Floats | Ints
    """For each unit, its number or its group."""
    design: Design
    """Of the units. They may change places within its blocks."""
    unit_column: int | None = None
    """The column whose levels are the units, where that is not the subject."""
    weights: Floats | None = None
    """For each unit, where groups of independent rows weigh differently."""

    @property
    def is_of_groups(self) -> bool:
        return self.column.dtype.kind != "f"

    @property
    def is_small(self) -> bool:
        """Whether the units have too few arrangements for a permutation test to find anything."""
        return self.scheme != "series" and self.design.n_rows - int(self.design.blocks.max()) < _FEWEST_PERMUTED

    def of_units(self, values: Floats) -> Floats:
        """From the values of all rows, or of each table in a stack. The result must not be written to."""
        taken = values if np.array_equal(self.rows, np.arange(values.shape[-2])) else values.take(self.rows, axis=-2)
        return taken if np.array_equal(self.units, np.arange(len(self.rows))) else means_by(taken, self.units)

    def centred(self, values: Floats) -> Floats:
        """The units' values, less the means of their blocks.

        With weights, each unit's pull on the weighted mean. That averages 0 in every group unless the groups' weighted
        means differ, so the tests that allow for unequal spread apply to it.
        """
        units = self.of_units(values)
        if self.weights is None:
            return less_means(units, self.design.blocks)
        return np.asarray((units - np.average(units, axis=0, weights=self.weights)) * self.weights[:, None])

    def contrasts(self) -> Floats:
        """Units × degrees of freedom: orthonormal columns for what the column adds to the blocks."""
        column = self.column[:, None]
        spanned = column == np.unique(column)[1:] if self.is_of_groups else column / (np.abs(column).max() or 1.0)
        vectors, lengths, _ = np.linalg.svd(less_means(spanned.astype(float), self.design.blocks), full_matrices=False)
        return np.asarray(vectors[:, lengths > 1e-10])

    def of_pair(self, first: int, second: int) -> "Comparison | None":
        """Of two of its groups alone, if they can be compared."""
        pair = self._among(np.flatnonzero((self.column == first) | (self.column == second)))
        return None if pair._obstacle() else pair

    def _among(self, units: Ints) -> "Comparison":
        kept = np.isin(self.units, units)
        return replace(
            self,
            rows=self.rows[kept],
            units=np.searchsorted(units, self.units[kept]),
            column=self.column[units],
            design=self.design.take(units),
            weights=None if self.weights is None else self.weights[units],
        )

    def _obstacle(self) -> Obstacle | None:
        if self.design.n_rows < 4 or self.column.min() == self.column.max():
            return "subject" if self.scheme == "between" and self.unit_column is None else "few"
        if not (free := self.contrasts().shape[1]):
            return "batch"
        return "few" if self.design.n_rows - int(self.design.blocks.max()) - 1 <= free else None


def comparison_of(column: Floats | Ints, design: Design, nesting: Mapping[int, Ints]) -> Comparison | Obstacle:
    """Floats are numbers, with NaN for a gap. Integers are groups, with −1 for none.

    `nesting` has the codes of other columns whose levels may be this one's units, as tanks are of a diet.
    """
    if design.position is not None:
        return "neighbours"
    rows = np.flatnonzero(np.isfinite(column) if column.dtype.kind == "f" else column >= 0)
    if len(rows) < 4:
        return "few"
    column, design = column[rows], design.take(rows)
    if design.batch is not None and np.ptp(column) and _is_constant_within(column, design.batch):
        return "batch"
    found = _planned(column, rows, design, {j: codes[rows] for j, codes in nesting.items()})
    if found.is_of_groups:  # A group of one has no spread, so it takes no part.
        found = found._among(np.flatnonzero(np.bincount(groups := found.column.astype(np.intp))[groups] > 1))
    return found._obstacle() or found


def _planned(column: Floats | Ints, rows: Ints, design: Design, nesting: Mapping[int, Ints]) -> Comparison:
    each = np.arange(len(rows))
    between = design.subject is not None and _is_constant_within(column, design.subject)
    if design.time is not None and not between:
        return Comparison("series", rows, each, column, replace(design, time=None))
    candidates: dict[int | None, Ints] = {None: design.units} if between else {}
    fewest = max(FEWEST_UNIT_LEVELS, 0 if column.dtype.kind == "f" else len(np.unique(column)) + 1)
    for j, codes in nesting.items():
        if _is_constant_within(column, codes) and fewest <= len(np.unique(codes)) <= _MOST_UNIT_SHARE * len(rows):
            candidates[j] = _codes(codes)
    if candidates:
        # Where mice share cages, the cages are what is independent.
        name, units = min(candidates.items(), key=lambda item: int(item[1].max()))
        first = np.unique(units, return_index=True)[1]
        means = Design(len(rows), units, design.batch).between_units
        return Comparison("between", rows, units, column[first], means, name)
    if design.subject is None:
        return Comparison("rows" if design.batch is None else "batches", rows, each, column, design)
    # Replicates of one subject under one condition count once.
    units = _codes(design.blocks, column)
    first = np.unique(units, return_index=True)[1]
    return Comparison("within", rows, units, column[first], design.take(first))
