"""Try an installed or frozen program from outside: python packaging/smoke_test.py PROGRAM"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve()
SUNSET = Path(__file__).resolve().parents[1] / "resources" / "samples" / "sunset.png"
JAPANESE_TABLE = "試料;気温;降水量;湿度\n東京;1,5;2;7\n大阪;2,5;1;3\n札幌;4,5;7;1\n那覇;0,5;3;9\n"


def output(folder: str, *words: object) -> str:
    return subprocess.run(
        [PROGRAM, *map(str, words)], cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def try_commands(folder: str) -> None:
    names = (
        "scores=s.xlsx",
        "scores=s.parquet",
        "scores=s.csv",
        "biplot=b.svg",
        "scree=s.png",
        "report=r.pdf",
        "project=p.pcav",
    )
    found = json.loads(
        output(folder, "fit", "--sample", "wine", "--json", "--advice", *(f"--save={name}" for name in names))
    )
    assert round(found["explained_variance_ratio"][0], 3) == 0.362
    assert "flavanoids" in Path(folder, "b.svg").read_text("utf-8")
    for name in ("s.xlsx", "s.parquet", "s.csv", "p.pcav"):
        assert json.loads(output(folder, "fit", name, "--json"))["n_rows"] == 178
    Path(folder, "ja.csv").write_bytes(JAPANESE_TABLE.encode("cp932"))
    assert all(word in output(folder, "fit", "ja.csv", "--language", "ja") for word in ("寄与率", "降水量"))
    assert "PC1" in output(folder, "fit", "--sample", "spectra", "--transform", "savgol:11:2:1")
    output(folder, "augment", SUNSET, "--count", 1, "--out", ".")
    assert Path(folder, "sunset_pca001.png").exists()


def try_many_components(folder: str) -> None:
    """A table this large goes to LAPACK by a route of its own, which depends on the platform."""
    draw = random.Random(0)
    shared = [draw.gauss() for _ in range(1200)]
    lines = [",".join(f"{row + draw.gauss():.3f}" for _ in range(1000)) for row in shared]
    Path(folder, "large.csv").write_text("\n".join(lines), "utf-8")
    found = json.loads(output(folder, "fit", "large.csv", "--json"))
    assert abs(found["explained_variance_ratio"][0] - 0.5) < 0.05
    assert all(abs(weight - 1000**-0.5) < 0.01 for weight in found["components"][0])


def try_window(folder: str) -> None:
    window = subprocess.Popen([PROGRAM, "--sample", "wine"], cwd=folder, stderr=subprocess.PIPE, encoding="utf-8")
    try:
        sys.exit(f"The window closed by itself: {window.communicate(timeout=8)[1]}")
    except subprocess.TimeoutExpired:
        window.kill()
    errors = window.communicate()[1]
    assert "Traceback" not in errors, errors


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try_commands(scratch)
        try_many_components(scratch)
        try_window(scratch)
    print("The program works.")
