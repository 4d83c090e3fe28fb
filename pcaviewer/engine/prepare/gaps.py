"""Filling gaps: the step that the pipeline puts just before the first that needs whole rows."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import Text, listing, say, say_n
from pcaviewer.base.notices import Notice, Place, Progress, part_of
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.numerics.real_count import real_count
from pcaviewer.engine.numerics.subsample import checked_rows
from pcaviewer.engine.prepare.impute import MOST_ROUNDS, fill_iteratively
from pcaviewer.engine.prepare.screening import gaps_by_variable
from pcaviewer.engine.prepare.step import Learned, RowUse, Step


@dataclass(frozen=True)
class FillGaps(Step):
    """The fitted rows get the cells that were learned for them; other rows get the means."""

    name = "gaps"

    next_reads: RowUse = "cells"
    scale: Scale = "none"
    components: int | Literal["real", "enough"] = 0
    """Of iterative PCA; with 0 the means are used. “enough” reach 80 % of the variance, as in projects of format 1."""

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        if not data.survey(progress).column_gaps.any():
            # As the last step, it shares a pass with the fit.
            return {"means": data.moments(progress).mean if self.next_reads == "cells" else data.means(progress)}
        values, means = data.matrix.copied(), data.means()
        columns, rows = np.nonzero(np.isnan(values).T)
        values[rows, columns] = means[columns]
        k, converged = 0, True
        asked = self.components
        if asked == "real":
            # Counted while the gaps hold means: cells that PCA filled would vouch for the components that made them.
            asked = real_count(
                values[checked_rows(*values.shape)], data.names, self.scale, part_of(progress, 0, 0.3)
            ).real
        if asked:
            fixed = asked if isinstance(asked, int) else None
            k, converged = fill_iteratively(values, (rows, columns), self.scale, fixed, part_of(progress, 0.3, 1))
        cells = values[rows, columns]
        if self.next_reads == "ratios":
            # An estimate can fall below zero, where a ratio would mean nothing.
            cells = np.maximum(cells, data.survey().low[columns])
        return {"means": means, "rows": rows, "columns": columns, "cells": cells, "outcome": np.array([k, converged])}

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        if not data.is_fitted:
            return super().apply(learned, data)
        if "cells" not in learned:
            return data
        values = data.matrix.copied()
        values[learned["rows"], learned["columns"]] = learned["cells"]
        return replace(data, matrix=Matrix(values))

    def compute(self, learned: Learned, values: Floats) -> Floats:
        """Before a step that reads whole rows, the means are brought to the row's own level."""
        gaps, means = np.isnan(values), learned["means"]
        filled, places = np.where(gaps, means, values), np.arange(len(means))
        for row in (
            []
            if self.next_reads in ("cells", "complete")
            else np.flatnonzero(gaps.any(axis=1) & ~gaps.all(axis=1)).tolist()
        ):
            cells, known = filled[row], ~gaps[row]
            if self.next_reads == "ratios":
                cells[~known] *= cells[known].sum() / means[known].sum()
            else:
                cells[~known] += np.interp(places[~known], places[known], (cells - means)[known])
        return filled

    def methods(self, learned: Learned) -> Text:
        if "cells" not in learned:
            return Text({})
        if learned["outcome"][0]:
            return say("Gaps were filled by regularised iterative PCA.")
        return say("Gaps were filled with column means.")

    def receipt_for_others(self, learned: Learned, data: Dataset) -> list[Notice]:
        gaps = data.survey().column_gaps
        text = say_n(
            "Filled {n} gap in the new rows with the training mean: {names}.",
            "Filled {n} gaps in the new rows with the training means: {names}.",
            int(gaps.sum()),
            names=listing(data.table.names(data.variables[gaps > 0])),
        )
        return [Notice("new-gaps-filled", text)] if gaps.any() else []

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        if "cells" not in learned:
            return []
        (k, converged), count, gaps = learned["outcome"].tolist(), len(learned["cells"]), gaps_by_variable(data)
        if k:
            text = say_n(
                "Filled {n} gap by iterative PCA (k = {k}): {gaps}.",
                "Filled {n} gaps by iterative PCA (k = {k}): {gaps}.",
                count,
                k=k,
                gaps=gaps,
            )
        else:
            text = say_n(
                "Filled {n} gap with the column mean: {gaps}.",
                "Filled {n} gaps with the column mean: {gaps}.",
                count,
                gaps=gaps,
            )
        if not k and self.components == "real":
            text = say("{filled} No component is shown to be real, so PCA would fill them no better.", filled=text)
        filled = Notice(
            "gaps-filled", text, place=Place(data.rows[learned["rows"]], data.variables[learned["columns"]])
        )
        text = say("The filled values were still changing after {n} rounds. Treat them as rough.", n=MOST_ROUNDS)
        return [filled] if converged else [Notice("filling-unsettled", text, "warning"), filled]
