"""From transmittance to absorbance."""

from collections.abc import Mapping

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import Text, mark, say
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.data.signal import ABSORBANCE, full_transmittance
from pcaviewer.engine.prepare.step import Learned, Step


class Absorbance(Step, frozen=True):
    name = "absorbance"
    formula = "(-LOG10({x}/{full}))"
    title = mark("Transmittance to absorbance")
    use = mark("Absorbance is proportional to concentration")
    sentence = mark("Transmittance was converted to absorbance, −log₁₀ T.")
    lower_bound = 0.0
    precedes_usual = True

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        return {"full": np.array([full_transmittance(np.nanmax(data.survey(progress).high))])}

    def compute(self, learned: Learned, values: Floats) -> Floats:
        return np.asarray(-np.log10(np.maximum(values, 0) / learned["full"]))

    def undo(self, learned: Learned, values: Floats) -> Floats:
        return np.asarray(learned["full"] * 10.0**-values)

    def unit_after(self, unit: str) -> str:
        return ABSORBANCE

    def formula_numbers(self, learned: Learned, variable: int) -> Mapping[str, object]:
        return {"full": float(learned["full"][0])}

    def methods(self, learned: Learned) -> Text:
        if learned["full"][0] == 1:
            return super().methods(learned)
        return say("Transmittance in per cent was converted to absorbance, −log₁₀(T / 100).")

    def refusal_of_low_values(self, columns: Text) -> Text:
        return say(
            "Absorbance needs a transmittance above 0, but there are zeros or negative values in {columns}. "
            "First cut that range (the step cut:A-B).",
            columns=columns,
        )
