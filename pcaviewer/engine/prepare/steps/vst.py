"""The variance-stabilising transformation of counts, in its closed form (Anders and Huber 2010)."""

import numpy as np

from pcaviewer.base.arrays import Floats
from pcaviewer.base.language import mark
from pcaviewer.base.notices import Progress
from pcaviewer.engine.data.dataset import Dataset
from pcaviewer.engine.prepare.step import Learned
from pcaviewer.engine.prepare.steps.sqrt import FromZero

_LEAST_MEAN, _FEWEST_WELL_COUNTED, _OUTLYING = 5, 10, 15
_POISSON = np.array([1e-4, 0.0])
"""The least a and b. The formula divides by a, and near 0 it is a square root, as Poisson counts need."""


class StabiliseVariance(FromZero, frozen=True):
    name = "vst"
    formula = "LOG((1+{b}+2*{a}*{x}+2*SQRT({a}*{x}*(1+{b}+{a}*{x})))/(4*{a}),2)"
    title = mark("Stabilise the variance (VST)")
    use = mark("A logarithm for counts that damps the noise of low ones")
    sentence = mark("Counts were given the variance-stabilising transformation of Anders and Huber (2010).")
    row_wise = True  # Its curve is learned from all the variables, so it is not undone.

    def learn(self, data: Dataset, progress: Progress) -> Learned:
        means, known = data.means(progress), len(data.rows) - data.survey().column_gaps
        variances = data.summed(lambda block: (block - means) ** 2, progress) / np.maximum(known - 1, 1)
        used = variances > means  # A gamma model takes only dispersions above 0.
        if (well_counted := used & (means > _LEAST_MEAN)).sum() >= _FEWEST_WELL_COUNTED:
            used = well_counted
        return {"trend": dispersion_trend(means[used], (variances - means)[used] / means[used] ** 2)}

    def formula_numbers(self, learned: Learned, variable: int) -> dict[str, object]:
        return dict(zip("ab", learned["trend"], strict=True))

    def compute(self, learned: Learned, values: Floats) -> Floats:
        a, b = learned["trend"]
        scaled = a * values
        return np.asarray(np.log2((1 + b + 2 * scaled + 2 * np.sqrt(scaled * (1 + b + scaled))) / (4 * a)))


def dispersion_trend(means: Floats, dispersions: Floats) -> Floats:
    """The a and b of a + b / mean, fitted once more without the variables far above it."""
    if len(means) < 2:
        return _POISSON
    terms = np.column_stack([np.ones(len(means)), 1 / means])
    usual = dispersions <= _OUTLYING * (terms @ _gamma_fit(terms, dispersions))
    return _gamma_fit(terms[usual], dispersions[usual])


def _gamma_fit(terms: Floats, observed: Floats) -> Floats:
    """A gamma GLM with the identity link. Each round multiplies the coefficients, so none can turn negative."""
    coefficients = np.array([0.1, 1.0])
    for _ in range(2000):
        fitted = terms @ coefficients
        before = coefficients
        coefficients = before * np.sqrt((observed / fitted**2) @ terms / ((1 / fitted) @ terms))
        if np.abs(coefficients - before).max() < 1e-10:
            break
    return np.asarray(np.maximum(coefficients, _POISSON))
