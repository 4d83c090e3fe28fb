"""The parts of the data receipt: all that happened between the file and the fit."""

import numpy as np

from pcaviewer.base.arrays import Mask
from pcaviewer.base.language import listing, mark, percent, say, say_n
from pcaviewer.base.notices import Notice, Place, Remedy
from pcaviewer.engine.data.design_columns import DesignColumns
from pcaviewer.engine.data.keys import row_list
from pcaviewer.engine.data.plan import Entry
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import beside_a_spectrum
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.fit.without_rows import matrix_notices, unused_cases
from pcaviewer.engine.ordination.ordination import Ordination
from pcaviewer.engine.prepare.kinds import KINDS
from pcaviewer.engine.prepare.pipeline import Preparation


def reading_notices(table: Table, roles: Roles, has_categories: bool) -> list[Notice]:
    return [entry.notice for entry in table.plan.entries if not _answered(entry, table, roles, has_categories)]


def distance_notices(principal: Ordination) -> list[Notice]:
    """How far the distances are from any that a map could keep."""
    negative, positive = principal.negative_squares, principal.singular_values**2
    if not len(negative):
        return []
    text = say(
        "The distances are not Euclidean: negative eigenvalues add up to {total} of the positive ones, and the "
        "largest is {largest} of PC1’s. Shares are of the positive ones.",
        total=percent(-negative.sum() / positive.sum()),
        largest=percent(-negative[0] / positive[0]),
    )
    rivals_the_map = -negative[0] > positive[:2].min()
    return [Notice("negative-eigenvalues", text, "warning" if rivals_the_map else "info")]


def storage_notices(source: Table) -> list[Notice]:
    text = say(
        "The table ({size} GB) is past the memory budget, so it is kept in a temporary file and read in blocks.",
        size=f"{8 * source.values.size / 1e9:.2g}",
    )
    return [Notice("on-disk", text, "info")] if source.on_disk else []


def role_notices(table: Table, recipe: Recipe, roles: Roles, design_columns: DesignColumns) -> list[Notice]:
    columns = table.columns
    # Columns that were new on a reload are unticked too, but not by the user.
    places = (entry.notice.place for entry in table.plan.entries if entry.topic == "added")
    new = {i for place in places if place and place.columns is not None for i in place.columns.tolist()}
    gone = [i for i, role in enumerate(roles.of_column) if role != "variable" == columns[i].role and i not in new]
    kind = KINDS.get(recipe.kind) if recipe.kind != "none" and recipe.kind else None
    gone = [i for i in gone if i != design_columns.weights]
    foreign = [i for i in gone if kind and columns[i].name in recipe.foreign]
    back = [i for i, role in enumerate(roles.of_column) if role == "variable" != columns[i].role]
    return [
        Notice(code, say(template, names=listing(table.names(changed), 20)), place=Place.of_columns(*changed))
        for code, template, changed in (
            ("columns-excluded", mark("Not analysed, by your choice: {names}."), sorted({*gone} - {*foreign})),
            ("columns-supplementary", kind.others if kind else "", foreign),
            ("columns-included", mark("Included in the analysis, by your choice: {names}."), back),
        )
        if changed
    ]


def _answered(entry: Entry, table: Table, roles: Roles, has_categories: bool) -> bool:
    """Whether the reader doubted or set aside some columns, and the user has since decided otherwise on all."""
    place, role = entry.notice.place, roles.of_column
    if entry.topic == "added" or entry.notice.remedy is None:
        return False
    if place is None or place.columns is None or place.rows is not None:
        return False
    if entry.topic == "doubts" and has_categories:
        # A doubt about text that is not analysed no longer holds once some of it is.
        return any(role[i] == "variable" != table.columns[i].role for i in place.columns)
    return all((role[i] == "variable") != (table.columns[i].role == "variable") for i in place.columns)


def row_notices(
    source: Table, table: Table, recipe: Recipe, meets_conditions: Mask | None, design_columns: DesignColumns
) -> list[Notice]:
    (rows, absent), notices = recipe.excluded_in(source), []
    if len(rows):
        text = say_n(
            "You excluded {n} row (row {rows}).",
            "You excluded {n} rows (rows {rows}).",
            len(rows),
            rows=row_list(table, recipe.key, rows),
        )
        notices.append(Notice("rows-excluded", text, place=Place(rows=rows)))
    if meets_conditions is not None:
        others = np.flatnonzero(~meets_conditions)
        text = say_n(
            "Only rows with {conditions} are analysed, which leaves out {n} row.",
            "Only rows with {conditions} are analysed, which leaves out {n} rows.",
            len(others),
            conditions=listing(recipe.where),
        )
        notices.append(
            Notice("rows-filtered", text, "change", Place(others), Remedy(say("Use all rows"), {"where": ["none"]}))
        )
    if (index := design_columns.weights) is not None:
        text = say("The rows are weighted by “{name}”.", name=table.columns[index].name)
        remedy = Remedy(say("Use no weights"), {"weights": "none"})
        notices.append(Notice("rows-weighted", text, "change", Place.of_columns(index), remedy))
    if recipe.is_cross_table:
        remedy = Remedy(say("Analyse as measurements"), {"kind": "none"})
        notices.append(Notice("cross-table", say("The table is analysed as a cross table."), remedy=remedy))
    if absent:
        text = say(
            "Excluded, but no longer in the data: {rows}. They stay excluded if they return.", rows=listing(absent)
        )
        notices.append(Notice("excluded-rows-absent", text))
    return notices


def fit_notices(table: Table, recipe: Recipe, preparation: Preparation, model: Model) -> list[Notice]:
    notices, columns = [], preparation.variables[model.features.variables]
    if recipe.fixed_components is not None and recipe.fixed_components > model.rank:
        text = say_n(
            "The data has only {n} component, so {asked} cannot be kept.",
            "The data has only {n} components, so {asked} cannot be kept.",
            model.rank,
            asked=recipe.fixed_components,
        )
        notices.append(Notice("components-limited", text))
    if others := beside_a_spectrum(model.variables):
        text = say(
            "Analysed together with the spectrum, though not part of it: {names}.",
            names=listing([model.variables[j] for j in others]),
        )
        remedy = Remedy(say("Leave out"), {"exclude": [model.variables[j] for j in others]})
        notices.append(Notice("beside-spectrum", text, "warning", Place(columns=columns[others]), remedy))
    notices += [*model.method.notices(preparation.data), *unused_cases(table, recipe)]
    if table.holds_covariances:
        return [*notices, *matrix_notices(table, recipe, model.principal)]
    text = say(
        "Analysed {n} of {total} rows by {p} variables.",
        n=f"{model.n_rows:,}",
        total=f"{table.n_rows:,}",
        p=f"{model.n_variables:,}",
    )
    return [*notices, Notice("analysed", text, "info")]
