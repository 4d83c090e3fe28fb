"""Every option reaches every face, because all are derived from its declaration."""

import inspect
import shlex
from collections import Counter

import pytest
from msgspec import inspect as types
from support import lab_frame

import pcaviewer
from pcaviewer.base.options import types_of
from pcaviewer.cli.commands import run
from pcaviewer.engine.data.source import ImportOptions
from pcaviewer.project.document import ANALYSIS_GROUPS, FIGURE_GROUPS
from pcaviewer.project.keywords import KEYWORDS, keywords_of
from pcaviewer.project.opening import analyse_file
from pcaviewer.project.reproduce import as_command, as_python
from pcaviewer.project.stored.archive import open_project

EXAMPLES = {
    "axes": (3, 1),
    "colour_by": "pH",
    "group_colours": {"site": {"north": "#112233"}},
    "label_offsets": {"variable pH": (1.5, -2.0)},
    "first_variable": "pH",
    "second_variable": "redox",
    "rebuilt_variable": "pH",
    "box_variable": "pH",
    "font": "Arial",
    "title": "-a 'b'",
    "ellipse_level": 0.9,
    "third_axis": 4,
    "bar_component": 2,
    "group_order": {"site": ("south", "north")},
    "shape_by": "site",
    "size_by": "pH",
    "time_by": "",
    "opacity": 0.5,
    "plate": ("scree", "loadings"),
    "explorer_columns": ("site",),
    "label_rows": ("S03",),
    "pinned": {"transforms": ("snv",), "scale": "none"},
}


@pytest.fixture
def lab(tmp_path):
    lab_frame().to_csv(tmp_path / "lab.csv", index=False)
    return tmp_path / "lab.csv"


def another_value(keyword, document):
    usual = keyword.read(document)
    if keyword.name in EXAMPLES:
        return EXAMPLES[keyword.name]
    if keyword.shape.allows(types.BoolType):
        return not usual
    return next((word for word in keyword.shape.words if word != usual), None) or (usual or 0) + 1


def test_every_figure_option_survives_the_command_python_and_the_project(lab, tmp_path):
    plain = analyse_file(lab, {}).document
    given = {name: another_value(keyword, plain) for name, keyword in KEYWORDS.items() if keyword.section == "figure"}
    opened = analyse_file(
        lab, given | {"transforms": ["add:1", "add:2"], "named_groups": {"odd": [1, 3]}, "group": ["sample"]}
    )
    spelled = keywords_of(opened.document, opened.analysis)
    assert given.items() <= spelled.items()
    assert run([*shlex.split(as_command([str(lab)], spelled, "linux"))[1:], f"--save=project={tmp_path}/a.pcav"]) == 0
    space = {}
    exec(as_python([str(lab)], spelled), space)
    space["result"].save("project", tmp_path / "b.pcav")
    for name in "ab":
        assert open_project(tmp_path / f"{name}.pcav").document.settings == opened.document.settings


def test_names_are_unique_since_a_project_stores_them_side_by_side():
    names = Counter(name for group in (ImportOptions, *ANALYSIS_GROUPS, *FIGURE_GROUPS) for name in types_of(group))
    assert max(names.values()) == 1


def test_fit_names_and_describes_every_keyword():
    parameters = inspect.signature(pcaviewer.fit).parameters
    assert set(KEYWORDS) <= set(parameters)
    assert [name for name in parameters if f"\n{name} : " not in pcaviewer.fit.__doc__] == []
    with pytest.raises(TypeError, match="colour"):
        pcaviewer.fit([[1, 2], [2, 1]], colour="a")


def test_options_of_save_hold_for_that_file_alone(lab, tmp_path):
    result = pcaviewer.fit(lab, ellipses="data")
    result.save("scores", tmp_path / "a.svg", axes=(1, 3), hotelling=True)
    result.save("report", tmp_path / "r.html")
    assert all(words in (tmp_path / "a.svg").read_text("utf-8") for words in ("PC3 (", "Hotelling", "Ellipses"))
    command = (tmp_path / "r.html").read_text("utf-8").rpartition('"code">')[2]
    assert ("--ellipses=data" in command, "hotelling" in command) == (True, False)


def test_a_project_s_steps_and_rotation_stay_unless_cleared(lab, tmp_path):
    pcaviewer.fit(lab, transforms=["snv"], rotate="varimax").save("project", tmp_path / "p.pcav")
    assert pcaviewer.fit(tmp_path / "p.pcav", transforms=[], rotate=None, transpose=False).rotated_loadings is not None
    cleared = pcaviewer.fit(tmp_path / "p.pcav", transforms="none", rotate="none")
    assert (cleared.rotated_loadings, cleared.variance.equals(pcaviewer.fit(lab).variance)) == (None, True)


def test_a_remedy_is_printed_as_its_flag_and_goes_once_applied(lab, capsys):
    lab_frame().replace("S09", "Total").to_csv(lab, index=False)
    run(["fit", str(lab)])
    assert "Exclude: --exclude-rows=9" in capsys.readouterr().err
    run(["fit", str(lab), "--exclude-rows=9"])
    assert "exclude it" not in capsys.readouterr().err
