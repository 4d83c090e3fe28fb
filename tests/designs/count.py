"""The count and the angles, on rows that are repeated, batched, in time order or rated."""

import numpy as np
import pandas as pd
from calibration import pattern, sample
from scipy.signal import lfilter
from support import analysis_of

from pcaviewer.engine.checks.bootstrap import bootstrap, draw_resamples, widening_for
from pcaviewer.results.verdicts import stated_count


def shared(random, n, k, p=12):
    return sample(random, n, pattern(p, [0.7] * k))


def frame_of(values, **others):
    return pd.concat([pd.DataFrame(others), pd.DataFrame(values).add_prefix("v")], axis=1)


def repeated(random, subjects, repeats, k, alike=0.8):
    """`alike` is the share of the variance that lies between subjects."""
    who = np.repeat(np.arange(subjects), repeats)
    values = alike**0.5 * shared(random, subjects, k)[who] + (1 - alike) ** 0.5 * shared(random, len(who), k)
    return frame_of(values, patient=[f"P{one}" for one in who])


def treated(random, subjects=20):
    """The subjects share nothing but their response."""
    frame = repeated(random, subjects, 2, 0, alike=0.5)
    frame.iloc[1::2, 1:7] += 1.5
    return frame.assign(visit=["before", "after"] * subjects)


def tasted(random, judges=8, wines=12):
    """Each judge has habits, and the wines differ in two ways."""
    judge, wine = np.divmod(np.arange(judges * wines), wines)
    qualities = np.linalg.qr(np.column_stack([np.ones(wines), shared(random, wines, 0, 2)]))[0][:, 1:] * wines**0.5
    values = (qualities @ pattern(12, [1, 1]))[wine] + shared(random, judges, 0)[judge] + shared(random, len(wine), 0)
    return frame_of(values, judge=[f"J{one}" for one in judge], wine=[f"W{one}" for one in wine])


def batched(random, k):
    """Five in six of each group are in one batch."""
    batch, group = np.repeat([0, 1], 30), np.repeat([0, 1, 0, 1], [25, 5, 5, 25])
    values = shared(random, 60, k, 40) + shared(random, 2, 0, 40)[batch]
    return frame_of(values, batch=np.array(["A", "B"])[batch], group=np.array(["ill", "well"])[group])


def with_memory(values, memory):
    return lfilter([1], [1, -memory], values, axis=0)


def dated(values):
    return frame_of(values, date=pd.date_range("2001-01-01", periods=len(values)).strftime("%Y-%m-%d"))


def series(random, k, memory, n=150, p=12):
    return dated(with_memory(shared(random, n, k, p), memory))


def prices(random, k):
    return dated(100 * np.exp(0.015 * shared(random, 150, k).cumsum(axis=0)))


def answers(random, k, cuts):
    """Items pile up at both ends of the scale."""
    return frame_of(np.digitize(shared(random, 300, k) + random.uniform(-1.3, 1.3, 12), cuts))


def uneven_noise(random):
    return frame_of(shared(random, 20, 0, 1000) * random.lognormal(0, 0.4, 1000))


FIVE_POINTS, PROTECTING = (-1.3, -0.5, 0.5, 1.3), {"transforms": ["batch:batch:group"]}
COUNTS = {
    "triplicates of noise": (0, lambda random: repeated(random, 20, 3, 0), {}),
    "triplicates, 3 factors": (3, lambda random: repeated(random, 60, 3, 3), {}),
    "before and after, a shared response": (1, treated, {}),
    "judges and wines, 2 factors": (2, tasted, {}),
    "unbalanced batches of noise": (0, lambda random: batched(random, 0), PROTECTING),
    "unbalanced batches, 2 factors": (2, lambda random: batched(random, 2), PROTECTING),
    "unrelated series": (0, lambda random: series(random, 0, 0.8), {}),
    "series, 2 factors": (2, lambda random: series(random, 2, 0.8), {}),
    "unrelated prices": (0, lambda random: prices(random, 0), {}),
    "prices, 1 factor": (1, lambda random: prices(random, 1), {}),
    "skewed ratings, 1 factor": (1, lambda random: answers(random, 1, FIVE_POINTS), {}),
    "yes and no, 1 factor": (1, lambda random: answers(random, 1, (0,)), {}),
    "yes and no, 2 factors": (2, lambda random: answers(random, 2, (0,)), {}),
    "the 100 widest of 1,000 variables of noise": (0, uneven_noise, {"transforms": ["top:100"], "scale": "none"}),
}


def count_right(truth, make, recipe):
    return lambda random: stated_count(analysis_of(make(random), **recipe)) == truth


def angle_covers(make):
    """Whether the true PC1 of a table with one factor lies within its angle."""

    def outcome(random):
        analysis = analysis_of(make(random), components=2)
        values, design = analysis.problem.matrix.take(), analysis.design
        found = bootstrap(
            values, draw_resamples(design), analysis.model.method, 1, widening=widening_for(values, design)
        )
        away = np.degrees(np.arccos(abs(found.weights[:, 0].sum()) / len(found.weights) ** 0.5))
        return away <= found.angles[0]

    return outcome


RATES = {
    **{f"count right, {name}": count_right(*scenario) for name, scenario in COUNTS.items()},
    "angle covers, triplicates": angle_covers(lambda random: repeated(random, 40, 3, 1)),
    "angle covers, 8 subjects": angle_covers(lambda random: repeated(random, 8, 6, 1)),
    "angle covers, series": angle_covers(lambda random: series(random, 1, 0.8)),
    "angle covers, prices": angle_covers(lambda random: prices(random, 1)),
}
