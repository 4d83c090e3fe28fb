"""Rows of unit length."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.engine.prepare.step import Learned, Normalising


class UnitLength(Normalising, frozen=True):
    name = "unit"
    title = mark("Unit length")
    use = mark("Removes each spectrum’s gain (vector normalisation)")
    sentence = mark("Each row was divided by its Euclidean length.")
    failure = mark("A row that holds only zeros has no length to divide by.")
    reads = "levels"

    def sizes(self, learned: Learned, values: Floats) -> Floats:
        return np.asarray(np.linalg.norm(values, axis=1))
