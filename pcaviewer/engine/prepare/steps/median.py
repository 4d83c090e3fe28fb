"""Normalising by each row's median."""

from pcaviewer.base.arrays import Floats, row_medians
from pcaviewer.base.language import mark
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Normalising


class Median(Normalising, frozen=True):
    name = "median"
    title = mark("Normalise by the median")
    use = mark("Like the total, but not steered by a few large variables")
    sentence = mark("Each row was divided by its median, and multiplied by the mean of the medians.")
    failure = mark("{kind} cannot normalise a row whose median is not above 0.")

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        return {"level": self.mean_size(data, {}, progress)}

    def sizes(self, learned: Learned, values: Floats) -> Floats:
        return row_medians(values)
