import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTextBrowser, QToolTip
from support import WINE

from pcaviewer.figures.understand.axes import TurnedLine
from pcaviewer.files.samples import SAMPLES
from pcaviewer.gui.views.dialogs.variants import VariantsDialog


def test_noise_is_marked_and_the_recommendation_applies_in_one_click(user):
    user.drop(SAMPLES["noise"].path)
    user.wait(checks=True)
    assert "No better than noise" in user.plot.figure.warnings[0]
    user.click("apply_recommendation")
    assert user.session.analysis.recipe.scale == "none"
    user.show("stability")
    user.click("play")
    user.qtbot.waitUntil(lambda: user.plot.figure.legend.title == "Resample 2 of 200")


def test_rules_apply_with_a_click_and_the_slider_rebuilds(user):
    user.drop(WINE)
    user.wait(checks=True)
    user.show("scree")
    user.click_plot(user.spot(0.5, 0, panel=1))
    assert user.session.analysis.model.k == 3
    user.show("reconstruction")
    QTest.keyClick(user.find("components_slider"), Qt.Key.Key_End)
    user.wait()
    assert user.plot.figure.lead == "13 components keep 100.0 % of the variance."
    user.show("compare")
    user.wait(checks=True)
    assert "different totals" in user.plot.figure.lead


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
    assert f"{100 * user.session.analysis.model.shares[0]:.1f} %" in user.plot.figure.lead
    user.press("Ctrl+Z")
    assert user.session.document[TurnedLine].line_degrees == 100
    user.window.commands["help"].trigger()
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
