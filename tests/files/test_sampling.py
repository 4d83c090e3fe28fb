import numpy as np
import pandas as pd
import pytest

from pcaviewer.engine.data import sample
from pcaviewer.engine.data.source import ImportOptions, Source
from pcaviewer.files.reading import read_source
from pcaviewer.files.sampling import read_sample

ROWS = 6000


@pytest.fixture
def frame(monkeypatch):
    monkeypatch.setattr(sample, "FEWEST_CELLS", 5000)
    monkeypatch.setattr(sample, "_MOST_ROWS", 500)
    values = np.random.default_rng(0).normal(20, 3, (ROWS, 6)).round(4)
    made = pd.DataFrame(values, columns=["長さ", *"bcdef"]).assign(site=np.repeat(list("pqrs"), ROWS // 4))
    return made.set_axis(pd.RangeIndex(1, ROWS + 1, name="n")).reset_index()


SAMPLED = {
    "plain": lambda frame, path: frame.to_csv(path, index=False),
    "unnamed index": lambda frame, path: frame.drop(columns="n").to_csv(path),
    "European": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=",", lineterminator="\r\n"),
    "titled": lambda frame, path: path.write_text("A title\n\n" + frame.to_csv(index=False).rstrip(), "utf-8"),
    "Parquet": lambda frame, path: frame.to_parquet(path),
    "Parquet in groups": lambda frame, path: frame.to_parquet(path, row_group_size=250),
    "Parquet in few groups": lambda frame, path: frame.to_parquet(path, row_group_size=2500),
}


@pytest.mark.parametrize("kind", SAMPLED)
def test_a_sample_has_rows_from_all_over_the_file_read_as_the_whole_is(frame, tmp_path, kind):
    SAMPLED[kind](frame, path := tmp_path / "large.dat")
    found, whole = read_sample(Source(path)), read_source(Source(path))
    table = found.table
    assert [(one.name, one.role) for one in table.columns] == [(one.name, one.role) for one in whole.columns]
    rows, every_row = ({*map(tuple, one.matrix(one.variables).take())} for one in (table, whole))
    assert rows <= every_row
    assert np.bincount(table.labels(table.find("site")).codes) / table.n_rows == pytest.approx([0.25] * 4, abs=0.03)
    assert found.of_rows == pytest.approx(ROWS, rel=0.02)


def two_tables(frame, path):
    path.write_text(frame.to_csv(index=False) + "\n" + frame.iloc[:, :4].to_csv(index=False), "utf-8")


NOT_SAMPLED = {
    "small": lambda frame, path: frame[:900].to_csv(path, index=False),
    "gzip": lambda frame, path: frame.to_csv(path, index=False, compression="gzip"),
    "UTF-16": lambda frame, path: frame.to_csv(path, index=False, encoding="utf-16"),
    "old Mac": lambda frame, path: frame.to_csv(path, index=False, lineterminator="\r"),
    "cells of two lines": lambda frame, path: frame.assign(note=["a"] * 3000 + ["a\nb"] * 3000).to_csv(path),
    "long": lambda frame, path: frame.melt(["n", "site"]).to_csv(path, index=False),
    "long preamble": lambda frame, path: path.write_text("# note\n" * 300 + frame.to_csv(index=False), "utf-8"),
    "two tables": two_tables,
}


@pytest.mark.parametrize("kind", NOT_SAMPLED)
def test_a_file_whose_lines_may_not_be_its_rows_gives_no_sample(frame, tmp_path, kind):
    NOT_SAMPLED[kind](frame, path := tmp_path / "large.dat")
    assert read_sample(Source(path)) is None


def test_a_transposed_file_gives_no_sample(frame, tmp_path):
    frame.drop(columns="site").to_csv(path := tmp_path / "large.csv", index=False)
    assert read_sample(Source(path))
    assert read_sample(Source(path, ImportOptions(transpose=True))) is None
