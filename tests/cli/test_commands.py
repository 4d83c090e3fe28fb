import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import WINE, lab_frame, python

import pcaviewer
from pcaviewer.cli.commands import run
from pcaviewer.files.samples import SAMPLES
from pcaviewer.project.keywords import keywords_of
from pcaviewer.project.opening import analyse_file
from pcaviewer.project.reproduce import as_command, as_python


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab_frame().to_csv("lab.csv", index=False)

    def call(*words):
        try:
            status = run(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


def test_json_goes_out_and_notices_go_to_standard_error(command):
    status, out, err = command("fit", "--sample", "penguins", "--json", "--advice", "--rotate", "varimax")
    found = json.loads(out)
    assert (status, found["n_rows"], np.shape(found["rotated_loadings"])) == (0, 342, (2, 4))
    assert found["advice"]["components"]["parallel"] == 1
    assert [notice["message"] for notice in found["notices"]] == err.splitlines()


def test_the_summary_is_readable(command):
    assert "PC1       4.7059  36.2 %      36.2 %  kept" in command("fit", WINE)[1]


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["fit", "none.csv"], 1, "no file"),
        (["fit", "none.csv", "nor.csv"], 1, "No table could be read"),
        (["fit", "lab.csv", "--exclude", "nitrat"], 1, "Did you mean nitrate"),
        (["fit", "lab.csv", "--include", "site", "--robust"], 1, "numbers alone"),
        (["fit", "lab.csv", "--save", "scores=lab.csv"], 1, "not overwritten"),
        (["fit", "lab.csv", "--save", "spectra=s.svg"], 1, "does not apply"),
        (["fit", "lab.csv", "--encoding", "base64"], 1, "not a known encoding"),
        (["fit", "lab.csv", "--save", "biplot=b.csv"], 2, ".svg"),
        (["fit", "lab.csv", "--components", "0"], 2, "at least 1"),
        (["fit", "lab.csv", "--transform", "cube"], 2, "not a transform"),
        (["apply", "lab.csv", "lab.csv"], 1, "not a project"),
    ],
)
def test_refusals_and_wrong_usage(command, words, status, cause):
    found, out, err = command(*words)
    assert (found, out) == (status, "")
    assert cause in err


def test_apply_matches_columns_by_name_and_flags_odd_rows(command):
    command("fit", "lab.csv", "--components", 2, "--save", "project=m.pcav", "--save", "scores=old.csv")
    new = lab_frame().iloc[:5, ::-1]
    new.loc[4, "pH"] = 14
    new.to_csv("new.csv", index=False, sep=";", decimal=",")
    assert command("apply", "m.pcav", "new.csv", "--save", "scores=new_scores.csv", "--save", "outliers=o.svg")[0] == 0
    found = pd.read_csv("new_scores.csv")
    pd.testing.assert_frame_equal(found.iloc[:4, :-1], pd.read_csv("old.csv")[:4])
    assert "Q" in found.past_limit[4]
    new.drop(columns="redox").to_csv("short.csv")
    assert command("apply", "m.pcav", "short.csv")[::2] == (1, "The new rows lack 1 variable of the analysis: redox.\n")


@pytest.mark.parametrize("n_rows", [1, 5])
def test_apply_matches_numbers_as_names_in_any_order(command, n_rows):
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(rng.integers(0, 2000, (20, 30)), columns=range(400, 430))
    counts.to_csv("counts.csv", index=False)
    command("fit", "counts.csv", "--components", 2, "--save", "project=m.pcav", "--save", "scores=old.csv")
    new = counts.iloc[:n_rows, rng.permutation(30)]
    new.to_csv("new.csv", index=False)
    assert command("apply", "m.pcav", "new.csv", "--save", "scores=new_scores.csv")[0] == 0
    np.testing.assert_allclose(pd.read_csv("new_scores.csv").PC2, pd.read_csv("old.csv").PC2[:n_rows])
    new.drop(columns=417).to_csv("short.csv", index=False)
    assert command("apply", "m.pcav", "short.csv")[2] == "The new rows lack 1 variable of the analysis: 417.\n"


def test_apply_names_the_variables_that_a_lone_row_without_a_header_lacks(command):
    command("fit", "lab.csv", "--save", "project=m.pcav")
    Path("new.csv").write_text("7.1,50.2,2000.5,1.01\n")
    status, _, message = command("apply", "m.pcav", "new.csv")
    assert (status, message.startswith("The new rows lack"), "redox" in message) == (1, True, True)


def test_apply_keeps_a_far_first_row_when_the_analysis_had_no_header(command):
    values = np.random.default_rng(0).normal(size=(20, 4))
    np.savetxt("plain.csv", values, delimiter=",", fmt="%.3f")
    command("fit", "plain.csv", "--save", "project=m.pcav")
    np.savetxt("new.csv", [[100, 200, 300, 400], *values[:6]], delimiter=",", fmt="%.3f")
    assert json.loads(command("apply", "m.pcav", "new.csv", "--json")[1])["n_rows"] == 7


def test_all_writes_every_figure_and_table(command, tmp_path):
    command("fit", "lab.csv", "--save", "all=out", "--dpi", 50)
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"biplot.svg", "compare.pdf", "stability.png", "scores.csv", "variance.csv", "captions.txt"} <= names


def test_augment_reports_the_spread_and_a_bad_file(command):
    status, out, err = command("augment", SAMPLES["sunset"].path, "lab.csv", "--count", 8, "--out", "v", "--json")
    red, _, blue = json.loads(out)["images"][0]["shift_sd"]
    assert (status, len(list(Path("v").iterdir())), "lab.csv" in err) == (1, 8, True)
    assert red > 3 * blue


def test_the_copied_command_and_python_give_the_same_numbers(command, tmp_path):
    odd = '-it\'s $(odd) "name"'
    path = tmp_path / "a b's.csv"
    lab_frame().rename(columns={"pH": odd}).to_csv(path, index=False, sep="\t")
    given = {"delimiter": "\t", "na": ["-200"], "skip_rows": 0, "scale": "pareto", "convention": "sklearn"}
    given |= {"components": 2, "missing": "mean", "transforms": ["snv"], "exclude": [odd, "site"]}
    opened = analyse_file(path, given | {"exclude_rows": [1, 2, 3, 9], "flip": [2], "alpha": 0.01})
    analysis, keywords = opened.analysis, keywords_of(opened.document, opened.analysis)
    found = json.loads(command(*shlex.split(as_command([str(path)], keywords, "linux"))[1:], "--json")[1])
    assert (found["components"], found["t2_limit"]) == (
        analysis.model.principal.weights[:, :2].T.tolist(),
        analysis.limits.t2,
    )
    on_windows = [word.strip('"') for word in shlex.split(as_command([str(path)], keywords, "win32"), posix=False)]
    assert json.loads(command(*on_windows[1:], "--json")[1]) == found
    space = {}
    exec(as_python([str(path)], keywords), space)
    assert space["result"].scores.PC2.tolist() == analysis.fitted.scores()[1].tolist()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux runs without a display")
def test_without_a_display_figures_export_and_the_window_points_to_fit(tmp_path):
    assert python("-m", "pcaviewer", "fit", WINE, "--save", f"biplot={tmp_path}/b.pdf").returncode == 0
    assert (tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")
    for environment in ({}, {"DISPLAY": "/nonexistent/display:0"}):
        window = python("-m", "pcaviewer", **environment)
        assert (window.returncode, "pcaviewer fit" in window.stderr) == (1, True)


def test_fitting_a_file_loads_neither_qt_nor_pandas():
    code = f"import sys, pcaviewer; pcaviewer.fit({str(WINE)!r}); print({{'PySide6', 'pandas'}} & set(sys.modules))"
    assert python("-c", code).stdout == "set()\n"
    assert pcaviewer.__all__ == ["InputError", "Result", "__version__", "augment", "fit"]


def test_the_empty_window_waits_for_no_library_that_only_data_needs():
    slow = {"pyqtgraph", "pyarrow", "pandas", "scipy"}
    assert python("-c", f"import sys, pcaviewer.gui.process; print({slow} & set(sys.modules))").stdout == "set()\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["apply", "m.pcav", "out/scores.csv", "--save", "all=out"], "data file itself"),
        (
            ["apply", "m.pcav", "out/scores.csv", "--save", "variance=v.csv", "--save", "scores=lab.csv"],
            "data file itself",
        ),
        (["fit", "out/scores.csv", "--save", "all=out"], "data file itself"),
        (["fit", "lab.csv", "--save", "variance=v.csv", "--save", "scores=locked.csv"], "write-protected"),
        (["fit", "lab.csv", "--save", "variance=v.csv", "--save", "scores=v.csv"], "written twice"),
        (["fit", "lab.csv", "--save", "variance=v.csv", "--save", "varimax=w.csv"], "does not apply"),
    ],
)
def test_a_refused_target_stops_the_job_before_anything_is_written(command, tmp_path, words, cause):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*.*")}

    command("fit", "lab.csv", "--save", "project=m.pcav", "--save", "variance=locked.csv")
    Path("locked.csv").chmod(0o444)
    Path("out").mkdir()
    Path("out/scores.csv").write_bytes(Path("lab.csv").read_bytes())
    before = contents()
    status, _, message = command(*words)
    assert (status, cause in message, contents()) == (1, True, before)


def test_apply_takes_back_an_exported_reconstruction(command):
    lab_frame().rename(columns={"pH": "-log p"}).to_csv("lab.csv", index=False)
    command("fit", "lab.csv", "--save", "project=m.pcav", "--save", "reconstruction=r.csv")
    assert "'-log p" in Path("r.csv").read_text("utf-8")
    assert json.loads(command("apply", "m.pcav", "r.csv", "--json")[1])["q"] == pytest.approx([0] * 30, abs=1e-20)


def test_a_vast_value_in_new_rows_is_named(command):
    command("fit", "lab.csv", "--save", "project=m.pcav")
    lab_frame(3).assign(pH=[7, 1e300, 7]).to_csv("new.csv", index=False)
    status, out, message = command("apply", "m.pcav", "new.csv", "--json", "--save", "outliers=o.svg")
    assert (status, json.loads(out)["n_rows"], "too large to square: 2." in message) == (0, 2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a limit on file sizes")
@pytest.mark.parametrize("words", [["--json"], ["--save", "reconstruction=r.xlsx"]])
def test_a_full_disk_is_named_and_leaves_nothing(tmp_path, words):
    code = (
        "import os, resource, sys; from pcaviewer.__main__ import main; os.chdir(os.environ['TMPDIR']);"
        "os.dup2(os.open('/dev/full', os.O_WRONLY), 1); resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000));"
        "sys.exit(main())"
    )
    ran = python("-B", "-c", code, "fit", WINE, *words, TMPDIR=str(tmp_path))
    assert (ran.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "cannot be written" in ran.stderr.splitlines()[-1]
