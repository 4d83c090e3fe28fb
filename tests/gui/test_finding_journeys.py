"""From axes to findings, through real events."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QTextBrowser
from support import questionnaire, regions, weather

from pcaviewer.figures.spec import Points
from pcaviewer.files.samples import SAMPLES


def drop(user, frame, tmp_path):
    frame.to_csv(tmp_path / "data.csv", index=False)
    user.drop(tmp_path / "data.csv")
    user.wait(checks=True)


def show_table(user, title):
    tabs = user.workspace.tables.tabs
    user.click(tabs, tabs.tabRect([tabs.tabText(at) for at in range(tabs.count())].index(title)).center())


def test_regions_get_named_axes_and_described_clusters(user, tmp_path):
    drop(user, regions(), tmp_path)
    user.show("loadings")
    assert "against age (low end)" in user.plot.figure.lead
    user.show("scores")
    user.will_type("<b>urban</b>")
    user.drag([user.spot(0, 0)], button=Qt.MouseButton.RightButton)
    user.pick("Name PC1")
    assert user.plot.figure.panels[0].x.title.startswith("PC1: <b>urban</b> (")
    user.show("clusters")
    assert user.plot.figure.lead.startswith("3 clusters") and "cluster" not in user.session.analysis.table.positions
    heights = user.session.analysis.tree().merges[:, 2]
    user.drag([user.spot(5, heights[-1] * 0.9), user.spot(9, heights[-3:-1].mean())])
    assert user.session.analysis.table.labels(-1).strings().tolist() == ["1", "2", "3"] * 10
    user.will_type("cities")
    user.legend_menu("1")
    user.pick("Rename")
    user.will_pick(tmp_path / "report.html")
    user.press("Ctrl+R")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert (
        report.index("PC1: &lt;b&gt;urban&lt;/b&gt; holds")
        < report.index("Cluster cities has 10 rows")
        < report.index("Methods")
    )
    user.edit(exclude=["wages", "rent", "density"])
    user.wait()
    assert "no longer the axis that you named" in user.window.strip.message.text()


def test_a_questionnaire_gives_a_promax_table_and_scores_by_gender(user, tmp_path):
    drop(user, questionnaire(), tmp_path)
    user.edit(group=["gender"])
    user.wait()
    user.click("usual_steps")
    show_table(user, "For a paper")
    user.workspace.tables.view.setFocus()
    user.press("Ctrl+C")
    copied = QApplication.clipboard().mimeData()
    lines = [line.split("\t") for line in copied.text().splitlines()]
    assert lines[0] == ["Variable", "RC1", "RC2", "RC3", "Communality"] and "<table" in copied.html()
    assert all(sum(map(bool, line[1:4])) == 1 for line in lines[1:13])
    QApplication.clipboard().clear()
    axis = next(at for at in (1, 2, 3) if any("pay" in line[0] and line[at] for line in lines))
    user.show("groups")
    user.choose("shown_axis", f"RC{axis}")
    user.will_type("male")
    user.legend_menu("1")
    user.pick("Rename")
    user.wait(checks=True)
    boxes = user.plot.figure.panels[0]
    assert boxes.subtitle == "adjusted p ≤ 0.001" and any(text.startswith("male (") for _, text in boxes.x.ticks)
    user.show("scores")
    assert "correlated" in " ".join(user.plot.figure.notes)


def test_daily_readings_become_a_trend(user, tmp_path):
    drop(user, weather().sample(frac=1, random_state=0), tmp_path)
    user.show("trend")
    points = next(mark for mark in user.plot.figure.panels[0].marks if isinstance(mark, Points))
    days = (points.x - pd.Timestamp("2023-01-01").timestamp()) / 86_400
    assert abs(np.corrcoef(np.cos(days / 365 * 2 * np.pi), points.y)[0, 1]) > 0.85
    assert "2023-07" in dict(user.plot.viewports()[0].ticks(user.plot.figure.panels[0])[0]).values()
    user.choose("colour_by", "date (month)")
    assert [entry.text for entry in user.plot.figure.legend.entries[:3]] == ["Jan", "Feb", "Mar"]
    user.choose("colour_by", "date")
    assert user.plot.figure.legend.dates and len(np.unique(user.plot.figure.panels[0].marks[-1].colouring.codes)) == 64
    views = user.workspace.rail.list
    assert views.rect().contains(
        views.visualItemRect(user.workspace.rail.items["reconstruction"]).bottomLeft() - QPoint(0, 1)
    )


def test_the_derivation_has_the_numbers_of_the_open_pair(user):
    user.drop(SAMPLES["line"].path)
    user.window.commands["derivation"].trigger()
    user.wait()
    r = pd.read_csv(SAMPLES["line"].path).corr().iloc[0, 1]
    assert f"λ₁ = {1 + r:.4g}" in user.window.findChild(QTextBrowser).toPlainText()
