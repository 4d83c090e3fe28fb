"""Removing a smooth background from each spectrum."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import Text, mark, say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.base.options import Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.wavelengths import cuts_in
from pcaviewer.engine.numerics.arpls import above_baselines
from pcaviewer.engine.prepare.step import Learned, Step

_SMOOTHNESS = Option(mark("Smoothness"), mark("Raise it tenfold if the baseline cuts into broad bands."), decimals=0)


class Baseline(Step, frozen=True):
    name = "baseline"
    title = mark("Remove the baseline")
    use = mark("For fluorescence, or a drifting background")
    sentence = mark("A baseline was subtracted from each row (arPLS, smoothness {smoothness}).")
    reads = "levels"
    row_wise = keeps_unit = precedes_usual = True
    fewest_variables = 5
    optional = 1

    smoothness: Annotated[float, Meta(ge=1, le=1e10), _SMOOTHNESS] = 1e5

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        return {"starts": cuts_in(data.table, data.variables)}

    def compute(self, learned: Learned, values: Floats) -> Floats:
        whole, result = np.isfinite(values).all(axis=1), np.full(values.shape, np.nan)
        parts = np.split(values[whole], learned["starts"], axis=1)
        try:
            result[whole] = np.hstack([above_baselines(part, self.smoothness) for part in parts])
        except np.linalg.LinAlgError as error:
            raise InputError(say("No baseline could be fitted. Lower its smoothness.")) from error
        return result

    def is_costly(self, learned: Learned) -> bool:
        return True

    def methods(self, learned: Learned) -> Text:
        done, count = super().methods(learned), len(learned["starts"]) + 1
        return say("{done} Each of the {n} unbroken stretches has its own.", done=done, n=count) if count > 1 else done
