"""The natural logarithm of one more than each value."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import Text, mark, say
from pcaviewer.engine.prepare.step import Learned, Step


class Log1p(Step, frozen=True):
    name = "log1p"
    formula = "LN(1+{x})"
    title = mark("Logarithm of 1 + x")
    use = mark("For counts with zeros")
    sentence = mark("Values were transformed to ln(1 + x).")
    lower_bound = -1.0

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return np.log1p(np.maximum(values, -1))

    def undo(self, learned: Learned, values: Floats) -> Floats:
        return np.expm1(values)

    def refusal_of_low_values(self, columns: Text) -> Text:
        return say("log1p needs values above −1, but {columns} has lower ones.", columns=columns)
