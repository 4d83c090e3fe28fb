"""Rows seen through a model. Scores are worked out when first asked for, since most are never looked at."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pcaviewer.core.arrays import Floats, Ints
from pcaviewer.core.language import listing, say, say_n
from pcaviewer.core.matrix import Matrix
from pcaviewer.core.model import Model
from pcaviewer.core.notices import InputError, Notice
from pcaviewer.core.screening import row_numbers
from pcaviewer.core.table import Table

# Below this ratio of mean to spread, centring after the product costs at most three digits and saves a pass.
_HARMLESS_OFFSET = 1e3


@dataclass(frozen=True, eq=False)
class Projection:
    model: Model
    table: Table
    rows: Ints
    """Positions in the table, ascending."""
    matrix: Matrix
    """Those rows after the transforms, without gaps."""
    notices: tuple[Notice, ...] = ()
    _scores: dict[int, Floats] = field(default_factory=dict, repr=False)

    def scores(self, components: Sequence[int] | None = None) -> list[Floats]:
        """One array for each of these components; by default for the kept ones."""
        wanted = range(self.model.k) if components is None else components
        new = sorted(set(wanted) - self._scores.keys())
        if new:
            self._scores.update(zip(new, self._project(new), strict=True))
        return [self._scores[component] for component in wanted]

    def _project(self, components: list[int]) -> Floats:
        model = self.model
        weights = (model.weights[:, components] / model.scale[:, None]).T
        spread = model.scale * np.sqrt(model.squares / model.n_rows)
        centre_first = bool((np.abs(model.mean) > _HARMLESS_OFFSET * spread).any())
        centre = np.zeros((len(components), 1)) if centre_first else (weights @ model.mean)[:, None]
        scores = np.empty((len(components), len(self.rows)))
        for span, block in self.matrix.blocks():
            np.subtract(weights @ (block - model.mean if centre_first else block).T, centre, out=scores[:, span])
        return scores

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
        used = set(self.model.variables)
        unused = [column.name for column in self.table.columns if column.name not in used]
        text = say("Not variables of the analysis, and so not used: {names}.", names=listing(unused, 20))
        return [*read, *([Notice("new-columns-unused", text, "info")] if unused else []), *self.notices]


def project(model: Model, table: Table, rows: Ints | None = None) -> Projection:
    """Rows that had no part in the fit. Columns are matched by name, and gaps take the training means."""
    lacking = [name for name in model.variables if name not in table.positions]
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
    raw = table.matrix([table.positions[name] for name in model.variables]).select_rows(rows).take()
    gaps = np.isnan(raw)
    values = model.pipeline.apply(raw)
    usable = np.isfinite(values).all(axis=1) & ~gaps.all(axis=1)
    notices = []
    if gaps[usable].any():
        text = say_n(
            "Filled {n} gap in the new rows with the training mean: {names}.",
            "Filled {n} gaps in the new rows with the training means: {names}.",
            int(gaps[usable].sum()),
            names=listing([model.variables[j] for j in np.flatnonzero(gaps[usable].any(axis=0))]),
        )
        notices.append(Notice("new-gaps-filled", text))
    if not usable.all():
        text = say(
            "These rows were not projected, because they are empty or a transform cannot take their values: {rows}.",
            rows=row_numbers(rows[~usable]),
        )
        notices.append(Notice("new-rows-dropped", text))
        rows, values = rows[usable], values[usable]
    return Projection(model, table, rows, Matrix(values), tuple(notices))
