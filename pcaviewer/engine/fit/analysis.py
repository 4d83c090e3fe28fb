"""An analysis: a table, the recipe that was applied to it, and what came out."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import listing, percent, say, say_n
from pcaviewer.base.notices import Notice, Place, Remedy
from pcaviewer.engine.data.keys import keys_of, row_list
from pcaviewer.engine.data.roles import Roles
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import Wavelengths, beside_a_spectrum, find_wavelengths
from pcaviewer.engine.fit import limits as outliers
from pcaviewer.engine.fit.basis import Basis
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.fit.projection import Projection, project
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.fit.rotation import varimax_basis
from pcaviewer.engine.prepare.pipeline import Preparation

DOMINANT_WEIGHT = 0.9


@dataclass(frozen=True, eq=False)
class Analysis:
    source: Table
    """The table as it was read."""
    table: Table
    """The same, with the column of named groups if there are any."""
    recipe: Recipe
    roles: Roles
    preparation: Preparation
    model: Model

    @cached_property
    def fitted(self) -> Projection:
        return Projection(self.model, self.table, self.preparation.rows, self.preparation.matrix)

    @cached_property
    def excluded_rows(self) -> Ints:
        return self.recipe.excluded_in(self.source).rows

    def row_key(self, row: int) -> str:
        return keys_of(self.source, self.recipe.key).of([row])[0]

    @cached_property
    def excluded(self) -> Projection | None:
        return project(self.model, self.table, self.excluded_rows) if len(self.excluded_rows) else None

    @cached_property
    def t2_limit(self) -> float | None:
        return outliers.t2_limit(self.model.n_rows, self.model.k, self.recipe.alpha)

    @cached_property
    def q_limit(self) -> float | None:
        return outliers.q_limit(self.model.eigenvalues[self.model.k :], self.recipe.alpha)

    @property
    def basis(self) -> Basis:
        """The axes that views and tables show."""
        return self.model.basis

    @cached_property
    def rotated(self) -> Basis | None:
        return varimax_basis(self.model.basis, self.model.k) if self.recipe.rotate != "none" else None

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
        return (
            *self.table.notices,
            *self._role_notices(),
            *self._row_notices(),
            *self.preparation.notices,
            *self._fit_notices(),
        )

    def _role_notices(self) -> list[Notice]:
        columns = self.table.columns
        gone = [i for i, role in enumerate(self.roles.of_column) if role != "variable" == columns[i].role]
        if not gone:
            return []
        text = say("Not analysed, by your choice: {names}.", names=listing(self.table.names(gone), 20))
        return [Notice("columns-excluded", text, place=Place.of_columns(*gone))]

    def _row_notices(self) -> list[Notice]:
        (rows, absent), notices = self.recipe.excluded_in(self.source), []
        if len(rows):
            text = say_n(
                "You excluded {n} row (row {rows}).",
                "You excluded {n} rows (rows {rows}).",
                len(rows),
                rows=row_list(self.table, self.recipe.key, rows),
            )
            notices.append(Notice("rows-excluded", text, place=Place(rows=rows)))
        if absent:
            text = say(
                "Excluded, but no longer in the data: {rows}. They stay excluded if they return.", rows=listing(absent)
            )
            notices.append(Notice("excluded-rows-absent", text))
        return notices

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
                Notice("beside-spectrum", text, "warning", Place(columns=self.preparation.variables[others]), remedy)
            )
        if self.dominant_variable is not None and len(model.variables) > 1:
            text = say(
                "{name} takes over PC1: it makes up {share} of that axis. "
                "Unless its larger spread is meaningful, standardise.",
                name=model.variables[self.dominant_variable],
                share=percent(model.weights[self.dominant_variable, 0] ** 2),
            )
            place = Place.of_columns(int(self.preparation.variables[self.dominant_variable]))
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
