"""A table of repeated or timed rows, recast as tables whose rows are independent."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.memory import innovations, series_of
from pcaviewer.engine.ordination.count import Basis

# With less of the variance than this, what happens within subjects does not reach the leading axes.
_WITHIN_MATTERS = 0.2
_FEWEST_ROWS, _FEWEST_SAMPLED_SUBJECTS = 4, 30


class IndependentRows(NamedTuple):
    basis: Basis
    values: Floats
    removed: Floats | None = None
    """Orthonormal columns, for the mean and the batches, along which the values were made zero."""
    shrinkage: Floats | float = 1.0
    """A heavy row draws the mean towards itself, and so keeps only this part of its noise."""


def counted_rows(design: Design, most: int) -> Ints:
    """At most `most` rows. Subjects stay whole if they can, and series are thinned evenly.

    Uneven steps would make all the variables jump together, which looks like something shared.
    """
    if design.n_rows <= most:
        return np.arange(design.n_rows)
    if design.subject is not None:
        count = min(max(design.n_units * most // design.n_rows, _FEWEST_SAMPLED_SUBJECTS), design.n_units)
        rows = np.flatnonzero(np.isin(design.units, sample_positions(design.n_units, count)))
    else:
        rows = np.arange(design.n_rows)
    if design.time is None:
        return rows[sample_positions(len(rows), most)]
    in_order = rows[np.concatenate(series_of(design.take(rows)))]
    return np.sort(in_order[:: math.ceil(len(rows) / most)])


def independent_rows(values: Floats, design: Design, batches: Sequence[Ints] = ()) -> list[IndependentRows]:
    """`batches` are taken out with nothing protected, since protecting a group separates it by itself."""
    p = values.shape[1]
    members = [codes[:, None] == np.unique(codes) for codes in batches]
    both = np.hstack([values, *members]) if members else values
    if design.subject is None and design.time is None:
        return [_without_batches("rows", both, p, design.weights)]
    if design.weights is not None:
        return []
    found = []
    if design.subject is not None:
        means, contrasts = _between_and_within(both, design.units)
        found.append(_without_batches("subjects", means, p))
        total = np.maximum(values.var(axis=0) * len(values), 1e-300)
        if ((contrasts[:, :p] ** 2).sum(axis=0) / total).mean() < _WITHIN_MATTERS and len(means) > _FEWEST_ROWS:
            return found
        if design.time is None:
            found.append(_without_batches("within subjects", contrasts, p))
    if design.time is not None:
        found.append(IndependentRows("changes", _frequencies(_without_batches("rows", both, p).values, design)))
    return [rows for rows in found if len(rows.values) >= _FEWEST_ROWS]


def _without_batches(basis: Basis, both: Floats, p: int, weights: Floats | None = None) -> IndependentRows:
    """The columns past the first `p` say which batches a row is of. Rows are multiplied by their weights' roots."""
    if (both.shape[1] == p and weights is None) or not len(both):
        return IndependentRows(basis, both[:, :p])
    roots = np.ones(len(both)) if weights is None else np.sqrt(weights)
    both = both * roots[:, None]
    directions, sizes, _ = np.linalg.svd(np.column_stack([roots, both[:, p:]]), full_matrices=False)
    removed = directions[:, sizes > 1e-9 * sizes[0]]
    left = both[:, :p] - removed @ (removed.T @ both[:, :p])
    is_rounding = np.abs(left).max(axis=0) < 1e-12 * np.abs(both[:, :p]).max(axis=0)
    shrinkage = 1.0 if weights is None else np.sqrt(np.maximum(1 - weights / weights.sum(), 1e-6))[:, None]
    return IndependentRows(basis, np.where(is_rounding, 0.0, left), removed, shrinkage)


def _between_and_within(values: Floats, subjects: Ints) -> tuple[Floats, Floats]:
    """Each subject's mean, and Helmert's contrasts: each further row against the mean of the subject's earlier ones."""
    order, sizes = np.argsort(subjects, kind="stable"), np.bincount(subjects)
    starts, ordered = np.cumsum(sizes) - sizes, values[order]
    means = np.add.reduceat(ordered, starts) / sizes[:, None]
    centred = ordered - means[subjects[order]]
    earlier = (np.arange(len(order)) - starts[subjects[order]])[:, None]
    # Each subject's rows add up to zero, so the running sum starts afresh with the next.
    contrasts = ((earlier + 1) * centred - np.cumsum(centred, axis=0)) / np.sqrt(np.maximum(earlier * (earlier + 1), 1))
    # With every other subject's sign turned, centring cannot take away a change that all of them share.
    contrasts[subjects[order] % 2 == 1] *= -1
    return means, contrasts[earlier[:, 0] > 0]


def _frequencies(values: Floats, design: Design) -> Floats:
    """Random signs of cosine terms are random phases, which keep whatever memory the innovations still have."""
    from scipy.fft import dct

    changes = innovations(values, series_of(design))
    return np.vstack([values[:0], *(dct(part, axis=0, norm="ortho")[1:] for part in changes if len(part))])
