"""Rows seen through a model. Scores are worked out when first asked for, since most are never looked at."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import listing, say, say_n
from pcaviewer.base.notices import InputError, Notice
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.table import Table
from pcaviewer.engine.fit.basis import Basis
from pcaviewer.engine.fit.model import Model
from pcaviewer.engine.prepare.screening import row_numbers

# Below this ratio of mean to spread, centring after the product costs at most three digits and saves a pass.
_HARMLESS_OFFSET = 1e3
_FURTHEST = 1e145


@dataclass(frozen=True, eq=False)
class Projection:
    model: Model
    table: Table
    rows: Ints
    """Positions in the table, ascending."""
    matrix: Matrix
    """Those rows after the transforms, without gaps."""
    notices: tuple[Notice, ...] = ()
    _scores: dict[Basis, dict[int, Floats]] = field(default_factory=dict, repr=False)

    def scores(self, components: Sequence[int] | None = None, basis: Basis | None = None) -> list[Floats]:
        """One array for each of these axes; by default for the kept principal ones."""
        wanted, basis = range(self.model.k) if components is None else components, basis or self.model.basis
        known = self._scores.setdefault(basis, {})
        if new := sorted(set(wanted) - known.keys()):
            known.update(zip(new, self._project(basis, new), strict=True))
        return [known[component] for component in wanted]

    def _project(self, basis: Basis, components: list[int]) -> Floats:
        model = self.model
        weights = (basis.weights[:, components] / model.scale[:, None]).T
        spread = model.scale * np.sqrt(model.squares / model.n_rows)
        centre_first = bool((np.abs(model.mean) > _HARMLESS_OFFSET * spread).any())
        centre = np.zeros((len(components), 1)) if centre_first else (weights @ model.mean)[:, None]
        scores = np.empty((len(components), len(self.rows)))
        for span, block in self.matrix.blocks():
            np.subtract(weights @ (block - model.mean if centre_first else block).T, centre, out=scores[:, span])
        return scores

    def of_positions(self, positions: Ints) -> "Projection":
        return Projection(self.model, self.table, self.rows[positions], self.matrix.select_rows(positions))

    def prepared(self, positions: Ints | slice) -> Floats:
        return self.model.standardise(self.matrix.take(positions))

    @cached_property
    def t2(self) -> Floats:
        total = np.zeros(len(self.rows))
        for score, eigenvalue in zip(self.scores(), self.model.eigenvalues, strict=False):
            total += score**2 / eigenvalue
        return total

    @cached_property
    def q(self) -> Floats:
        """From the residual itself: the difference of two squared lengths would cancel when the fit is close."""
        kept = self.model.weights[:, : self.model.k]
        q = np.zeros(len(self.rows))
        if self.model.k < len(self.model.variables):
            for span, block in self.matrix.blocks():
                residual = self.model.standardise(block).T
                residual -= kept @ (kept.T @ residual)
                q[span] = np.einsum("ij,ij->j", residual, residual)
        return q

    def rebuilt(self, positions: Ints | slice = slice(None)) -> Floats:
        return self.model.rebuild(self.prepared(positions) @ self.model.weights[:, : self.model.k])

    @property
    def receipt(self) -> list[Notice]:
        """For new rows: what happened to their file, apart from the roles of its columns, which the model decides."""
        read = [
            Notice(own.code, own.text, own.level)
            for own in self.table.notices
            if not own.code.endswith(("-columns", "-suggested", "-as-gaps"))
        ]
        used = set(map(self.table.column_for, self.model.pipeline.inputs))
        unused = [column.name for index, column in enumerate(self.table.columns) if index not in used]
        text = say("Not variables of the analysis, and so not used: {names}.", names=listing(unused, 20))
        return [*read, *([Notice("new-columns-unused", text, "info")] if unused else []), *self.notices]


def joined(parts: Sequence[Projection]) -> Projection:
    """Different rows of one table, as one projection."""
    if len(parts) == 1:
        return parts[0]
    rows, values = np.concatenate([part.rows for part in parts]), np.vstack([part.matrix.take() for part in parts])
    order, notices = np.argsort(rows), tuple(notice for part in parts for notice in part.notices)
    return Projection(parts[0].model, parts[0].table, rows[order], Matrix(values[order]), notices)


def project(model: Model, table: Table, rows: Ints | None = None) -> Projection:
    """Rows that had no part in the fit. Columns are matched by name, and gaps take the training means."""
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
    rows = np.arange(table.n_rows) if rows is None else rows
    data = Dataset.of(table, rows, np.array(columns), is_fitted=False)
    empty, notices = np.isnan(data.matrix.take()).all(axis=1), []
    for fitted in model.pipeline.steps:
        notices += fitted.step.receipt_for_others(fitted.learned, data.with_rows(np.asarray(~empty)))
        data = fitted.apply(data)
    values = data.matrix.copied()
    usable = np.isfinite(values).all(axis=1) & ~empty
    with np.errstate(over="ignore", invalid="ignore"):
        reach = np.abs(model.standardise(values)).max(axis=1)
    # Both Q and T² must fit in a float.
    vast = usable & (reach > _FURTHEST * min(float(np.sqrt(model.eigenvalues[: model.n_axes].min())), 1.0))
    if vast.any():
        text = say(
            "These rows were not projected, because their values are too large to square: {rows}. If such a value "
            "means “missing”, add it as a missing code.",
            rows=row_numbers(rows[vast]),
        )
        notices.append(Notice("new-rows-too-large", text, "warning"))
    if not usable.all():
        text = say(
            "These rows were not projected, because they are empty or a transform cannot take their values: {rows}.",
            rows=row_numbers(rows[~usable]),
        )
        notices.append(Notice("new-rows-dropped", text))
    if not (kept := usable & ~vast).all():
        rows, values = rows[kept], values[kept]
    return Projection(model, table, rows, Matrix(values), tuple(notices))
