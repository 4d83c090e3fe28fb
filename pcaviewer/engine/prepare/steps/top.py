"""Keeping the most variable variables."""

from typing import Annotated

import numpy as np

from pcaviewer.base.arrays import Mask
from pcaviewer.base.language import Text, mark, say
from pcaviewer.base.notices import Progress
from pcaviewer.base.options import Count, Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Selecting


class MostVariable(Selecting, frozen=True):
    name = "top"
    title = mark("Keep the variables that vary most")
    use = mark("For thousands of genes or features")
    sentence = mark("The {count} variables of highest variance were kept.")

    count: Annotated[Count, Option(mark("Variables"))] = 500

    def keeps(self, data: Dataset, progress: Progress) -> Mask:
        means, known = data.means(progress), len(data.rows) - data.survey().column_gaps
        variances = data.summed(lambda block: (block - means) ** 2, progress) / np.maximum(known - 1, 1)
        return np.isin(np.arange(len(means)), np.argsort(-variances, kind="stable")[: self.count])

    def methods(self, learned: Learned) -> Text:
        if learned["kept"].all():
            return say("All variables were kept, since there are no more than {count}.", count=self.count)
        return super().methods(learned)
