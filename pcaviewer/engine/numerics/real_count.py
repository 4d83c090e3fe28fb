"""How many components are real: shared by several variables, beyond what independent noise gives.

For k = 0, 1, … it fits k common factors, and makes tables of that fit plus the residuals with random signs.
Component k + 1 is real if its share of what the first k leave beats 95 % of those tables'. See docs/verdicts.md.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress, no_progress, part_of
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments, Scale
from pcaviewer.engine.data.wavelengths import find_wavelengths
from pcaviewer.engine.numerics.common_factors import CommonFactors
from pcaviewer.engine.numerics.independent_rows import IndependentRows, independent_rows
from pcaviewer.engine.numerics.ratings import RatingTables, are_ratings, latent_correlations
from pcaviewer.engine.numerics.resampler import Resampler
from pcaviewer.engine.numerics.subsample import capped_shape, leading_axes, spectrum, widest
from pcaviewer.engine.ordination.count import RealCount

MOST_COMPONENTS = 10
SURROGATES, LEVEL = 200, 0.05
# Neighbouring wavelengths share their noise; distant ones do not.
SPECTRUM_POINTS = 20
# An outcome is plain after this many surrogates if it lies this many of their deviations above them.
_PLAIN_AFTER = ((8, 15.0), (20, 6.0))
_NEGLIGIBLE = 1e-10
_BATCH_CELLS = 100_000


def real_count(
    values: Floats,
    design: Design,
    names: Sequence[str],
    scale: Scale,
    progress: Progress = no_progress,
    batches: Sequence[Ints] = (),
) -> RealCount:
    """`values` are rows without gaps, of all the variables. `batches` are those that steps have removed.

    Where there are counts between and within subjects, they share the level, and the larger stands.
    """
    parts = independent_rows(values, design, batches)
    counts = [
        _count(rows, names, scale, LEVEL / len(parts), part_of(progress, at / len(parts), (at + 1) / len(parts)))
        for at, rows in enumerate(parts)
    ]
    return max(counts, key=lambda count: (count.real, count.reached_noise), default=RealCount(0, ()))


def _counted_variables(squares: Floats, names: Sequence[str], n: int) -> Ints:
    if len(names) > SPECTRUM_POINTS and find_wavelengths(names) is not None:
        chosen = np.linspace(0, len(names) - 1, SPECTRUM_POINTS).round().astype(np.intp)
    else:
        chosen = widest(squares, capped_shape(n, len(names))[1])
    return np.asarray(chosen[squares[chosen] > 0])


def _count(rows: IndependentRows, names: Sequence[str], scale: Scale, level: float, progress: Progress) -> RealCount:
    moments = Moments.of(Matrix(rows.values), with_cross=False)
    column_squares = moments.squares / moments.divisors(scale) ** 2
    if not len(chosen := _counted_variables(column_squares, names, moments.count)):
        return RealCount(0, ())
    lengths, original_lengths = np.sqrt(column_squares[chosen]), np.sqrt(moments.squares[chosen])
    unit = (rows.values.take(chosen, axis=1) - moments.mean[chosen]) / original_lengths
    lengths, original_lengths = lengths / lengths.max(), original_lengths / original_lengths.max()
    (n, p), levels, resampler = unit.shape, list[float](), Resampler(Design(len(unit)))
    squares, unit_squares = spectrum(unit * lengths), spectrum(unit)
    rank = int((unit_squares > _NEGLIGIBLE * unit_squares[0]).sum())
    # Rows that add up to a constant, as after a centred log-ratio, correlate for that reason alone.
    closed = original_lengths if np.linalg.norm(unit @ original_lengths) < 1e-6 else None
    # Removing batches, or repeating a row, takes away dimensions that noise would otherwise be spread over.
    free = n - (1 if rows.removed is None else rows.removed.shape[1])
    room = leading_axes(unit.T, rank)[0] if p >= n and free / 2 < rank < free else None
    is_rated = rows.basis == "rows" and closed is None and are_ratings(rows.values[:, chosen])
    latent = latent_correlations(unit) if is_rated else None
    factors = CommonFactors(unit)
    for k in range(min(MOST_COMPONENTS, rank)):
        # k factors must leave the correlations a degree of freedom, and cross-products enough digits.
        if (
            (p - k) ** 2 <= p + k
            or k >= (free if room is None else rank) - 2
            or (k < rank - 1 and squares[k] < 1e-13 * squares[0])
        ):
            break
        if k == rank - 1:
            # Nothing is left over, so there is no noise.
            return RealCount(rank, (*levels, 0.0), rows.basis)
        observed = float(squares[k] / squares[k:].sum())
        tables = (
            _SignedTables(*factors.split(k, rows.shrinkage), lengths, closed, rows.removed, room, resampler)
            if latent is None
            else RatingTables.like(unit * lengths, latent, k, resampler)
        )
        part = part_of(progress, 1 - 0.7**k, 1 - 0.7 ** (k + 1))
        levels.append(_share_to_beat(tables.draw, unit.size, observed, k, level, part) / observed)
        if levels[-1] >= 1:
            return RealCount(k, tuple(levels), rows.basis)
    return RealCount(len(levels), tuple(levels), rows.basis)


class _SignedTables(Struct, frozen=True, eq=False):
    common: Floats
    residual: Floats
    lengths: Floats
    closed: Floats | None
    removed: Floats | None
    room: Floats | None
    resampler: Resampler

    def draw(self, count: int) -> Floats:
        tables = self.residual * self.resampler.signs(count, self.residual.shape[1])
        tables += self.common
        if self.closed is not None:
            tables -= (tables @ self.closed)[..., None] / (len(self.closed) * self.closed)
        if self.removed is not None:
            tables -= self.removed @ (self.removed.T @ tables)
        if self.room is None:
            tables -= tables.mean(axis=1, keepdims=True)
        else:
            tables = self.room @ (self.room.T @ tables)
        tables *= (self.lengths / np.sqrt(np.maximum(np.einsum("bij,bij->bj", tables, tables), 1e-300)))[:, None]
        return np.asarray(tables)


def _share_to_beat(
    draw: Callable[[int], Floats], cells: int, observed: float, k: int, level: float, progress: Progress
) -> float:
    """The share of component k + 1 that only `level` of the random tables pass. It stops once the outcome is plain."""
    shares, batch = np.empty(0), min(max(_BATCH_CELLS // cells, 1), 20)
    while len(shares) < SURROGATES:
        progress(len(shares) / SURROGATES)
        left = spectrum(draw(min(batch, SURROGATES - len(shares))))[:, k:]
        shares = np.append(shares, left[:, 0] / np.maximum(left.sum(axis=1), 1e-300))
        beaten = int((shares >= observed).sum())
        clear = any(
            len(shares) >= count and observed > shares.mean() + far * shares.std() for count, far in _PLAIN_AFTER
        )
        if beaten >= level * SURROGATES or (clear and not beaten):
            break
    return float(np.sort(shares)[-math.ceil(level * len(shares))])
