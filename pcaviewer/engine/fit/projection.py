"""Rows seen through a model. Scores are computed when first asked for, since most are never looked at."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct, field

from pcaviewer.base import storage
from pcaviewer.base.arrays import Floats, Ints, Mask
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.engine.data.categories import coded_like
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import row_numbers
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.ordination.ordination import Ordination

# Below this ratio of mean to spread, centring after the product costs at most three digits and saves a pass.
_HARMLESS_OFFSET = 1e3
_FURTHEST = 1e145


class Projection(Struct, frozen=True, eq=False, dict=True):
    model: Model
    table: Table
    rows: Ints
    """Positions in the table, ascending."""
    matrix: Matrix
    """The features of those rows: after the transforms, and without gaps."""
    notices: tuple[Notice, ...] = ()
    _scores: dict[Ordination, dict[int, Floats]] = field(default_factory=dict)

    def scores(self, components: Sequence[int] | None = None, ordination: Ordination | None = None) -> list[Floats]:
        """One array for each of these axes; by default for the kept principal ones."""
        wanted, ordination = (
            range(self.model.k) if components is None else components,
            ordination or self.model.principal,
        )
        known = self._scores.setdefault(ordination, {})
        if new := sorted(set(wanted) - known.keys()):
            known.update(zip(new, self._project(ordination, new), strict=True))
        return [known[component] for component in wanted]

    def _project(self, ordination: Ordination, components: list[int]) -> Floats:
        if ordination.coordinates is not None:
            return ordination.coordinates[np.searchsorted(self.model.rows, self.rows)].T[components]
        mean, weights = ordination.mean, (ordination.weights[:, components] / ordination.scale[:, None]).T
        centre_first = bool((np.abs(mean) > _HARMLESS_OFFSET * ordination.scale * ordination.deviations).any())
        centre = np.zeros((len(components), 1)) if centre_first else (weights @ mean)[:, None]
        scores = storage.empty((len(self.rows), len(components)), self.matrix.on_disk).T
        for span, part in self.matrix.summaries(lambda block: weights @ (block - mean if centre_first else block).T):
            np.subtract(part, centre, out=scores[:, span])
        return scores

    def of_positions(self, positions: Ints) -> "Projection":
        return Projection(self.model, self.table, self.rows[positions], self.matrix.select_rows(positions))

    def prepared(self, positions: Ints | slice) -> Floats:
        return self.model.principal.standardise(self.matrix.take(positions))

    @cached_property
    def t2(self) -> Floats:
        total = np.zeros(len(self.rows))
        for score, eigenvalue in zip(self.scores(), self.model.principal.eigenvalues, strict=False):
            total += score**2 / eigenvalue
        return total

    @cached_property
    def q(self) -> Floats:
        """From the residual itself: the difference of two squared lengths would cancel when the fit is close."""
        kept = np.ascontiguousarray(self.model.principal.weights[:, : self.model.k])
        q = np.zeros(len(self.rows))
        if self.model.k < len(self.model.variables):
            for span, block in self.matrix.blocks():
                residual = self.model.principal.standardise(block)
                # Laid out as the block is, which for a wide table is row after row.
                residual -= np.matmul(residual @ kept, kept.T, out=np.empty_like(residual))
                q[span] = np.einsum("ij,ij->i", residual, residual)
        return q

    def rebuilt(self, positions: Ints | slice = slice(None)) -> Floats:
        return self.model.rebuild(self.prepared(positions) @ self.model.principal.weights[:, : self.model.k])

    @property
    def receipt(self) -> list[Notice]:
        """For new rows: what happened to their file, apart from the roles of its columns, which the model decides."""
        read = [
            Notice(entry.notice.code, entry.notice.text, entry.notice.level)
            for entry in self.table.plan.entries
            if entry.topic not in ("roles", "annotations")
            and entry.option not in ("transpose", "below_limit")
            and not (entry.topic == "doubts" and self.model.features.coding and _is_about_columns(entry.notice))
        ]
        used = set(map(self.table.column_for, self.model.pipeline.inputs))
        unused = [column.name for index, column in enumerate(self.table.columns) if index not in used]
        text = say("Not variables of the analysis, and so not used: {names}.", names=listing(unused, 20))
        return [*read, *([Notice("new-columns-unused", text, "info")] if unused else []), *self.notices]


def _is_about_columns(notice: Notice) -> bool:
    return notice.place is not None and notice.place.rows is None


def joined(parts: Sequence[Projection]) -> Projection:
    """Different rows of one table, as one projection."""
    if len(parts) == 1:
        return parts[0]
    rows, first = np.sort(np.concatenate([part.rows for part in parts])), parts[0]
    values = storage.empty((len(rows), first.matrix.shape[1]), first.table.on_disk)
    for part in parts:
        for span, block in part.matrix.blocks():
            values[np.searchsorted(rows, part.rows[span])] = block
    return Projection(
        first.model, first.table, rows, Matrix(values), tuple(notice for part in parts for notice in part.notices)
    )


def _coded_as_fitted(model: Model, table: Table) -> Table:
    """Whatever the reader made of them, the variables hold numbers or categories as they did in the fit."""
    coding, levels = model.features.coding, {}
    for name in model.pipeline.inputs:
        index = table.column_for(name)
        assert index is not None
        if name in coding:
            levels[index] = coding[name]
        elif table.holds_categories[index]:
            table.numbers(index)  # Refuses it.
    return coded_like(table, levels)


def _unseen_categories(model: Model, data: Dataset) -> tuple[Mask, list[Notice]]:
    """The rows that have a category which no fitted row had, and so no place."""
    features, unseen, names = model.features, np.zeros(len(data.rows), dtype=bool), list[str]()
    fitted = set(features.names)
    for name, index in zip(model.pipeline.inputs, data.variables, strict=True):
        if name in features.coding:
            labels = data.table.labels(index).take(data.rows).compact()
            is_new = np.array([f"{name}={level}" not in fitted for level in labels.levels], dtype=bool)
            unseen |= is_new[labels.codes]
            names += [f"{name}=“{level}”" for level in labels.levels[is_new]]
    text = say(
        "These rows were not projected: {rows}. No analysed row has their category: {names}.",
        rows=row_numbers(data.rows[unseen]),
        names=listing(names, 10),
    )
    return unseen, [Notice("unseen-category", text, "warning")] if names else []


def project(model: Model, table: Table, rows: Ints | None = None) -> Projection:
    """Rows that had no part in the fit. Columns are matched by name, and pass through the fitted steps."""
    if not model.principal.has("projection"):
        raise InputError(say("This kind of analysis cannot place rows that had no part in it."))
    inputs = model.pipeline.inputs
    columns = [table.column_for(name) for name in inputs]
    lacking = [name for name, column in zip(inputs, columns, strict=True) if column is None]
    if lacking:
        raise InputError(
            say_n(
                "The new rows lack {n} variable of the analysis: {names}.",
                "The new rows lack {n} variables of the analysis: {names}.",
                len(lacking),
                names=listing(lacking, 20),
            )
        )
    rows = table.every_row if rows is None else rows
    data = Dataset.of(_coded_as_fitted(model, table), rows, np.array(columns), is_fitted=False)
    empty = data.survey().row_gaps == len(columns)
    unseen, notices = _unseen_categories(model, data)
    for fitted in model.pipeline.steps:
        notices += fitted.step.receipt_for_others(fitted.learned, data.numbers.with_rows(np.asarray(~empty)))
        data = fitted.apply(data)
    matrix = model.features.of(Matrix(data.matrix.copied()))
    usable, reach = ~empty, np.empty(len(rows))
    for span, block in matrix.blocks():
        usable[span] &= np.isfinite(block).all(axis=1)
        with np.errstate(over="ignore", invalid="ignore"):
            reach[span] = np.abs(model.principal.standardise(block)).max(axis=1)
    # Both Q and T² must fit in a float.
    vast = usable & (reach > _FURTHEST * min(float(np.sqrt(model.principal.eigenvalues[: model.n_axes].min())), 1.0))
    if vast.any():
        text = say(
            "These rows were not projected, because their values are too large to square: {rows}. If such a value "
            "means “missing”, add it as a missing code.",
            rows=row_numbers(rows[vast]),
        )
        notices.append(Notice("new-rows-too-large", text, "warning"))
    if not (usable | unseen).all():
        text = say(
            "These rows were not projected, because they are empty or a transform cannot take their values: {rows}.",
            rows=row_numbers(rows[~(usable | unseen)]),
        )
        notices.append(Notice("new-rows-dropped", text))
    if not (kept := usable & ~vast).all():
        rows, matrix = rows[kept], matrix.select_rows(np.flatnonzero(kept))
    return Projection(model, table, rows, matrix, tuple(notices))
