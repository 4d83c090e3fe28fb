"""The binary logarithm."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.engine.prepare.step import Learned, Step


class Log2(Step, frozen=True):
    name = "log2"
    formula = "LOG({x},2)"
    title = mark("Logarithm, base 2")
    use = mark("For fold changes")
    sentence = mark("Values were log₂-transformed.")
    lower_bound = 0.0

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return np.log2(np.maximum(values, 0))

    def undo(self, learned: Learned, values: Floats) -> Floats:
        return 2.0**values
