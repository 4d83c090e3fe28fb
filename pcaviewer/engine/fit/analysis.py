"""An analysis: a table, the recipe that was applied to it, and what came out."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.language import Text, say, say_n, tr
from pcaviewer.base.notices import Notice, Progress, no_progress
from pcaviewer.base.records import replace
from pcaviewer.engine.data.conditions import rows_meeting
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.design import Design
from pcaviewer.engine.data.design_columns import DesignColumns
from pcaviewer.engine.data.keys import keys_of
from pcaviewer.engine.data.roles import Roles, holds_exported_clusters
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.data.wavelengths import Wavelengths, find_wavelengths, places_of
from pcaviewer.engine.data.weights import effective_size
from pcaviewer.engine.fit import receipt
from pcaviewer.engine.fit.limits import new_row_limits, q_limit, t2_limit
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.fit.projection import Projection, joined, project
from pcaviewer.engine.fit.recipe import Recipe
from pcaviewer.engine.fit.rotation import ROTATIONS, rotated_ordination
from pcaviewer.engine.fit.shift import batch_shift
from pcaviewer.engine.fit.units import DOMINANT_WEIGHT, Units, judge_units, would_take_over
from pcaviewer.engine.numerics.clusters import Tree
from pcaviewer.engine.numerics.held_out import Limits
from pcaviewer.engine.ordination.ordination import Ordination
from pcaviewer.engine.ordination.problem import Problem
from pcaviewer.engine.prepare.pipeline import Preparation, PreparationStage
from pcaviewer.engine.prepare.robust import KeepAgreeing


class Analysis(Struct, frozen=True, eq=False, dict=True):
    source: Table
    """The table as it was read."""
    table: Table
    """The same, with the user's names, and with columns for named groups and clusters if there are any."""
    recipe: Recipe
    roles: Roles
    preparation: Preparation
    model: Model
    awaits_count: bool = False
    """Whether k only stands in until the real components have been counted."""

    @cached_property
    def fitted(self) -> Projection:
        return Projection(self.model, self.table, self.preparation.rows, self.problem.matrix)

    @property
    def problem(self) -> Problem:
        return self.model.method.problem_of(self.preparation.data)

    @property
    def has_categories(self) -> bool:
        return bool(self.model.features.coding)

    @property
    def design(self) -> Design:
        """Of the fitted rows."""
        return self.preparation.data.design

    @property
    def has_frequencies(self) -> bool:
        return self.model.method.of_frequencies

    @property
    def is_cross_table(self) -> bool:
        return self.recipe.is_cross_table

    @property
    def row_weights(self) -> Floats | None:
        """Of the fitted rows, from the design or from the method. None where they weigh alike."""
        return self.problem.row_weights

    def weights_of(self, rows: Ints) -> Floats:
        """Of any rows of the table. One that was not fitted counts as an average one."""
        if self.row_weights is None:
            return np.ones(len(rows))
        weights = np.full(self.table.n_rows, self.row_weights.mean())
        weights[self.model.rows] = self.row_weights
        return weights[rows]

    @cached_property
    def effective_rows(self) -> float:
        """The n of tests and limits."""
        return self.model.n_rows if self.row_weights is None else effective_size(self.row_weights)

    @property
    def design_columns(self) -> DesignColumns:
        return self.preparation.data.design_columns

    @cached_property
    def excluded_rows(self) -> Ints:
        rows = self.recipe.excluded_in(self.source).rows
        return rows if self.meets_conditions is None else rows[self.meets_conditions[rows]]

    @cached_property
    def meets_conditions(self) -> Mask | None:
        return (
            rows_meeting(self.recipe.with_named_groups(self.source), self.recipe.where) if self.recipe.where else None
        )

    def row_key(self, row: int) -> str:
        return keys_of(self.source, self.recipe.key).of([row])[0]

    @property
    def _robust(self) -> PreparationStage | None:
        return self.preparation.stage_of(KeepAgreeing)

    @cached_property
    def scored(self) -> Projection:
        """The fitted rows, with those that a robust fit set aside."""
        before = self._robust and self._robust.before
        return (
            Projection(self.model, self.table, before.rows, self.model.features.of(before.matrix))
            if before
            else self.fitted
        )

    @property
    def scored_design(self) -> Design:
        return self._robust.before.design if self._robust else self.design

    @cached_property
    def excluded(self) -> Projection | None:
        """The rows that are drawn but were not fitted: excluded, without weight, or set aside by a robust fit."""
        if not self.model.principal.has("projection"):
            return None
        rows = self.excluded_rows
        if (index := self.design_columns.weights) is not None:
            weightless = ~(self.source.numbers(index) > 0)
            rows = np.union1d(
                rows, np.flatnonzero(weightless & (self.meets_conditions is None or self.meets_conditions))
            )
        # From the source, in which categories still have the names that the fit knows.
        parts = [replace(project(self.model, self.source, rows), table=self.table)] if len(rows) else []
        if self._robust is not None and len(aside := np.flatnonzero(~self._robust.fitted.learned["agree"])):
            parts.append(self.scored.of_positions(aside))
        return joined(parts) if parts else None

    @cached_property
    def limits(self) -> Limits:
        """For the rows of the table itself."""
        model, alpha = self.model, self.recipe.alpha
        if self.has_frequencies:
            # The limits rest on normal theory.
            return Limits(None, None)
        if self._robust is not None:
            t2, q = self._robust.fitted.learned["limits"].tolist()
            return Limits(t2 or None, q or None)
        return Limits(
            t2_limit(self.effective_rows, model.k, alpha), q_limit(model.principal.eigenvalues[model.k :], alpha)
        )

    def limits_for_new_rows(self, progress: Progress = no_progress) -> Limits:
        preparation, alpha = self.preparation, self.recipe.alpha
        if self._robust is not None or self.has_frequencies:
            return self.limits
        return preparation.data.once(
            (Limits, self.fit_key, alpha),
            lambda: new_row_limits(
                self.problem, self.design, self.model, preparation.measured_shares(), alpha, progress
            ),
        )

    @property
    def fit_key(self) -> Hashable:
        """What the kept components depend on beside the prepared data, for caching what follows from them."""
        return self.model.method, self.model.k

    @cached_property
    def units(self) -> Units:
        if self.recipe.same_unit != "unknown":
            return "shared" if self.recipe.same_unit == "yes" else "differ"
        if self.table.shares_one_unit or self.wavelengths is not None:
            return "shared"
        return self.preparation.data.once(judge_units, lambda: judge_units(self.preparation))

    @cached_property
    def overpowering_variable(self) -> str | None:
        """One that would take over the centred PC1, where that seems a matter of units."""
        if self.units != "differ" or self.model.features.encode is not None:
            return None
        index = self.preparation.data.once(would_take_over, lambda: would_take_over(self.preparation))
        return None if index is None else self.variable_titles[index]

    @cached_property
    def ordination(self) -> Ordination:
        """The axes that views and tables show."""
        ordination, recipe, k = self.model.principal, self.recipe, self.model.k
        if recipe.rotate != "none":
            pattern = self.preparation.data.once(
                (recipe.rotate, self.fit_key), lambda: ROTATIONS[recipe.rotate](ordination.loadings[:, :k])
            )
            ordination = rotated_ordination(
                ordination, pattern * [-1.0 if j in recipe.rotated_flips else 1.0 for j in range(k)]
            )
        return (
            replace(ordination, given_names={named.axis: named.name for named in recipe.named_axes})
            if recipe.named_axes
            else ordination
        )

    @cached_property
    def unrotated(self) -> "Analysis":
        return replace(self, recipe=replace(self.recipe, rotate="none")) if self.ordination.n_rotated else self

    @cached_property
    def variable_titles(self) -> Sequence[str]:
        if self.has_categories:
            titles, levels = self.table.titles(self.variable_columns), self.model.features.levels
            return [title if levels[j] is None else f"{title}: {self.level_title(j)}" for j, title in enumerate(titles)]
        renamed = self.recipe.column_names and self.model.features.encode is None
        return self.table.titles(self.variable_columns) if renamed else self.model.variables

    def level_title(self, feature: int) -> str:
        """Of a category, without its column."""
        level, column = self.model.features.levels[feature] or "", self.table.columns[self.variable_columns[feature]]
        return self.recipe.group_names.get(column.name, {}).get(level, level) or tr("(empty)")

    @cached_property
    def variable_columns(self) -> Ints:
        """For each of the model's variables, the column of the table that it comes from."""
        return self.preparation.variables[self.model.features.variables]

    def measured(self, rows: Ints) -> Dataset:
        """The model's variables in these rows of the table, before any step."""
        data, features = Dataset.of(self.preparation.data.table, rows, self.preparation.variables), self.model.features
        if features.encode is None:
            return data
        return replace(data, variables=self.variable_columns, matrix=features.of(data.matrix))

    @cached_property
    def date_columns(self) -> list[int]:
        dates = (j for j, column in enumerate(self.table.columns) if column.type == "date")
        return [j for j in dates if self.roles.of_column[j] != "variable"]

    @property
    def cluster_column(self) -> int | None:
        return None if self.recipe.clusters == "none" or self.awaits_count else len(self.table.columns) - 1

    def is_made_from_data(self, column: int) -> bool:
        """Clusters, also those of an earlier export, and groups drawn on the plot. They differ by construction."""
        return column >= len(self.source.columns) or holds_exported_clusters(self.source, column)

    def tree(self) -> Tree:
        asked = Tree, self.fit_key, self.recipe.rotate
        return self.preparation.data.once(asked, lambda: Tree.of(self.fitted.scores(ordination=self.ordination)))

    @cached_property
    def wavelengths(self) -> Wavelengths | None:
        return self.wavelengths_of(self.preparation.data)

    def wavelengths_of(self, data: Dataset) -> Wavelengths | None:
        """At any point of the preparation. What is left of a spectrum is one, however short."""
        if self.table.image_shape:
            return None
        screened, reading = self.preparation.screened, self.table.plan.options
        whole = screened.once(find_wavelengths, lambda: find_wavelengths(screened.names, reading.axis_unit))
        if whole is None and reading.spectrum:
            whole = Wavelengths(places_of(self.table, screened.variables), reading.axis_unit or "")
        if whole is None:
            return find_wavelengths(data.names, reading.axis_unit)
        return whole.with_likely_unit().take(np.isin(screened.variables, data.variables))

    @property
    def dominant_variable(self) -> int | None:
        """The position, among the variables, of the one that takes over PC1."""
        if not self.model.principal.has("loadings"):
            return None
        squared = self.model.principal.directions[:, 0] ** 2
        return int(squared.argmax()) if squared.max() > DOMINANT_WEIGHT else None

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """The data receipt: all that happened between the file and the fit."""
        return (
            *receipt.reading_notices(self.table, self.roles, self.has_categories),
            *receipt.storage_notices(self.source),
            *receipt.role_notices(self.table, self.recipe, self.roles, self.design_columns),
            *receipt.row_notices(self.source, self.table, self.recipe, self.meets_conditions, self.design_columns),
            *self.preparation.notices,
            *self.negative_notices,
            *receipt.fit_notices(self.table, self.recipe, self.preparation, self.model),
        )

    @property
    def negative_notices(self) -> list[Notice]:
        return receipt.distance_notices(self.model.principal)

    def past_limits(self, rows: Projection) -> Ints:
        """See `Limits.passed`. Rows of another table are judged as new ones."""
        return (self.limits if rows.table is self.table else self.limits_for_new_rows()).passed(rows.t2, rows.q)

    def shift_in_words(self, new_rows: Projection) -> Text | None:
        shift = batch_shift(self.fitted, self.design, self.design_columns, new_rows)
        return None if shift is None else shift.in_words(self.variable_titles[shift.feature])

    def limits_notice(self, new_rows: Projection) -> Notice:
        if self.has_frequencies:
            n, file = len(new_rows.rows), new_rows.table.name
            return Notice(
                "new-rows",
                say_n("Projected {n} new row from {file}.", "Projected {n} new rows from {file}.", n, file=file),
            )
        past = int(np.count_nonzero(self.past_limits(new_rows)))
        text = say_n(
            "Projected {n} new row from {file}; past the T² or Q limit: {past}.",
            "Projected {n} new rows from {file}; past the T² or Q limit: {past}.",
            len(new_rows.rows),
            file=new_rows.table.name,
            past=f"{past:,}",
        )
        if shift := self.shift_in_words(new_rows):
            return Notice("new-rows", say("{evidence} {outcome}", evidence=text, outcome=shift), "warning")
        return Notice("new-rows", text, "warning" if past else "change")

    def row_name(self, row: int) -> str:
        label = self.roles.label
        return (self.table.cell_text(row, label) if label is not None else "") or str(row + 1)
