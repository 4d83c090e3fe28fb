"""The benchmark's files: five planted factors under noise, with four decimals and one text column."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
import pyarrow.parquet as parquet
import xlsxwriter
from PIL import Image


def numbers(n, p):
    random = np.random.default_rng(0)
    return (
        random.standard_normal((n, 5)) @ random.standard_normal((5, p)) + random.standard_normal((n, p)) + 20
    ).round(4)


def _write_csv(path, n, p, gaps=0.0):
    random = np.random.default_rng(1)
    groups = random.integers(4, size=n)
    values = numbers(n, p)
    values[:, ::2] = (values[:, ::2] + groups[:, None]).round(4)
    columns = [pa.array(own, mask=random.random(n) < gaps if gaps else None) for own in values.T]
    table = pa.table(
        [np.array(["north", "south", "east", "west"])[groups], *columns], ["site", *(f"x{j}" for j in range(p))]
    )
    with path.open("wb") as file:
        file.write(",".join(table.column_names).encode() + b"\n")
        arrow_csv.write_csv(table, file, arrow_csv.WriteOptions(include_header=False, quoting_style="none"))


def _write_workbook(path, n, p):
    """Its first column names the rows."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["sample", *(f"x{j}" for j in range(1, p))])
        for line, row in enumerate(numbers(n, p - 1), 1):
            sheet.write_row(line, 0, [f"S{line}", *row.tolist()])


def _write_tenfold(path, tall):
    """The tall table ten times over, so that its exact eigenvalues can be found from one tenth."""
    header, body = tall.read_bytes().split(b"\n", 1)
    with path.open("wb") as file:
        file.writelines([header + b"\n", *[body] * 10])


def _write_parquet(path, text, times=1):
    parquet.write_table(pa.concat_tables([arrow_csv.read_csv(text)] * times), path)


def _with_late_word(data):
    start = data.index(b",", data.index(b"\n", len(data) - 5000)) + 1
    return data[:start] + b"<LOD" + data[data.index(b",", start) :]


def _write_photograph(path):
    from pcaviewer.files.samples import SAMPLES

    smooth = np.asarray(Image.open(SAMPLES["sunset"].path).resize((4000, 3000)), dtype=np.int16)
    grain = np.random.default_rng(0).integers(-6, 7, smooth.shape, dtype=np.int16)
    Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)


def file_for(folder: Path, name: str) -> Path:
    """Made once, and kept in the folder for the next run."""
    path = folder / name
    writers = {
        "tall.csv": lambda: _write_csv(path, 1_000_000, 50),
        "tenth.csv": lambda: _write_csv(path, 100_000, 50),
        "twentieth.csv": lambda: _write_csv(path, 50_000, 50),
        "twentieth.parquet": lambda: _write_parquet(path, file_for(folder, "twentieth.csv")),
        "tall.parquet": lambda: _write_parquet(path, file_for(folder, "tall.csv")),
        "vast.parquet": lambda: _write_parquet(path, file_for(folder, "tall.csv"), times=10),
        "vast.csv": lambda: _write_tenfold(path, file_for(folder, "tall.csv")),
        "wide.csv": lambda: _write_csv(path, 200, 20_000),
        "gaps.csv": lambda: _write_csv(path, 1_000_000, 50, gaps=0.01),
        "commas.csv": lambda: path.write_bytes(
            file_for(folder, "tall.csv").read_bytes().translate(bytes.maketrans(b",.", b";,"))
        ),
        "crlf.csv": lambda: path.write_bytes(file_for(folder, "tall.csv").read_bytes().replace(b"\n", b"\r\n")),
        "lod.csv": lambda: path.write_bytes(_with_late_word(file_for(folder, "tall.csv").read_bytes())),
        "sheet-10.xlsx": lambda: _write_workbook(path, 10, 50),
        "sheet-100000.xlsx": lambda: _write_workbook(path, 100_000, 50),
        "photo.jpg": lambda: _write_photograph(path),
    }
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        writers[name]()
    return path
