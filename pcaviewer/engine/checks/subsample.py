"""The part of the data that the slow checks work on: all of it, unless that would take too long."""

from dataclasses import dataclass

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, largest, sample_positions
from pcaviewer.base.language import tr
from pcaviewer.engine.data.moments import Moments, Scale
from pcaviewer.engine.fit.analysis import Analysis

MOST_ROWS, MOST_VARIABLES = 5000, 2000
MOST_CELLS = 250_000
LONGEST_SHORT_SIDE = 200


@dataclass(frozen=True, eq=False)
class Subsample:
    values: Floats
    positions: Ints
    """Among the fitted rows."""
    variables: Ints
    """Among the analysed variables."""
    whole_shape: tuple[int, int]

    @staticmethod
    def of(analysis: Analysis) -> "Subsample":
        n, p = analysis.preparation.matrix.shape
        if n > p:
            columns = min(p, max(LONGEST_SHORT_SIDE, min(MOST_CELLS // n, 500)))
            rows = min(n, MOST_ROWS, MOST_CELLS // columns)
        else:
            rows = min(n, max(LONGEST_SHORT_SIDE, min(MOST_CELLS // p, 500)))
            columns = min(p, MOST_VARIABLES, MOST_CELLS // rows)
        # The widest variables decide the axes. Standardised ones are equally wide, so chance picks among them.
        widths = analysis.model.squares * (1 + 1e-6 * np.random.default_rng(0).random(p))
        positions, variables = sample_positions(n, rows), np.sort(largest(widths, columns))
        values = analysis.preparation.matrix.select_columns(variables).take(positions)
        return Subsample(values, positions, variables, (n, p))

    def prepared(self, scale: Scale) -> Floats:
        return prepare(self.values, scale)[0]

    def notes(self) -> list[str]:
        if self.values.shape == self.whole_shape:
            return []
        (rows, columns), (n, p) = self.values.shape, self.whole_shape
        return [
            tr(
                "The checks used a subsample: {rows} of {n} rows and {columns} of {p} variables. "
                "The whole table has steadier axes, and may hold more real components.",
                rows=f"{rows:,}",
                n=f"{n:,}",
                columns=f"{columns:,}",
                p=f"{p:,}",
            )
        ]


def prepare(values: Floats, scale: Scale) -> tuple[Floats, Floats, Floats]:
    """The centred and scaled values, with the means and the divisors."""
    moments = Moments.of_block(values, with_cross=False)
    divisors = moments.divisors(scale)
    return (values - moments.mean) / divisors, moments.mean, divisors


def spectrum(prepared: Floats) -> Floats:
    """The squared singular values, largest first."""
    product = prepared.T @ prepared if len(prepared) > prepared.shape[1] else prepared @ prepared.T
    return np.asarray(np.maximum(np.linalg.eigvalsh(product)[::-1], 0))


def leading_axes(prepared: Floats, count: int) -> Floats:
    """p × count. Nine digits are more than a check needs, so cross-products always serve."""
    tall = len(prepared) > prepared.shape[1]
    vectors = np.linalg.eigh(prepared.T @ prepared if tall else prepared @ prepared.T)[1][:, ::-1][:, :count]
    axes = vectors if tall else prepared.T @ vectors
    return np.asarray(axes / np.maximum(np.linalg.norm(axes, axis=0), 1e-300))
