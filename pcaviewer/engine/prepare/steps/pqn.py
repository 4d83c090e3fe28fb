"""Probabilistic quotient normalisation (Dieterle et al. 2006)."""

import numpy as np

from pcaviewer.base.arrays import Floats, row_medians
from pcaviewer.base.language import mark, say
from pcaviewer.base.notices import InputError, Notice, Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Normalising, sample_notices


class ProbabilisticQuotients(Normalising, frozen=True):
    name = "pqn"
    title = mark("Probabilistic quotients (PQN)")
    use = mark("Removes dilution, as of urine")
    sentence = mark("Rows were normalised by probabilistic quotients (PQN; Dieterle et al. 2006).")
    failure = mark("{kind} cannot normalise a row with no value above 0.")

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        values = data.sampled().matrix.take()
        totals = np.nansum(values, axis=1)
        usable = totals > 0
        reference = (
            row_medians((values[usable] * (totals.mean() / totals[usable, None])).T) if usable.any() else totals[:0]
        )
        if not (reference > 0).any():
            raise InputError(say("pqn needs variables whose median is above 0, and there are none."))
        return {"reference": np.where(reference > 0, reference, np.nan)}

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        return [*super().receipt(learned, data), *sample_notices(data, say("the reference of PQN"))]

    def sizes(self, learned: Learned, values: Floats) -> Floats:
        # A row's total cancels: scaling the row scales its median quotient as much.
        return row_medians(np.where(values > 0, values, np.nan) / learned["reference"])
