"""The robust fit's step, which comes after all others: it sets aside the rows that disagree with the rest."""

from typing import Literal

import numpy as np

from pcaviewer.base.arrays import Ints
from pcaviewer.base.language import Text, say, say_n
from pcaviewer.base.notices import InputError, Notice, Place, Progress, part_of
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.keys import row_numbers
from pcaviewer.engine.data.moments import Convention, Scale
from pcaviewer.engine.methods.pca import PCA
from pcaviewer.engine.numerics.held_out import refit_for_distances, rows_to_refit
from pcaviewer.engine.numerics.parallel import parallel_to_keep
from pcaviewer.engine.numerics.real_count import real_count
from pcaviewer.engine.numerics.robust import ASIDE_LEVEL, content_keys, fewest_rows, robust_core
from pcaviewer.engine.numerics.shares import components_by_variance
from pcaviewer.engine.numerics.subsample import checked_rows, prepare, spectrum
from pcaviewer.engine.prepare.step import Learned, Step


def _neutral_order(data: Dataset) -> Ints:
    """Random draws go by position, so the rows are put in an order that does not depend on the file's."""
    keys = np.concatenate([content_keys(block) for _, block in data.matrix.blocks()])
    return np.lexsort((keys,) if data.design.time is None else (keys, data.design.time))


class KeepAgreeing(Step, frozen=True):
    name = "robust"
    formula = "{x}"

    scale: Scale = "standard"
    convention: Convention = "r"
    components: int | Literal["real", "auto", "variance", "parallel"] = "real"
    """`auto` comes only from stored steps, where it stands for `variance`."""
    alpha: float = 0.05

    def _k(self, data: Dataset, order: Ints, progress: Progress) -> int:
        if isinstance(self.components, int):
            return self.components
        checked = order[checked_rows(*data.matrix.shape)]
        values = data.matrix.take(checked)
        if self.components == "real":
            return real_count(values, data.design.take(checked), data.names, self.scale, progress).to_keep
        if self.components == "parallel":
            return parallel_to_keep(data, self.scale, progress)
        squares = spectrum(prepare(values, self.scale))
        return components_by_variance(squares / squares.sum())

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        n, p = data.matrix.shape
        order = _neutral_order(data)
        method, k = PCA(self.scale, self.convention), min(self._k(data, order, part_of(progress, 0, 0.3)), p)
        sample = order[rows_to_refit(n, p)]
        if len(sample) < fewest_rows(k):
            text = say("A robust fit with k = {k} needs at least {fewest} rows.", k=k, fewest=fewest_rows(k))
            raise InputError(text)
        values = data.matrix.take(sample)
        core = robust_core(values, data.design.take(sample), method, k, part_of(progress, 0.3, 0.8))
        agree = np.ones(n, dtype=bool)
        if len(sample) < n:
            fit, limits = refit_for_distances(values[core.members], method, k), core.limits(ASIDE_LEVEL)
            for span, block in data.matrix.blocks(part_of(progress, 0.8, 1)):
                agree[span] = limits.passed(*fit.distances(block)) == 0
        agree[sample] = core.members
        t2, q = core.limits(self.alpha / 2, int(agree.sum()))
        return {"agree": agree, "sizes": np.array([k, len(sample)]), "limits": np.array([t2 or 0.0, q or 0.0])}

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        return data.with_rows(learned["agree"]) if data.is_fitted else data

    def methods(self, learned: Learned) -> Text:
        return say(
            "The fit was robust: rows that disagree with a core found by spherical PCA were set aside, and projected."
        )

    def receipt(self, learned: Learned, data: Dataset) -> list[Notice]:
        aside, sampled = data.rows[~learned["agree"]], int(learned["sizes"][1])
        text = say_n(
            "The robust fit set aside {n} row (row {rows}).",
            "The robust fit set aside {n} rows (rows {rows}).",
            len(aside),
            rows=row_numbers(aside),
        )
        notices = [
            Notice("robust", text, place=Place(aside))
            if len(aside)
            else Notice("robust", say("The robust fit set no row aside."), "info")
        ]
        if sampled < len(data.rows):
            notices.append(
                Notice(
                    "robust-sampled",
                    say("Its core was found in a random {count} of the rows.", count=f"{sampled:,}"),
                    "info",
                )
            )
        return notices
