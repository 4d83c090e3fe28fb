"""The median of ratios, as in DESeq2 (Anders and Huber 2010)."""

import numpy as np

from pcaviewer.base.arrays import Floats, row_medians
from pcaviewer.base.language import mark, say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Normalising


class SizeFactors(Normalising, frozen=True):
    name = "size-factors"
    title = mark("Size factors (median of ratios)")
    use = mark("Removes sequencing depth from counts")
    sentence = mark("Rows were divided by size factors, by the median-of-ratios method (Anders and Huber 2010).")
    failure = mark("{kind} cannot normalise a row with no value above 0.")

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        if not (kept := data.survey(progress).low > 0).any():
            raise InputError(
                say("Every variable has a zero, so there are no size factors. Normalise by the total instead.")
            )
        return {"used": kept, "reference": data.with_variables(kept).mapped(np.log).means(progress)}

    def sizes(self, learned: Learned, values: Floats) -> Floats:
        used = values[:, learned["used"]]
        return np.exp(row_medians(np.log(np.where(used > 0, used, np.nan)) - learned["reference"]))
