"""The slow checks, run together. All are seeded, so the same data always gets the same advice."""

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, sample_positions
from pcaviewer.base.notices import Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.checks import downstream
from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.checks.bootstrap import Bootstrap, bootstrap, draw_resamples, widening_for
from pcaviewer.engine.checks.outliers import outliers
from pcaviewer.engine.checks.whole_table import group_tests
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.arch import has_arch
from pcaviewer.engine.fit.fitting import rescaled
from pcaviewer.engine.fit.needs import REFITTING, meets
from pcaviewer.engine.numerics.parallel import parallel_analysis
from pcaviewer.engine.numerics.subsample import Subsample, spectrum
from pcaviewer.engine.ordination.method import Method

CHECKED_COMPONENTS = 10
MOST_CLASSES = 50


class Checks(Struct, frozen=True, eq=False):
    """What was checked for one scaling."""

    parallel: int
    """The components that classical parallel analysis keeps."""
    shares: Floats
    bootstrap: Bootstrap


class Accuracy(Struct, frozen=True, eq=False):
    """Entry j is for j + 1 components."""

    column: str
    centred: Floats
    standardised: Floats
    n_rows: int
    largest_group: float
    """The accuracy of always guessing the largest group."""


class Advice(Struct, frozen=True, eq=False):
    made_for: Analysis
    group: int | None
    sample: Subsample
    resamples: Ints
    """Resamples × the sample's rows: how often the bootstrap drew each, for every scaling."""
    checks: dict[Scale, Checks]
    """Empty for an analysis that cannot be refitted. Only its other columns are tested then."""
    pair: tuple[Analysis, Analysis]
    """Centred, then standardised."""
    accuracy: Accuracy | None

    def holds_for(self, analysis: Analysis, group: int | None) -> bool:
        """Flips, a smaller k and the other scaling change nothing that was checked."""
        checked, recipe = self.made_for, analysis.recipe
        whole = len(self.sample.variables) == self.sample.whole_shape[1]
        return (
            checked.preparation.data is analysis.preparation.data
            and (_columns(checked), self.group) == (_columns(analysis), group)
            and (checked.recipe.rotate, checked.model.k * (recipe.rotate != "none"))
            == (recipe.rotate, analysis.ordination.n_rotated)
            and (recipe.scale == checked.recipe.scale or (whole and recipe.scale in self.checks))
            and (checked.recipe.distance, checked.recipe.correlation) == (recipe.distance, recipe.correlation)
            and (not self.checks or analysis.preparation.is_counted(recipe.scale))
            and not analysis.awaits_count
            and analysis.model.k <= max(CHECKED_COMPONENTS, checked.model.k)
        )


def _columns(analysis: Analysis) -> tuple[object, ...]:
    recipe = analysis.recipe
    return analysis.roles, recipe.named_groups, recipe.column_names, recipe.group_names


def group_to_predict(analysis: Analysis, preferred: str | None = None) -> int | None:
    groups = [
        j
        for j in analysis.roles.columns("group")
        if j not in (analysis.cluster_column, analysis.design_columns.subject)
    ]
    return next((j for j in groups if analysis.table.columns[j].name == preferred), next(iter(groups), None))


def advise(analysis: Analysis, group: int | None, progress: Progress = no_progress) -> Advice:
    if not meets(analysis, REFITTING):
        _test_columns(analysis, progress)
        sample = Subsample.of(analysis.problem.matrix, analysis.design, analysis.problem.moments.squares)
        return Advice(analysis, group, sample, np.empty((0, 0), np.intp), {}, (analysis, analysis), None)
    sample = Subsample.of(analysis.problem.matrix, analysis.design, analysis.model.principal.squares)
    count = max(CHECKED_COMPONENTS, analysis.model.k)
    resamples, widening = draw_resamples(sample.design), widening_for(sample.values, sample.design)
    pair: list[Analysis] = []
    checks: dict[Scale, Checks] = {}
    scales: list[Scale] = ["none", "standard"]
    scales += [analysis.recipe.scale] if analysis.recipe.scale not in scales else []
    for index, scale in enumerate(scales):
        part = part_of(progress, 0.7 * index / len(scales), 0.7 * (index + 1) / len(scales))
        pair.append(rescaled(analysis, scale, part_of(part, 0, 0.1)))
        if scale in (analysis.recipe.scale, "standard"):
            analysis.preparation.real_count(scale, part_of(part, 0.1, 0.3))
        method, prepared = _method(analysis, scale), sample.prepared(scale)
        squares = spectrum(prepared)
        checks[scale] = Checks(
            parallel_analysis(prepared, part_of(part, 0.3, 0.5), weights=sample.design.weights),
            squares / (squares.sum() or 1.0),
            bootstrap(
                sample.values,
                resamples,
                method,
                min(count, pair[-1].model.rank),
                part_of(part, 0.5, 1),
                widening,
                sample.design.weights,
            ),
        )
    accuracy = None if group is None else _accuracy(analysis, sample, group, count, part_of(progress, 0.7, 0.8))
    _test_columns(analysis, part_of(progress, 0.8, 0.9))
    outliers(analysis, part_of(progress, 0.9, 1))
    return Advice(analysis, group, sample, resamples, checks, (pair[0], pair[1]), accuracy)


def _test_columns(analysis: Analysis, progress: Progress) -> None:
    association_tests(analysis, part_of(progress, 0, 0.5))
    association_tests(analysis.unrotated, part_of(progress, 0.5, 0.7))
    group_tests(analysis, part_of(progress, 0.7, 1))
    has_arch(analysis)


def _method(analysis: Analysis, scale: Scale) -> Method:
    """With one convention, since advice is kept when the user changes theirs."""
    return replace(analysis.model.method, scale=scale, convention="r")


def _accuracy(analysis: Analysis, sample: Subsample, group: int, count: int, progress: Progress) -> Accuracy | None:
    labels = analysis.table.labels(group).take(analysis.preparation.rows[sample.positions])
    named = np.flatnonzero(labels.strings() != "")
    named = named[sample_positions(len(named), downstream.MOST_ROWS)]
    kinds, classes = np.unique(labels.codes[named], return_inverse=True)
    if not 2 <= len(kinds) <= MOST_CLASSES or len(named) < 2 * downstream.NEIGHBOURS:
        return None
    values, design = sample.values[named], sample.design.take(named)
    if design.weights is not None or not downstream.has_folds(design):
        return None
    return Accuracy(
        analysis.table.columns[group].title,
        downstream.neighbour_accuracy(
            values, classes, design, _method(analysis, "none"), count, part_of(progress, 0, 0.5)
        ),
        downstream.neighbour_accuracy(
            values, classes, design, _method(analysis, "standard"), count, part_of(progress, 0.5, 1)
        ),
        len(named),
        float(np.bincount(classes).max() / len(named)),
    )
