"""Try an installed or frozen program from outside. Needs the `test` extra, to write the files that it is given.

python packaging/smoke_test.py PROGRAM
"""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import rdata
import scipy.io
import xlwt

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
import instrument_files

PROGRAM = Path(shutil.which(sys.argv[1]) or sys.argv[1]).resolve()
SUNSET = Path(__file__).resolve().parents[1] / "resources" / "samples" / "sunset.png"
JAPANESE_TABLE = "試料;気温;降水量;湿度\n東京;1,5;2;7\n大阪;2,5;1;3\n札幌;4,5;7;1\n那覇;0,5;3;9\n"
BEGINNINGS = {".csv": b"\xef\xbb\xbf", ".html": b"<!", ".parquet": b"PAR1", ".pcav": b"PK", ".pdf": b"%PDF"}
BEGINNINGS |= {".png": b"\x89PNG", ".svg": b"<", ".xlsx": b"PK"}


def output(*words: object) -> str:
    return subprocess.run([PROGRAM, *map(str, words)], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def fitted(*words: object) -> dict:
    return json.loads(output("fit", *words, "--json"))


def numbers(rows: int, columns: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 1)) + random.normal(size=(rows, columns))
    return pd.DataFrame(values.round(3), columns=[f"c{place}" for place in range(columns)])


def write_xls(frame: pd.DataFrame, name: str) -> None:
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for place, cell in np.ndenumerate(np.array([frame.columns, *frame.to_numpy().tolist()], dtype=object)):
        sheet.write(*place, cell)
    book.save(name)


def write_jcamp(frame: pd.DataFrame, name: str) -> None:
    head = f"##TITLE=s\n##FIRSTX=1\n##LASTX={frame.shape[1]}\n##NPOINTS={frame.shape[1]}\n##XYDATA=(X++(Y..Y))\n"
    blocks = "".join(f"{head}1 {' '.join(map(str, row))}\n##END=\n" for row in frame.to_numpy())
    Path(name).write_text(f"##TITLE=all\n##DATA TYPE=LINK\n{blocks}##END=\n", "ascii")


def write_timed_parquet(frame: pd.DataFrame, name: str) -> None:
    times = pd.date_range("2024-03-01", periods=len(frame), freq="1001ns", tz="Asia/Tokyo")
    frame.assign(when=times, since=times - times[0], both=[[time] for time in times]).to_parquet(name)


def write_folder(frame: pd.DataFrame, name: str) -> None:
    Path(name).mkdir()
    for part in range(2):
        frame[part::2].to_csv(Path(name, f"{part}.csv"), index=False)


def try_formats() -> None:
    small, large = numbers(30, 4), numbers(20_000, 12)
    for name, frame, write, *flags in (
        ("t.csv.gz", small, lambda frame, name: frame.to_csv(name, index=False)),
        ("t.csv.zip", small, lambda frame, name: frame.to_csv(name, index=False)),
        ("t.ods", small, lambda frame, name: frame.to_excel(name, index=False)),
        ("t.xls", small, write_xls),
        ("t.sav", small, pyreadstat.write_sav),
        ("t.dta", small, pyreadstat.write_dta),
        ("t.xpt", small, pyreadstat.write_xport),
        ("t.rds", small, lambda frame, name: rdata.write_rds(name, frame, compression="xz")),
        ("t.RData", small, lambda frame, name: rdata.write_rda(name, {"t": frame}, compression="bzip2")),
        ("t.spc", small, lambda frame, name: instrument_files.write_spc(name, frame.to_numpy())),
        ("t.spg", small, lambda frame, name: instrument_files.write_omnic(name, frame.to_numpy())),
        ("t.wdf", small, lambda frame, name: instrument_files.write_wdf(name, frame.to_numpy())),
        ("opus", small, lambda frame, name: instrument_files.write_opus_folder(name, frame.to_numpy())),
        ("t.mat", small, lambda frame, name: scipy.io.savemat(name, {"X": frame.to_numpy()})),
        ("t.jdx", small, write_jcamp),
        ("t.parquet", small, write_timed_parquet),
        ("folder", small, write_folder),
        # These take a process of their own, and a temporary file.
        ("large.xlsx", large, lambda frame, name: frame.to_excel(name, index=False)),
        (
            "large.csv",
            large,
            lambda frame, name: frame.to_csv(name, index=False),
            "--memory=0",
            "--save=project=l.pcav",
        ),
        ("l.pcav", large, lambda frame, name: None),
    ):
        write(frame, name)
        found = fitted(name, "--scale=standard", *flags)
        assert np.allclose(found["eigenvalues"], np.linalg.eigvalsh(frame.corr())[::-1]), name
    assert "on-disk" in [notice["code"] for notice in found["notices"]]
    Path("ja.csv").write_bytes(JAPANESE_TABLE.encode("cp932"))
    assert all(word in output("fit", "ja.csv", "--language", "ja") for word in ("寄与率", "降水量"))


def try_exports() -> None:
    saves = "scores=s.xlsx scores=s.parquet scores=s.csv project=p.pcav summary=t.html biplot=b.svg scree=s.png"
    saves += " plate=plate.pdf clusters=c.svg report=r.pdf report=r.html explorer=e.html"
    flags = "--sample=wine", "--advice", "--rotate=promax", "--clusters=3", "--save=all=all"
    found = fitted(*flags, *(f"--save={save}" for save in saves.split()))
    assert round(found["explained_variance_ratio"][0], 3) == 0.362
    for path in (Path(save.partition("=")[2]) for save in saves.split()):
        assert path.read_bytes().startswith(BEGINNINGS[path.suffix]), path
    assert all("flavanoids" in Path(name).read_text("utf-8") for name in ("b.svg", "t.html", "r.html", "e.html"))
    assert len(list(Path("all").iterdir())) > 20
    assert all(fitted(name)["n_rows"] == 178 for name in ("s.xlsx", "s.parquet", "s.csv", "p.pcav"))
    output("fit", "large.csv", "--save=scores=dense.png")
    assert Path("dense.png").exists()


def try_steps_and_images() -> None:
    assert len(fitted("--sample=counts", "--kind=counts", "--transform=batch:batch:condition")["variables"]) == 500
    assert "PC1" in output("fit", "--sample=spectra", "--transform=savgol:11:2:1", "--robust")
    output("augment", SUNSET, "--count=1", "--out=.", "--format=jpg")
    assert len(fitted("sunset_pca*.jpg")["variables"]) == 3


def try_many_components() -> None:
    """A table this large goes to LAPACK by a route of its own, which depends on the platform."""
    numbers(1200, 1000).to_csv("square.csv", index=False)
    found = fitted("square.csv")
    assert abs(found["explained_variance_ratio"][0] - 0.5) < 0.05
    assert all(abs(weight - 1000**-0.5) < 0.01 for weight in found["components"][0])


def try_window() -> None:
    window = subprocess.Popen([PROGRAM, "--sample", "wine"], stderr=subprocess.PIPE, encoding="utf-8")
    try:
        sys.exit(f"The window closed by itself: {window.communicate(timeout=8)[1]}")
    except subprocess.TimeoutExpired:
        window.kill()
    errors = window.communicate()[1]
    assert "Traceback" not in errors, errors


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        try_formats()
        try_exports()
        try_steps_and_images()
        try_many_components()
        try_window()
    print("The program works.")
