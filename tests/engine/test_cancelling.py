"""Long loops that report no progress can still be cancelled part of the way through."""

from contextvars import copy_context
from itertools import count

import numpy as np
import pytest

from pcaviewer.base.notices import CHECKPOINT, Cancelled
from pcaviewer.engine.fit.rotation import promax, varimax
from pcaviewer.engine.numerics.clusters import Tree
from pcaviewer.engine.numerics.ward import ward_merges

POINTS = np.random.default_rng(0).normal(size=(1200, 100))


@pytest.mark.parametrize(
    "prepare",
    [
        lambda: (varimax, POINTS),
        lambda: (promax, POINTS),
        lambda: (ward_merges, POINTS),
        lambda: (Tree.of(list(POINTS.T[:2])).silhouettes, [2, 3]),
    ],
    ids=["varimax", "promax", "ward", "silhouettes"],
)
def test_it_stops_at_the_third_checkpoint(prepare):
    (work, argument), calls, context = prepare(), count(1), copy_context()

    def checkpoint():
        if next(calls) == 3:
            raise Cancelled

    context.run(CHECKPOINT.set, checkpoint)
    with pytest.raises(Cancelled):
        context.run(work, argument)
