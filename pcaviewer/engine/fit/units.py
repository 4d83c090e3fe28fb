"""What the data says about its units and its shape, for the advice on scaling."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from pcaviewer.base.arrays import Floats, sample_positions
from pcaviewer.engine.prepare.kinds import recognised
from pcaviewer.engine.prepare.pipeline import Preparation
from pcaviewer.engine.prepare.steps.hellinger import Hellinger
from pcaviewer.engine.prepare.steps.sqrt import SquareRoot

Units = Literal["shared", "logarithms", "differ", "unknown"]

DOMINANT_WEIGHT = 0.9
# Variables in one unit seldom spread this many times as far as most of the others.
_DIFFERENT_UNITS_RATIO = 30.0
_SKEWED = 1.0
_SAMPLE_CELLS = 500_000
_UNIT = r"(?:[kcdmµμun](?:g|m|l|L|s|mol|Pa|J|W|V|Hz)|mmHg|pp[mbt]|%|‰|°[CF]?|℃|days?|years?|yr|kcal|ha)[23²³]?"
# A lone letter, or a word such as "min", counts only in brackets: `x_m` and `x_s` may be medium and small.
_BARE_UNIT = r"[gmlLshdtJWV][23²³]?|min|mol|Pa|Hz|[人円個歳件年日]"
_NAMED_UNIT = re.compile(rf"[(\[（]\s*((?:{_UNIT}|{_BARE_UNIT})(?:/[^\s()\[\]]+)?)\s*[)\]）]\s*$|\w[_ ]({_UNIT}|g)$")


def _sample(preparation: Preparation) -> Floats:
    n, p = preparation.matrix.shape
    return preparation.matrix.take(sample_positions(n, min(max(_SAMPLE_CELLS // p, 20), 5000)))


def names_differing_units(names: Sequence[str]) -> bool:
    return len({match[1] or match[2] for name in names[:500] if (match := _NAMED_UNIT.search(name))}) > 1


def judge_units(preparation: Preparation) -> Units:
    steps = [fitted.step for fitted in preparation.pipeline.steps]
    if any(isinstance(step, Hellinger) for step in steps):
        return "shared"
    steps = [step for step in steps if not isinstance(step, SquareRoot)]
    if any(step.reads == "ratios" and step.lower_bound is not None for step in steps):
        return "logarithms"
    if names_differing_units(preparation.data.names):
        return "differ"
    if any(step.lower_bound is not None for step in steps) and recognised(preparation.screened) != "metabolites":
        measured = preparation.screened.matrix.take(slice(200))
        if (np.isnan(measured) | (measured == np.round(measured))).all():
            return "logarithms"
    deviations = np.sort(preparation.moments.deviations()[~preparation.moments.constant])
    return (
        "differ"
        if len(deviations) > 1 and deviations[-1] > _DIFFERENT_UNITS_RATIO * np.median(deviations[:-1])
        else "unknown"
    )


def would_take_over(preparation: Preparation) -> int | None:
    """The variable that PC1 would almost wholly be, if the data were only centred."""
    widest = int(preparation.moments.squares.argmax())
    centred = (_sample(preparation) - preparation.moments.mean) / preparation.moments.deviations()[widest]
    axis = np.arange(centred.shape[1]) == widest
    for _ in range(20):
        axis = centred.T @ (centred @ axis)
        axis /= np.linalg.norm(axis) or 1.0
    return widest if axis[widest] ** 2 > DOMINANT_WEIGHT and len(axis) > 1 else None


def wants_logarithms(preparation: Preparation) -> bool:
    """Whether all values are positive, and most variables have a long tail to the right."""
    moments, has_logarithm = (
        preparation.moments,
        any(fitted.step.lower_bound is not None for fitted in preparation.pipeline.steps),
    )
    if has_logarithm or moments.low.min() <= 0:
        return False
    values = _sample(preparation)
    centred = values - values.mean(axis=0)
    deviations = centred.std(axis=0)
    standard = centred[:, deviations > 0] / deviations[deviations > 0]
    return bool(standard.size and np.median((standard * standard * standard).mean(axis=0)) > _SKEWED)
