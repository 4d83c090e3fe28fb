"""Which scaling serves a later step better: the cross-validated accuracy of a nearest-neighbour classifier."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.resampler import Resampler
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.problem import Problem

NEIGHBOURS, FOLDS = 5, 5
MOST_ROWS = 1500


def neighbour_accuracy(
    values: Floats, classes: Ints, design: Design, method: Method, most: int, progress: Progress = no_progress
) -> Floats:
    """The accuracy on 1, 2, … `most` components. The method is fitted inside each fold."""
    repeats = 5 if len(values) <= 400 else 1
    right, votes_for = np.zeros(most), np.eye(int(classes.max()) + 1)[classes]
    for repeat in range(repeats):
        folds = Resampler(design, repeat).folds(FOLDS, classes)
        for fold in range(folds.max() + 1):
            progress((repeat * FOLDS + fold) / (repeats * FOLDS))
            held = folds == fold
            fit = method.refit(Problem.of_array(values[~held]), most)
            known, unknown = fit.project(values[~held]), fit.project(values[held])
            known_votes, truth = votes_for[~held], classes[held]
            distances = np.zeros((len(unknown), len(known)))
            for j in range(most):
                no_progress(0)
                if j < fit.n_axes:
                    distances += (unknown[:, j, None] - known[:, j]) ** 2
                nearest = np.argpartition(distances, NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
                right[j] += (known_votes[nearest].sum(axis=1).argmax(axis=1) == truth).sum()
    return right / (repeats * len(values))
