"""A sample sheet is text under one header."""

import pytest
from support import lab_frame

from pcaviewer.base.notices import InputError
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.files.reading import read_table

IDS = [f"{number}{letter}" for number in range(1, 5) for letter in "ABC"]
ARMS = ["control, 24h", "10 mg", "1A"] * 4
ROWS = [f'{name},"{arm}"' for name, arm in zip(IDS, ARMS, strict=True)]


def arms(folder, lines, ids=IDS):
    lab_frame(12).drop(columns="site").assign(sample=ids).to_csv(folder / "data.csv", index=False)
    (folder / "sheet.csv").write_text("\n".join(lines))
    table = read_table(folder / "data.csv", ImportOptions(sample_sheet=(str(folder / "sheet.csv"),)))
    return table.labels(table.find("arm")).strings().tolist()


@pytest.mark.parametrize(
    "lines",
    [
        ["id,arm", *ROWS],
        ["sample-id,arm", "#q2:types,categorical", *ROWS],
        ["[Header],", "Date,2024-01-01", "[Reads],", "151,", "[Data],", "Sample_ID,arm", *ROWS],
        ["id,arm", *ROWS, *ROWS[:3]],
    ],
    ids=["plain", "QIIME", "Illumina", "repeats that agree"],
)
def test_every_sample_gets_its_cells_as_typed(tmp_path, lines):
    assert arms(tmp_path, lines) == ARMS


def test_the_prefix_that_r_adds_is_seen_through(tmp_path):
    assert arms(tmp_path, ["id,arm", *ROWS], [f"X{name}" for name in IDS]) == ARMS


def test_repeats_that_disagree_are_refused(tmp_path):
    with pytest.raises(InputError, match="1A"):
        arms(tmp_path, ["id,arm", *ROWS, "1A,other"])
