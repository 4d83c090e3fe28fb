"""How often the verdicts are right on repeated, batched, timed and rated rows. Words choose among the rates.

Each file of tests/designs has `RATES`: for each name, a function that draws one table and gives the outcome on it.
"""

import argparse
import importlib
import sys
from pathlib import Path

import numpy as np

TESTS = Path(__file__).parents[1]
sys.path.insert(0, str(TESTS))
from calibration import generators  # noqa: E402

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for path in sorted((TESTS / "designs").glob("*.py")):
        for name, outcome in importlib.import_module(f"designs.{path.stem}").RATES.items():
            if not options.words or any(word in name for word in options.words):
                outcomes = [outcome(random) for random in generators(options.tables, options.seed)]
                print(f"{name}: {np.nanmean(outcomes):.1%}", flush=True)
