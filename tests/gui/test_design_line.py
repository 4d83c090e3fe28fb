"""The line that says what was assumed of the rows."""

import numpy as np
from designs.count import repeated


def test_a_click_on_the_line_changes_the_design_and_undo_brings_it_back(user, tmp_path):
    frame = repeated(np.random.default_rng(0), 12, 2, 0, alike=0.95).assign(visit=["first", "second"] * 12)
    frame.to_csv(tmp_path / "trial.csv", index=False)
    user.drop(tmp_path / "trial.csv")
    design = user.workspace.prepare.design
    assert design.line.text().startswith("12 patients, 2 visits each")

    user.click(design)
    user.pick("Subject: patient", "none")
    assert design.line.text().startswith("24 rows, independent")
    user.click(design)
    user.pick("Batch: none", "visit")
    assert design.line.text().startswith("24 rows, in 2 batches")

    user.click(design)
    user.pick("Subject: none", "v0")
    assert "cannot be the subject" in user.complaint

    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert design.line.text().startswith("12 patients, 2 visits each")
