"""What steps owe to their neighbours."""

from collections.abc import Sequence
from itertools import groupby

from pcaviewer.base.records import replace
from pcaviewer.engine.prepare.step import Step
from pcaviewer.engine.prepare.steps.batch import RemoveBatch
from pcaviewer.engine.prepare.steps.top import MostVariable


def batches_first(steps: Sequence[Step]) -> tuple[Step, ...]:
    """A batch step moves ahead of a `top` just before it, which would choose the variables that the batches move."""
    ordered: list[Step] = []
    for step in steps:
        at = len(ordered)
        if isinstance(step, RemoveBatch):
            for index, earlier in reversed(list(enumerate(ordered))):
                if isinstance(earlier, MostVariable):
                    at = index
                elif earlier.enabled and earlier.is_ready:
                    break
        ordered.insert(at, step)
    return tuple(ordered)


def fitted_together(steps: Sequence[Step]) -> list[Step]:
    """Batch steps that follow each other are one fit, of which each removes its own part."""
    joined: list[Step] = []
    for _, neighbours in groupby(steps, type):
        run = list(neighbours)
        batches = [step for step in run if isinstance(step, RemoveBatch)]
        columns = tuple(step.column for step in batches)
        protected = tuple(dict.fromkeys(step.keep for step in batches if step.keep))
        joined += [
            replace(step, later=columns[at + 1 :], also_kept=tuple(name for name in protected if name != step.keep))
            for at, step in enumerate(batches)
        ] or run
    return joined
