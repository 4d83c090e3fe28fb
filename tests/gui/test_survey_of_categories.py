"""A survey in the window."""

import pandas as pd

from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.views.dialogs.export import ExportDialog


def test_a_survey_with_an_age_goes_from_drop_to_figure_and_back(user, tmp_path):
    frame = pd.read_csv(SAMPLES["survey"].path)
    frame.assign(age=20 + frame.index * 7 % 45).to_csv(tmp_path / "survey.csv", index=False)
    user.drop(tmp_path / "survey.csv")
    user.click("usual_steps")
    assert user.session.analysis.model.method.name == "famd"
    assert [entry.text for entry in user.plot.figure.legend.entries] == list(frame.columns[1:])
    user.click("export")
    user.will_pick(tmp_path / "map.svg")
    user.click(user.window.findChild(ExportDialog).save_buttons[".svg"])
    assert "countryside" in (tmp_path / "map.svg").read_text(encoding="utf-8")
    user.press("Ctrl+Z")
    assert user.session.analysis.model.variables == ("age",)
