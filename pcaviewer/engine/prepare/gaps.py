"""Filling gaps: the step that the pipeline puts just before the first that needs whole rows."""

from functools import partial
from typing import Literal

import numpy as np

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.language import Text, listing, say, say_n
from pcaviewer.base.notices import Notice, Progress, part_of
from pcaviewer.base.records import replace
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.matrix import Matrix
from pcaviewer.engine.data.moments import Scale
from pcaviewer.engine.numerics.real_count import real_count
from pcaviewer.engine.numerics.subsample import checked_rows
from pcaviewer.engine.prepare.impute import MOST_ROUNDS, Filling, fill_iteratively, filled_along
from pcaviewer.engine.prepare.screening import gaps_by_variable
from pcaviewer.engine.prepare.step import FittedStep, Learned, RowUse, Step, sample_notices


def by_means_alone(fitted: FittedStep) -> FittedStep:
    """A step that fills gaps, without its components. Any other step is left as it is."""
    return replace(fitted, learned={"means": fitted.learned["means"]}) if isinstance(fitted.step, FillGaps) else fitted


class FillGaps(Step, frozen=True):
    """One model fills fitted, excluded and new rows alike. If no fitted row had a gap, the others get the means."""

    name = "gaps"
    formula = "{x}"

    next_reads: RowUse | Literal["complete"] = "cells"
    """“complete” is stored in projects of format 2, and means “cells”."""
    scale: Scale = "none"
    components: int | Literal["real", "enough"] = 0
    """Of iterative PCA; with 0 the means are used. “enough” reach 80 % of the variance, as in projects of format 1."""

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        if not data.survey(progress).column_gaps.any():
            # As the last step, it shares a pass with the fit.
            return {"means": data.moments(progress).mean if self.next_reads == "cells" else data.means(progress)}
        means = data.means(progress)
        by_means = {"means": means, "outcome": np.array([0, True]), **self.bounds(data)}
        if not self.components:
            return by_means
        sample = data.sampled()
        values = sample.matrix.copied(on_disk=not sample.has_room(1))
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
        outcome = {"outcome": np.array([found.components, found.converged])}
        return by_means | outcome | dict(self.model(found, data, values, (rows, columns)))

    def bounds(self, data: Dataset) -> Learned:
        return {"low": data.survey().low, "high": data.survey().high}

    def model(self, found: Filling, data: Dataset, filled: Floats, gaps: tuple[Ints, Ints]) -> Learned:
        return {"centre": found.mean, "divisors": found.divisors, "axes": found.axes}

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        """Formats 1 and 2 have no bounds. They may hold the filled cells, and floors, for their fitted rows alone."""
        if not data.is_fitted:
            return data.mapped(partial(self.compute if "low" in learned else self._levelled_means, learned))
        if "outcome" not in learned:
            return data
        filled = super().apply(learned, data)
        if not learned.keys() & {"cells", "floors"}:
            return filled
        values = filled.matrix.copied()
        if "cells" in learned:
            values[learned["rows"], learned["columns"]] = learned["cells"]
        if "floors" in learned:
            np.maximum(values, learned["floors"], out=values)
        return replace(data, matrix=Matrix(values))

    def is_costly(self, learned: Learned) -> bool:
        return "outcome" in learned

    def compute(self, learned: Learned, values: Floats) -> Floats:
        estimates = (
            filled_along(values, learned["centre"], learned["divisors"], learned["axes"])
            if "axes" in learned
            else learned["means"]
        )
        bounded = np.clip(estimates, learned.get("low", -np.inf), learned.get("high", np.inf))
        return np.where(np.isnan(values), bounded, values)

    def _levelled_means(self, learned: Learned, values: Floats) -> Floats:
        """Before a step that reads whole rows, the means are brought to the row's own level."""
        gaps, means = np.isnan(values), learned["means"]
        if not gaps.any():
            return values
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
        count, names = int(gaps.sum()), listing(data.table.names(data.variables[gaps > 0]))
        if "axes" in learned and "low" in learned:
            text = say_n(
                "Filled {n} gap in the new rows from the components that filled the fitted rows: {names}.",
                "Filled {n} gaps in the new rows from the components that filled the fitted rows: {names}.",
                count,
                names=names,
            )
        else:
            text = say_n(
                "Filled {n} gap in the new rows with the training mean: {names}.",
                "Filled {n} gaps in the new rows with the training means: {names}.",
                count,
                names=names,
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
