"""Deciding which rows and variables enter the fit, and saying why the others do not."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from msgspec import Struct, field

from pcaviewer.base.arrays import Ints, Mask
from pcaviewer.base.language import Text, listing, say, say_n
from pcaviewer.base.notices import InputError, Notice, Place, Progress, Remedy
from pcaviewer.engine.data.categories import as_categories
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.design_columns import DesignColumns
from pcaviewer.engine.data.keys import row_numbers
from pcaviewer.engine.data.moments import is_constant
from pcaviewer.engine.data.table import Table

Missing = Literal["auto", "drop", "mean", "iterative"]
Constants = Literal["none", "positive", "from zero", "all"]
"""The constant variables that stay for now, since a row-wise step can take them and may make them vary."""

# Squares of values outside this range do not fit in a float.
LARGEST, SMALLEST = 1e140, 1e-140
AUTO_DROPS_AT_MOST = 0.1
_MOST_UNDETECTED = 0.8


class ScreeningRules(Struct, frozen=True):
    """All that decides which rows and variables are fitted. Both are positions in the table."""

    variables: tuple[int, ...]
    excluded: tuple[int, ...]
    missing: Missing
    constants: Constants = "none"
    filtered: bytes = b""
    """One bit for each row, set where it fails a condition."""
    design_columns: DesignColumns = field(default_factory=DesignColumns)
    keep_undetected: bool = False
    is_cross_table: bool = False
    cases: int | None = None
    coded: tuple[int, ...] = ()
    """The variables whose numbers name categories."""

    def chosen_rows(self, table: Table) -> Ints:
        """Before any is left out for its gaps."""
        if not self.filtered and not self.excluded:
            return table.every_row
        kept: Mask = np.unpackbits(np.frombuffer(self.filtered or b"\0", np.uint8), count=table.n_rows) == 0
        kept[list(self.excluded)] = False
        return table.every_row[kept]

    def dataset(self, table: Table, rows: Ints, variables: Ints) -> Dataset:
        return Dataset.of(
            as_categories(table, self.coded), rows, variables, design_columns=self.design_columns, cases=self.cases
        )

    def run(self, table: Table, progress: Progress) -> tuple[Dataset, tuple[Notice, ...]]:
        rows = self.chosen_rows(table)
        screening = Screening(
            self.dataset(table, rows, np.array(self.variables, dtype=np.intp)),
            progress,
            self.constants,
            self.keep_undetected,
        )
        screening.leave_out_weightless_rows()
        screening.leave_out_flat_variables()
        screening.settle_rows(self.missing)
        screening.refuse_extreme_values()
        return screening.data, tuple(screening.notices)


class Screening:
    """The data that is still in, and why the rest is not."""

    def __init__(
        self, data: Dataset, progress: Progress, constants: Constants = "none", keep_undetected: bool = True
    ) -> None:
        self._progress, self._constants, self._keep_undetected = progress, constants, keep_undetected
        self.notices: list[Notice] = []
        self._go_on_with(data)

    def _go_on_with(self, data: Dataset) -> None:
        if len(data.rows) < 2:
            raise InputError(
                say_n(
                    "A PCA needs at least two rows, but there is only {n} row to analyse.",
                    "A PCA needs at least two rows, but there are {n} rows to analyse.",
                    len(data.rows),
                )
            )
        self.data, self.rows, self.variables, self.survey = data, data.rows, data.variables, data.survey(self._progress)

    def _leave_out_variables(
        self, which: Mask, code: str, explain: Callable[[int, Text], Text], remedy: Remedy | None = None
    ) -> None:
        if not which.any():
            return
        gone = self.variables[which]
        text = explain(len(gone), listing(self.data.table.names(gone[:20]), 20, len(gone)))
        if which.all():
            raise InputError(say("No variable is left to analyse. {reason}", reason=text))
        self.notices.append(Notice(code, text, place=Place(columns=gone), remedy=remedy))
        self._go_on_with(self.data.with_variables(~which))

    def _leave_out_rows(self, which: Mask, code: str, text: Text) -> None:
        self.notices.append(Notice(code, text, place=Place(rows=self.rows[which])))
        self._go_on_with(self.data.with_rows(~which))

    def leave_out_weightless_rows(self) -> None:
        if (index := self.data.design_columns.weights) is None:
            return
        weights, name = self.data.table.numbers(index)[self.rows], self.data.table.columns[index].name
        if (negative := weights < 0).any():
            text = say(
                "A weight cannot be negative, but “{name}” is in these rows: {rows}. Correct or exclude them.",
                name=name,
                rows=row_numbers(self.rows[negative]),
            )
            raise InputError(text)
        if np.count_nonzero(weights > 0) < 2:
            raise InputError(say("Fewer than two rows have a weight above 0 in “{name}”.", name=name))
        if (weightless := ~(weights > 0)).any():
            text = say(
                "Projected but not fitted, because their weight in “{name}” is 0 or missing: rows {rows}.",
                name=name,
                rows=row_numbers(self.rows[weightless]),
            )
            self._leave_out_rows(weightless, "rows-weightless", text)

    def leave_out_flat_variables(self) -> None:
        self._leave_out_variables(
            self.survey.column_gaps == len(self.rows),
            "empty-variable",
            lambda n, names: say_n(
                "Left out {n} empty variable: {names}.", "Left out {n} empty variables: {names}.", n, names=names
            ),
        )
        if self.data.table.non_detects and not self._keep_undetected:
            self._leave_out_undetected_variables()
        constant, low = is_constant(self.survey.low, self.survey.high), self.survey.low
        stays = low >= {"none": np.inf, "positive": SMALLEST, "from zero": 0.0, "all": -np.inf}[self._constants]
        self._leave_out_variables(
            constant if constant.all() else constant & ~stays,
            "constant-variable",
            lambda n, names: say_n(
                "Left out {n} constant variable: {names}.", "Left out {n} constant variables: {names}.", n, names=names
            ),
        )

    def _leave_out_undetected_variables(self) -> None:
        table, counts = self.data.table, np.zeros(len(self.data.table.columns))
        fitted = np.zeros(table.n_rows, dtype=bool)
        fitted[self.rows] = True
        for column, below in table.non_detects.items():
            counts[column] = fitted[below].sum()
        self._leave_out_variables(
            counts[self.variables] / len(self.rows) > _MOST_UNDETECTED,
            "undetected-variable",
            lambda n, names: say_n(
                "Left out {n} variable that is below its limit in over 80 % of the rows: {names}.",
                "Left out {n} variables that are below their limits in over 80 % of the rows: {names}.",
                n,
                names=names,
            ),
            Remedy(say("Keep rarely detected variables"), {"keep_undetected": True}),
        )

    def settle_rows(self, missing: Missing) -> None:
        """Leave out what the rule for missing values leaves out. Gaps that remain are to be filled."""
        if missing == "auto":
            self._leave_out_variables(
                2 * self.survey.column_gaps > len(self.rows),
                "sparse-variable",
                lambda n, names: say_n(
                    "Left out {n} variable that is more than half empty: {names}.",
                    "Left out {n} variables that are more than half empty: {names}.",
                    n,
                    names=names,
                ),
            )
        if not self.survey.column_gaps.any():
            return
        incomplete = self.survey.row_gaps > 0
        count = int(incomplete.sum())
        if missing == "drop" or (missing == "auto" and count <= AUTO_DROPS_AT_MOST * len(self.rows)):
            if len(self.rows) - count < 2:
                raise InputError(
                    say(
                        "{count} of the {total} rows have gaps, so too few complete rows are left. "
                        "Fill the gaps instead: choose “mean” or “iterative” for missing values.",
                        count=f"{count:,}",
                        total=f"{len(self.rows):,}",
                    )
                )
            text = say_n(
                "Left out {n} row with gaps (row {rows}). Gaps: {gaps}.",
                "Left out {n} rows with gaps (rows {rows}). Gaps: {gaps}.",
                count,
                rows=row_numbers(self.rows[incomplete]),
                gaps=gaps_by_variable(self.data),
            )
            self._leave_out_rows(incomplete, "rows-dropped", text)
        elif (blank := self.survey.row_gaps == len(self.variables)).any():
            text = say_n(
                "Left out {n} row with no value in any variable (row {rows}).",
                "Left out {n} rows with no value in any variable (rows {rows}).",
                int(blank.sum()),
                rows=row_numbers(self.rows[blank]),
            )
            self._leave_out_rows(blank, "rows-empty", text)
        self.leave_out_flat_variables()

    def refuse_extreme_values(self) -> None:
        size = np.maximum(np.abs(self.survey.low), np.abs(self.survey.high))
        extreme = (size > LARGEST) | ((size < SMALLEST) & (size > 0))
        if extreme.any():
            raise InputError(
                say(
                    "The values of {names} are too large or too small to square (beyond 1e±140). "
                    "Change their unit, or declare a placeholder as a missing code.",
                    names=listing(self.data.table.names(self.variables[extreme])),
                )
            )


def gaps_by_variable(data: Dataset) -> Text:
    gaps = data.survey().column_gaps
    order = np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps)]
    return listing([f"{data.table.columns[data.variables[j]].name} ({gaps[j]:,})" for j in order[:10]], 10, len(order))
