import numpy as np
import pandas as pd
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from pcaviewer.files.samples import SAMPLES


@pytest.fixture
def steps(user):
    user.drop(SAMPLES["spectra"].path)
    steps = user.workspace.prepare.steps
    for title in ("Standard normal", "Savitzky"):
        user.add_step("Spectra", title)
    return steps


def applied(user):
    return [step.text for step in user.session.analysis.recipe.active_steps]


def test_a_step_is_named_in_words_and_edited_in_place(user, steps):
    assert [row.title.text() for row in steps.rows] == ["1. Standard normal variate (SNV)", "2. Savitzky–Golay filter"]
    assert steps.rows[0].effect.text().startswith("Values from −")
    first = user.session.analysis.preparation.stages[1]
    QTest.keyClick(user.find("derivative"), Qt.Key.Key_Up)
    user.wait()
    assert applied(user) == ["snv", "savgol:11:2:2"]
    assert user.session.analysis.preparation.stages[1] is first
    QTest.keyClick(user.find("derivative"), Qt.Key.Key_Up)
    user.wait()
    assert ("the derivative may not" in user.complaint, user.find("derivative").value()) == (True, 2)


def test_steps_are_switched_off_dragged_removed_and_undone(user, steps):
    user.click(steps.rows[0].switch)
    assert (applied(user), steps.rows[0].effect.text()) == (["savgol:11:2:1"], "Switched off")
    user.click(steps.rows[0].switch)
    row, above = steps.rows[1], QPoint(100, -steps.rows[1].y())
    QTest.mousePress(row, LEFT, pos=QPoint(100, 8))
    QTest.mouseMove(row, above)
    QTest.mouseRelease(row, LEFT, pos=above)
    user.wait()
    assert applied(user) == ["savgol:11:2:1", "snv"]
    QTest.keyClick(steps.rows[0], Qt.Key.Key_Down, Qt.KeyboardModifier.AltModifier)
    user.wait()
    user.click(steps.rows[1].remove)
    assert applied(user) == ["snv"]
    user.press("Ctrl+Z")
    assert applied(user) == ["snv", "savgol:11:2:1"]


def test_infrared_transmittance_is_converted_and_its_descending_axis_follows_the_hand(user, tmp_path):
    axis, random = np.arange(4000, 399, -40), np.random.default_rng(0)
    bands = sum(random.uniform(0.2, 1, (12, 1)) * np.exp(-(((axis - at) / 90) ** 2)) for at in (3300, 1700))
    values = 95 * 10**-bands + random.normal(0, 0.1, bands.shape)
    pd.DataFrame(values, columns=axis).to_csv(tmp_path / "infrared.csv", index=False)
    user.drop(tmp_path / "infrared.csv")
    user.click("to_absorbance")
    assert not user.find("to_absorbance").isVisible()
    user.click("usual_steps")
    assert applied(user) == ["absorbance", "snv"]
    user.show("spectra")
    left, right = user.spot(3000, 50), user.spot(2000, 50)
    assert left.x() < right.x()
    user.drag([left, right], button=Qt.MouseButton.MiddleButton)
    assert user.plot.viewports()[0].data_at(right.x(), right.y())[0] == pytest.approx(3000, abs=30)
    assert abs(user.spot(3000, 50).x() - right.x()) <= 2
    user.press("Ctrl+Z")
    assert applied(user) == ["absorbance"]
    user.add_step("Spectra", "Remove the baseline")
    assert user.find("smoothness").value() == 1e5
