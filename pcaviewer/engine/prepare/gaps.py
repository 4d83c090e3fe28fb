"""Filling gaps: the step that the pipeline puts just before the first that needs whole rows."""

from typing import Literal

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import Text, listing, say, say_n
from pcaviewer.base.notices import Notice, Progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.numerics.real_count import real_count
from pcaviewer.engine.numerics.subsample import checked_rows
from pcaviewer.engine.prepare.impute import MOST_ROUNDS, fill_iteratively, filled_along
from pcaviewer.engine.prepare.screening import gaps_by_variable
from pcaviewer.engine.prepare.step import Learned, RowUse, Step, sample_notices


class FillGaps(Step, frozen=True):
    """The fitted rows get what was learned for them, or from a sample of them. Other rows get the means."""

    name = "gaps"

    next_reads: RowUse = "cells"
    scale: Scale = "none"
    components: int | Literal["real", "enough"] = 0
    """Of iterative PCA; with 0 the means are used. “enough” reach 80 % of the variance, as in projects of format 1."""

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        if not data.survey(progress).column_gaps.any():
            # As the last step, it shares a pass with the fit.
            return {"means": data.moments(progress).mean if self.next_reads == "cells" else data.means(progress)}
        means = data.means(progress)
        by_means = {"means": means, "outcome": np.array([0, True])}
        if not self.components:
            return by_means
        sample = data.sampled()
        values = sample.matrix.copied()
        columns, rows = np.nonzero(np.isnan(values).T)
        values[rows, columns] = means[columns]
        asked = self.components
        if asked == "real":
            # Counted while the gaps hold means: cells that PCA filled would vouch for the components that made them.
            checked = checked_rows(*values.shape)
            asked = real_count(
                values[checked], sample.design.take(checked), data.names, self.scale, part_of(progress, 0, 0.3)
            ).real
        if not asked:
            return by_means
        fixed = asked if isinstance(asked, int) else None
        found = fill_iteratively(values, (rows, columns), self.scale, fixed, part_of(progress, 0.3, 1))
        learned = {"means": means, "outcome": np.array([found.components, found.converged])}
        if self.next_reads == "ratios":
            # An estimate can fall below zero, where a ratio would mean nothing.
            learned["floors"] = data.survey().low
        if sample is data:
            return learned | {"rows": rows, "columns": columns, "cells": values[rows, columns]}
        return learned | {"centre": found.mean, "divisors": found.divisors, "axes": found.axes}

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        if not data.is_fitted:
            return super().apply(learned, data)
        if "outcome" not in learned:
            return data
        if "axes" in learned:
            matrix = data.matrix.mapped(
                lambda block: filled_along(block, learned["centre"], learned["divisors"], learned["axes"])
            )
        else:
            matrix = data.matrix.mapped(lambda block: np.where(np.isnan(block), learned["means"], block))
        values = matrix.copied()
        if "cells" in learned:
            values[learned["rows"], learned["columns"]] = learned["cells"]
        if "floors" in learned:
            np.maximum(values, learned["floors"], out=values)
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
        if "outcome" not in learned:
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
        if "outcome" not in learned:
            return []
        (k, converged), count, gaps = (
            learned["outcome"].tolist(),
            int(data.survey().column_gaps.sum()),
            gaps_by_variable(data),
        )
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
        filled = [Notice("gaps-filled", text, place=data.place_of_gaps())]
        filled += sample_notices(data, say("the model that fills the gaps")) if k else []
        text = say("The filled values were still changing after {n} rounds. Treat them as rough.", n=MOST_ROUNDS)
        return filled if converged else [Notice("filling-unsettled", text, "warning"), *filled]
