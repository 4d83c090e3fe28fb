"""Smoothing and derivatives by local polynomials."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark, say
from pcaviewer.base.notices import InputError, Progress
from pcaviewer.base.options import Count, Index, Option
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned, Step


@dataclass(frozen=True)
class SavitzkyGolay(Step):
    name = "savgol"
    title = mark("Savitzky–Golay filter")
    use = mark("Smooths or differentiates spectra")
    sentence = mark(
        "Rows were filtered by the Savitzky–Golay method (window {window}, degree {degree}, derivative {derivative})."
    )
    reads = "levels"

    window: Annotated[Count, Option(mark("Window (points)"))] = 11
    degree: Annotated[Index, Option(mark("Degree"))] = 2
    derivative: Annotated[Index, Option(mark("Derivative"))] = 1

    def check_options(self) -> None:
        if not self.derivative <= self.degree < self.window:
            raise InputError(
                say("In {text}, the window must exceed the degree, and the derivative may not.", text=self.text)
            )

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        self.require_variables(data, self.window)
        return {}

    def compute(self, learned: Learned, values: Floats) -> Floats:
        from scipy.signal import savgol_filter

        whole = np.isfinite(values).all(axis=1)
        filtered = np.full(values.shape, np.nan)
        if whole.any():
            filtered[whole] = savgol_filter(values[whole], self.window, self.degree, self.derivative, axis=1)
        return filtered
