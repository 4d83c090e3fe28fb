"""Some rows and columns of a large array, read block by block so that the whole is never copied."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice

import numpy as np
from msgspec import Struct

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats, Ints, Numbers
from pcaviewer.base.notices import Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.base.threads import Result, map_ahead

# A block fits the processor's cache, yet has enough rows to pay for merging its p × p cross-products.
BLOCK_CELLS = 200_000
FEWEST_BLOCK_ROWS = 4096
# A wide table has no such products.
_FEWEST_WIDE_ROWS = 16
# A thread takes this many at once, to pay for the handing over. The products of wider tables BLAS shares out itself.
_SHARED_BLOCKS = 4


class Matrix(Struct, frozen=True, eq=False):
    base: Numbers
    rows: Ints | None = None
    columns: Ints | None = None
    computations: tuple[tuple[Callable[..., Floats], tuple[Numbers, ...]], ...] = ()
    """Applied to each block as it is read, so that a step on a large table needs no copy of its own."""

    @property
    def shape(self) -> tuple[int, int]:
        return (
            len(self.base if self.rows is None else self.rows),
            self.take(slice(0)).shape[1]
            if self.computations
            else len(self.base.T if self.columns is None else self.columns),
        )

    @property
    def on_disk(self) -> bool:
        """If so, whatever is as long as it should be there too."""
        return storage.is_on_disk(self.base)

    def select_rows(self, positions: Ints) -> "Matrix":
        return replace(self, rows=positions if self.rows is None else self.rows[positions])

    def select_columns(self, positions: Ints) -> "Matrix":
        if self.computations:
            return self.mapped(partial(np.take, indices=positions, axis=1))
        chosen = positions if self.columns is None else self.columns[positions]
        if len(chosen) and (np.diff(chosen) == 1).all():
            return Matrix(self.base[:, chosen[0] : chosen[-1] + 1], self.rows)
        return Matrix(self.base, self.rows, chosen)

    def _stored(self, rows: Ints | slice) -> Numbers:
        columns = slice(None) if self.columns is None else self.columns
        if isinstance(rows, slice):
            return self.base[rows, columns]
        if len(rows) and self.base.strides[0] < self.base.strides[1] and np.ptp(rows) < 2 * len(rows):
            # Where few rows are left out, it is several times faster to go down each column.
            stretch = self.base[rows.min() : rows.max() + 1, columns]
            return np.asarray(stretch.T.take(rows - rows.min(), axis=1).T)
        return self.base[rows] if self.columns is None else self.base[np.ix_(rows, self.columns)]

    def take(self, positions: Ints | slice = slice(None)) -> Floats:
        """These rows as floats. The result may be a view of the base, so it must not be written to."""
        rows = positions if self.rows is None else self.rows[positions]
        part = self._stored(rows)
        values: Floats = part if part.dtype == np.float64 else part.astype(np.float64, storage.order_for(part.shape))
        for compute, beside in self.computations:
            with np.errstate(all="ignore"):
                values = compute(values, *(array[rows] for array in beside))
        return values

    def mapped(self, compute: Callable[..., Floats], *beside: Numbers) -> "Matrix":
        """`compute` gets a block, and its part of each array `beside`, which has one entry for each row."""
        return replace(self, computations=(*self.computations, (compute, tuple(map(self._along_base, beside)))))

    def _along_base(self, array: Numbers) -> Numbers:
        if self.rows is None:
            return array
        spread = np.zeros(len(self.base), dtype=array.dtype)
        spread[self.rows] = array
        return spread

    def copied(self, progress: Progress = no_progress, costly: bool = False, on_disk: bool = False) -> Floats:
        """All of it, in an array that may be written to. Costly rows come in small blocks, so a cancel is prompt."""
        values = storage.empty(self.shape, on_disk or self.on_disk)
        for span in self._spans(progress, 1 if costly else FEWEST_BLOCK_ROWS):
            values[span] = self.take(span)
        return values

    def whole(self) -> Floats:
        """Copied only if need be, so it must not be written to."""
        return self.take() if self.rows is self.columns is None and not self.computations else self.copied()

    def column(self, position: int) -> Floats:
        return self.select_columns(np.array([position])).take()[:, 0]

    def _spans(self, progress: Progress, fewest_rows: int = FEWEST_BLOCK_ROWS) -> Iterator[slice]:
        n, p = self.shape
        fewest_rows = fewest_rows if n > p else min(fewest_rows, _FEWEST_WIDE_ROWS)
        step = max(BLOCK_CELLS // max(p, 1), min(fewest_rows, 50 * BLOCK_CELLS // max(p, 1)), 1)
        for start in range(0, n, step):
            progress(start / n)
            yield slice(start, min(start + step, n))

    def blocks(self, progress: Progress = no_progress) -> Iterator[tuple[slice, Floats]]:
        return ((span, self.take(span)) for span in self._spans(progress))

    def strips(self, width: int) -> Iterator[tuple[slice, Numbers]]:
        """Some whole columns at a time, in the type of the base. Computations need whole rows, so there are none."""
        assert not self.computations
        positions = np.arange(self.shape[1])
        for start in range(0, len(positions), width):
            no_progress(0)
            strip = self.select_columns(positions[columns := slice(start, start + width)])
            yield columns, strip._stored(slice(None) if self.rows is None else self.rows)

    def summaries(
        self, summarise: Callable[..., Result], progress: Progress = no_progress, *beside: Numbers
    ) -> Iterator[tuple[slice, Result]]:
        """What a function makes of each block and its part of each array `beside`, in order.

        Two threads may call it at once.
        """

        def summary(span: slice) -> tuple[slice, Result]:
            return span, summarise(self.take(span), *(array[span] for array in beside))

        n, p = self.shape
        cells, spans = _SHARED_BLOCKS * BLOCK_CELLS, self._spans(progress)
        if n * p <= cells or p * FEWEST_BLOCK_ROWS > cells:
            return map(summary, spans)
        shares = iter(lambda: list(islice(spans, _SHARED_BLOCKS)), [])
        return chain.from_iterable(map_ahead(lambda share: list(map(summary, share)), shares))
