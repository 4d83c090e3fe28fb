"""The results as tables, the same for the window, the exports and the API."""

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.engine.checks.associations import MOST_TESTED_COMPONENTS, association_tests, associations
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.data.table import Labels, Table
from pcaviewer.engine.fit.analysis import Analysis
from pcaviewer.engine.fit.model import component_name
from pcaviewer.engine.fit.projection import Projection
from pcaviewer.engine.fit.rotation import simple_order
from pcaviewer.results.frame import Cells, Frame


def data_frame(table: Table, roles: Roles) -> Frame:
    """The table as read: numbers for the variables, and text as typed for labels and groups."""
    columns: list[Cells] = [
        column.numbers
        if column.numbers is not None and (role == "variable" or (column.text is None and table.typed is None))
        else table.labels(index)
        for index, (column, role) in enumerate(zip(table.columns, roles.of_column, strict=True))
    ]
    return Frame([column.name for column in table.columns], columns, np.arange(table.n_rows, dtype=np.int32))


def _identity(analysis: Analysis, projection: Projection) -> list[tuple[str, Cells]]:
    """The label and group columns. Row numbers stand in for a label when rows were left out."""
    table, rows = projection.table, projection.rows
    roles = analysis.roles if table is analysis.table else Roles.resolve(table, analysis.recipe.roles)
    chosen = [*roles.columns("label"), *roles.columns("group")]
    pairs: list[tuple[str, Cells]] = [(table.columns[i].name, table.labels(i).take(rows)) for i in chosen]
    return [("row", rows + 1), *pairs] if roles.label is None and len(rows) < table.n_rows else pairs


def scores_frame(analysis: Analysis, projection: Projection | None = None) -> Frame:
    """Rows that were projected, and those of a robust fit, also say which limits they lie past."""
    projection = projection or analysis.scored
    pairs = _identity(analysis, projection)
    pairs += zip(analysis.basis.names(analysis.model.k), projection.scores(basis=analysis.basis), strict=True)
    pairs += [("T2", projection.t2), ("Q", projection.q)]
    if analysis.recipe.robust or projection is not analysis.scored:
        pairs.append(
            ("past_limit", Labels(analysis.past_limits(projection), np.array(["", "T2", "Q", "T2 Q"], dtype=object)))
        )
    return Frame.of(pairs, projection.rows if projection.table is analysis.table else None)


def reconstruction_frame(analysis: Analysis, projection: Projection | None = None) -> Frame:
    projection = projection or analysis.fitted
    rebuilt = np.empty(projection.matrix.shape, order="F")
    for span, _ in projection.matrix.blocks():
        rebuilt[span] = projection.rebuilt(span)
    pairs = _identity(analysis, projection)
    pairs += zip(analysis.model.variables, rebuilt.T, strict=True)
    return Frame.of(pairs, projection.rows)


def prepared_frame(analysis: Analysis) -> Frame:
    """After the steps, before centring."""
    fitted = analysis.fitted
    return Frame.of(
        [*_identity(analysis, fitted), *zip(analysis.model.variables, fitted.matrix.take().T, strict=True)], fitted.rows
    )


def loadings_frame(analysis: Analysis) -> Frame:
    """All three things that go by "loadings", each under its own name."""
    model = analysis.model
    kinds: dict[str, Floats] = {
        "weight": model.weights,
        "loading": model.basis.loadings,
        "correlation": model.basis.correlations,
    }
    pairs: list[tuple[str, Cells]] = [("variable", Labels.of(model.variables))]
    kinds |= {"contribution": model.weights[:, : model.k] ** 2, "cos2": model.basis.correlations[:, : model.k] ** 2}
    pairs += [(f"{component_name(j)} {kind}", values[:, j]) for kind, values in kinds.items() for j in range(model.k)]
    if analysis.rotated is not None:
        pairs += [
            (f"{analysis.rotated.name(j)} loading", values) for j, values in enumerate(analysis.rotated.loadings.T)
        ]
    return Frame.of(pairs, variables=analysis.preparation.variables)


def varimax_frame(analysis: Analysis) -> Frame:
    """Sorted, so that the variables of each rotated component stand together."""
    assert analysis.rotated is not None
    rotated = analysis.rotated.loadings
    pairs: list[tuple[str, Cells]] = [("variable", Labels.of(analysis.model.variables))]
    pairs += [(f"{analysis.rotated.name(j)} loading", values) for j, values in enumerate(rotated.T)]
    pairs.append(("communality", (rotated**2).sum(axis=1)))
    return Frame.of(pairs, variables=analysis.preparation.variables).take(simple_order(rotated))


def contributions_frame(analysis: Analysis) -> Frame:
    """Each row's share of a component's variance, and the share of the row's squared length that lies along it."""
    model, fitted = analysis.model, analysis.fitted
    squares = [own**2 for own in fitted.scores()]
    lengths = np.maximum(np.sum(squares, axis=0) + fitted.q, 1e-300)
    pairs = _identity(analysis, fitted)
    pairs += [
        (f"{component_name(j)} contribution", own / model.singular_values[j] ** 2) for j, own in enumerate(squares)
    ]
    pairs += [(f"{component_name(j)} cos2", own / lengths) for j, own in enumerate(squares)]
    return Frame.of(pairs, fitted.rows)


def associations_frame(analysis: Analysis) -> Frame:
    found, tests = associations(analysis), association_tests(analysis)
    names = analysis.basis.names(analysis.model.k)
    p = np.full((len(found.columns), min(len(names), MOST_TESTED_COMPONENTS)), np.nan)
    for at, column in enumerate(found.columns.tolist()):
        p[at] = tests.p.get(column, np.nan)
    pairs: list[tuple[str, Cells]] = [
        ("column", Labels.of(analysis.table.names(found.columns))),
        ("measure", Labels.of(found.measures)),
    ]
    pairs += [*zip(names, found.values.T, strict=True), ("chance", found.chance)]
    pairs += [(f"{name} p", values) for name, values in zip(names, p.T, strict=False)]
    return Frame.of(pairs, variables=found.columns)


def selection_frame(analysis: Analysis, rows: Ints) -> Frame:
    """The data of these rows, then their scores, which are empty for a row that could not be projected."""
    data = data_frame(analysis.table, analysis.roles).take(rows)
    scores = np.full((analysis.model.k, analysis.table.n_rows), np.nan)
    for projection in filter(None, (analysis.fitted, analysis.excluded)):
        scores[:, projection.rows] = projection.scores()
    return Frame.of(
        [
            *zip(data.names, data.columns, strict=True),
            *zip(analysis.model.basis.names(analysis.model.k), scores[:, rows], strict=True),
        ],
        rows,
    )


def variance_frame(analysis: Analysis) -> Frame:
    model = analysis.model
    return Frame.of(
        [
            ("component", Labels.of(map(component_name, range(model.rank)))),
            ("eigenvalue", model.eigenvalues),
            ("share", model.shares),
            ("cumulative", np.minimum(np.cumsum(model.shares), 1.0)),
            ("singular_value", model.singular_values),
        ]
    )
