import threading

import calibration
import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextBrowser, QToolTip
from support import PENGUINS, WINE

import pcaviewer
from pcaviewer.figures.understand.axes import TurnedLine
from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.views.dialogs.export import ExportDialog
from pcaviewer.gui.views.dialogs.variants import VariantsDialog
from pcaviewer.project.stored.archive import open_project
from pcaviewer.results.verdicts import count_of


def test_noise_is_marked_and_the_recommendation_applies_in_one_click(user):
    user.drop(SAMPLES["noise"].path)
    user.wait(checks=True)
    assert user.plot.figure.verdicts == ["PC1 and PC2 may be only noise."] and user.plot.figure.doubtful
    user.click("apply_recommendation")
    assert user.session.analysis.recipe.scale == "none"
    user.show("stability")
    user.click("play")
    user.qtbot.waitUntil(lambda: user.plot.figure.legend.title == "Resample 2 of 200")


def test_rules_apply_with_a_click_and_the_slider_rebuilds(user):
    user.drop(WINE)
    user.wait(checks=True)
    user.show("scree")
    user.click_plot(user.spot(0.5, -2, panel=1))
    assert user.session.analysis.model.k == 5
    user.show("reconstruction")
    QTest.keyClick(user.find("components_slider"), Qt.Key.Key_End)
    user.wait()
    assert user.plot.figure.lead == "13 components keep 100.0 % of the variance."
    user.show("compare")
    user.wait(checks=True)
    assert "different totals" in " ".join(user.plot.figure.verdicts)


def test_stability_names_an_axis_that_it_has_not_checked_and_keeping_it_checks_it(user):
    user.drop(WINE)
    user.show("stability")
    user.choose("axes_1", "PC12")
    user.wait(checks=True)
    assert user.plot.figure.warnings[0] == "Not resampled: PC12. The check stops at PC10."
    assert [entry.text for entry in user.plot.figure.legend.entries] == ["PC1", "PC2"]
    user.show("scree")
    user.click_plot(user.spot(12, 0.5))
    user.show("stability")
    user.wait(checks=True)
    assert not user.plot.figure.warnings
    assert user.plot.figure.panels[1].y.title.startswith("PC12 (")


def test_pointing_shows_what_a_sample_there_would_measure(user):
    user.drop(SAMPLES["cloud"].path)
    user.show("scores")
    user.click("probe")
    user.move(user.spot(-3.2, 1.2))
    analysis = user.session.analysis
    x, y = user.plot.viewports()[0].data_at(*user.spot(-3.2, 1.2).toTuple())
    assert f"width: {analysis.model.rebuild(np.array([[x, y]]))[0, 0]:.4g}" in QToolTip.text()


def test_turning_the_line_to_pc1_is_one_step_of_undo(user):
    user.drop(SAMPLES["cloud"].path)
    user.show("axes")
    user.click("turn_line")
    user.drag([user.spot(2, 0), user.spot(2, 1), user.spot(2, 2)])
    assert user.session.document[TurnedLine].line_degrees == pytest.approx(45, abs=1)
    assert f"{100 * user.session.analysis.model.principal.shares[0]:.1f} %" in user.plot.figure.lead
    user.press("Ctrl+Z")
    assert user.session.document[TurnedLine].line_degrees == 100
    user.window.commands["derivation"].trigger()
    assert "Sw = λw" in user.window.findChild(QTextBrowser).toPlainText()


def test_the_three_dimensional_view_rotates_by_dragging(user):
    user.drop(WINE)
    user.show("scores3d")
    user.drag([QPoint(100, 100), QPoint(130, 90), QPoint(160, 60)])
    points = next(mark for mark in user.plot.figure.panels[0].marks if hasattr(mark, "hollow"))
    scores = np.array(user.session.analysis.fitted.scores([0, 2]))[:, points.rows]
    np.testing.assert_allclose([points.x, points.y], scores, atol=1e-9)


def test_a_picture_opens_centred_and_its_variants_are_saved(user, tmp_path):
    user.drop(WINE)
    assert user.workspace.rail.items["augment"].isHidden()
    user.drop(SAMPLES["sunset"].path)
    assert user.find("scale").currentText() == "Centre only"
    user.show("augment")
    before = user.plot.figure.panels[0].subtitle
    QTest.keyClick(user.find("augment_strength_slider"), Qt.Key.Key_End)
    user.wait()
    assert user.plot.figure.panels[0].subtitle != before
    user.window.commands["export_variants"].trigger()
    user.will_pick(tmp_path / "variants")
    user.click(user.window.findChild(VariantsDialog).save)
    assert len(list((tmp_path / "variants").glob("sunset_pca*.png"))) == 10


def test_auto_shows_two_components_until_the_count_arrives_which_is_no_edit(user, tmp_path):
    gate = threading.Event()
    user.session.checking._executor.submit(gate.wait, 60)
    user.drop(WINE)
    assert (user.session.analysis.model.k, user.plot.figure.verdicts) == (2, ["Checking the axes…"])
    user.will_pick(tmp_path / "p.pcav")
    user.press("Ctrl+S")
    gate.set()
    user.wait(checks=True)
    k = user.session.analysis.model.k
    assert k == count_of(user.session.analysis).real == open_project(tmp_path / "p.pcav").analysis.model.k > 2
    assert (user.find("components").value(), user.session.history.can_undo, user.session.modified) == (k, False, False)


def test_a_verdict_reads_the_same_everywhere_and_is_exported_only_on_request(user, tmp_path):
    user.drop(PENGUINS)
    user.wait(checks=True)
    said = user.plot.figure.verdicts
    for view in ("scores", "biplot", "loadings", "stability", "explain"):
        user.show(view)
        assert user.plot.figure.verdicts == said
    user.show("biplot")
    for asked in (False, True):
        user.click("export")
        dialog = user.window.findChild(ExportDialog)
        if asked:
            user.click("verdicts")
        assert said[0] in dialog.caption.toPlainText()
        user.will_pick(tmp_path / "figure.svg")
        user.click(dialog.save_buttons[".svg"])
        assert (said[0] in (tmp_path / "figure.svg").read_text("utf-8")) == asked


def test_outliers_leads_with_the_new_rows_and_says_that_they_shifted(user, tmp_path):
    frame = pd.DataFrame(calibration.factors(120, 8, 0.8, 0.7)(np.random.default_rng(0))).add_prefix("v")
    frame[:90].to_csv(tmp_path / "fitted.csv", index=False)
    frame[90:].assign(v3=frame.v3 - 2).to_csv(tmp_path / "new.csv", index=False)
    user.drop(tmp_path / "fitted.csv")
    user.will_pick(tmp_path / "new.csv")
    user.press("Ctrl+J")
    user.show("outliers")
    user.wait(checks=True)
    figure = user.plot.figure
    assert figure.lead.startswith("New rows past their limit") and " of 30;" in figure.lead
    assert "shifted as a whole, most of all in v3 (−" in figure.verdicts[0] and figure.doubtful


def test_logarithms_and_the_robust_fit_take_one_click_each(user, tmp_path):
    values = np.exp(calibration.with_a_cluster(np.random.default_rng(2)))
    pd.DataFrame(values).add_prefix("v").to_csv(tmp_path / "t.csv", index=False)
    user.drop(tmp_path / "t.csv")
    user.click("take_logarithms")
    assert not user.find("take_logarithms").isVisible()
    user.edit(components=3)
    user.show("outliers")
    user.wait(checks=True)
    assert "12 rows are outliers" in user.plot.figure.verdicts[0]
    user.click("robust")
    user.wait(checks=True)
    user.will_pick(tmp_path / "p.pcav")
    user.press("Ctrl+S")
    scores = pcaviewer.fit(tmp_path / "p.pcav").scores
    assert (len(scores), (scores.past_limit[:12] != "").all()) == (120, True)
    assert "12 rows are outliers" in user.plot.figure.verdicts[0] and len(user.plot.figure.verdicts) == 1
    assert user.session.analysis.model.n_rows <= 108
