"""Tests of groups and trends: how often they call a difference that is not there, and find one that is."""

import numpy as np
import pandas as pd
from calibration import factors
from support import analysis_of

from pcaviewer.engine.checks.associations import association_tests
from pcaviewer.engine.checks.whole_table import group_tests


def table(values, **columns):
    return pd.concat([pd.DataFrame(columns), pd.DataFrame(values).add_prefix("v")], axis=1)


def names(prefix, codes):
    return [f"{prefix}{code:02d}" for code in codes]


def rows(random, n, p=12):
    return factors(n, p, 0.7, 0.7, 0.7)(random)


def moved(values, by):
    """The variables of the first factor."""
    return values + np.outer(by, np.arange(values.shape[1]) % 3 == 0)


def repeated(random, subjects, times, shared):
    who = np.repeat(np.arange(subjects), times)
    return who, np.sqrt(shared) * rows(random, subjects)[who] + np.sqrt(1 - shared) * rows(random, len(who))


def triplicates(random, effect, subjects=24):
    who, values = repeated(random, subjects, 3, 0.8)
    return table(moved(values, effect * (who % 2)), mouse=names("M", who), group=names("g", who % 2)), {}


def three_against_three(random, effect):
    return triplicates(random, 4 * effect, 6)


def tanks(random, effect):
    who, values = repeated(random, 24, random.integers(1, 7, 24), 0.6)
    return table(moved(values, effect * (who % 2)), tank=names("T", who), group=names("g", who % 2)), {}


def before_and_after(random, effect):
    (who, values), visit = repeated(random, 15, 2, 0.8), np.arange(30) % 2
    return table(moved(values, effect / 2 * visit), patient=names("P", who), group=names("g", visit)), {}


def batches(random, effect):
    batch, group = np.arange(36) // 18, np.repeat([0, 1, 0, 1], [15, 3, 3, 15])
    values = moved(rows(random, 36, 60), effect * group) + random.standard_normal((2, 60))[batch]
    return table(values, batch=names("B", batch), group=names("g", group)), {}


def protected(random, effect):
    return batches(random, effect)[0], {"transforms": ["batch:batch:group"]}


def unequal_spread(random, effect):
    wide = np.arange(48) < 8
    return table(moved(rows(random, 48) * (1 + 2 * wide[:, None]), 3 * effect * wide), group=names("g", 1 * wide)), {}


def series(random, memory, n=100):
    values = rows(random, n)
    for row in range(1, n):
        values[row] += memory * values[row - 1]
    return values / values.std(axis=0), pd.date_range("2020-01-01", periods=n).strftime("%Y-%m-%d")


def periods(random, effect):
    (values, dates), later = series(random, 0.6), np.arange(100) // 50
    return table(moved(values, effect * later), date=dates, group=names("g", later)), {}


def trend(memory):
    def make(random, effect):
        values, dates = series(random, memory)
        return table(moved(values, np.linspace(0, 2 * effect, 100)), date=dates), {}

    return make


def called(make, effect, whole):
    def outcome(random):
        frame, recipe = make(random, effect)
        analysis = analysis_of(frame, **recipe)
        column = analysis.table.find("group" if "group" in frame else "date")
        if whole:
            return group_tests(analysis).of_column[column].p.value <= 0.05
        return association_tests(analysis).p[column].min() <= 0.05

    return outcome


GROUPS = {
    "triplicates": triplicates,
    "tanks": tanks,
    "before and after": before_and_after,
    "batches left in": batches,
    "batches removed, group protected": protected,
    "unequal spread": unequal_spread,
    "periods of a series": periods,
}
AXES_ONLY = {"three against three": three_against_three, "trend": trend(0.6)}
RATES = {
    f"{outcome}, {'whole table' if whole else 'an axis'}, {name}": called(make, effect, whole)
    for name, make in (GROUPS | AXES_ONLY).items()
    for whole in (False, True)[: 1 + (name in GROUPS)]
    for outcome, effect in (("false p", 0), ("effect found", 1.5))
} | {"false p, an axis, trend in random walks": called(trend(1), 0, whole=False)}
