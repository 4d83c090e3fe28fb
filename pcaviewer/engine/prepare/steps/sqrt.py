"""The square root."""

import math

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import Text, mark, say
from pcaviewer.engine.prepare.step import Learned, Step


class FromZero(Step, frozen=True):
    """Takes zeros, but nothing below them."""

    lower_bound = math.nextafter(0.0, -1.0)

    def refusal_of_low_values(self, columns: Text) -> Text:
        return say(
            "{kind} cannot take the negative values in {columns}. Leave those columns out, or put this step earlier.",
            kind=self.name,
            columns=columns,
        )


class SquareRoot(FromZero, frozen=True):
    name = "sqrt"
    formula = "SQRT({x})"
    title = mark("Square root")
    use = mark("Milder than a logarithm, and takes zeros")
    sentence = mark("Values were square-root-transformed.")

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return np.sqrt(values)

    def undo(self, learned: Learned, values: Floats) -> Floats:
        return np.maximum(values, 0) ** 2
