"""What a step of the preparation is. It learns from the fitted rows alone, and then treats every row alike."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar, Literal, Self

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Mask, Numbers
from pcaviewer.base.language import Text, listing, mark, say, say_n
from pcaviewer.base.notices import InputError, Notice, Place, Progress
from pcaviewer.base.options import options_of
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import row_numbers
from pcaviewer.engine.data.table import number_as_label

Learned = Mapping[str, Numbers]
"""Plain arrays, so that a project can store them."""
RowUse = Literal["cells", "columns", "levels", "ratios"]
"""What a step reads. Passing over gaps: single cells, or columns of just the rows that will be fitted. Or else whole
rows, as differences or as ratios."""


class Step(Struct, frozen=True, kw_only=True):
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
    row_wise: ClassVar[bool] = False
    """Whether a cell's result depends on more of its row. Such a step has no inverse."""
    failure: ClassVar[str] = mark("{kind} cannot correct a row whose values are all the same.")
    optional: ClassVar[int] = 0
    """How many of its last options a command may leave out."""
    formula: ClassVar[str | None] = None
    """If it works cell by cell: what it makes of a value {x} that is there, as a spreadsheet writes it."""
    keeps_unit: ClassVar[bool] = False
    precedes_usual: ClassVar[bool] = False
    """Whether it only readies the measurements, so that the usual steps for their kind may follow."""

    enabled: bool = True

    @property
    def options(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in options_of(type(self))}

    @property
    def text(self) -> str:
        """As the command line writes it."""
        values, usual = list(self.options.values()), list(type(self)().options.values())
        while len(values) > len(usual) - self.optional and values[-1] == usual[len(values) - 1]:
            values.pop()
        return ":".join([self.name, *map(spelled, values)])

    @classmethod
    def form(cls) -> str:
        parts = [f":{name.upper()}" for name in options_of(cls)]
        needed = len(parts) - cls.optional
        return "".join([cls.name, *parts[:needed], *(f"[{part}]" for part in parts[needed:])])

    @classmethod
    def parsed(cls, text: str) -> Self:
        """From what follows its name and a colon. Raises `ValueError`."""
        options = list(options_of(cls).values())
        parts = text.split(":", max(len(options) - 1, 0)) if text else []
        if not len(options) - cls.optional <= len(parts) <= len(options):
            raise ValueError(text)
        return cls(
            **{declared.name: declared.shape.parsed(part) for declared, part in zip(options, parts, strict=False)}
        )

    @classmethod
    def proposed(cls, data: Dataset) -> Self:
        """As the window adds it to this data."""
        return cls()

    @property
    def is_ready(self) -> bool:
        """Until an option that has no default is chosen, the step does nothing."""
        return True

    @property
    def shift(self) -> float:
        """What it adds to every value."""
        return 0.0

    @property
    def needs_whole_rows(self) -> bool:
        return self.reads in ("levels", "ratios")

    def check_options(self) -> None:
        """Refuse options that are each valid, but not together."""

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        return {}

    def compute(self, learned: Learned, values: Floats) -> Floats:
        """One block of rows. A row that the step cannot take comes out infinite, or as NaN where it had no gap."""
        raise NotImplementedError

    def undo(self, learned: Learned, values: Floats) -> Floats:
        """Not for a row-wise step."""
        return values

    def unit_after(self, unit: str) -> str:
        return unit if self.keeps_unit else ""

    def formula_numbers(self, learned: Learned, variable: int) -> Mapping[str, object]:
        """The other names in its formula."""
        return self.options

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        return data.mapped(partial(self.compute, learned))

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        return [Notice("transformed", self.methods(learned))]

    def is_costly(self, learned: Learned) -> bool:
        """Whether its result is worth keeping however large it is."""
        return False

    def receipt_for_others(self, learned: Learned, data: Dataset) -> list[Notice]:
        """What excluded or new rows should be told."""
        return []

    def methods(self, learned: Learned) -> Text:
        return say(self.sentence, **{name: spelled(value) for name, value in self.options.items()})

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
            "First replace the zeros (the step floor:0.5) or add a constant (add:1), or leave those columns out.",
            kind=self.name,
            columns=columns,
        )

    def check_result(self, result: Dataset, progress: Progress) -> None:
        survey, whole = result.survey(progress), self.needs_whole_rows
        if self.row_wise and (
            (whole and survey.row_gaps.any()) or survey.high.max() == np.inf or survey.low.min() == -np.inf
        ):
            blocks = (block for _, block in result.matrix.blocks(progress))
            failed = np.concatenate(
                [(~np.isfinite(block) if whole else np.isinf(block)).any(axis=1) for block in blocks]
            )
            if failed.any():
                reason = say(self.failure, kind=self.name, **self.options)
                raise InputError(
                    say("{reason} Exclude these rows: {rows}.", reason=reason, rows=row_numbers(result.rows[failed]))
                )


class Selecting(Step, frozen=True):
    """Keeps some of the variables, in their order."""

    formula = "{x}"
    keeps_unit = True

    def keeps(self, data: Dataset, progress: Progress) -> Mask:
        raise NotImplementedError

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        if not (kept := self.keeps(data, progress)).any():
            raise InputError(say("The step {step} leaves no variable to analyse.", step=self.text))
        return {"kept": kept}

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        return data.with_variables(learned["kept"])

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        return [Notice("transformed", self.methods(learned)), *left_out(data, learned["kept"])]


def sample_notices(data: Dataset, what: Text) -> list[Notice]:
    """For a step that learns from `data.sampled()`."""
    if data.sampled() is data:
        return []
    text = say(
        "Since the table is on disk, {what} was learned from a random {count} of the {n} rows.",
        what=what,
        count=f"{len(data.sampled().rows):,}",
        n=f"{len(data.rows):,}",
    )
    return [Notice("learned-from-sample", text)]


def left_out(data: Dataset, kept: Mask) -> list[Notice]:
    gone = data.variables[~kept]
    names = listing(data.table.names(gone[:8]), total=len(gone))
    text = say_n(
        "That left out {n} variable: {names}.", "That left out {n} variables: {names}.", len(gone), names=names
    )
    return [Notice("variables-left-out", text, place=Place(columns=gone))] if len(gone) else []


class Normalising(Step, frozen=True):
    """Divides each row by a size of its own."""

    row_wise = True
    fewest_variables = 2

    def sizes(self, learned: Learned, values: Floats) -> Floats:
        raise NotImplementedError

    def mean_size(self, data: Dataset, learned: Learned, progress: Progress) -> Floats:
        return np.array(
            [sum(np.nansum(self.sizes(learned, block)) for _, block in data.matrix.blocks(progress)) / len(data.rows)]
        )

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return divided(values * learned.get("level", 1.0), self.sizes(learned, values))


def divided(values: Floats, sizes: Floats) -> Floats:
    """A row whose size is not positive comes out infinite."""
    result = values / sizes[:, None]
    result[~(sizes > 0)] = np.inf
    return result


def spelled(value: object) -> str:
    return (
        number_as_label(value)
        if isinstance(value, float)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )


class FittedStep(Struct, frozen=True, eq=False):
    step: Step
    learned: Learned
    notices: tuple[Notice, ...]

    def apply(self, data: Dataset) -> Dataset:
        """The same call for fitted, excluded and new rows."""
        return data.with_numbers(self.step.apply(self.learned, data.numbers))

    @property
    def methods(self) -> Text:
        return self.step.methods(self.learned)
