"""An analysis: a table, the recipe that was applied to it, and what came out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pcaviewer.base.arrays import Floats, Ints, correlation, sample_positions
from pcaviewer.base.language import listing, percent, say, say_n
from pcaviewer.base.notices import InputError, Notice, Place, Progress, Remedy, no_progress, part_of
from pcaviewer.engine.data.roles import Roles, with_named_groups
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import Wavelengths, beside_a_spectrum, find_wavelengths
from pcaviewer.engine.fit import limits as outliers
from pcaviewer.engine.fit.decompose import LEADING_AXES, decompose
from pcaviewer.engine.fit.model import Model, default_components
from pcaviewer.engine.fit.projection import Projection, project
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.fit.rotation import varimax
from pcaviewer.engine.prepare.pipeline import Cleaned, clean

DOMINANT_WEIGHT = 0.9
ALIGNED_COMPONENTS = 10


@dataclass(frozen=True, eq=False)
class Analysis:
    source: Table
    """The table as it was read."""
    table: Table
    """The same, with the column of named groups if there are any."""
    recipe: Recipe
    roles: Roles
    cleaned: Cleaned
    model: Model

    @cached_property
    def fitted(self) -> Projection:
        return Projection(self.model, self.table, self.cleaned.rows, self.cleaned.matrix)

    @cached_property
    def excluded(self) -> Projection | None:
        return project(self.model, self.table, np.unique(self.recipe.excluded)) if self.recipe.excluded else None

    @cached_property
    def t2_limit(self) -> float | None:
        return outliers.t2_limit(self.model.n_rows, self.model.k, self.recipe.alpha)

    @cached_property
    def q_limit(self) -> float | None:
        return outliers.q_limit(self.model.eigenvalues[self.model.k :], self.recipe.alpha)

    @cached_property
    def rotated_loadings(self) -> Floats | None:
        return varimax(self.model.loadings[:, : self.model.k]) if self.recipe.rotate != "none" else None

    @cached_property
    def wavelengths(self) -> Wavelengths | None:
        return find_wavelengths(self.model.variables)

    @property
    def dominant_variable(self) -> int | None:
        """The position, among the variables, of the one that takes over PC1."""
        squared = self.model.weights[:, 0] ** 2
        return int(squared.argmax()) if squared.max() > DOMINANT_WEIGHT else None

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """The data receipt: all that happened between the file and the fit."""
        return (*self.table.notices, *self._role_notices(), *self.cleaned.notices, *self._fit_notices())

    def _role_notices(self) -> list[Notice]:
        columns = self.table.columns
        gone = [i for i, role in enumerate(self.roles.of_column) if role != "variable" == columns[i].role]
        if not gone:
            return []
        text = say("Not analysed, by your choice: {names}.", names=listing(self.table.names(gone), 20))
        return [Notice("columns-excluded", text, place=Place.of_columns(*gone))]

    def _fit_notices(self) -> list[Notice]:
        model, notices = self.model, []
        if self.recipe.fixed_components is not None and self.recipe.fixed_components > model.rank:
            text = say_n(
                "The data has only {n} component, so {asked} cannot be kept.",
                "The data has only {n} components, so {asked} cannot be kept.",
                model.rank,
                asked=self.recipe.fixed_components,
            )
            notices.append(Notice("components-limited", text))
        if others := beside_a_spectrum(model.variables):
            text = say(
                "Analysed together with the spectrum, though not part of it: {names}.",
                names=listing([model.variables[j] for j in others]),
            )
            remedy = Remedy(say("Leave out"), {"exclude": [model.variables[j] for j in others]})
            notices.append(
                Notice("beside-spectrum", text, "warning", Place(columns=self.cleaned.variables[others]), remedy)
            )
        if self.dominant_variable is not None and len(model.variables) > 1:
            text = say(
                "{name} takes over PC1: it makes up {share} of that axis. "
                "Unless its larger spread is meaningful, standardise.",
                name=model.variables[self.dominant_variable],
                share=percent(model.weights[self.dominant_variable, 0] ** 2),
            )
            place = Place.of_columns(int(self.cleaned.variables[self.dominant_variable]))
            notices.append(Notice("dominant-variable", text, "warning", place))
        text = say(
            "Analysed {n} of {total} rows by {p} variables.",
            n=f"{model.n_rows:,}",
            total=f"{self.table.n_rows:,}",
            p=f"{len(model.variables):,}",
        )
        return [*notices, Notice("analysed", text, "info")]

    def past_limits(self, projection: Projection) -> Ints:
        """For each row: 1 if it is past the T² limit, plus 2 if it is past the Q limit."""
        return (projection.t2 > (self.t2_limit or np.inf)) + 2 * (projection.q > (self.q_limit or np.inf))

    def limits_notice(self, new_rows: Projection) -> Notice:
        past = int(np.count_nonzero(self.past_limits(new_rows)))
        text = say_n(
            "Projected {n} new row from {file}; past the T² or Q limit: {past}.",
            "Projected {n} new rows from {file}; past the T² or Q limit: {past}.",
            len(new_rows.rows),
            file=new_rows.table.name,
            past=f"{past:,}",
        )
        return Notice("new-rows", text, "warning" if past else "change")

    def row_name(self, row: int) -> str:
        label = self.roles.label
        return (self.table.cell_text(row, label) if label is not None else "") or str(row + 1)


def analyse(
    source: Table, recipe: Recipe, progress: Progress = no_progress, previous: Analysis | None = None
) -> Analysis:
    """Fit the recipe to the table, reusing the stages of `previous` that the recipe leaves as they were."""
    table = with_named_groups(source, recipe.named_groups)
    roles = Roles.resolve(table, recipe.roles)
    if previous is not None and _same_matrix(previous, source, roles, recipe):
        cleaned = previous.cleaned
    else:
        cleaned = clean(table, variables_to_analyse(table, roles), recipe, part_of(progress, 0, 0.8))
        previous = None
    if previous and _solver_settings(previous.recipe) == _solver_settings(recipe):
        model = _flipped(previous.model, set(previous.recipe.flips))
    else:
        model = _fit(table, cleaned, recipe, part_of(progress, 0.8, 1))
    k = min(recipe.fixed_components or default_components(model.shares), model.n_axes)
    return Analysis(source, table, recipe, roles, cleaned, replace(_flipped(model, set(recipe.flips)), k=k))


def restored(source: Table, recipe: Recipe, model: Model, progress: Progress = no_progress) -> Analysis:
    """An analysis around a stored model, so that a project gives the very numbers that it was saved with."""
    table = with_named_groups(source, recipe.named_groups)
    roles = Roles.resolve(table, recipe.roles)
    cleaned = clean(table, variables_to_analyse(table, roles), recipe, progress)
    if (tuple(table.names(cleaned.variables)), len(cleaned.rows)) != (model.variables, model.n_rows):
        raise InputError(say("The project is damaged: its model does not belong to its data."))
    return Analysis(source, table, recipe, roles, cleaned, model)


def with_components(analysis: Analysis, k: int) -> Analysis:
    return replace(analysis, model=replace(analysis.model, k=min(k, analysis.model.n_axes)))


def variables_to_analyse(table: Table, roles: Roles) -> list[int]:
    variables = roles.columns("variable")
    if variables:
        return variables
    if any(column.role == "variable" for column in table.columns):
        raise InputError(say("No variable is left to analyse. Give at least one column the role “variable”."))
    names = listing(table.names(range(len(table.columns))))
    raise InputError(say("There is no numeric column to analyse. The columns are {names}.", names=names))


def _same_matrix(previous: Analysis, source: Table, roles: Roles, recipe: Recipe) -> bool:
    def choices(of: Recipe) -> tuple[object, ...]:
        filling = (of.scale, of.fixed_components) if previous.cleaned.filled_iteratively else None
        return of.excluded, of.transforms, of.missing, filling

    return (
        previous.source is source
        and previous.roles.columns("variable") == roles.columns("variable")
        and choices(previous.recipe) == choices(recipe)
    )


def _needs_every_axis(recipe: Recipe) -> bool:
    return (recipe.fixed_components or 0) > LEADING_AXES


def _solver_settings(recipe: Recipe) -> tuple[str, str, bool]:
    """A model is reused only under the same ones, so that its last digits do not depend on earlier edits."""
    return recipe.scale, recipe.convention, _needs_every_axis(recipe)


def _fit(table: Table, cleaned: Cleaned, recipe: Recipe, progress: Progress) -> Model:
    moments = cleaned.moments
    divisors = moments.divisors(recipe.scale, recipe.convention)
    found = decompose(cleaned.matrix, moments, divisors, progress, _needs_every_axis(recipe))
    if not len(found.singular_values):
        raise InputError(say("The variables are constant apart from rounding, so there is nothing to analyse."))
    return Model(
        variables=tuple(table.names(cleaned.variables)),
        pipeline=cleaned.pipeline,
        mean=moments.mean,
        scale=divisors,
        squares=moments.squares / divisors**2,
        singular_values=found.singular_values,
        weights=found.weights,
        n_rows=moments.count,
        convention=recipe.convention,
        k=found.weights.shape[1],
    )


def _flipped(model: Model, flips: set[int]) -> Model:
    if not flips:
        return model
    return replace(model, weights=model.weights * [-1.0 if j in flips else 1.0 for j in range(model.n_axes)])


def aligned(analysis: Analysis, to: Analysis) -> Analysis:
    """The analysis with the flips that keep each axis pointing the way it does in `to`, a fit of the same rows.

    Axes are compared by their scores, which stay comparable when the variables or their scaling change.
    """
    if analysis.source.n_rows != to.source.n_rows:
        return analysis
    rows = to.cleaned.rows
    probe = rows[sample_positions(len(rows), max(50, min(2000, 1_000_000 // len(to.model.variables))))]
    own = np.minimum(np.searchsorted(analysis.cleaned.rows, probe), len(analysis.cleaned.rows) - 1)
    shared = analysis.cleaned.rows[own] == probe
    if shared.sum() < 2:
        return analysis
    count = min(analysis.model.n_axes, to.model.n_axes, max(ALIGNED_COMPONENTS, analysis.model.k))
    new = analysis.fitted.prepared(own[shared]) @ analysis.model.weights[:, :count]
    old = to.fitted.prepared(np.searchsorted(rows, probe[shared])) @ to.model.weights[:, :count]
    opposed = {j for j in range(count) if correlation(new[:, j], old[:, j]) < -1e-6}
    if not opposed:
        return analysis
    recipe = replace(analysis.recipe, flips=tuple(sorted(opposed ^ set(analysis.recipe.flips))))
    return analyse(analysis.source, recipe, previous=analysis)
