import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


def questionnaire(tmp_path):
    """Two strong factors, and a small one that two items share."""
    random, n = np.random.default_rng(0), 1200
    values = np.repeat(random.normal(size=(n, 2)), 6, axis=1) + 0.7 * random.normal(size=(n, 12))
    values[:, [0, 1, 6, 7]] += 0.6 * random.normal(size=(n, 1)) * [1, -1, 1, -1]
    frame = pd.DataFrame(np.clip(np.round(values + 4), 1, 7)).add_prefix("q")
    frame.insert(0, "name", [f"person {i}" for i in range(n)])
    frame.assign(site=np.resize(["east", "west"], n)).to_csv(tmp_path / "data.csv", index=False)
    return tmp_path / "data.csv"


def test_a_questionnaire_goes_from_file_to_the_papers_tables(user, tmp_path):
    user.window.resize(1280, 720)
    user.drop(questionnaire(tmp_path))
    user.edit(kind="questionnaire")
    user.show("scree")
    user.wait(checks=True)
    assert "report the 2 of parallel analysis" in " ".join(user.plot.figure.verdicts)

    tables = user.workspace.tables
    titles = [tables.tabs.tabText(at) for at in range(tables.tabs.count())]
    user.click(tables.tabs, tables.tabs.tabRect(titles.index("For a paper")).center())
    assert tables.model.index(0, 1).data(Qt.ItemDataRole.FontRole).bold()
    assert tables.model.index(0, 1).data().startswith(".")
    tables.copy()
    user.wait()
    assert QApplication.clipboard().mimeData().html().count("font-weight:bold") == 12

    user.show("ranking")
    assert "ranked highest on RC1" in user.plot.figure.lead and user.plot.figure.legend.entries
    assert not user.workspace.rail.list.verticalScrollBar().maximum()

    user.click(tables.more)
    user.pick("Scales and α")
    user.click("enlarge_tables")
    assert tables.note.isVisible() and "For the 6 items of RC1, Cronbach’s α was ." in tables.note.text()
