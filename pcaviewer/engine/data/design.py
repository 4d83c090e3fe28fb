"""What the rows of a table are, and so which of them are independent of one another."""

import math
from functools import cached_property

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask


class Design(Struct, frozen=True, eq=False, dict=True):
    """Each part is a column with a value for every row, or absent. With none, the rows are independent."""

    n_rows: int
    subject: Ints | None = None
    batch: Ints | None = None
    time: Floats | None = None
    weights: Floats | None = None
    position: Floats | None = None
    """Rows × 2, where the rows are the pixels of a map, and so resemble their neighbours."""

    def take(self, rows: Ints | Mask) -> "Design":
        subject, batch = (None if column is None else column[rows] for column in (self.subject, self.batch))
        time, weights, position = (
            None if column is None else column[rows] for column in (self.time, self.weights, self.position)
        )
        return Design(int(rows.sum()) if rows.dtype == bool else len(rows), subject, batch, time, weights, position)

    @property
    def is_independent(self) -> bool:
        return self.subject is None and self.batch is None and self.time is None and self.position is None

    @cached_property
    def blocks(self) -> Ints:
        """For each row, a code that it shares with the rows of the same subject and batch."""
        return self._crossed(self.subject, self.batch)

    @cached_property
    def units(self) -> Ints:
        """For each row, a code for what is independent: its subject, else its stretch of time or patch, else itself."""
        if self.subject is not None:
            return self._crossed(self.subject)
        if self.time is None and self.position is not None:
            # About √n patches of √n pixels.
            lines = [np.unique(along, return_inverse=True)[1] for along in self.position.T]
            return self._crossed(*(each * math.ceil(self.n_rows**0.25) // (each.max() + 1) for each in lines))
        if self.time is None:
            return np.arange(self.n_rows)
        times, ranks = np.unique(self.time, return_inverse=True)
        # Stretches of √n times grow in both length and number.
        return self._crossed(self.batch, ranks // math.isqrt(len(times)))

    @cached_property
    def n_units(self) -> int:
        return int(self.units.max()) + 1

    @cached_property
    def between_units(self) -> "Design":
        """A row for each unit, as for tests of the subjects' means. Units that meet the same batches share a batch."""
        if self.batch is None:
            return Design(self.n_units)
        batches = self._crossed(self.batch)
        meets = np.zeros((self.n_units, batches.max() + 1), dtype=bool)
        meets[self.units, batches] = True
        return Design(self.n_units, batch=np.unique(meets, axis=0, return_inverse=True)[1].ravel())

    def _crossed(self, *columns: Ints | None) -> Ints:
        """Codes from 0 for the combinations that occur."""
        codes: Ints = np.zeros(self.n_rows, dtype=np.intp)
        for column in columns:
            if column is not None:
                levels, inverse = np.unique(column, return_inverse=True)
                codes = np.unique(codes * len(levels) + inverse, return_inverse=True)[1]
        return codes
