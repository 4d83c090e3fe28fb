"""The window asks about a doubtful shape first, and tells a second file from a sample sheet."""

import numpy as np
import pandas as pd
from support import WINE, lab_frame

from pcaviewer.files.samples import SAMPLES


def two_sheets(path):
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        lab_frame(30).to_excel(book, sheet_name="spring", index=False)
        lab_frame(20, seed=1).to_excel(book, sheet_name="autumn", index=False)
    return path


def test_a_tidy_file_gets_no_question(user):
    user.drop(WINE)
    assert user.plot.isVisible() and not user.workspace.question.isVisible()


def test_another_sheet_is_one_click_away_and_undo_asks_again(user, tmp_path):
    user.drop(two_sheets(tmp_path / "a.xlsx"))
    question = user.workspace.question
    assert not user.plot.isVisible() and not user.find("recommendation").isVisible()
    assert [card.accessibleName().split(": ")[1] for card in question.cards] == [
        "30 samples × 4 variables",
        "20 samples × 4 variables",
    ]
    user.click(question.cards[1])
    assert user.session.analysis.model.n_rows == 20 and user.plot.isVisible()
    assert user.find("recommendation").isVisible()
    user.press("Ctrl+Z")
    assert user.session.analysis.model.n_rows == 30 and question.isVisible()


def test_keeping_the_present_reading_ends_the_question(user, tmp_path):
    values = np.random.default_rng(0).normal(size=(20, 6)).round(2)
    frame = pd.DataFrame(values, columns=[f"sample{i}" for i in range(1, 7)], index=[f"row {i}" for i in range(20)])
    frame.to_csv(tmp_path / "a.csv")
    user.drop(tmp_path / "a.csv")
    assert user.workspace.question.cards[1].accessibleName().endswith("6 samples × 20 variables")
    user.click(user.workspace.question.cards[0])
    assert user.session.analysis.model.n_rows == 20 and user.plot.isVisible()
    assert not [notice for notice in user.session.fit.receipt if notice.level == "warning"]


def test_a_survey_dropped_on_another_analysis_is_not_taken_for_its_sample_sheet(user, tmp_path):
    lab_frame().to_csv(tmp_path / "a.csv", index=False)
    user.drop(tmp_path / "a.csv")
    user.drop(SAMPLES["survey"].path)
    assert (user.session.analysis.model.method.name, user.complaint) == ("mca", "")
