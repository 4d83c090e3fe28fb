"""Normalising by each row's sum."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Normalising


class Total(Normalising, frozen=True):
    name = "total"
    title = mark("Normalise by the total")
    use = mark("For samples of unequal amount")
    sentence = mark("Each row was divided by its sum, and multiplied by the mean of the sums.")
    failure = mark("{kind} cannot normalise a row whose sum is not above 0.")
    reads = "ratios"

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        return {"level": self.mean_size(data, {}, progress)}

    def sizes(self, learned: Learned, values: Floats) -> Floats:
        return np.asarray(values.sum(axis=1))
