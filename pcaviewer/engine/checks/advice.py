"""The slow checks, run together. All are seeded, so the same data always gets the same advice."""

from dataclasses import dataclass, replace

import numpy as np

from pcaviewer.base.arrays import Floats, sample_positions
from pcaviewer.base.notices import Progress, no_progress, part_of
from pcaviewer.engine.checks import downstream
from pcaviewer.engine.checks.bootstrap import Bootstrap, bootstrap
from pcaviewer.engine.checks.counting import parallel_analysis
from pcaviewer.engine.checks.subsample import Subsample
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.fitting import analyse

CHECKED_COMPONENTS = 10
MOST_CLASSES = 50


@dataclass(frozen=True, eq=False)
class Checks:
    """Of one scaling."""

    real_components: int
    shares: Floats
    noise_shares: Floats
    bootstrap: Bootstrap


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Entry j is for j + 1 components."""

    column: str
    centred: Floats
    standardised: Floats


@dataclass(frozen=True, eq=False)
class Advice:
    made_for: Analysis
    group: int | None
    sample: Subsample
    checks: dict[Scale, Checks]
    pair: tuple[Analysis, Analysis]
    """Centred, then standardised."""
    accuracy: Accuracy | None

    def holds_for(self, analysis: Analysis, group: int | None) -> bool:
        """Flips, a smaller k and the other scaling change nothing that was checked."""
        own, recipe = self.made_for, analysis.recipe
        whole = len(self.sample.variables) == self.sample.whole_shape[1]
        return (
            own.preparation.data is analysis.preparation.data
            and (own.roles, own.recipe.named_groups, self.group) == (analysis.roles, recipe.named_groups, group)
            and (recipe.scale == own.recipe.scale or (whole and recipe.scale in self.checks))
            and analysis.model.k <= max(CHECKED_COMPONENTS, own.model.k)
        )


def group_to_predict(analysis: Analysis, preferred: str | None = None) -> int | None:
    groups = analysis.roles.columns("group")
    return next((j for j in groups if analysis.table.columns[j].name == preferred), next(iter(groups), None))


def advise(analysis: Analysis, group: int | None, progress: Progress = no_progress) -> Advice:
    sample = Subsample.of(analysis)
    count = max(CHECKED_COMPONENTS, analysis.model.k)
    pair: list[Analysis] = []
    checks: dict[Scale, Checks] = {}
    scales: list[Scale] = ["none", "standard"]
    scales += [analysis.recipe.scale] if analysis.recipe.scale not in scales else []
    for index, scale in enumerate(scales):
        own = part_of(progress, 0.9 * index / len(scales), 0.9 * (index + 1) / len(scales))
        pair.append(analyse(analysis.source, replace(analysis.recipe, scale=scale), part_of(own, 0, 0.1), analysis))
        real, shares, noise = parallel_analysis(sample.prepared(scale), part_of(own, 0.1, 0.4))
        checks[scale] = Checks(
            real, shares, noise, bootstrap(sample.values, scale, min(count, pair[-1].model.rank), part_of(own, 0.4, 1))
        )
    accuracy = None if group is None else _accuracy(analysis, sample, group, count, part_of(progress, 0.9, 1))
    return Advice(analysis, group, sample, checks, (pair[0], pair[1]), accuracy)


def _accuracy(analysis: Analysis, sample: Subsample, group: int, count: int, progress: Progress) -> Accuracy | None:
    labels = analysis.table.labels(group).take(analysis.preparation.rows[sample.positions])
    named = np.flatnonzero(labels.strings() != "")
    named = named[sample_positions(len(named), downstream.MOST_ROWS)]
    kinds, classes = np.unique(labels.codes[named], return_inverse=True)
    if not 2 <= len(kinds) <= MOST_CLASSES or len(named) < 2 * downstream.NEIGHBOURS:
        return None
    values = sample.values[named]
    return Accuracy(
        analysis.table.columns[group].name,
        downstream.neighbour_accuracy(values, classes, "none", count, part_of(progress, 0, 0.5)),
        downstream.neighbour_accuracy(values, classes, "standard", count, part_of(progress, 0.5, 1)),
    )
