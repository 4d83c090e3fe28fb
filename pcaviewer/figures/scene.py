"""What figures are built from: an analysis, the display choices, and whatever else is known by now."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, Mask, sample_positions
from pcaviewer.base.document import Display
from pcaviewer.base.language import percent, tr
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.fit.projection import Projection

MOST_PIXELS_DRAWN = 100_000


@lru_cache(1)
def _shuffled_positions(n: int, most: int) -> Ints:
    return np.random.default_rng(0).permutation(sample_positions(n, most))


@dataclass(frozen=True, eq=False)
class Scene:
    analysis: Analysis
    display: Display = field(default_factory=Display)
    advice: Advice | None = None
    new_rows: Projection | None = None
    selection: Mask | None = None
    resample: int | None = None
    """The bootstrap resample that Play is showing."""
    new_row: int | None = None
    """The new row that was clicked, as a position in `new_rows`."""
    interactive: bool = False
    """Whether hints on what to click or drag make sense."""

    def components(self, count: int = 2, available: int | None = None) -> list[int]:
        """The components on show: distinct, and past the available ones only where there are too few."""
        available = available or self.analysis.model.n_axes
        wanted = [j for j in (self.display.x, self.display.y, self.display.z)[:count] if j < available]
        return list(dict.fromkeys([*wanted, *range(count)]))[:count]

    @cached_property
    def positions(self) -> Ints:
        """The fitted rows that are drawn, shuffled so that no group hides another by coming later in the file."""
        n = self.analysis.model.n_rows
        return _shuffled_positions(n, MOST_PIXELS_DRAWN if self.analysis.table.picture else n)

    @cached_property
    def rows(self) -> Ints:
        return self.analysis.cleaned.rows[self.positions]

    @property
    def sampling_notes(self) -> list[str]:
        n = self.analysis.model.n_rows
        if len(self.positions) == n:
            return []
        return [tr("A random {count} of the {n} pixels are drawn.", count=f"{len(self.positions):,}", n=f"{n:,}")]

    @cached_property
    def drawn(self) -> Projection:
        """The fitted rows, or for an image only those that are drawn."""
        fitted = self.analysis.fitted
        if len(self.positions) == len(fitted.rows):
            return fitted
        chosen = np.sort(self.positions)
        return Projection(fitted.model, fitted.table, fitted.rows[chosen], fitted.matrix.select_rows(chosen))

    def shuffled(self, values: Floats) -> Floats:
        """Values of `drawn`, in the order of `rows`."""
        whole = len(values) == self.analysis.model.n_rows
        return values[self.positions if whole else self.positions.argsort().argsort()]

    def scores(self, components: Sequence[int]) -> list[Floats]:
        return [self.shuffled(values) for values in padded_scores(self.drawn, components)]

    def axis_title(self, component: int) -> str:
        shares = self.analysis.model.shares
        return f"{component_name(component)} ({percent(shares[component] if component < len(shares) else 0)})"

    def variable_pair(self) -> tuple[int, int]:
        names = self.analysis.model.variables
        wanted = [
            names.index(name) for name in (self.display.first_variable, self.display.second_variable) if name in names
        ]
        if self.display.first_variable not in names and wanted:
            wanted.insert(0, 1 if wanted[0] == 0 else 0)
        first, second = list(dict.fromkeys([*wanted, 0, 1]))[:2]
        return min(first, len(names) - 1), min(second, len(names) - 1)


def padded_scores(projection: Projection, components: Sequence[int]) -> list[Floats]:
    """With zeros for a component past the rank, which has no variance."""
    real = [j for j in components if j < projection.model.rank]
    found = dict(zip(real, projection.scores(real), strict=True))
    return [found[j] if j in found else np.zeros(len(projection.rows)) for j in components]


def padded_columns(matrix: Floats, components: Sequence[int]) -> list[Floats]:
    return [matrix[:, j] if j < matrix.shape[1] else np.zeros(len(matrix)) for j in components]
