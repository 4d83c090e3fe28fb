"""Screening among the steps, where those before it change which variables have gaps or are constant."""

import numpy as np

from pcaviewer.base.language import Text
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.screening import Constants, Missing, Screening
from pcaviewer.engine.prepare.step import FittedStep, Learned, Step


class ScreenAgain(Step, frozen=True):
    name = "screen"
    formula = "{x}"

    missing: Missing = "mean"
    constants: Constants = "none"

    def fit(self, data: Dataset, progress: Progress) -> FittedStep:
        screening = Screening(data, progress, self.constants)
        screening.leave_out_flat_variables()
        screening.settle_rows(self.missing)
        learned = {"rows": np.isin(data.rows, screening.rows), "kept": np.isin(data.variables, screening.variables)}
        return FittedStep(self, learned, tuple(screening.notices))

    def apply(self, learned: Learned, data: Dataset) -> Dataset:
        return (data.with_rows(learned["rows"]) if data.is_fitted else data).with_variables(learned["kept"])

    def methods(self, learned: Learned) -> Text:
        return Text({})
