"""From a table to the complete matrix that is decomposed: screening, transforms, then gaps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice, Place, Progress, part_of
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Moments
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.prepare.impute import MOST_ROUNDS, fill_iteratively
from pcaviewer.engine.prepare.screening import Screening, row_numbers
from pcaviewer.engine.prepare.transforms import Pipeline, Transform, gaps_settled_at


@dataclass(frozen=True, eq=False)
class Cleaned:
    """`rows` and `variables` are positions in the table. `raw` has their values as read, `matrix` as decomposed."""

    rows: Ints
    variables: Ints
    raw: Matrix
    matrix: Matrix
    pipeline: Pipeline
    moments: Moments
    notices: tuple[Notice, ...]
    filled_iteratively: bool


def clean(table: Table, variables: Sequence[int], recipe: Recipe, progress: Progress) -> Cleaned:
    steps = [Transform.parse(text) for text in recipe.transforms]
    rows, notices = _included_rows(table, recipe)
    screening = Screening(table, rows, np.array(variables, dtype=np.intp), part_of(progress, 0, 0.2), notices)
    screening.leave_out_flat_variables()
    screening.settle_rows(recipe.missing)
    screening.refuse_extreme_values()
    matrix, fill_values = screening.matrix, None
    has_gaps = bool(screening.survey.column_gaps.any())
    if steps or has_gaps:
        values = np.array(matrix.take(), order="F")
        settled = gaps_settled_at(steps)
        values, before = _transform(values, steps[:settled], screening)
        fill_values = np.array([np.nanmean(column) for column in values.T])
        if has_gaps:
            _fill(values, fill_values, steps[settled:], recipe, screening, part_of(progress, 0.2, 0.7))
        values, after = _transform(values, steps[settled:], screening)
        matrix, steps = Matrix(values), before + after
    n, p = matrix.shape
    moments = Moments.of(matrix, with_cross=n > p, progress=part_of(progress, 0.7 if has_gaps else 0.2, 1))
    if steps:
        notices.append(Notice("transformed", say("Transformed by {steps}.", steps=listing(recipe.transforms))))
    _report_flattened(moments, screening)
    pipeline = Pipeline(tuple(steps), moments.mean if fill_values is None else fill_values)
    iterative = has_gaps and recipe.missing != "mean"
    return Cleaned(
        screening.rows, screening.variables, screening.matrix, matrix, pipeline, moments, tuple(notices), iterative
    )


def _included_rows(table: Table, recipe: Recipe) -> tuple[Ints, list[Notice]]:
    rows = np.arange(table.n_rows, dtype=np.int32)
    if not recipe.excluded:
        return rows, []
    if max(recipe.excluded) >= table.n_rows:
        raise InputError(
            say("Row {row} cannot be excluded: the table has {n} rows.", row=max(recipe.excluded) + 1, n=table.n_rows)
        )
    excluded = np.unique(recipe.excluded)
    text = say_n(
        "You excluded {n} row (row {rows}).",
        "You excluded {n} rows (rows {rows}).",
        len(excluded),
        rows=row_numbers(excluded),
    )
    return np.delete(rows, excluded), [Notice("rows-excluded", text, place=Place(rows=excluded))]


def _transform(values: Floats, steps: Sequence[Transform], screening: Screening) -> tuple[Floats, list[Transform]]:
    fitted = []
    for step in steps:
        step.check(values, screening.table.names(screening.variables))
        fitted.append(step.fitted(values))
        for span, block in Matrix(values).blocks(screening.progress):
            values[span] = fitted[-1].apply(block)
        if step.row_wise and (failed := ~np.isfinite(values).all(axis=1)).any():
            raise InputError(
                say(
                    "{kind} cannot correct a row whose values are all the same. Exclude these rows: {rows}.",
                    kind=step.kind,
                    rows=row_numbers(screening.rows[failed]),
                )
            )
    return values, fitted


def _fill(
    values: Floats, means: Floats, later: Sequence[Transform], recipe: Recipe, screening: Screening, progress: Progress
) -> None:
    columns, rows = np.nonzero(np.isnan(values).T)
    values[rows, columns] = means[columns]
    place = Place(screening.rows[rows], screening.variables[columns])
    gaps = screening.gaps_by_variable()
    k = 0
    if recipe.missing != "mean":
        lowest = values.min(axis=0)
        filling = fill_iteratively(values, (rows, columns), recipe.scale, recipe.fixed_components, progress)
        k = filling.components
        if later and later[0].lower_bound is not None:
            # An estimate can fall below zero, where the logarithm that follows could not take it.
            values[rows, columns] = np.maximum(values[rows, columns], lowest[columns])
        if not filling.converged:
            text = say("The filled values were still changing after {n} rounds. Treat them as rough.", n=MOST_ROUNDS)
            screening.notices.append(Notice("filling-unsettled", text, "warning"))
    if k:
        text = say_n(
            "Filled {n} gap by iterative PCA (k = {k}): {gaps}.",
            "Filled {n} gaps by iterative PCA (k = {k}): {gaps}.",
            len(rows),
            k=k,
            gaps=gaps,
        )
    else:
        text = say_n(
            "Filled {n} gap with the column mean: {gaps}.",
            "Filled {n} gaps with the column mean: {gaps}.",
            len(rows),
            gaps=gaps,
        )
    screening.notices.append(Notice("gaps-filled", text, place=place))


def _report_flattened(moments: Moments, screening: Screening) -> None:
    """Variables that a transform made constant stay, since the transform of a new row needs them."""
    flat = screening.variables[moments.constant]
    if len(flat) == len(screening.variables):
        raise InputError(say("After the transforms every variable is constant, so there is nothing to analyse."))
    if len(flat):
        names = listing(screening.table.names(flat))
        text = say("Constant after the transforms, and so without weight: {names}.", names=names)
        screening.notices.append(Notice("constant-after-transform", text, place=Place(columns=flat)))
