import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support import said

import pcaviewer
from pcaviewer.base.notices import InputError
from pcaviewer.engine.fit.projection import project
from pcaviewer.engine.prepare.screening import ScreeningRules
from pcaviewer.engine.prepare.step import Step
from pcaviewer.figures.page import Page
from pcaviewer.figures.parts.cloud import PointLabels
from pcaviewer.figures.parts.colouring import Colours
from pcaviewer.files.samples import SAMPLES
from pcaviewer.project.keywords import keywords_of
from pcaviewer.project.stored.archive import open_project, save_project

VERSION_1 = Path(__file__).parents[1] / "data" / "version-1" / "everything.pcav"
EXPECTED = json.loads(VERSION_1.with_name("expected.json").read_text("utf-8"))
EIGENVALUES = [19.2191723, 0.65656501]


def rewritten(path, change, original=VERSION_1):
    with zipfile.ZipFile(original) as source:
        members = {name: source.read(name) for name in source.namelist()}
    index = json.loads(members["project.json"])
    change(index, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"project.json": json.dumps(index)}).items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("saves", [0, 1])
def test_a_version_1_file_opens_whole(tmp_path, saves):
    """That file is never written again: every later release must open it as it is."""
    opened = open_project(VERSION_1)
    if saves:
        save_project(opened, tmp_path / "again.pcav")
        opened = open_project(tmp_path / "again.pcav")
    analysis, document = opened.analysis, opened.document
    recipe = document.recipe
    assert (
        tuple(analysis.excluded_rows),
        recipe.flips,
        tuple(step.text for step in recipe.steps),
        recipe.rotate,
        recipe.scale,
    ) == (
        (2, 5),
        (1,),
        ("msc",),
        "varimax",
        "pareto",
    )
    assert (document.reading.missing_codes, document[Page].title, opened.view) == (("-200",), "図1", "biplot")
    assert (document[Colours].group_colours, document[PointLabels].label_offsets) == (
        {"site": {"north": "#112233"}},
        {f"row {analysis.row_key(0)}": (10, -20)},
    )
    assert (analysis.table.cell_text(7, 3), analysis.table.labels(6)[0]) == ("<LOD", "odd ones")
    assert "<LOD" in said(analysis, "gap-codes")
    assert np.flatnonzero(opened.selection).tolist() == [8, 9]
    assert analysis.model.principal.eigenvalues[:2] == pytest.approx(EIGENVALUES)
    assert np.var(analysis.fitted.scores(), axis=1, ddof=1) == pytest.approx(EIGENVALUES)
    assert len(opened.new_rows.rows) == 4


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("saves", [0, 1])
def test_version_1_projects_give_the_scores_that_they_were_saved_with(tmp_path, name, saves):
    opened = open_project(VERSION_1.with_stem(name))
    if saves:
        save_project(opened, tmp_path / "again.pcav")
        opened = open_project(tmp_path / "again.pcav")
    analysis = opened.analysis
    np.testing.assert_allclose(analysis.fitted.scores([0, 1]), EXPECTED[name]["scores"], atol=1e-9)
    np.testing.assert_allclose(
        project(analysis.model, analysis.table).scores([0, 1]), EXPECTED[name]["projected"], atol=1e-9
    )
    assert {notice.code for notice in analysis.notices} - {"suggest-log", "lone-row"} == set(EXPECTED[name]["codes"])


@pytest.mark.parametrize("sample", ["penguins", "sunset"])
def test_a_project_gives_the_same_numbers_without_its_source(tmp_path, sample):
    source = tmp_path / SAMPLES[sample].file
    source.write_bytes(SAMPLES[sample].path.read_bytes())
    result = pcaviewer.fit(source, flip=[2])
    result.save("project", tmp_path / "p.pcav")
    source.unlink()
    again = pcaviewer.fit(tmp_path / "p.pcav")
    np.testing.assert_allclose(again.scores.PC2, result.scores.PC2, atol=1e-12)
    assert again.notices == result.notices


def pickled(index, members):
    data = io.BytesIO()
    np.save(data, np.array([print], dtype=object), allow_pickle=True)
    members[index["model"]["mean"]] = data.getvalue()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda index, _: index.update(version=4), "newer pcaviewer"),
        (lambda index, _: index.update(format="other"), "damaged"),
        (lambda index, _: index["model"].update(k=99), "damaged"),
        (lambda index, _: index["model"].update(mean=index["model"]["weights"]), "damaged"),
        (lambda index, _: index["document"]["recipe"].update(excluded=[]), "damaged"),
        (lambda index, _: index["table"]["columns"][0]["text"].update(levels=[]), "damaged"),
        (lambda index, members: members.pop(index["table"]["values"]), "damaged"),
        (pickled, "damaged"),
    ],
)
def test_newer_and_damaged_projects_are_refused(tmp_path, change, cause):
    with pytest.raises(InputError, match=cause):
        open_project(rewritten(tmp_path / "p.pcav", change))


def test_no_flipped_bit_in_an_array_header_goes_unexplained(tmp_path):
    path = rewritten(tmp_path / "p.pcav", lambda *_: None)
    whole = path.read_bytes()
    start = whole.index(
        b"\x93NUMPY",
        whole.index(json.loads(zipfile.Path(path, "project.json").read_bytes())["table"]["values"].encode()),
    )
    for place in range(start, start + 80):
        for bit in (1, 2, 16, 64):
            path.write_bytes(whole[:place] + bytes([whole[place] ^ bit]) + whole[place + 1 :])
            with pytest.raises(InputError, match="damaged"):
                open_project(path)


def test_a_version_1_project_keeps_its_looks_and_loses_its_remedied_notice():
    opened = open_project(VERSION_1.with_stem("excluded"))
    given = keywords_of(opened.document, opened.analysis)
    assert (given["axes"], given["third_axis"], given["bar_component"], given["rebuilt_variable"]) == (
        (3, 1),
        2,
        2,
        "c",
    )
    assert given["label_offsets"] == {"row K05": (12, -30), "outlier K06": (3, 4), "variable a": (-8, 2)}
    assert (given["omit"], given["named_groups"], said(opened, "doubtful-total")) == (
        ("K01", "Total"),
        {"odd": (1, 5)},
        "",
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda index: index.update(later=1),
        lambda index: index["options"].update(later=1),
        lambda index: index["steps"][0].update(name="later"),
        lambda index: index["preparation"]["stages"][0]["step"]["options"].update(later=1),
        lambda index: index["preparation"]["stages"][-1]["learned"].update(means=index["preparation"]["rows"]),
    ],
)
def test_what_a_project_holds_is_understood_or_refused(tmp_path, change):
    save_project(open_project(VERSION_1.with_stem("filled")), tmp_path / "a.pcav")
    with pytest.raises(InputError, match="damaged"):
        open_project(rewritten(tmp_path / "b.pcav", lambda index, _: change(index), tmp_path / "a.pcav"))


def test_a_stored_project_is_not_prepared_again(tmp_path, monkeypatch):
    save_project(open_project(VERSION_1.with_stem("filled")), tmp_path / "a.pcav")
    monkeypatch.delattr(Step, "fit")
    monkeypatch.delattr(ScreeningRules, "run")
    scores = pcaviewer.fit(tmp_path / "a.pcav", flip=[2]).scores.PC2
    np.testing.assert_allclose(-scores, EXPECTED["filled"]["scores"][1], atol=1e-9)
