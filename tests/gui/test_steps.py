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
