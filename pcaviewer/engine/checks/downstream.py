"""Which scaling serves a later step better: the cross-validated accuracy of a nearest-neighbour classifier."""

import math

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.numerics.resampler import Resampler
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.problem import Problem

NEIGHBOURS, FOLDS = 5, 5
MOST_ROWS = 1500


def has_folds(design: Design) -> bool:
    """Whether enough neighbours remain when whole units are held out."""
    largest = np.sort(np.bincount(design.units))[-math.ceil(design.n_units / FOLDS) :]
    return design.n_rows - int(largest.sum()) >= NEIGHBOURS


def neighbour_accuracy(
    values: Floats, classes: Ints, design: Design, method: Method, most: int, progress: Progress = no_progress
) -> Floats:
    """The accuracy on 1, 2, … `most` components. The method is fitted inside each fold."""
    repeats = 5 if len(values) <= 400 else 1
    right, votes_for = np.zeros(most), np.eye(int(classes.max()) + 1, dtype=np.int8)[classes]
    for repeat in range(repeats):
        folds = Resampler(design, repeat).folds(FOLDS, classes)
        for fold in range(folds.max() + 1):
            progress((repeat * FOLDS + fold) / (repeats * FOLDS))
            held = folds == fold
            fit = method.refit(Problem.of_array(values[~held]), most)
            scores = fit.project(values)
            known, unknown = scores[~held], scores[held]
            distances, nearest = np.zeros((len(unknown), len(known))), np.empty((most, len(unknown), NEIGHBOURS), int)
            for j in range(most):
                no_progress(0)
                if j < fit.n_axes:
                    distances += np.subtract.outer(unknown[:, j], known[:, j]) ** 2
                nearest[j] = distances.argpartition(NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
            votes = votes_for[~held].take(nearest.T, axis=0).sum(axis=0, dtype=np.int8)
            right += (votes.argmax(axis=-1) == classes[held, None]).sum(axis=0)
    return right / (repeats * len(values))
