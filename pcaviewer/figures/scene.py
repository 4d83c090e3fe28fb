"""What figures are built from: an analysis, the display choices, and whatever else is known by now."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Annotated

import numpy as np
from msgspec import Struct, field

from pcaviewer.base.abridge import abridged
from pcaviewer.base.arrays import Floats, Ints, Mask, largest, sample_positions
from pcaviewer.base.language import mark, percent, shared_start, tr
from pcaviewer.base.options import Count, Option, Settings, SomeGroup
from pcaviewer.base.records import replace
from pcaviewer.engine.checks.advice import Advice
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.engine.ordination.ordination import Ordination

MOST_PIXELS_DRAWN = 100_000
_MOST_ABRIDGED = 2000


@lru_cache(1)
def _shuffled_positions(n: int, most: int) -> Ints:
    return np.random.default_rng(0).permutation(sample_positions(n, most))


def component_choices(scene: "Scene") -> dict[int, str]:
    """Options count components from 1, as users do."""
    return {j + 1: scene.ordination.name(j) for j in range(scene.ordination.n_axes)}


def variable_choices(scene: "Scene") -> dict[str, str]:
    return dict(zip(scene.analysis.model.variables, scene.analysis.variable_titles, strict=True))


_AXES = Option(
    mark("Axes shown"),
    mark("The components on the horizontal and the vertical axis."),
    component_choices,
    in_effect=lambda scene: tuple(j + 1 for j in scene.components()),
    labelled=False,
)


class Plane(Struct, frozen=True):
    axes: Annotated[tuple[Count, Count], _AXES] = (1, 2)


class Rotated(Struct, frozen=True):
    unrotated: Annotated[
        bool,
        Option(mark("Show the axes before rotation"), applies=lambda scene: scene.analysis.ordination.n_rotated > 0),
    ] = False


def _shown_axis(scene: "Scene") -> int | None:
    return (axis := scene[OneAxis].shown_axis) and min(axis, scene.ordination.n_axes)


def _axis_choices(scene: "Scene") -> dict[int | None, str]:
    return {None: tr("Automatic axis"), **dict(component_choices(scene).items())}


class OneAxis(Struct, frozen=True):
    shown_axis: Annotated[
        Count | None, Option(mark("Axis"), choices=_axis_choices, in_effect=_shown_axis, labelled=False)
    ] = None
    """`None` takes the axis that separates groups most, or else the first."""


class Scene(Struct, frozen=True, eq=False, dict=True):
    analysis: Analysis
    settings: Settings = field(default_factory=Settings)
    advice: Advice | None = None
    new_rows: Projection | None = None
    selection: Mask | None = None
    resample: int | None = None
    """The bootstrap resample that Play is showing."""
    new_row: int | None = None
    """The new row that was clicked, as a position in `new_rows`."""
    checking: bool = False
    """Whether advice is on its way."""
    interactive: bool = False
    """Whether hints on what to click or drag make sense."""

    def __getitem__(self, group: type[SomeGroup]) -> SomeGroup:
        return self.settings[group]

    @property
    def shown(self) -> Analysis:
        """The analysis whose axes are on show."""
        return self.analysis.unrotated if self[Rotated].unrotated else self.analysis

    @property
    def ordination(self) -> Ordination:
        return self.shown.ordination

    @property
    def one_axis(self) -> int:
        return (_shown_axis(self) or 1) - 1

    @cached_property
    def abridged(self) -> tuple[Sequence[str], list[str]]:
        titles = self.analysis.variable_titles
        return abridged(titles) if len(titles) <= _MOST_ABRIDGED else (titles, [])

    @property
    def variable_labels(self) -> Sequence[str]:
        return self.abridged[0]

    @cached_property
    def _shared_in_labels(self) -> tuple[int, int]:
        """The lengths of the folder and the suffix that all the rows' labels have."""
        label, table = self.analysis.roles.label, self.analysis.table
        names = [] if label is None or table.n_rows > _MOST_ABRIDGED else table.labels(label).levels.tolist()
        if len(names) < 2 or label in self.analysis.date_columns:
            return 0, 0
        folder = re.sub(r"[^/\\]*$", "", shared_start(names))
        suffix = re.search(r"(\.[A-Za-z]\w*)*$", shared_start([name[::-1] for name in names])[::-1])
        return (
            (len(folder), len(suffix[0])) if suffix and min(map(len, names)) > len(folder) + len(suffix[0]) else (0, 0)
        )

    def strongest(self, sizes: Floats, most: int) -> Ints:
        """The variables of the largest sizes.

        Neighbours in a spectrum would all say the same, so they are passed over.
        """
        if self.analysis.wavelengths is None or len(sizes) <= 2 * most:
            return largest(sizes, most)
        left, reach, chosen = sizes.astype(np.float64), len(sizes) // (2 * most), list[int]()
        while len(chosen) < most and left.max() >= 0:
            chosen.append(at := int(left.argmax()))
            left[max(at - reach, 0) : at + reach + 1] = -1
        return np.array(chosen, dtype=np.intp)

    def strongest_note(self, most: int) -> list[str]:
        total = len(self.analysis.model.variables)
        if self.analysis.wavelengths is not None and total > 2 * most:
            return [tr("The strongest point of each stretch of the spectrum is shown.")]
        return [tr("The {shown} strongest of {total} variables are shown.", shown=most, total=f"{total:,}")] * (
            most < total
        )

    def row_label(self, row: int) -> str:
        name, (start, end) = self.analysis.row_name(row), self._shared_in_labels
        return name[start : len(name) - end]

    def before_rotation(self) -> "Scene":
        return replace(self, settings=self.settings.put(Rotated(True)))

    def components(self, *further: int, available: int | None = None) -> list[int]:
        """The plane on show, then `further` ones: distinct, and past those available only where there are too few."""
        asked = [*(number - 1 for number in self[Plane].axes), *further]
        wanted = [j for j in asked if j < (available or self.ordination.n_axes)]
        return list(dict.fromkeys([*wanted, *range(len(asked))]))[: len(asked)]

    @cached_property
    def positions(self) -> Ints:
        """The fitted rows that are drawn, shuffled so that no group hides another by coming later in the file."""
        n = self.analysis.model.n_rows
        return _shuffled_positions(n, n if self.analysis.table.rows_are_samples else MOST_PIXELS_DRAWN)

    @cached_property
    def rows(self) -> Ints:
        return self.analysis.preparation.rows[self.positions]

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
        return fitted.of_positions(np.sort(self.positions))

    def shuffled(self, values: Floats) -> Floats:
        """Values of `drawn`, in the order of `rows`."""
        whole = len(values) == self.analysis.model.n_rows
        return values[self.positions if whole else self.positions.argsort().argsort()]

    def scores(self, rows: Projection, components: Sequence[int]) -> list[Floats]:
        """With zeros for a component past the rank, which has no variance."""
        real = [j for j in components if j < self.ordination.n_axes]
        known = dict(zip(real, rows.scores(real, self.ordination), strict=True))
        return [known[j] if j in known else np.zeros(len(rows.rows)) for j in components]

    def axis_title(self, component: int) -> str:
        share = self.ordination.shares[component] if component < self.ordination.n_axes else 0
        return f"{self.ordination.title(component)} ({percent(share)})"


def padded_columns(matrix: Floats, components: Sequence[int]) -> list[Floats]:
    return [matrix[:, j] if j < matrix.shape[1] else np.zeros(len(matrix)) for j in components]
