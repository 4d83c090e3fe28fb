"""Array types, and the small array helpers that several modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Strings = NDArray[np.object_]
Numbers = NDArray[Any]

EPSILON = float(np.finfo(np.float64).eps)


def sample_positions(count: int, most: int, seed: int = 0) -> Ints:
    """All positions below `count`, or a seeded random `most` of them, in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False))


def spread_positions(count: int, most: int) -> Ints:
    """One from each of `most` equal stretches, at a random place in it so that no rhythm can be struck."""
    bounds = np.unique(np.arange(most + 1) * count // most)
    return np.random.default_rng(0).integers(bounds[:-1], bounds[1:])


def mask_of(positions: Ints | slice, count: int) -> Mask:
    mask = np.zeros(count, dtype=bool)
    mask[positions] = True
    return mask


def grouped(values: Ints, by: Ints) -> dict[int, Ints]:
    order = np.argsort(by, kind="stable")
    groups, starts = np.unique(by[order], return_index=True)
    return dict(zip(groups.tolist(), np.split(values[order], starts[1:]), strict=False))


def largest(values: Floats, most: int) -> Ints:
    """Positions of the `most` largest values, the largest first."""
    top = np.argpartition(-values, most)[:most] if len(values) > most else np.arange(len(values))
    return top[np.lexsort((top, -values[top]))]


def correlation(one: Floats, other: Floats) -> float:
    """Pearson's r, or 0 where either side does not vary."""
    one, other = one - one.mean(), other - other.mean()
    length = float(np.linalg.norm(one) * np.linalg.norm(other))
    return float(one @ other) / length if length > 0 else 0.0


def row_medians(values: Floats) -> Floats:
    """Of the cells that are not NaN. numpy's own is slow on short rows, and warns of empty ones."""
    ordered, known = np.sort(values, axis=1), np.count_nonzero(~np.isnan(values), axis=1)
    middle = np.column_stack([np.maximum(known - 1, 0) // 2, known // 2])
    return np.asarray(np.take_along_axis(ordered, middle, axis=1).mean(axis=1))


def rank_correlation(one: Floats, other: Floats) -> float:
    def ranks(values: Floats) -> Floats:
        ordered = np.sort(values)
        return np.asarray(np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right"), dtype=float)

    return correlation(ranks(one), ranks(other))
