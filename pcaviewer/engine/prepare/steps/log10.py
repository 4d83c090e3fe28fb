"""The common logarithm."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.engine.prepare.step import Learned, Step


class Log10(Step, frozen=True):
    name = "log10"
    formula = "LOG10({x})"
    title = mark("Logarithm, base 10")
    use = mark("For skewed values above 0")
    sentence = mark("Values were log₁₀-transformed.")
    lower_bound = 0.0

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return np.log10(np.maximum(values, 0))

    def undo(self, learned: Learned, values: Floats) -> Floats:
        return 10.0**values
