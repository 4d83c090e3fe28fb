"""Empty cells as counts of 0."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.engine.prepare.step import Learned, Step


class ZeroGaps(Step, frozen=True):
    name = "zero-gaps"
    formula = "{x}"
    title, use = mark("Take gaps as 0"), mark("For counts, where an empty cell means none")
    sentence = mark("Empty cells were taken as 0.")

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return np.where(np.isnan(values), 0.0, values)
