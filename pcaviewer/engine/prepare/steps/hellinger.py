"""Hellinger's transformation (Legendre and Gallagher 2001)."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.engine.prepare.step import Learned, divided
from pcaviewer.engine.prepare.steps.sqrt import FromZero


class Hellinger(FromZero, frozen=True):
    name = "hellinger"
    title = mark("Hellinger (root of the share)")
    use = mark("For abundances of species")
    sentence = mark("Each value became the square root of its share of its row (Hellinger transformation).")
    failure = mark("{kind} cannot normalise a row whose sum is not above 0.")
    row_wise = True
    reads = "ratios"
    fewest_variables = 2

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return np.sqrt(divided(values, values.sum(axis=1)))
