"""A study of two groups, from the file to a variable's box plot."""

import numpy as np
from designs.groups import before_and_after

from pcaviewer.figures.spec import Points, Segments


def test_a_click_on_a_variable_shows_its_pairs_and_can_be_undone(user, tmp_path):
    before_and_after(np.random.default_rng(0), 4)[0].to_csv(tmp_path / "study.csv", index=False)
    user.drop(tmp_path / "study.csv")
    user.edit(colour_by="group")
    user.show("groups")
    user.wait(checks=True)
    assert user.plot.figure.lead.startswith("Over the whole table")
    assert "4 of the 12 variables (paired within each patient)" in user.plot.figure.lead
    user.click(user.find("as_volcano"))
    points = next(mark for mark in user.plot.figure.panels[1].marks if isinstance(mark, Points))
    user.click_plot(user.spot(points.x[0], points.y[0], 1))
    user.wait()
    boxes = user.plot.figure.panels[0]
    assert boxes.title == user.session.analysis.table.columns[points.variables[0]].name
    assert isinstance(boxes.marks[0], Segments) and len(boxes.marks[0].x0) == 15
    user.press("Ctrl+Z")
    assert user.plot.figure.panels[0].title == "group"
