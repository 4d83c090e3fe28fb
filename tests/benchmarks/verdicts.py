"""The full calibration, and the time that the checks take: python tests/benchmarks/verdicts.py [SEED]"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))
import calibration
from support import WINE, analysis_of

from pcaviewer.engine.checks.advice import advise, group_to_predict

TABLES = 100


def shifts(seed):
    for table in (
        ("plain", 90, 12),
        ("plain", 30, 60),
        ("skewed", 90, 12),
        ("triplicates", 90, 12),
        ("series", 150, 12),
    ):
        none, whole, few = (
            calibration.shift_called(*table, TABLES, seed, *move) for move in ((0, 30), (1, 30), (8, 2))
        )
        print(f"new batch called shifted, {table}: unmoved {none:.0%}, moved {whole:.0%}, two far rows {few:.0%}")


def rates(seed):
    right = {name: calibration.count_right(name, TABLES, seed) for name in calibration.SCENARIOS}
    for name, share in right.items():
        print(f"count right, {name}: {share:.0%}")
    print(f"count right, mean: {np.mean(list(right.values())):.1%}")
    for n, p, gaps in ((200, 12, False), (30, 9, False), (30, 240, False), (200, 12, True)):
        flagged = calibration.new_rows_flagged(n, p, TABLES, seed, gaps)
        print(f"new rows flagged, {n} × {p}{', gaps' * gaps}: {flagged:.1%}")
    shifts(seed)
    for robust in (False, True):
        print(
            "robust" if robust else "ordinary",
            "fit: cluster flagged {:.0%}, others {:.1%}".format(
                *calibration.cluster_flagged(TABLES, seed, robust=robust)
            ),
        )
    for shift in (0, 2):
        print(f"called associated, groups {shift} apart: {calibration.called_associated(shift, 4 * TABLES, seed):.1%}")
    for n, p in ((200, 12), (100, 12), (40, 120)):
        print(
            f"{n} × {p}:",
            "{} steady axes, angle covers {:.0%}, intervals {:.0%}".format(
                *calibration.truth_covered(n, p, TABLES, seed)
            ),
        )


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def times():
    def checks(data, **recipe):
        fits = [analysis_of(data, **recipe) for _ in range(3)]
        return np.median([seconds(lambda fit=fit: advise(fit, group_to_predict(fit))) for fit in fits])

    random = np.random.default_rng(0)
    print(f"checks, Wine: {checks(WINE):.2f} s")
    for n, p in ((5000, 30), (1000, 150), (150, 1000), (75, 2000), (212, 212)):
        values = calibration.factors(n, p, *np.linspace(0.8, 0.5, 10))(random)
        frame = pd.DataFrame(values).add_prefix("v").assign(kind=np.resize(list("abc"), n))
        print(f"checks, {n} × {p}, ten factors: {checks(frame):.2f} s, centred {checks(frame, scale='none'):.2f} s")
    values = calibration.factors(10_000, 200, 0.8, 0.7, 0.6, 0.6, 0.5)(random)
    gappy = np.where(random.random(values.shape) < 0.1, np.nan, values)
    whole, filled = (seconds(lambda table=table: analysis_of(table)) for table in (values, gappy))
    print(f"10,000 × 200: {whole:.2f} s, with 10 % gaps {filled:.2f} s")


if __name__ == "__main__":
    rates(int(sys.argv[1]) if sys.argv[1:] else 1)
    times()
