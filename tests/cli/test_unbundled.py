"""The program works without the modules that a frozen build leaves out."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

UNUSED = (Path(__file__).parents[2] / "packaging" / "unused-modules.txt").read_text("utf-8").split()
WITHOUT = f"""
import sys

class Missing:
    def find_spec(name, *_):
        if name in {UNUSED}:
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, Missing)
from pcaviewer.__main__ import main
sys.exit(main())
"""


def fitted(*words):
    done = subprocess.run([sys.executable, "-c", WITHOUT, "fit", *words, "--json"], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("flags", [[], ["--transpose"]])
def test_parquet_with_zoned_nanoseconds(tmp_path, flags):
    values = np.random.default_rng(0).normal(size=(8, 3))
    times = pd.date_range("2024-03-01", periods=8, freq="1001ms", tz="Asia/Tokyo", unit="ns") + pd.Timedelta("1ns")
    frame = pd.DataFrame({"when": times, **dict(zip("abc", values.T, strict=True))})
    others = {} if flags else {"since": times - times[0] + pd.Timedelta("1ns"), "both": [[time] for time in times]}
    frame.assign(**others).to_parquet(tmp_path / "t.parquet")
    found = fitted(tmp_path / "t.parquet", "--scale=none", *flags)
    assert found["eigenvalues"][0] == pytest.approx(
        np.linalg.eigvalsh(np.cov(values if not flags else values.T, rowvar=False))[-1]
    )


def test_every_export(tmp_path):
    fitted("--sample=wine", "--advice", "--rotate=promax", "--clusters=3", f"--save=all={tmp_path}")
    assert {".svg", ".html"} <= {path.suffix for path in tmp_path.iterdir()}
