"""P-values from what chance gives, adjusted for all the tests together (Westfall and Young 1993)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from pcaviewer.base.arrays import Floats, Ints
from pcaviewer.base.notices import Progress, no_progress, part_of
from pcaviewer.engine.checks.comparison import Comparison
from pcaviewer.engine.numerics.resampler import Resampler

DRAWS = 999
LEAST_P = 1 / (DRAWS + 1)
SIGNIFICANT = 0.05
_BATCH_CELLS = 2_000_000

Statistic = Callable[[Floats, Ints], Floats]
"""From the units' values and some orders of the units: draws × tests. More is more evidence."""


class PValue(NamedTuple):
    value: float
    is_bound: bool
    """Whether no draw was as strong, so that p is only known not to be larger."""

    @staticmethod
    def of(value: float, floor: float = LEAST_P) -> "PValue":
        return PValue(float(value), bool(value <= floor * (1 + 1e-9)))


class Evidence(Struct, frozen=True, eq=False):
    observed: Floats
    """For each of a column's tests."""
    by_chance: Floats
    """For each draw, the strongest of them."""

    def evened(self) -> "Evidence":
        """On a scale on which chance gives every column about the same, so that none drowns the others."""
        middle, high = np.quantile(self.by_chance, [0.5, 1 - SIGNIFICANT])
        unit = max(high - middle, 1e-6 * high, 1e-12)
        return Evidence((self.observed - middle) / unit, (self.by_chance - middle) / unit)


def evidence(
    values: Floats,
    tests: Mapping[int, tuple[Comparison, Statistic]],
    progress: Progress = no_progress,
    series: Iterable[Floats] = (),
) -> dict[int, Evidence]:
    """`series` has stacks of random tables like `values`, DRAWS in all. It is read only for rows in time order."""
    families = defaultdict(list)
    for j, (comparison, _) in tests.items():
        families[comparison.rows.tobytes(), comparison.units.tobytes(), comparison.design.blocks.tobytes()].append(j)
    observed, permuted = dict[int, Floats](), defaultdict(list)
    for at, columns in enumerate(families.values()):
        first = tests[columns[0]][0]
        part = part_of(progress, at / len(families), (at + 1) / len(families))
        centred, resampler = first.centred(values), Resampler(first.design)
        observed |= {j: tests[j][1](centred, np.arange(len(centred))[None])[0] for j in columns}
        groups = max(len(np.unique(tests[j][0].column)) if tests[j][0].is_of_groups else 1 for j in columns)
        batch = max(_BATCH_CELLS // (groups * max(centred.shape)), 1)
        for start in range(0, DRAWS, batch):
            orders = resampler.permutations(min(batch, DRAWS - start))
            for j in columns:
                part(start / DRAWS)
                permuted[j].append(tests[j][1](centred, orders).max(axis=1))
    timed = {j: list[Floats]() for j, (comparison, _) in tests.items() if comparison.scheme == "series"}
    for tables in series if timed else ():
        for j, drawn in timed.items():
            progress(1)
            comparison, statistic = tests[j]
            drawn.append(statistic(comparison.centred(tables), np.arange(len(comparison.rows))[None]).max(axis=1))
    found = {}
    for j in tests:
        # Memory helps chance with a column that changes slowly, and hinders it with one that alternates.
        draws = [np.concatenate(parts) for parts in (permuted[j], timed.get(j)) if parts]
        found[j] = Evidence(observed[j], max(draws, key=lambda drawn: float(np.quantile(drawn, 1 - SIGNIFICANT))))
    return found


def adjusted_p(found: Mapping[int, Evidence]) -> dict[int, Floats]:
    """For each test, how often the strongest of all tests is as strong by chance."""
    if not found:
        return {}
    found = {j: each.evened() for j, each in found.items()}
    strongest = np.sort(np.max([each.by_chance for each in found.values()], axis=0))
    return {
        j: (1 + DRAWS - np.searchsorted(strongest, each.observed - 1e-7 * (1 + np.abs(each.observed)))) / (DRAWS + 1)
        for j, each in found.items()
    }


def holm(p: Floats) -> Floats:
    order = np.argsort(p, kind="stable")
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.asarray(np.minimum(stepped, 1)[np.argsort(order)])
