"""Multiplicative scatter correction."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Step


class ScatterCorrection(Step, frozen=True):
    name = "msc"
    title = mark("Scatter correction (MSC)")
    use = mark("Fits each spectrum to the mean one")
    sentence = mark(
        "Each row was fitted to the mean row, and its offset and slope removed (multiplicative scatter correction, "
        "MSC)."
    )
    row_wise = True
    reads = "levels"
    fewest_variables = 3

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        return {"reference": data.means(progress)}

    def compute(self, learned: Learned, values: Floats) -> Floats:
        level = learned["reference"].mean()
        centred, shape = values - values.mean(axis=1, keepdims=True), learned["reference"] - level
        return np.asarray(centred / (centred @ shape / (shape @ shape))[:, None] + level)
