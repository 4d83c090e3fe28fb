"""Keeping the variables that were detected often enough."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from pcaviewer.base.arrays import Mask
from pcaviewer.base.language import Text, mark, say
from pcaviewer.base.notices import Progress
from pcaviewer.base.options import Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Selecting


class Present(Selecting, frozen=True):
    name = "present"
    title = mark("Drop rarely detected variables")
    use = mark("Leaves out variables that are mostly zero or blank")
    sentence = mark("Variables above zero in at least {share} % of the rows were kept.")

    share: Annotated[float, Meta(ge=0, le=1), Option(mark("Detected in at least"), unit="%")] = 0.5

    def keeps(self, data: Dataset, progress: Progress) -> Mask:
        return np.asarray(data.summed(lambda block: block > 0, progress) >= self.share * len(data.rows) - 1e-9)

    def methods(self, learned: Learned) -> Text:
        return say(self.sentence, share=f"{100 * self.share:g}")
