"""These projects were written by the release with format 2, and are never written again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import pcaviewer
from pcaviewer.engine.fit.projection import project
from pcaviewer.project.stored.archive import open_project, save_project

FOLDER = Path(__file__).parents[1] / "data" / "version-2"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("saves", [0, 1])
def test_version_2_projects_give_the_scores_that_they_were_saved_with(tmp_path, name, saves):
    opened, expected = open_project(FOLDER / f"{name}.pcav"), EXPECTED[name]
    if saves:
        save_project(opened, tmp_path / "again.pcav")
        opened = open_project(tmp_path / "again.pcav")
    analysis = opened.analysis
    assert (analysis.model.k, analysis.source.n_rows) == (expected["k"], expected["rows"])
    np.testing.assert_allclose(analysis.fitted.scores([0, 1]), expected["scores"], atol=1e-9)
    np.testing.assert_allclose(project(analysis.model, analysis.table).scores([0, 1]), expected["projected"], atol=1e-9)


def test_a_version_2_project_keeps_its_choices_and_its_new_rows():
    opened, expected = open_project(FOLDER / "everything.pcav"), EXPECTED["everything"]
    recipe = opened.document.recipe
    assert (recipe.excluded, recipe.column_names, opened.view) == (("K03",), {"a": "窒素"}, "biplot")
    assert np.flatnonzero(opened.selection).tolist() == [8, 18, 28]
    np.testing.assert_allclose(opened.new_rows.scores([0, 1]), expected["new_rows"], atol=1e-9)
    np.testing.assert_allclose(opened.analysis.ordination.loadings[:, :3], expected["rotated"], atol=1e-7)


@pytest.mark.parametrize("name", ["limits-as-gaps", "as-it-stands"])
def test_a_reload_reads_the_file_as_the_project_did(name):
    again = pcaviewer.fit(FOLDER / f"{name}.pcav", reload=True)
    assert again.weights.shape[1] == EXPECTED[name]["k"]
    np.testing.assert_allclose(again.scores["PC1"], EXPECTED[name]["scores"][0], atol=0.05)


def test_a_project_that_kept_80_percent_still_does_after_an_edit():
    edited = pcaviewer.fit(FOLDER / "variance.pcav", alpha=0.01)
    assert edited.weights.shape[1] == EXPECTED["variance"]["k"] == 5


def test_a_copied_folder_reads_its_own_data(tmp_path):
    for name in ("limits.csv", "limits-halved.pcav"):
        shutil.copy(FOLDER / name, tmp_path)
    lines = (tmp_path / "limits.csv").read_text().splitlines()
    (tmp_path / "limits.csv").write_text("\n".join(lines[:-4]))
    assert len(pcaviewer.fit(tmp_path / "limits-halved.pcav", reload=True, missing="mean").scores) == 20
