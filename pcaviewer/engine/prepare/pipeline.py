"""From a table to the complete matrix that is decomposed: screening, then one step after another."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, takewhile

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Notice, Place, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments, Scale
from pcaviewer.engine.data.signal import signal_unit
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.methods.catalogue import method_suiting
from pcaviewer.engine.numerics.independent_rows import counted_rows
from pcaviewer.engine.numerics.real_count import real_count
from pcaviewer.engine.numerics.subsample import capped_shape
from pcaviewer.engine.ordination.count import RealCount
from pcaviewer.engine.ordination.request import Request
from pcaviewer.engine.prepare.gaps import FillGaps, by_means_alone
from pcaviewer.engine.prepare.late_screening import ScreenAgain
from pcaviewer.engine.prepare.order import fitted_together
from pcaviewer.engine.prepare.robust import KeepAgreeing
from pcaviewer.engine.prepare.screening import Constants, ScreeningRules
from pcaviewer.engine.prepare.step import FittedStep, Step
from pcaviewer.engine.prepare.steps.batch import RemoveBatch
from pcaviewer.engine.prepare.steps.top import MostVariable

# Above this, only the result of the last step is kept in memory.
_MOST_KEPT_CELLS = 10_000_000


class PreparationPlan(Struct, frozen=True):
    """All that the preparation depends on, beside the table."""

    screen: ScreeningRules
    steps: tuple[Step, ...]
    keeps_constants: bool = False
    """A constant variable adds nothing to a PCA, but it brings rows closer by some distances."""

    @staticmethod
    def of(
        screen: ScreeningRules, steps: Sequence[Step], filling: FillGaps, keeps_constants: bool = False
    ) -> "PreparationPlan":
        """Screening waits for the steps that could change its outcome."""
        constants = _constants_taken(steps) if keeps_constants or any(step.row_wise for step in steps) else "none"
        if screen.is_cross_table:
            # Equal counts are unequal shares of their rows.
            constants, keeps_constants = "positive", True
        ordered = list(with_filling(fitted_together(steps), filling))
        at = next((index for index, step in enumerate(steps) if step.reads != "cells"), len(steps))
        if any(step.lower_bound is None for step in steps[:at]):
            ordered.insert(at, ScreenAgain(screen.missing, constants))
            screen = replace(screen, missing="mean")
        ordered += [ScreenAgain()] * (constants != "none" and not keeps_constants)
        return PreparationPlan(replace(screen, constants=constants), tuple(ordered), keeps_constants)


def _constants_taken(steps: Sequence[Step]) -> Constants:
    shifts = accumulate(step.shift for step in steps)
    bounds = [
        step.lower_bound - shift for step, shift in zip(steps, shifts, strict=True) if step.lower_bound is not None
    ]
    return "all" if not bounds else "from zero" if bounds[0] < 0 else "positive" if bounds[0] == 0 else "none"


def with_filling(steps: Sequence[Step], filling: FillGaps) -> tuple[Step, ...]:
    """Gaps are settled just before the first step that needs whole rows."""
    at = next((index for index, step in enumerate(steps) if step.needs_whole_rows), len(steps))
    return (*steps[:at], replace(filling, next_reads=steps[at].reads) if at < len(steps) else filling, *steps[at:])


class Pipeline(Struct, frozen=True, eq=False):
    """The fitted steps, apart from their data."""

    inputs: tuple[str, ...]
    steps: tuple[FittedStep, ...]

    @property
    def invertible(self) -> bool:
        return not any(fitted.step.row_wise for fitted in self.steps)

    def apply(self, data: Dataset) -> Dataset:
        for fitted in self.steps:
            data = fitted.apply(data)
        return data

    def undo(self, values: Floats) -> Floats:
        """Back through the steps, as far as they have an inverse."""
        for fitted in reversed(self.steps):
            if fitted.step.row_wise:
                break
            values = fitted.step.undo(fitted.learned, values)
        return values


class PreparationStage(Struct, frozen=True, eq=False):
    before: Dataset
    fitted: FittedStep
    after: Dataset
    kept: bool
    """Whether its result was worked out and kept, or is worked out again whenever it is read."""


class Preparation(Struct, frozen=True, eq=False, dict=True):
    plan: PreparationPlan
    """What was asked for. The stages of a stored project may be those of an earlier release."""
    screened: Dataset
    screening_notices: tuple[Notice, ...]
    stages: tuple[PreparationStage, ...]

    @property
    def data(self) -> Dataset:
        return self.stages[-1].after

    @property
    def rows(self) -> Ints:
        return self.data.rows

    @property
    def variables(self) -> Ints:
        return self.data.variables

    @property
    def matrix(self) -> Matrix:
        return self.data.matrix

    @property
    def moments(self) -> Moments:
        return self.data.moments()

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(tuple(self.screened.names), tuple(stage.fitted for stage in self.stages))

    def stage_of(self, kind: type[Step]) -> PreparationStage | None:
        return next((stage for stage in self.stages if isinstance(stage.fitted.step, kind)), None)

    def unit_of(self, data: Dataset) -> str:
        """That of the values at some stage, for as long as the steps leave them one."""
        unit = signal_unit(self.screened)
        for stage in takewhile(lambda stage: stage.before is not data, self.stages):
            if not isinstance(stage.fitted.step, FillGaps | KeepAgreeing | ScreenAgain):
                unit = stage.fitted.step.unit_after(unit)
        return unit

    def as_measured(self, positions: Ints) -> Dataset:
        """Some of the fitted rows before any step, as rows that nothing is learned from."""
        return Dataset.of(self.data.table, self.rows[positions], self.screened.variables, is_fitted=False)

    def measured_shares(self) -> Floats | None:
        """For each fitted row, the share of its cells that were there. None if all were."""
        filling = self.stage_of(FillGaps)
        if filling is None or "outcome" not in filling.fitted.learned:
            return None
        before = filling.before
        return 1 - before.survey().row_gaps[np.searchsorted(before.rows, self.rows)] / len(before.variables)

    def is_counted(self, scale: Scale) -> bool:
        return self.data.knows((RealCount, scale))

    def _steps_before_choosing(self) -> tuple[FittedStep, ...]:
        """Up to a last `top`, whose choice of the widest variables would favour those that agree by chance."""
        steps = self.pipeline.steps
        for at in reversed(range(len(steps))):
            if isinstance(steps[at].step, MostVariable):
                return steps[:at]
            if not isinstance(steps[at].step, FillGaps | KeepAgreeing | ScreenAgain | RemoveBatch):
                break
        return steps

    def real_count(self, scale: Scale, progress: Progress = no_progress) -> RealCount:
        """Gaps take means here, since cells that PCA filled would vouch for the components that made them."""

        def count() -> RealCount:
            request = Request(self.data.table.square, self.data.holds_categories, self.plan.screen.is_cross_table)
            if (counted := method_suiting(request).count(self.data, scale, progress)) is not None:
                return counted
            steps = self._steps_before_choosing()
            width = len(self.stages[len(steps) - 1].after.variables if steps else self.screened.variables)
            positions = counted_rows(self.data.design, capped_shape(len(self.rows), width)[0])
            rows = Pipeline(self.pipeline.inputs, tuple(map(by_means_alone, steps))).apply(self.as_measured(positions))
            values = rows.matrix.take()
            if (gaps := np.isnan(values)).any():
                values = np.where(gaps, np.nansum(values, axis=0) / np.maximum((~gaps).sum(axis=0), 1), values)
            removed = (step.column for step in self.plan.steps if isinstance(step, RemoveBatch))
            batches = [rows.table.labels(rows.table.find(name)).codes[rows.rows] for name in removed]
            return real_count(values, self.data.design.take(positions), rows.names, scale, progress, batches)

        return self.data.once((RealCount, scale), count)

    @property
    def notices(self) -> list[Notice]:
        notices = [*self.screening_notices, *(notice for stage in self.stages for notice in stage.fitted.notices)]
        if not self.plan.keeps_constants and len(flat := self.variables[self.moments.constant]):
            names = listing(self.data.table.names(flat))
            text = say("Constant after the transforms, and so without weight: {names}.", names=names)
            notices.append(Notice("constant-after-transform", text, place=Place(columns=flat)))
        return notices


def prepare(
    table: Table, plan: PreparationPlan, progress: Progress, previous: Preparation | None = None
) -> Preparation:
    """`previous` is of the same table. Each stage is taken from it if its input and its step are the same."""
    if previous is not None and previous.plan == plan:
        return previous
    if previous is not None and previous.plan.screen == plan.screen:
        screened, notices = previous.screened, previous.screening_notices
    else:
        screened, notices = plan.screen.run(table, part_of(progress, 0, 0.2))
    known = {(stage.before, stage.fitted.step): stage for stage in previous.stages} if previous else {}
    return Preparation(plan, screened, notices, run_steps(screened, plan.steps, part_of(progress, 0.2, 1), known))


def run_steps(
    data: Dataset,
    steps: Sequence[Step | FittedStep],
    progress: Progress,
    known: dict[tuple[Dataset, Step], PreparationStage] | None = None,
) -> tuple[PreparationStage, ...]:
    """A step that is already fitted learns nothing anew."""
    plain = [step.step if isinstance(step, FittedStep) else step for step in steps]
    last = max(
        (index for index, step in enumerate(plain) if not isinstance(step, FillGaps | KeepAgreeing | ScreenAgain)),
        default=-1,
    )
    if last >= 0 and data.holds_categories.all():
        raise InputError(say("Steps work on numbers, and these variables are all categories. Remove the steps."))
    is_small = len(data.rows) * len(data.variables) <= _MOST_KEPT_CELLS and (last < 0 or data.has_room(len(steps)))
    stages, copies = [], 0
    for index, (step, given) in enumerate(zip(plain, steps, strict=True)):
        start, stop = index / (len(steps) + 1), (index + 1) / (len(steps) + 1)
        learning, applying = part_of(progress, start, (start + stop) / 2), part_of(progress, (start + stop) / 2, stop)
        stage = (known or {}).get((data, step))
        fitted = stage.fitted if stage else given if isinstance(given, FittedStep) else step.fit(data.numbers, learning)
        costly = step.is_costly(fitted.learned)
        keep = is_small or costly or (index == last and (data.matrix.on_disk or data.has_room(copies + 1)))
        if stage is None or stage.kept != keep:
            after = fitted.apply(data).computed(applying, costly, copies) if keep else fitted.apply(data)
            step.check_result(after.numbers, applying)
            stage = PreparationStage(data, fitted, after, keep)
        stages.append(stage)
        data, copies = stage.after, copies + keep
    if data.moments(part_of(progress, len(steps) / (len(steps) + 1), 1)).constant.all():
        raise InputError(say("After the transforms every variable is constant, so there is nothing to analyse."))
    return tuple(stages)
