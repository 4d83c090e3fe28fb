"""Tests of single variables: how many of their discoveries are false, and how many true differences they find."""

import numpy as np
from designs.groups import batches, before_and_after, names, protected, rows, table, tanks, triplicates, unequal_spread

import pcaviewer
from pcaviewer.engine.checks.by_group import Grouping, variable_tests


def independent(groups, each, p):
    def make(random, effect):
        group = np.arange(groups * each) % groups
        values = rows(random, len(group), p) + np.outer(effect * (group == 1), np.arange(p) % 3 == 0)
        return table(values, group=names("g", group)), {}

    return make


def four_against_twenty(random, effect):
    few = np.arange(24) < 4
    return table(rows(random, 24, 60) + np.outer(effect * few, np.arange(60) % 3 == 0), group=names("g", 1 * few)), {}


def weighted(random, effect):
    frame = independent(2, 40, 60)(random, effect)[0]
    return frame.assign(w=random.lognormal(0, 0.6, 80)), {"weights": "w"}


def fitted(frame, **options):
    return pcaviewer.fit(frame, components=2, **options)._project.analysis


def discoveries(make, effect, random):
    """For each variable, whether it is called, and whether it truly differs."""
    frame, recipe = make(random, effect)
    analysis = fitted(frame, **recipe)
    q = variable_tests(analysis, Grouping(analysis.table.find("group"))).q
    assert not np.isnan(q).any()
    return q <= 0.05, (np.arange(len(q)) % 3 == 0) & bool(effect)


def false_share(make, effect):
    def outcome(random):
        called, true = discoveries(make, effect, random)
        return (called & ~true).sum() / max(called.sum(), 1)

    return outcome


def found_share(make):
    def outcome(random):
        called, true = discoveries(make, 1.5, random)
        return called[true].mean()

    return outcome


DESIGNS = {
    "two groups": independent(2, 12, 60),
    "three groups": independent(3, 12, 60),
    "five groups of five": independent(5, 5, 60),
    "four against twenty": four_against_twenty,
    "triplicates": triplicates,
    "tanks": tanks,
    "before and after": before_and_after,
    "batches left in": batches,
    "batches removed": protected,
    "unequal spread": unequal_spread,
    "weights": weighted,
}
RATES = {
    f"each variable, {name}, {outcome}": measure
    for name, make in DESIGNS.items()
    for outcome, measure in (("false discoveries", false_share(make, 0)), ("found", found_share(make)))
}
