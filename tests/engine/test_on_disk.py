"""A table past the memory budget gives what it gives in memory."""

import gc
import shutil
import sys
import threading
import zipfile
from collections import namedtuple

import numpy as np
import pandas as pd
import psutil
import pytest
from support import python

import pcaviewer
from pcaviewer.base import storage
from pcaviewer.base.notices import CHECKPOINT, Cancelled, InputError
from pcaviewer.cli.commands import run
from pcaviewer.engine.data import dataset, matrix
from pcaviewer.engine.prepare.catalogue import STEPS
from pcaviewer.project.opening import analyse_file
from pcaviewer.results.catalogue import TABLES

EXAMPLES = {
    "add": "add:1", "batch": "batch:run:site", "per": "per:404", "top": "top:6", "savgol": "savgol:5:2:1",
    "range": "range:404-430", "floor": "floor:0.5", "present": "present:0.5", "cut": "cut:410-416",
}  # fmt: skip


def measurements(n=600, gaps=0.0):
    random = np.random.default_rng(0)
    values = np.exp(
        0.3 * random.standard_normal((n, 3)) @ random.standard_normal((3, 20)) + 0.1 * random.standard_normal((n, 20))
    )
    frame = pd.DataFrame(np.where(random.random(values.shape) < gaps, np.nan, values), columns=range(400, 440, 2))
    return frame.assign(site=random.choice(["north", "south"], n), run=random.choice(list("abc"), n))


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(matrix, "BLOCK_CELLS", 1500)
    monkeypatch.setattr(matrix, "FEWEST_BLOCK_ROWS", 64)


@pytest.fixture
def data(tmp_path):
    measurements().to_csv(tmp_path / "data.csv", index=False)
    return tmp_path / "data.csv"


def both(path, **given):
    held, kept = (analyse_file(path, {"components": 3, **given, "memory": memory}) for memory in (None, 1e-6))
    assert (held.analysis.source.on_disk, kept.analysis.source.on_disk) == (False, True)
    assert storage.is_on_disk(kept.analysis.fitted.scores()[0])
    return held, kept


def codes(project):
    return {notice.code for notice in project.notices}


def assert_alike(held, kept):
    assert codes(kept) - codes(held) == {"on-disk"}
    for name in ("scores", "loadings", "prepared", "contributions", "combined", "reconstruction", "excluded"):
        if TABLES[name].applies(held.results):
            for one, other in zip(*(TABLES[name].build(own.results).columns for own in (held, kept)), strict=True):
                if isinstance(one, np.ndarray):
                    np.testing.assert_allclose(other, one, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("name", STEPS)
def test_every_step(data, name):
    assert_alike(*both(data, transforms=[EXAMPLES.get(name, name)], exclude_rows=[5]))


@pytest.mark.parametrize(
    "given",
    [{"missing": "mean"}, {"missing": "drop"}, {"missing": "iterative"}, {"where": ["site=north"]}, {"robust": True}],
)
def test_gaps_filters_and_the_robust_fit(data, given):
    measurements(gaps=0.02).to_csv(data, index=False)
    assert_alike(*both(data, **given))


def test_against_numpy(data):
    values = measurements().iloc[:, :20].to_numpy()
    expected = np.linalg.eigvalsh(np.corrcoef(values.T))[::-1]
    np.testing.assert_allclose(both(data)[1].analysis.model.principal.eigenvalues, expected, rtol=1e-10)


def test_parquet_and_folders(tmp_path):
    frame = measurements().rename(columns=str)
    frame.to_parquet(tmp_path / "data.parquet")
    (tmp_path / "days").mkdir()
    for day in range(6):
        frame[100 * day : 100 * day + 100].to_csv(tmp_path / "days" / f"{day}.csv", index=False)
    for name in ("data.parquet", "days"):
        assert_alike(*both(tmp_path / name))
    # Each file alone would fit.
    assert analyse_file(tmp_path / "days", {"memory": 1e-4}).analysis.source.on_disk


@pytest.mark.parametrize("given", [{"transforms": ["pqn"], "missing": "mean"}, {"missing": "iterative"}])
def test_what_learns_from_a_sample_says_so_and_comes_close(data, monkeypatch, given):
    monkeypatch.setattr(dataset, "SAMPLED_CELLS", 0)
    measurements(6000, gaps=0.05).to_csv(data, index=False)
    held, kept = both(data, **given)
    assert codes(kept) - codes(held) == {"on-disk", "learned-from-sample"}
    assert "2,000 of the 6,000 rows" in " ".join(notice.message for notice in kept.notices)
    one, other = (own.analysis.preparation.matrix.take() for own in (held, kept))
    assert 0 < np.abs(other - one).mean() < 0.01 * one.std()


def test_a_project_refers_to_its_source(data, tmp_path, capsys):
    saved = tmp_path / "work.pcav"
    result = pcaviewer.fit(data, memory=0, transforms=["log10"], exclude_rows=[3], components=3)
    assert "only refers to “data.csv”" in result.save("project", saved)[0]
    assert sum(member.file_size for member in zipfile.ZipFile(saved).infolist()) < 600 * 20 * 8 / 4
    pd.testing.assert_frame_equal(pcaviewer.fit(saved).scores, result.scores)
    (tmp_path / "moved").mkdir()
    saved, data = (shutil.move(path, tmp_path / "moved" / path.name) for path in (saved, data))
    pd.testing.assert_frame_equal(pcaviewer.fit(saved).scores, result.scores)

    text = data.read_bytes()
    data.write_bytes(text[:-400] + text[-400:].replace(b"1", b"2"))
    with pytest.raises(InputError, match="has changed since"):
        pcaviewer.fit(saved)
    assert len(pcaviewer.fit(saved, reload=True).scores) == 599
    data.rename(tmp_path / "other.csv")
    assert run(["fit", str(saved)]) == 1
    assert "cannot be found" in capsys.readouterr().err
    assert run(["fit", str(saved), "--data", str(tmp_path / "other.csv")]) == 0


def test_a_table_whose_file_has_gone_is_saved_whole(data, tmp_path):
    result = pcaviewer.fit(data, memory=0)
    data.unlink()
    assert not result.save("project", tmp_path / "work.pcav")
    again = analyse_file(tmp_path / "work.pcav", {"memory": 0})
    assert again.analysis.source.on_disk
    np.testing.assert_allclose(again.analysis.fitted.scores()[0], result.scores["PC1"])


def test_too_little_disk_is_refused_with_the_amount(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(3e9))
    with pytest.raises(InputError, match=r"needs 4.2 GB more in .*, where 3.0 GB are free"):
        storage.empty((10_000_000, 50), on_disk=True)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's maps")
def test_the_file_goes_with_its_array_and_with_a_crash(tmp_path, monkeypatch):
    def mapped():
        return [own for own in psutil.Process().memory_maps() if str(tmp_path) in own.path]

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(storage, "folder", lambda: str(tmp_path))
    array = storage.empty((9_000_000,), on_disk=True)
    assert len(mapped()) == 1
    del array
    gc.collect()
    storage.await_freed_files()
    assert mapped() == []
    python("-c", "import os; from pcaviewer.base.storage import empty; a = empty((9,), True); a[:] = 1; os._exit(0)")
    assert list(tmp_path.iterdir()) == []


def test_whoever_drops_an_array_does_not_wait_for_its_file(monkeypatch):
    closers = []
    monkeypatch.setattr(storage._File, "_give_back", lambda _: closers.append(threading.current_thread()))
    storage.empty((9_000_000,), on_disk=True)
    storage.await_freed_files()
    assert closers and threading.current_thread() not in closers


def test_a_file_that_is_about_to_go_may_be_used_again():
    done = python(
        "-c",
        "import threading; from pcaviewer.base import storage; first = storage.empty((9,), True);"
        "go = threading.Event(); storage._chores.put(go.wait); del first;"
        "second = storage.empty((9,), True); second[:] = 1; go.set(); storage.await_freed_files();"
        "print(second.sum())",
    )
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, "9.0", "")


def test_passes_that_show_no_progress_can_be_cancelled(data):
    def cancel():
        raise Cancelled

    fitted, token = both(data)[1].analysis.fitted, CHECKPOINT.set(cancel)
    try:
        with pytest.raises(Cancelled):
            _ = fitted.q
    finally:
        CHECKPOINT.reset(token)
