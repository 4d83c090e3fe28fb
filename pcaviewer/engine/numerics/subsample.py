"""The part of the data that the slow checks work on: all of it, unless that would take too long."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, largest, sample_positions
from pcaviewer.base.language import tr
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments, Scale

MOST_ROWS, MOST_VARIABLES = 5000, 2000
MOST_CELLS = 150_000
LONGEST_SHORT_SIDE = 150
_ALWAYS_WHOLE_CELLS = 45_000


def capped_shape(n: int, p: int) -> tuple[int, int]:
    if n * p <= _ALWAYS_WHOLE_CELLS and n <= MOST_ROWS and p <= MOST_VARIABLES:
        return n, p
    if n > p:
        columns = min(p, LONGEST_SHORT_SIDE)
        return min(n, MOST_ROWS, MOST_CELLS // columns), columns
    rows = min(n, LONGEST_SHORT_SIDE)
    return rows, min(p, MOST_VARIABLES, MOST_CELLS // rows)


def checked_rows(n: int, p: int) -> Ints:
    return sample_positions(n, capped_shape(n, p)[0])


def widest(squares: Floats, most: int) -> Ints:
    """The widest variables decide the axes. Standardised ones are equally wide, so chance picks among them."""
    return np.sort(largest(squares * (1 + 1e-6 * np.random.default_rng(0).random(len(squares))), most))


class Subsample(Struct, frozen=True, eq=False):
    values: Floats
    design: Design
    positions: Ints
    """Among the fitted rows."""
    variables: Ints
    """Among the analysed variables."""
    whole_shape: tuple[int, int]

    @staticmethod
    def of(matrix: Matrix, design: Design, squares: Floats) -> "Subsample":
        """`squares` are those of the scaled variables."""
        positions, variables = checked_rows(*matrix.shape), widest(squares, capped_shape(*matrix.shape)[1])
        values = np.ascontiguousarray(matrix.select_columns(variables).take(positions))
        return Subsample(values, design.take(positions), positions, variables, matrix.shape)

    def prepared(self, scale: Scale) -> Floats:
        return prepare(self.values, scale, self.design.weights)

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


def prepare(values: Floats, scale: Scale, weights: Floats | None = None) -> Floats:
    """Centred and scaled. Each row is multiplied by the root of its weight."""
    moments, centred = Moments.with_centred(values, weights)
    centred /= moments.divisors(scale)
    return centred


def _smaller_product(prepared: Floats) -> Floats:
    turned = prepared.swapaxes(-1, -2)
    return turned @ prepared if prepared.shape[-2] > prepared.shape[-1] else prepared @ turned


def spectrum(prepared: Floats) -> Floats:
    """The squared singular values, largest first, of a table or of each in a stack."""
    return np.asarray(np.maximum(np.linalg.eigvalsh(_smaller_product(prepared))[..., ::-1], 0))


def leading_scores(values: Floats, count: int) -> Floats:
    """Rows × count, up to their sizes, of a table or of each in a stack."""
    centred = values - values.mean(axis=-2, keepdims=True)
    vectors = np.linalg.eigh(_smaller_product(centred))[1][..., ::-1][..., :count]
    return np.asarray(centred @ vectors if centred.shape[-2] > centred.shape[-1] else vectors)


def leading_axes(prepared: Floats, count: int) -> tuple[Floats, Floats]:
    """p × count unit axes and their squared singular values.

    A check needs few digits, so cross-products always serve.
    """
    # Not scipy's LAPACK, whose threads and numpy's would fight for the cores at every call.
    squares, vectors = np.linalg.eigh(_smaller_product(prepared))
    squares, vectors = np.maximum(squares[::-1][:count], 0), vectors[:, ::-1][:, :count]
    axes = vectors if len(prepared) > prepared.shape[1] else prepared.T @ vectors
    return axes / np.maximum(np.linalg.norm(axes, axis=0), 1e-300), squares
