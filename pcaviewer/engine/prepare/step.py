"""What a step of the preparation is. It learns from the fitted rows alone, and then treats every row alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from pcaviewer.base.arrays import Floats, Numbers
from pcaviewer.base.language import Text, listing, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.base.options import options_of
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.screening import row_numbers

Learned = Mapping[str, Numbers]
"""Plain arrays, so that a project can store them."""
RowUse = Literal["cells", "levels", "ratios"]
"""What a step reads of a row: single cells, or the whole row, as differences or as ratios between its values."""


@dataclass(frozen=True)
class Step:
    """A subclass's fields are its options.

    Equal steps on the same data give the same result, so they are the cache's key.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    use: ClassVar[str]
    sentence: ClassVar[str]
    """For the receipt and a paper's methods. It may name the step's options in braces."""
    reads: ClassVar[RowUse] = "cells"
    lower_bound: ClassVar[float | None] = None
    """Values must lie above this."""
    fewest_variables: ClassVar[int] = 1

    enabled: bool = field(default=True, kw_only=True)

    @property
    def options(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in options_of(type(self))}

    @property
    def text(self) -> str:
        """As the command line writes it."""
        return ":".join([self.name, *map(str, self.options.values())])

    def check_options(self) -> None:
        """Refuse options that are each valid, but not together."""

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        return {}

    def compute(self, learned: Learned, values: Floats) -> Floats:
        """One block of rows. A row that the step cannot take comes out infinite, or as NaN where it had no gap."""
        raise NotImplementedError

    def undo(self, values: Floats) -> Floats:
        """Only for steps that read single cells: the others discard each row's level."""
        raise NotImplementedError

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        return data.mapped(partial(self.compute, learned))

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        return [Notice("transformed", self.methods(learned))]

    def methods(self, learned: Learned) -> Text:
        return say(self.sentence, **self.options)

    def fit(self, data: Dataset, progress: Progress) -> "FittedStep":
        self.check_options()
        self.require_variables(data, self.fewest_variables)
        if self.lower_bound is not None and (low := data.survey(progress).low <= self.lower_bound).any():
            raise InputError(self.refusal_of_low_values(listing(data.table.names(data.variables[low]))))
        learned = self.learn(data, progress)
        return FittedStep(self, learned, tuple(self.receipt(learned, data)))

    def require_variables(self, data: Dataset, fewest: int) -> None:
        if (count := len(data.variables)) < fewest:
            text = say(
                "{kind} needs at least {fewest} variables here, but there are {count}.",
                kind=self.name,
                fewest=fewest,
                count=count,
            )
            raise InputError(text)

    def refusal_of_low_values(self, columns: Text) -> Text:
        return say(
            "{kind} needs values above 0, but there are zeros or negative values in {columns}. "
            "Use log1p, which allows zeros, or leave those columns out.",
            kind=self.name,
            columns=columns,
        )

    def check_result(self, result: Dataset, progress: Progress) -> None:
        survey = result.survey(progress)
        if self.reads != "cells" and (survey.row_gaps.any() or not np.isfinite([survey.low, survey.high]).all()):
            failed = np.concatenate([~np.isfinite(block).all(axis=1) for _, block in result.matrix.blocks(progress)])
            text = say(
                "{kind} cannot correct a row whose values are all the same. Exclude these rows: {rows}.",
                kind=self.name,
                rows=row_numbers(result.rows[failed]),
            )
            raise InputError(text)


@dataclass(frozen=True, eq=False)
class FittedStep:
    step: Step
    learned: Learned
    notices: tuple[Notice, ...]

    def apply(self, data: Dataset) -> Dataset:
        """The same call for fitted, excluded and new rows."""
        return self.step.apply(self.learned, data)

    @property
    def methods(self) -> Text:
        return self.step.methods(self.learned)
