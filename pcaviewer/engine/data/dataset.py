"""Some rows and variables of a table, with their values at some point of the preparation."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct, field

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats, Ints, Mask, Numbers, sample_positions
from pcaviewer.base.notices import Place, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.design_columns import DesignColumns
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments
from pcaviewer.engine.data.places import pixel_positions
from pcaviewer.engine.data.survey import Survey, kept_survey
from pcaviewer.engine.data.table import Table

Summary = TypeVar("Summary")

SAMPLED_CELLS, FEWEST_SAMPLED_ROWS = 5_000_000, 2000
MOST_MARKED_CELLS = 2_000_000
"""A notice about more cells than this points at their columns."""


class Dataset(Struct, frozen=True, eq=False, dict=True):
    """`rows` and `variables` are positions in the table, which has the rows' keys and the other columns."""

    table: Table
    rows: Ints
    variables: Ints
    matrix: Matrix
    is_fitted: bool = True
    """As against excluded and new rows, from which nothing is learned."""
    design_columns: DesignColumns = field(default_factory=DesignColumns)
    cases: int | None = None
    """The sample size behind a table of covariances, if the user has given it."""

    @staticmethod
    def of(
        table: Table,
        rows: Ints,
        variables: Ints,
        is_fitted: bool = True,
        design_columns: DesignColumns | None = None,
        cases: int | None = None,
    ) -> "Dataset":
        matrix = table.matrix(variables.tolist())
        every_row = len(rows) == table.n_rows and (rows is table.every_row or bool((rows[1:] > rows[:-1]).all()))
        data = Dataset(
            table,
            rows,
            variables,
            matrix if every_row else matrix.select_rows(rows),
            is_fitted,
            design_columns or DesignColumns(),
            cases=cases,
        )
        slots = table.slots(variables.tolist()) if every_row else None
        if slots is not None and (survey := kept_survey(table.values, slots)):
            data.once("survey", lambda: survey)
        return data

    @cached_property
    def names(self) -> list[str]:
        return self.table.names(self.variables.tolist())

    @cached_property
    def design(self) -> Design:
        design = self.design_columns.design(self.table, self.rows)
        return replace(design, position=pixel_positions(self.table, self.rows))

    @property
    def weights(self) -> Floats | None:
        return None if self.design_columns.weights is None else self.design.weights

    @cached_property
    def holds_categories(self) -> Mask:
        """For each variable. Those of categories come after those of numbers."""
        return self.table.holds_categories[self.variables]

    @property
    def numbers(self) -> "Dataset":
        """Without the categories, which no step may change. Categories alone take no step that would."""
        if self.holds_categories.all() or not self.holds_categories.any():
            return self
        return self.once("numbers", lambda: self.with_variables(~self.holds_categories))

    def with_numbers(self, numbers: "Dataset") -> "Dataset":
        """Its categories, beside what a step has made of its numbers."""
        if self.numbers is self:
            return numbers
        if numbers is self.numbers:
            return self
        columns = self.variables[self.holds_categories]
        codes = (self.table.labels(index).codes[numbers.rows] for index in columns)
        joined = numbers.mapped(lambda *parts: np.column_stack(parts), *codes)
        return replace(joined, variables=np.append(numbers.variables, columns))

    def mapped(self, compute: Callable[..., Floats], *beside: Numbers) -> "Dataset":
        return replace(self, matrix=self.matrix.mapped(compute, *beside))

    def with_rows(self, kept: Mask) -> "Dataset":
        if kept.all():
            return self
        return replace(self, rows=self.rows[kept], matrix=self.matrix.select_rows(np.flatnonzero(kept)))

    def with_variables(self, kept: Mask) -> "Dataset":
        if kept.all():
            return self
        return replace(self, variables=self.variables[kept], matrix=self.matrix.select_columns(np.flatnonzero(kept)))

    def has_room(self, copies: int) -> bool:
        """In memory, where copies of the values may take a quarter of the budget."""
        return not storage.past_budget(2 * copies * len(self.rows) * len(self.variables), self.table.plan.given.memory)

    def computed(self, progress: Progress = no_progress, costly: bool = False, beside: int = 0) -> "Dataset":
        """The same, with its values worked out once and kept: on disk, if there is no room `beside` so many copies."""
        if not self.matrix.computations:
            return self
        return replace(self, matrix=Matrix(self.matrix.copied(progress, costly, not self.has_room(beside + 1))))

    def sampled(self) -> "Dataset":
        """For what needs all rows at once: itself, or of a table on disk as many random rows as memory holds."""
        most = max(SAMPLED_CELLS // len(self.variables), FEWEST_SAMPLED_ROWS)
        if not self.matrix.on_disk or len(self.rows) <= most:
            return self
        some = sample_positions(len(self.rows), most)
        return self.once(
            "sample", lambda: replace(self, rows=self.rows[some], matrix=Matrix(self.matrix.select_rows(some).copied()))
        )

    def place_of_gaps(self) -> Place:
        counts = self.survey().column_gaps
        if counts.sum() > MOST_MARKED_CELLS:
            return Place(columns=self.variables[counts > 0])
        found = [np.argwhere(np.isnan(block)) + np.array([span.start, 0]) for span, block in self.matrix.blocks()]
        rows, columns = np.concatenate(found).T
        return Place(self.rows[rows], self.variables[columns])

    @cached_property
    def _summaries(self) -> dict[Hashable, Any]:
        """Not a field, so that `replace` leaves them behind."""
        return {}

    def knows(self, name: Hashable) -> bool:
        return name in self._summaries

    def once(self, name: Hashable, summarise: Callable[[], Summary]) -> Summary:
        """Keeps a summary for as long as the data. `name` holds all else that the summary depends on."""
        if name not in self._summaries:
            self._summaries[name] = summarise()
        summary: Summary = self._summaries[name]
        return summary

    def survey(self, progress: Progress = no_progress) -> Survey:
        return self.once("survey", lambda: Survey.of(self.matrix, progress))

    def moments(self, progress: Progress = no_progress) -> Moments:
        """Only for data without gaps. For a table of covariances, those of the cases behind it."""
        if self.table.holds_covariances:
            slots = self.table.slots(self.variables.tolist())
            return self.once("moments", lambda: Moments.of_covariances(self.table.values[slots][:, slots], self.cases))
        is_tall = len(self.rows) > len(self.variables)
        return self.once("moments", lambda: Moments.of(self.matrix, is_tall, progress, self.weights))

    def summed(self, of_block: Callable[[Floats], Numbers], progress: Progress = no_progress) -> Numbers:
        """Down each column, of what a function makes of the cells. Gaps count as nothing."""
        parts = self.matrix.summaries(lambda block: np.nansum(of_block(block), axis=0), progress)
        return np.asarray(sum(part for _, part in parts))

    def weighted_means(self, weights: Floats, progress: Progress = no_progress) -> Floats:
        sums, masses = np.sum([part for _, part in self.matrix.summaries(_weighted_sums, progress, weights)], axis=0)
        return np.asarray(sums / masses)

    def means(self, progress: Progress = no_progress) -> Floats:
        """Of the values that are there."""

        def summarise() -> Floats:
            if self.weights is not None:
                return self.weighted_means(self.weights, progress)
            sums = self.summed(lambda block: block, progress)
            return np.asarray(sums / (len(self.rows) - self.survey().column_gaps))

        return self.once("means", summarise)


def _weighted_sums(block: Floats, weights: Floats) -> Floats:
    """Of the values that are there, and of their weights."""
    return np.array([weights @ np.nan_to_num(block), weights @ ~np.isnan(block)])
