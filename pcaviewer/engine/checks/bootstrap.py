"""How far the axes move when the rows are drawn again with replacement."""

import math

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.memory import memory, series_of
from pcaviewer.engine.numerics.resampler import Resampler
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.problem import Problem

RESAMPLES = 200
# The plain bootstrap covers the true axis too seldom; docs/verdicts.md has the rates with this factor.
WIDENING = 1.25


class Bootstrap(Struct, frozen=True, eq=False):
    weights: Floats
    """p × components, from all rows."""
    wobble: Floats
    """The 95th percentile of each axis's angle to its fitted one, in degrees."""
    score_wobble: Floats | None
    """The same for the scores, where there are more variables than rows."""
    turns: Floats
    """Resamples × components: the angles that are judged."""
    leanings: Floats
    """Resamples × components × components: how far each resampled axis (last) leans along each fitted one."""
    margins: dict[str, Floats]
    """Half the 95 % intervals of the weights, loadings and correlations, each p × components."""
    widening: float = WIDENING

    @property
    def n_axes(self) -> int:
        """How many of the leading components were resampled."""
        return len(self.wobble)

    @property
    def angles(self) -> Floats:
        """How far the true axis may lie from the fitted one."""
        return np.minimum(self.widening * (self.wobble if self.score_wobble is None else self.score_wobble), 90.0)


def draw_resamples(design: Design) -> Ints:
    """Resamples × rows: how often each row is drawn."""
    return np.array([Resampler(design, seed).bootstrap_weights() for seed in range(RESAMPLES)], dtype=np.int16)


def widening_for(values: Floats, design: Design) -> float:
    """Drawing stretches of time misses the memory that outlasts them, which is most of it in a series that wanders."""
    if design.time is None or design.subject is not None:
        return WIDENING
    kept = np.median(memory(values, series_of(design))) ** 2

    def variance(length: int) -> float:
        """Of a mean of products over this many rows, against independent rows."""
        lags = np.arange(1, length)
        return float(1 + 2 * ((1 - lags / length) * kept**lags).sum())

    return WIDENING * math.sqrt(variance(design.n_rows) / variance(design.n_rows // design.n_units))


def _degrees(cosines: Floats) -> Floats:
    return np.asarray(np.degrees(np.arccos(np.minimum(np.abs(cosines), 1))))


def _unit(columns: Floats) -> Floats:
    return np.asarray(columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300))


def _refit(values: Floats, counts: Floats, method: Method, count: int) -> tuple[Floats, Floats]:
    """Weights, loadings and correlations (3 × p × count), and the divisors. A row that is drawn twice weighs twice."""
    fit = method.refit(Problem.of_array(values, counts, weights_are_counts=True), count)
    kinds = np.zeros((3, values.shape[1], count))
    kinds[:, :, : fit.n_axes] = fit.weights, fit.loadings, fit.correlations
    return kinds, fit.scale


def bootstrap(
    values: Floats,
    resamples: Ints,
    method: Method,
    count: int,
    progress: Progress = no_progress,
    widening: float = WIDENING,
    row_weights: Floats | None = None,
) -> Bootstrap:
    """Components are never reordered: that would hide a swap."""
    n, p = values.shape
    count, centred = min(count, n - 1, p), values - np.average(values, axis=0, weights=row_weights)
    row_weights = np.ones(n) if row_weights is None else row_weights
    fitted, divisors = _refit(values, row_weights, method, count)
    weights = fitted[0]
    scores = _unit(centred @ (weights / divisors[:, None]))
    errors = np.empty((3, p, count, len(resamples)), dtype=np.float32)
    units = np.maximum(np.abs(fitted).max(axis=(1, 2), keepdims=True), 1e-300)
    cosines, leanings = np.empty((len(resamples), count)), np.empty((len(resamples), count, count))
    for index, counts in enumerate(resamples):
        progress(index / len(resamples))
        kinds, divisors = _refit(values, counts * row_weights, method, count)
        cosines[index] = np.einsum("ij,ij->j", kinds[0], weights)
        kinds *= np.where(cosines[index] < 0, -1.0, 1.0)
        errors[..., index] = np.abs(kinds - fitted) / units
        leanings[index] = scores.T @ _unit(centred @ (kinds[0] / divisors[:, None])) if p > n else weights.T @ kinds[0]
    turns = _degrees(leanings.diagonal(axis1=1, axis2=2))
    margins = widening * np.percentile(errors, 95, axis=-1, overwrite_input=True) * units
    return Bootstrap(
        weights,
        np.percentile(_degrees(cosines), 95, axis=0),
        np.percentile(turns, 95, axis=0) if p > n else None,
        turns,
        leanings,
        dict(zip(("weights", "loadings", "correlations"), margins, strict=True)),
        widening,
    )
