"""Fitting a recipe to a table, with as much of the previous analysis as the recipe leaves alone."""

import numpy as np

from pcaviewer.base.arrays import Mask
from pcaviewer.base.language import listing, say
from pcaviewer.base.notices import InputError, Progress, no_progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.conditions import rows_meeting
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.design_columns import PARTS, DesignColumns, Part
from pcaviewer.engine.data.find_design import find_design
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.alignment import principal_like, rotated_like
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.clusters_and_names import with_clusters_and_names
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.fit.without_rows import refuse_choices_of_rows
from pcaviewer.engine.methods.catalogue import method_named, method_suiting
from pcaviewer.engine.numerics.decompose import LEADING_AXES
from pcaviewer.engine.numerics.parallel import parallel_to_keep
from pcaviewer.engine.numerics.shares import components_by_variance
from pcaviewer.engine.ordination.method import Method
from pcaviewer.engine.ordination.request import Request
from pcaviewer.engine.prepare.gaps import FillGaps
from pcaviewer.engine.prepare.pipeline import Preparation, PreparationPlan, prepare
from pcaviewer.engine.prepare.robust import KeepAgreeing
from pcaviewer.engine.prepare.screening import ScreeningRules
from pcaviewer.engine.prepare.steps.batch import RemoveBatch

_KEPT_WITHOUT_COUNT = 2


def _request(recipe: Recipe, table: Table, holds_categories: Mask) -> Request:
    return Request(
        table.square,
        holds_categories,
        as_cross_table=recipe.is_cross_table,
        by_distance=recipe.distance != "none",
        polychoric=recipe.correlation == "polychoric",
        robust=recipe.robust,
        rotated=recipe.rotate != "none",
        names_a_design=any(getattr(recipe, part) not in ("auto", "none") for part in PARTS),
    )


def method_for(recipe: Recipe, data: Dataset, stored_name: str | None = None) -> Method:
    """Each field of a method is the recipe's choice of that name."""
    request = _request(recipe, data.table, data.holds_categories)
    kind = method_suiting(request) if stored_name is None else method_named(stored_name, request)
    return kind(**{name: getattr(recipe, name) for name in kind.__struct_fields__})


def _fit_choices(recipe: Recipe, data: Dataset) -> tuple[Method, bool]:
    """All that the fit depends on, beside the prepared data. The last is whether it needs every axis."""
    return method_for(recipe, data), (recipe.fixed_components or 0) > LEADING_AXES


def _fit_model(preparation: Preparation, recipe: Recipe, progress: Progress) -> Model:
    """With every axis kept, and none flipped."""
    data, (method, every_axis) = preparation.data, _fit_choices(recipe, preparation.data)
    problem = method.problem_of(data)
    principal = method.fit(problem, progress, every_axis)
    if not principal.rank:
        raise InputError(say("The variables are constant apart from rounding, so there is nothing to analyse."))
    return Model(preparation.pipeline, problem.features, method, principal, data.rows, principal.n_axes)


def plan_for(source: Table, recipe: Recipe) -> PreparationPlan:
    table, excluded = recipe.with_named_groups(source), tuple(recipe.excluded_in(source).rows.tolist())
    variables = _variables_to_analyse(table, Roles.resolve(table, recipe.roles))
    refuse_choices_of_rows(source, recipe, variables)
    coded = {table.positions.get(name) for name in recipe.as_categories}
    categories = [index for index in variables if table.holds_categories[index] or index in coded]
    request = _request(recipe, table, np.isin(variables, categories))
    method = method_suiting(request)
    variables = [*sorted({*variables} - {*categories}), *categories] if categories else variables
    filling = (
        FillGaps()
        if recipe.missing == "mean"
        else FillGaps(scale=recipe.scale, components=recipe.fixed_components or "real")
    )
    robust = [KeepAgreeing(recipe.scale, recipe.convention, recipe.components, recipe.alpha)] * recipe.robust
    filtered = np.packbits(~rows_meeting(table, recipe.where)).tobytes() if recipe.where else b""
    design = _design_columns(source, recipe, variables) if method.takes_design else DesignColumns()
    plan = PreparationPlan.of(
        ScreeningRules(
            tuple(variables),
            excluded,
            recipe.missing,
            filtered=filtered,
            design_columns=design,
            keep_undetected=recipe.keep_undetected,
            is_cross_table=recipe.is_cross_table,
            cases=recipe.cases,
            coded=tuple(index for index in categories if index in coded),
        ),
        recipe.active_steps,
        filling,
        keeps_constants=recipe.distance != "none",
    )
    method.refuse(request, lambda: len(plan.screen.chosen_rows(source)))
    if recipe.robust and design.weights is not None:
        raise InputError(say("A robust fit counts every row alike, so it cannot be combined with weights."))
    return replace(plan, steps=(*plan.steps, *robust))


def _design_columns(source: Table, recipe: Recipe, variables: list[int]) -> DesignColumns:
    """A batch that a step removes is the batch, whatever its name."""
    removed = [step.column for step in recipe.active_steps if isinstance(step, RemoveBatch)]
    given: dict[Part, int | None] = (
        {"batch": source.positions[removed[0]]} if removed and removed[0] in source.positions else {}
    )
    for part in PARTS:
        if (name := getattr(recipe, part)) != "auto":
            given[part] = None if name == "none" else source.find(name)
    return find_design(source, variables, given)


def analyse(
    source: Table,
    recipe: Recipe,
    progress: Progress = no_progress,
    previous: Analysis | None = None,
    defer_count: bool = False,
) -> Analysis:
    """With `defer_count`, the real components are not counted yet: see `with_real_count`."""
    table = recipe.with_named_groups(source)
    previous = previous if previous is not None and previous.source is source else None
    preparation = prepare(
        source, plan_for(source, recipe), part_of(progress, 0, 0.8), previous.preparation if previous else None
    )
    if (
        previous
        and previous.preparation.data is preparation.data
        and _fit_choices(previous.recipe, preparation.data) == _fit_choices(recipe, preparation.data)
    ):
        model = replace(previous.model.flipped(previous.recipe.flips), pipeline=preparation.pipeline)
    else:
        model = _fit_model(preparation, recipe, part_of(progress, 0.8, 0.9))
    k = _components_to_keep(recipe, preparation, model)
    model = replace(model.flipped(recipe.flips), k=min(k or (previous.model.k if previous else 2), model.n_axes))
    analysis = Analysis(
        source, table, recipe, Roles.resolve(table, recipe.roles), preparation, model, awaits_count=k is None
    )
    # Where gaps were filled, the wait for a count is already behind us. Rotated axes and clusters depend on it.
    may_wait = (
        defer_count and preparation.measured_shares() is None and (recipe.rotate, recipe.clusters) == ("none", "none")
    )
    return with_clusters_and_names(
        analysis if may_wait else with_real_count(analysis, part_of(progress, 0.9, 1)), part_of(progress, 1, 1)
    )


def _components_to_keep(recipe: Recipe, preparation: Preparation, model: Model) -> int | None:
    if (robust := preparation.stage_of(KeepAgreeing)) is not None:
        return int(robust.fitted.learned["sizes"][0])
    if model.method.counts_at_once:
        preparation.real_count(recipe.scale)
    if recipe.fixed_components:
        return recipe.fixed_components
    if recipe.components == "variance":
        return components_by_variance(model.principal.shares)
    if not model.principal.has("loadings"):
        return _KEPT_WITHOUT_COUNT
    # Classical parallel analysis is for rows of plain numbers. The others' own count takes its place.
    if recipe.components == "parallel" and model.features.encode is None and not model.method.counted_by:
        return parallel_to_keep(preparation.data, recipe.scale)
    return preparation.real_count(recipe.scale).to_keep if preparation.is_counted(recipe.scale) else None


def with_real_count(analysis: Analysis, progress: Progress = no_progress) -> Analysis:
    """With its real components kept, if it was still waiting for their count."""
    if not analysis.awaits_count:
        return analysis
    k = analysis.preparation.real_count(analysis.recipe.scale, progress).to_keep
    return replace(with_components(analysis, k), awaits_count=False)


def rescaled(analysis: Analysis, scale: Scale, progress: Progress) -> Analysis:
    """The very same prepared rows under another scaling, for comparing the two."""
    if scale == analysis.recipe.scale:
        return analysis.unrotated
    recipe, preparation = (
        replace(analysis.recipe, scale=scale, flips=(), rotate="none", named_axes=()),
        analysis.preparation,
    )
    model = _fit_model(preparation, recipe, progress)
    return with_components(replace(analysis, recipe=recipe, model=model), analysis.model.k)


def with_components(analysis: Analysis, k: int) -> Analysis:
    return replace(analysis, model=replace(analysis.model, k=min(k, analysis.model.n_axes)))


def _variables_to_analyse(table: Table, roles: Roles) -> list[int]:
    variables = roles.columns("variable")
    if variables:
        return variables
    if table.variables:
        raise InputError(say("No variable is left to analyse. Give at least one column the role “variable”."))
    names = listing(table.names(range(len(table.columns))))
    raise InputError(say("There is no numeric column to analyse. The columns are {names}.", names=names))


def aligned(analysis: Analysis, to: Analysis) -> Analysis:
    """The analysis with the flips that keep each axis pointing the way it does in `to`, an earlier fit."""
    return rotated_like(principal_like(analysis, to), to)
