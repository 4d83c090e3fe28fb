"""A likely weight and a cross table are each taken up with one click, which can be undone."""

import numpy as np
import pandas as pd

from pcaviewer.gui.views.dialogs.export import ExportDialog
from pcaviewer.gui.views.frame.strip import StatusStrip


def test_a_likely_weight_is_offered_and_shown_in_the_design_line(user, tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(40, 3)), columns=["height", "span", "reach"])
    frame.assign(weight=random.uniform(0.2, 1.8, 40)).to_csv(tmp_path / "survey.csv", index=False)
    user.drop(tmp_path / "survey.csv")
    line = user.workspace.prepare.design.line
    user.click(user.window.findChild(StatusStrip).remedy)
    assert "weighted by weight" in line.text()
    assert user.session.analysis.model.variables == ("height", "span", "reach")
    user.press("Ctrl+Z")
    assert "weighted" not in line.text()


def test_the_card_maps_a_cross_table(user, tmp_path):
    (tmp_path / "drinks.csv").write_text(
        "drink,north,east,south\ntea,60,12,25\ncoffee,140,95,70\ncocoa,15,31,8\nwater,48,20,77\njuice,9,14,11\n"
    )
    user.drop(tmp_path / "drinks.csv")
    user.click(user.find("usual_steps"))
    assert user.workspace.prepare.design.line.text().startswith("Cross table with a total of 635")
    user.wait(checks=True)
    user.click("export")
    dialog = user.window.findChild(ExportDialog)
    assert "Correspondence analysis" in dialog.caption.toPlainText()
    user.will_pick(tmp_path / "map.svg")
    user.click(dialog.save_buttons[".svg"])
    assert "north" in (tmp_path / "map.svg").read_text("utf-8")
    user.press("Ctrl+Z")
    assert user.session.analysis.model.method.name == "pca"
