"""The results as tables, the same for the window, the exports and the API."""

import numpy as np

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.language import natural, say
from pcaviewer.base.notices import InputError
from pcaviewer.engine.checks.associations import MOST_TESTED_COMPONENTS, association_tests, associations
from pcaviewer.engine.checks.contrast import differences
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.category_places import category_centres, variable_strengths
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.engine.fit.rotation import simple_order
from pcaviewer.results.frame import Cells, Frame

MOST_COMPARED_GROUPS = 200


def data_frame(table: Table, roles: Roles) -> Frame:
    """The table as read: numbers for the variables, and text as typed for labels and groups."""
    columns: list[Cells] = [
        column.numbers
        if column.numbers is not None and (role == "variable" or (column.text is None and table.typed is None))
        else table.labels(index)
        for index, (column, role) in enumerate(zip(table.columns, roles.of_column, strict=True))
    ]
    return Frame([column.name for column in table.columns], columns, table.every_row)


def identity(analysis: Analysis, projection: Projection) -> list[tuple[str, Cells]]:
    """The label and group columns. Row numbers stand in for a label when rows were left out."""
    table, rows = projection.table, projection.rows
    roles = analysis.roles if table is analysis.table else Roles.resolve(table, analysis.recipe.roles)
    chosen = [*roles.columns("label"), *roles.columns("group")]
    pairs: list[tuple[str, Cells]] = [(table.columns[i].name, table.labels(i).take(rows)) for i in chosen]
    return [("row", rows + 1), *pairs] if roles.label is None and len(rows) < table.n_rows else pairs


def named_scores(analysis: Analysis, projection: Projection) -> list[tuple[str, Cells]]:
    return list(
        zip(analysis.ordination.names(analysis.model.k), projection.scores(ordination=analysis.ordination), strict=True)
    )


def each_ordination(analysis: Analysis) -> list[Analysis]:
    """Tables keep their principal columns, and gain the rotated ones."""
    return list(dict.fromkeys([analysis.unrotated, analysis]))


def scores_frame(analysis: Analysis, projection: Projection | None = None) -> Frame:
    """Rows that were projected, and those of a robust fit, also say which limits they lie past."""
    projection = projection or analysis.scored
    pairs = identity(analysis, projection)
    pairs += [*named_scores(analysis.unrotated, projection), ("T2", projection.t2)]
    pairs += [("Q", projection.q)] if analysis.ordination.has("projection") else []
    if not analysis.has_frequencies and (analysis.recipe.robust or projection is not analysis.scored):
        pairs.append(
            ("past_limit", Labels(analysis.past_limits(projection), np.array(["", "T2", "Q", "T2 Q"], dtype=object)))
        )
    pairs += named_scores(analysis, projection) if analysis.ordination.n_rotated else []
    return Frame.of(pairs, projection.rows if projection.table is analysis.table else None)


def reconstruction_frame(analysis: Analysis, projection: Projection | None = None) -> Frame:
    projection = projection or analysis.fitted
    rebuilt = storage.empty(projection.matrix.shape, projection.matrix.on_disk)
    for span, _ in projection.matrix.blocks():
        rebuilt[span] = projection.rebuilt(span)
    pairs = identity(analysis, projection)
    pairs += zip(analysis.model.variables, rebuilt.T, strict=True)
    return Frame.of(pairs, projection.rows)


def prepared_frame(analysis: Analysis) -> Frame:
    """After the steps, before centring."""
    fitted = analysis.fitted
    return Frame.of(
        [*identity(analysis, fitted), *zip(analysis.model.variables, fitted.matrix.whole().T, strict=True)],
        fitted.rows,
    )


def loadings_frame(analysis: Analysis) -> Frame:
    """All three things that go by "loadings", each under its own name."""
    model = analysis.model
    principal, k = model.principal, model.k
    kinds: dict[str, Floats] = {"correlation": principal.correlations}
    if principal.has("loadings"):
        weights = principal.directions
        kinds = {"weight": weights, "loading": principal.loadings, **kinds, "contribution": weights[:, :k] ** 2}
    kinds["cos2"] = principal.correlations[:, :k] ** 2
    pairs: list[tuple[str, Cells]] = [("variable", Labels.of(model.variables))]
    if analysis.is_cross_table:
        kinds["coordinate"] = model.principal.loadings / model.principal.scale[:, None]
    pairs += [(f"{component_name(j)} {kind}", values[:, j]) for kind, values in kinds.items() for j in range(model.k)]
    return Frame.of([*pairs, *_rotated_loadings(analysis)], variables=analysis.variable_columns)


def categories_frame(analysis: Analysis) -> Frame:
    """Each category's share of the rows and their mean scores, and how closely its column goes with each axis."""
    ordination, features = analysis.ordination, analysis.model.features
    at, axes = features.categories, list(enumerate(ordination.names(analysis.model.k)))
    centres, strengths = category_centres(analysis, ordination), variable_strengths(analysis, ordination)
    pairs: list[tuple[str, Cells]] = [
        ("variable", Labels.of(analysis.table.names(analysis.variable_columns[at]))),
        ("category", Labels.of(map(analysis.level_title, at))),
        ("share", ordination.mean[at]),
        *((name, centres[:, j]) for j, name in axes),
        *((f"{name} η²", strengths[features.variables[at], j]) for j, name in axes),
    ]
    return Frame.of(pairs, variables=analysis.variable_columns[at])


def _rotated_loadings(analysis: Analysis) -> list[tuple[str, Cells]]:
    ordination = analysis.ordination
    return [(f"{ordination.name(j)} loading", ordination.loadings[:, j]) for j in range(ordination.n_rotated)]


def varimax_frame(analysis: Analysis) -> Frame:
    """Sorted, so that the variables of each rotated component stand together."""
    model = analysis.model
    communalities = (model.principal.loadings[:, : model.k] ** 2).sum(axis=1)
    pairs = [("variable", Labels.of(model.variables)), *_rotated_loadings(analysis), ("communality", communalities)]
    return Frame.of(pairs, variables=analysis.variable_columns).take(
        simple_order(analysis.ordination.loadings[:, : model.k])
    )


def contributions_frame(analysis: Analysis) -> Frame:
    """Each row's share of a component's variance, and the share of the row's squared length that lies along it."""
    model, fitted = analysis.model, analysis.fitted
    scores, shares = fitted.scores(), storage.empty((len(fitted.rows), 2 * model.k), fitted.matrix.on_disk).T
    lengths = np.maximum(sum(score**2 for score in scores) + fitted.q, 1e-300)
    row_weights = 1.0 if analysis.problem.row_weights is None else analysis.problem.row_weights
    for j, score in enumerate(scores):
        shares[j], shares[model.k + j] = (
            row_weights * (score / model.principal.singular_values[j]) ** 2,
            score**2 / lengths,
        )
    names = [f"{component_name(j)} {kind}" for kind in ("contribution", "cos2") for j in range(model.k)]
    pairs = [*identity(analysis, fitted), *zip(names, shares, strict=True)]
    return Frame.of(pairs, fitted.rows)


def associations_frame(analysis: Analysis) -> Frame:
    pairs: list[tuple[str, Cells]] = []
    bounds: dict[str, Mask] = {}
    for shown in each_ordination(analysis):
        found, tests, names = associations(shown), association_tests(shown), shown.ordination.names(shown.model.k)
        p = np.full((len(found.columns), min(len(names), MOST_TESTED_COMPONENTS)), np.nan)
        for at, column in enumerate(found.columns.tolist()):
            p[at] = tests.p.get(column, np.nan)
        values: list[tuple[str, Cells]] = list(zip(names, found.values.T, strict=True))
        first: list[tuple[str, Cells]] = [
            ("column", Labels.of(shown.table.names(found.columns))),
            ("measure", Labels.of(found.measures)),
        ]
        pairs += values if pairs else [*first, *values, ("chance", found.chance)]
        pairs += [(f"{name} p", column) for name, column in zip(names, p.T, strict=False)]
        floors = np.array([tests.floors.get(column, 0.0) for column in found.columns.tolist()])
        bounds |= {f"{name} p": column <= floors for name, column in zip(names, p.T, strict=False)}
    return Frame.of(pairs, variables=found.columns).with_bounds(bounds)


def selection_frame(analysis: Analysis, rows: Ints | slice = slice(None)) -> Frame:
    """The data of these rows, then their scores, which are empty for a row that could not be projected."""
    data = data_frame(analysis.table, analysis.roles).take(rows)
    pairs = list(zip(data.names, data.columns, strict=True))
    for shown in each_ordination(analysis):
        scores = storage.empty((shown.table.n_rows, shown.model.k), shown.table.on_disk).T
        scores[:] = np.nan
        for projection in filter(None, (analysis.fitted, analysis.excluded)):
            for target, known in zip(scores, projection.scores(ordination=shown.ordination), strict=True):
                target[projection.rows] = known
        pairs += zip(shown.ordination.names(shown.model.k), scores[:, rows], strict=True)
    return Frame.of(pairs, data.rows)


def differences_frame(analysis: Analysis, group: int | None) -> Frame:
    assert group is not None
    labels = analysis.table.labels(group)
    if len(labels.levels) > MOST_COMPARED_GROUPS:
        raise InputError(
            say("{name} has too many different values to be groups of rows.", name=analysis.table.columns[group].title)
        )
    values = differences(analysis, labels)
    levels = sorted(
        (at for at, level in enumerate(labels.levels) if level and not np.isnan(values[0, at])),
        key=lambda at: natural(str(labels.levels[at])),
    )
    pairs: list[tuple[str, Cells]] = [("variable", Labels.of(analysis.model.variables))]
    return Frame.of(
        [*pairs, *((labels.levels[at], values[:, at]) for at in levels)], variables=analysis.variable_columns
    )


def variance_frame(analysis: Analysis) -> Frame:
    model = analysis.model
    return Frame.of(
        [
            ("component", Labels.of(map(component_name, range(model.rank)))),
            ("eigenvalue", model.principal.eigenvalues),
            ("share", model.principal.shares),
            ("cumulative", np.minimum(np.cumsum(model.principal.shares), 1.0)),
            ("singular_value", model.principal.singular_values),
        ]
    )
