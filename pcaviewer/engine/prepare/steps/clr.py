"""The centred log-ratio."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.engine.prepare.step import Learned, Step


class CentredLogRatio(Step, frozen=True):
    name = "clr"
    title = mark("Centred log-ratio (CLR)")
    use = mark("For parts of a whole")
    sentence = mark("Each row was transformed to centred log-ratios (CLR).")
    row_wise = True
    reads = "ratios"
    lower_bound = 0.0
    fewest_variables = 2

    def compute(self, learned: Learned, values: Floats) -> Floats:
        logarithms = np.log(values)
        return np.asarray(logarithms - logarithms.mean(axis=1, keepdims=True))
