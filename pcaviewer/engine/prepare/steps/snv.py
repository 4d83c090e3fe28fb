"""The standard normal variate."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.engine.prepare.step import Learned, Step


class StandardNormalVariate(Step, frozen=True):
    name = "snv"
    title = mark("Standard normal variate (SNV)")
    use = mark("Removes each spectrum’s offset and gain")
    sentence = mark("Each row was centred and divided by its standard deviation (standard normal variate, SNV).")
    row_wise = True
    reads = "levels"
    fewest_variables = 3

    def compute(self, learned: Learned, values: Floats) -> Floats:
        centred = values - values.mean(axis=1, keepdims=True)
        flat = np.ptp(values, axis=1, keepdims=True) == 0
        return np.asarray(centred / np.where(flat, 0.0, centred.std(axis=1, ddof=1, keepdims=True)))
