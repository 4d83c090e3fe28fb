import pandas as pd
import pytest
from support import lab_frame

from pcaviewer.gui.views.dialogs.import_options import ImportDialog

FRAME = lab_frame(33)


@pytest.fixture
def grown(user, tmp_path):
    """S02 is excluded and the project saved; then three rows are put at the top of the file."""
    FRAME[:30].to_csv(tmp_path / "lab.csv", index=False)
    user.drop(tmp_path / "lab.csv")
    user.session.selection.select_rows(slice(1, 2))
    user.press("Del")
    user.will_pick(tmp_path / "p.pcav")
    user.press("Ctrl+S")
    pd.concat([FRAME[30:], FRAME[:30]]).to_csv(tmp_path / "lab.csv", index=False)
    return tmp_path / "p.pcav"


def state(user):
    analysis = user.session.analysis
    return analysis.table.n_rows, [analysis.row_name(row) for row in analysis.excluded_rows]


def test_the_window_offers_a_reload_that_is_one_edit(user, grown):
    user.qtbot.waitUntil(lambda: "has changed on disk" in user.complaint, timeout=20_000)
    user.click(user.window.banner.buttons[0])
    assert state(user) == (33, ["S02"])
    assert "Rows added" in user.window.strip.message.text()
    user.press("Ctrl+Z")
    assert (state(user), user.session.modified) == ((30, ["S02"]), False)


def test_the_import_dialog_applies_what_it_previews(user, grown):
    user.drop(grown)
    user.press("Ctrl+I")
    dialog = user.window.findChild(ImportDialog)
    assert dialog.verdict.text() == "33 rows × 4 variables"
    user.click(dialog.apply)
    assert state(user) == (33, ["S02"])


def test_unusable_replacement_data_leaves_the_analysis(user, grown, tmp_path):
    FRAME[:2].to_csv(tmp_path / "other.csv", index=False)
    user.will_pick(tmp_path / "other.csv")
    user.window.commands["replace_data"].trigger()
    user.wait()
    assert ("at least two rows" in user.complaint, state(user)) == (True, (30, ["S02"]))
